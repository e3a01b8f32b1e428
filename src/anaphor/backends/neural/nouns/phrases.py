"""Reads what the endings of the words before a noun show, and declines them."""

from dataclasses import dataclass

from anaphor.discourse.terms.forms import SourceForms
from anaphor.languages import Declension, Language, load_language
from anaphor.text.hints import Hint
from anaphor.text.words import Word, Words, split_words

NOMINATIVE, DATIVE, _GENITIVE = 0, 2, 3  # places in a declension's rows
_MODIFIERS = 3  # words between a determiner and its noun
_REACH = 3  # words before a source noun, among which its determiner stands


@dataclass(frozen=True)
class Phrase:
    language: Language
    words: tuple[Word, ...]  # from the first to the noun
    declension: Declension
    preposition: str  # that its determiner is contracted with
    determiner: str  # in lower case; it may have none
    stem: str  # of that
    ending: str  # of its adjectives, if it has any

    def cases(self, gender: str = "") -> set[int]:
        """Return the cases that the phrase's endings allow, by default for any gender in the
        singular."""
        own = self.declension
        return {
            case
            for key in ([gender] if gender else self.language.nouns.stand_ins)
            for case, ending in enumerate(own.adjective[key])
            if self.ending in ("", ending)
            if not self.determiner or self.determiner == self.stem + own.determiner[key][case]
        }

    def declined(self, gender: str, case: int, noun: str) -> str:
        """Write the phrase in a gender and a case, around a `noun` in its dictionary form."""
        nouns, own = self.language.nouns, self.declension
        parts = [
            word.text.removesuffix(self.ending) + own.adjective[gender][case]
            if self.ending and word.text.endswith(self.ending)
            else word.text
            for word in self.words[bool(self.determiner) : -1]
        ]
        if self.determiner:
            opening = f"{self.preposition} {self.stem}{own.determiner[gender][case]}".lstrip()
            opening = next((k for k, v in nouns.contractions.items() if v == opening), opening)
            parts.insert(0, opening.capitalize() if self.words[0].text.istitle() else opening)
        if case == _GENITIVE and gender in nouns.marked_genitives:
            noun += next(new for end, new in nouns.genitive_endings.items() if noun.endswith(end))
        return " ".join([*parts, noun])


def phrase_before(words: Words, noun: int, language: Language) -> Phrase | None:
    """Read a noun's phrase back to its determiner or the start of the text. Returns None if
    anything else comes first."""
    nouns = language.nouns
    endings = {e for own in nouns.declensions for row in own.adjective.values() for e in row}
    ending = next((e for e in endings if words.at(noun - 1).text.endswith(e)), "")
    for i in range(noun - 1, max(noun - 2 - _MODIFIERS, -1), -1):
        word = words[i]
        if word.after:
            return None
        phrase = tuple(words[i : noun + 1])
        preposition, _, determiner = nouns.contractions.get(word.lower, word.lower).rpartition(" ")
        for own in nouns.declensions:
            rows = own.determiner.values()
            for stem in own.stems:
                if determiner in {stem + end for row in rows for end in row}:
                    shown = ending if i < noun - 1 else ""
                    return Phrase(language, phrase, own, preposition, determiner, stem, shown)
        if not ending or word.lower in language.words.function_words:
            return None
        if not i:
            bare = next(own for own in nouns.declensions if not own.stems)
            return Phrase(language, phrase, bare, "", "", "", ending)
        if not word.text.islower():
            return None
    return None


def is_one_thing(source: str, term: Hint, code: str) -> bool:
    """Say whether a term is a singular with a determiner. Without one, "der" or "la" before it may
    be a pronoun."""
    lemmas = SourceForms.of(code).lemmas(source[term.start : term.end].split()[-1].lower())
    if any(shown == "plural" and lemma[-1] != "s" for lemma, shown in lemmas):
        return False
    classes = load_language(code).words
    near = reversed(split_words(source[: term.start])[-_REACH:])
    lead = next((word.lower for word in near if word.lower in classes.function_words), "")
    return lead in classes.determiners
