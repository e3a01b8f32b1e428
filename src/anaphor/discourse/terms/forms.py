"""Leads from a source word to its dictionary forms, and from a target term to its stems."""

import re
from functools import cache, lru_cache

import regex

from anaphor.languages import Language, load_language
from anaphor.text.folding import fold
from anaphor.text.scripts import has_unspaced

Stems = tuple[str, ...]  # any one of them will do; a space before one means the start of a word
_SHORTEST = 3  # letters of a stem
_JAPANESE_ENDING = regex.compile(r"(?<=[\p{Han}\p{Katakana}ー])\p{Hiragana}+$")  # it inflects


class SourceForms:
    def __init__(self, language: Language) -> None:
        self.suffixes = language.inflection.suffixes
        self.irregular: dict[str, tuple[str, str]] = {}
        lists = {"verb": language.inflection.irregular, "plural": language.inflection.plurals}
        for kind, entries in lists.items():
            for lemma, *forms in (entry.split(":") for entry in sorted(entries)):
                self.irregular |= dict.fromkeys(forms, (lemma, kind))
        self.lemmas = lru_cache(maxsize=50_000)(self._lemmas)

    @staticmethod
    @cache
    def of(code: str) -> "SourceForms":
        return SourceForms(load_language(code))

    def _lemmas(self, word: str) -> tuple[tuple[str, str], ...]:
        """List a word and all that it could be a form of, each with the kind of its ending."""
        found = [(word, ""), self.irregular.get(word, (word, ""))]
        for kind, suffixes in self.suffixes.items():
            for ending, replaced in suffixes:
                stem = word.removesuffix(ending)
                if stem != word and len(stem + replaced) >= _SHORTEST and len(stem) > 1:
                    found.append((stem + replaced, kind))
                    if stem[-2] == stem[-1] and not replaced and len(ending) > 1:
                        found.append((stem[:-1], kind))  # "stopped"
        return tuple(dict.fromkeys(found))

    @staticmethod
    def allows(ending: str, word_class: str) -> bool:
        """Say whether a word with this kind of ending can be a form of a term of this class."""
        return not word_class or ending in ("", "plural", word_class)


class TargetForms:
    def __init__(self, language: Language) -> None:
        self.words, self.inflection = language.words, language.inflection
        self.verb_place = language.address.infinitive_place
        entries = (entry.casefold().split(":") for entry in sorted(self.inflection.irregular))
        self.irregular = {lemma: stems for lemma, *stems in entries}
        self.plurals = dict(entry.split(":") for entry in self.inflection.plurals)

    def plural(self, term: str) -> str:
        """Give a plural that a model would miss, such as "Hähne". Any other noun stays as it is."""
        lower = term.lower()
        ends = (end for end in self.plurals if lower.endswith(end) and len(lower) != len(end) + 1)
        if not (end := max(ends, key=len, default="")) or " " in term:
            return term
        at = len(term) - len(end)
        return term[:at] + (
            self.plurals[end].capitalize() if term[at].isupper() else self.plurals[end]
        )

    def is_noun(self, term: str) -> bool:
        return self.words.capitalises_nouns and term.split()[-1][0].isupper()

    def is_verb(self, term: str) -> bool:
        last = term.split()[-1]
        return last.islower() and last.endswith(self.words.verb_endings)

    def word_class(self, term: str) -> str:
        """Return "noun" or "verb", or "" if the term's spelling leaves that open."""
        word = term.split()[self.verb_place]
        if self.is_verb(word) and not re.fullmatch(self.words.verb_lookalikes, word):
            return "verb"
        return "noun" if self.is_noun(term) else ""

    def required(self, term: str) -> tuple[Stems, ...]:
        """List what a folded translation holds if it has the term, in whatever form."""
        words = regex.findall(r"[\w.,:/]*\w", term)
        content = [word for word in words if word.lower() not in self.words.function_words]
        return tuple(stems for word in content or words for stems in self._word(word))

    def _word(self, word: str) -> list[Stems]:
        lemma = fold(word).strip()
        if has_unspaced(word):
            return [(fold(_JAPANESE_ENDING.sub("", word)),)]
        if len(lemma) <= _SHORTEST:
            return [tuple(f" {stem}" for stem in (lemma, self._mutated(lemma)))]
        if self.is_noun(word):  # it may be any part of a compound
            endings = (pair for pair in self.inflection.noun_endings if lemma.endswith(pair[0]))
            others = (lemma.removesuffix(old) + new for old, new in endings if len(lemma) > 4)
            return [tuple(dict.fromkeys((lemma, self._mutated(lemma), *others)))]
        particles = [p for p in self.words.particles if lemma.startswith(p) and self.is_verb(word)]
        particle = max((p for p in particles if len(lemma) - len(p) > 4), key=len, default="")
        stems = self._stems(lemma.removeprefix(particle))
        infixes = ("", *self.inflection.infixes)
        joined = tuple(f" {particle}{infix}{stem}" for stem in stems for infix in infixes)
        if not particle:
            return [joined]
        return [(*joined, *(f" {stem}" for stem in stems)), (*joined, f" {particle} ")]

    def _stems(self, lemma: str) -> list[str]:
        shortened = (lemma.removesuffix(e) for e in self.inflection.endings if lemma.endswith(e))
        stem = next((stem for stem in shortened if len(stem) >= _SHORTEST), lemma)
        if not self.inflection.endings:  # with no data, any ending may change: "книга", "книги"
            stem = lemma[: max(_SHORTEST + 1, len(lemma) - 2)]
        stems = [stem, self._mutated(stem), re.sub(r"e([lr])$", r"\1", stem)]
        if verb := max(filter(lemma.endswith, self.irregular), key=len, default=""):
            stems += (lemma.removesuffix(verb) + other for other in self.irregular[verb])
        return list(dict.fromkeys(stems))

    def _mutated(self, stem: str) -> str:
        """Change the last vowel of a stem that can change: "hahn" becomes "hähn"."""
        vowels = self.inflection.vowels
        found = list(re.finditer("|".join(vowels) or "(?!)", stem))
        if not found:
            return stem
        return stem[: found[-1].start()] + vowels[found[-1][0]] + stem[found[-1].end() :]
