"""Finds the gender that a source's "it" needs, from the translation of the noun it stands for.

A small model can name that noun, and still writes "es" for "it" whatever it is told. So the gender
comes from the language's tables, and the sentence is sent with "he" or "she" in the place of "it".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import cycle, pairwise, product, takewhile

from anaphor.discourse.empty_pronouns import may_be_empty
from anaphor.discourse.terms.forms import SourceForms
from anaphor.languages import Languages, Nouns, load_language
from anaphor.languages.genders import noun_genders
from anaphor.languages.grammar import POSSESSIVE, SINGULAR
from anaphor.text.hints import Hint
from anaphor.text.pairs import SentencePair
from anaphor.text.words import Word, Words, split_words
from anaphor.translation.guessing import guess_alignment

_REACH = 30  # words of a sentence, among which such a pronoun stands
_LONGEST_ANSWER = 4  # words


class Antecedents:
    """Works in one pair of languages, and finds nothing where their data is missing."""

    def __init__(self, languages: Languages) -> None:
        self._code = languages[0]
        self._source, self._target = map(load_language, languages)
        self._genders, self._forms = noun_genders(languages[1]), SourceForms.of(languages[0])
        grammar = self._source.grammar
        # Only a source whose things have no gender leaves the choice open.
        is_open = self._target.nouns.endings and SINGULAR in grammar.classes
        self._pronouns = {forms.form(SINGULAR) for forms in grammar.forms if is_open}
        self._shown = _genders_shown(self._target.nouns)

    def open_pronouns(self, before: str, source: str) -> list[Word]:
        """Find the uses of "it" and "its" that may stand for a noun of the sentence before. They
        end where the sentence names a thing of its own."""
        words = split_words(source)
        places = [i for i, word in enumerate(words[:_REACH]) if word.lower in self._pronouns]
        if not places or not self._names_thing(split_words(before)):
            return []
        near = takewhile(lambda i: not self._names_thing(Words(words[:i])), places)
        return [words[i] for i in takewhile(lambda i: not self._is_empty(source, i), near)]

    def gender(self, before: SentencePair, answer: str) -> str:
        """Give the gender of the translation of a noun that a model has named, or "" if the
        answer is no single thing of that sentence, or if its gender is in doubt."""
        named = [word.lower for word in split_words(answer)]
        words = split_words(before.source)
        heads = (word for word in words if [word.lower] == named[-1:])
        head = next(heads, None) if len(named) <= _LONGEST_ANSWER else None
        if not head or not self._is_one_thing(head):
            return ""
        alignment = guess_alignment(before)
        ties = [
            (alignment.strength(head[:2], noun[:2]), genders)
            for noun, genders in self._nouns(before.target, head.text)
        ]
        _, genders = max(ties, key=lambda tie: tie[0], default=(0.0, frozenset()))
        return min(genders) if len(genders) == 1 else ""

    def is_pronoun(self, text: str) -> bool:
        return text.lower() in self._pronouns

    def as_person(self, source: str, hint: Hint) -> str:
        """Give the word for a person of a hint's gender that can stand in the place of its "it".
        Where none can, the pronoun stays."""
        words, own = split_words(source), source[hint.start : hint.end]
        at = next(i for i, word in enumerate(words) if word.end > hint.start)
        classes, following = self._source.words, words.at(at + 1)
        case = "subject" if self._is_subject(words, at) else "object"
        case = POSSESSIVE if words[at].lower in classes.possessives else case
        forms = {form: {*own.split()} for form, own in self._source.people.pronouns.items()}
        form = next((form for form, roles in forms.items() if {hint.value, case} <= roles), "")
        # "Make her work" would speak of her work.
        may_own = following.text and not following.before and case == "object"
        may_own = may_own and following.lower not in classes.function_words
        if not form or (may_own and POSSESSIVE in forms[form]):
            return own
        return form.upper() if own.isupper() else form.title() if own.istitle() else form

    def _is_subject(self, words: Words, at: int) -> bool:
        classes, last, following = self._source.words, words.at(at - 1), words.at(at + 1)
        if words[at].opens or words[at].before or words[at].clitic or last.lower in classes.others:
            return True
        if last.lower in classes.auxiliaries:  # "Is it", but not "I have it"
            return words.at(at - 2).lower not in self._source.pronouns.source
        is_verb = following.lower in classes.auxiliaries or following.clitic == "t"
        is_verb = is_verb or following.lower.endswith("s")
        return is_verb and not words[at].after and following.lower not in classes.others

    def _is_empty(self, source: str, at: int) -> bool:
        """Say whether a pronoun's neighbours show that it stands for no noun, or needs no gender:
        "it is late", "I doubt it", "it is a trap", "with it"."""
        grammar, classes, words = self._source.grammar, self._source.words, split_words(source)
        if words[at].lower in classes.possessives:
            return False
        governors = {*grammar.empty_object, *classes.prepositions}
        if not self._is_subject(words, at) and self._lemmas(words.at(at - 1)) & governors:
            return True
        if may_be_empty(source[words[at].end :], self._code):
            return True
        is_copula = words.at(at + 1).lower in self._source.people.copulas
        said = words.at(at + 1 + is_copula).lower
        return (
            bool(is_copula or words[at].clitic) and said in classes.articles | classes.possessives
        )

    def _names_thing(self, words: Words) -> bool:
        """Say whether a determiner or an owner is followed by what may be one thing."""
        classes = self._source.words
        for word, following in pairwise(words):
            is_owner = word.clitic and word.lower not in self._source.pronouns.source
            leads = (word.lower in classes.determiners or is_owner) and not word.after
            if leads and self._is_one_thing(following):
                return True
        return False

    def _is_one_thing(self, word: Word) -> bool:
        source = self._source
        others = source.words.function_words, source.grammar.not_things, source.people.nouns
        if not word.text[0].isalpha() or any(word.lower in own for own in others):
            return False
        is_inflected = any(kind == "plural" for _, kind in self._forms.lemmas(word.lower))
        return not is_inflected or word.lower.endswith(("ss", "us"))

    def _lemmas(self, word: Word) -> set[str]:
        return {lemma for lemma, _ in self._forms.lemmas(word.lower)}

    def _nouns(self, target: str, source: str) -> Iterator[tuple[Word, frozenset[str]]]:
        """Find a translation's nouns, each with the genders that its spelling and article allow."""
        language, words = self._target, split_words(re.sub("['’]", " ", target))
        grammar, classes = language.grammar, language.words
        for i, word in enumerate(words):
            last = words.at(i - 1).lower
            if classes.capitalises_nouns:
                is_capital = word.text[0].isupper() and word.lower not in grammar.polite
                is_noun = is_capital and (not word.opens or word.lower in self._genders.heads)
            else:
                is_noun = last in classes.determiners | classes.possessives
            if is_noun:
                spelt = self._genders(word.text, source)
                shown = frozenset(self._shown.get(last, ()))
                yield word, spelt & shown if spelt and shown else spelt or shown


@cache
def antecedents_in(languages: Languages) -> Antecedents:
    """Give the one finder of a pair of languages."""
    return Antecedents(languages)


def _genders_shown(nouns: Nouns) -> dict[str, set[str]]:
    """Map each determiner to the genders that a singular after it can have."""
    shown = defaultdict(set)
    for declension in nouns.declensions:
        for stem, gender in product(declension.stems, nouns.stand_ins):
            for ending in declension.determiner[gender]:
                shown[stem + ending].add(gender)
    for entry in nouns.determiners:
        for form, gender in zip(entry.split(), cycle(("Masc", "Fem"))):
            shown[form.rpartition("_")[2].rstrip("'")].add(gender)
    return dict(shown)
