"""Makes determiners and adjectives agree with their noun.

A model writes them before the noun, and so must guess the gender of a term that it would not have
chosen. It knows the case, though: the rivals are weighed with a common noun in the term's place.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from anaphor.backends.neural.nouns.phrases import (
    DATIVE,
    NOMINATIVE,
    Phrase,
    is_one_thing,
    phrase_before,
)
from anaphor.engine.protocol import Engine, ScoreRequest
from anaphor.languages import load_language
from anaphor.languages.genders import noun_genders
from anaphor.languages.grammar import PLURAL
from anaphor.progress import silent
from anaphor.text.hints import Hint, SourceSentence
from anaphor.text.normalisation import normalise
from anaphor.text.sentences import ends_sentence
from anaphor.text.spans import Span, patch
from anaphor.text.words import split_words

_SUBJECT = 2.0  # nats; a word that governs another case speaks for it by about twice as much
_NO_ADJECTIVE = 3.0  # nats; if a label's new ending costs more, the word has none: "Sieben Tage"


class _Choice(NamedTuple):
    span: Span
    rivals: list[str]
    head_starts: list[float]
    request: ScoreRequest


class Agreement:
    def __init__(self, engine: Engine) -> None:
        codes = engine.config.source_language, engine.config.target_language
        self.engine, self.code, self.genders = engine, codes[0], noun_genders(codes[1])
        self.target = load_language(codes[1])
        pairs = (entry.split(":") for entry in self.target.inflection.plurals)
        self.plurals = {plural for singular, plural in pairs if singular != plural}

    def mend(self, drafts: Mapping[SourceSentence, str]) -> dict[SourceSentence, str]:
        """Return the translations that change, with their phrases declined."""
        if not self.target.nouns.declensions:
            return {}
        choices = [(s, c) for s, text in drafts.items() for c in self._choices(s, text)]
        asked = [choice.request for _, choice in choices if choice.rivals[1:]]
        results = iter(self.engine.score(asked, silent) if asked else ())
        edits: dict[SourceSentence, dict[Span, str]] = {}
        for sentence, (span, rivals, head_starts, _) in choices:
            scores = next(results).scores if rivals[1:] else [0.0]
            best = min(range(len(rivals)), key=lambda i: scores[i] - head_starts[i])
            if rivals[best] != drafts[sentence][slice(*span)]:
                edits.setdefault(sentence, {})[span] = rivals[best]
        return {
            sentence: patch(drafts[sentence], ((*span, new) for span, new in own.items()))
            for sentence, own in edits.items()
        }

    def _choices(self, sentence: SourceSentence, text: str) -> Iterator[_Choice]:
        terms = [hint for hint in sentence.hints if hint.kind == "term"]
        for hint in terms:
            yield from self._for_term(sentence, hint, text)
        if not sentence.hints and not sentence.is_part and not ends_sentence(sentence.text):
            yield from self._for_label(sentence.text, text)

    def _for_term(self, sentence: SourceSentence, hint: Hint, text: str) -> Iterator[_Choice]:
        *modifiers, noun = hint.value.split()
        genders = self.genders(noun, sentence.text[hint.start : hint.end])
        is_simple = all(word.islower() for word in modifiers) and noun[0].isupper()
        if len(genders) != 1 or not is_simple or not is_one_thing(sentence.text, hint, self.code):
            return
        (gender,), words = genders, split_words(text)
        forms = {noun, *(noun + ending for ending in self.target.nouns.genitive_endings.values())}
        places = [i for i, word in enumerate(words) if word.text in forms]
        if len(places) != 1 or not (phrase := phrase_before(words, places[0], self.target)):
            return
        span, stand_in = _span(phrase), self.target.nouns.stand_ins[gender]
        # "des Hahnes" is as good as "des Hahns".
        fitting = phrase.cases(gender) if phrase.words[-1].text != noun else set()
        cases, lead = phrase.cases(), words.at(places[0] - len(phrase.words))
        if phrase.preposition or (lead.lower in self.target.words.prepositions and not lead.after):
            cases.discard(NOMINATIVE)
        # Cases with one form are one rival, for which the first of them stands.
        rivals = {
            text[slice(*span)] if case in fitting else phrase.declined(gender, case, noun): case
            for case in sorted(cases, reverse=True)
        }
        if phrase.determiner and rivals:
            source = normalise(patch(sentence.text, [(*hint[:2], stand_in)]), self.code)
            shown = (phrase.declined(gender, case, stand_in) for case in rivals.values())
            request = ScoreRequest(source, [patch(text, [(*span, s)]) for s in shown], whole=False)
            head_starts = [_SUBJECT * (case == NOMINATIVE) for case in rivals.values()]
            yield _Choice(span, list(rivals), head_starts, request)

    def _for_label(self, source: str, text: str) -> Iterator[_Choice]:
        """Offer the nominative for a noun phrase that stands alone, and so may have got half of
        another case."""
        words = split_words(text)
        phrase = phrase_before(words, len(words) - 1, self.target)
        if not phrase or phrase.words[0] is not words[0] or not words[-1].text.istitle():
            return
        noun = words[-1]
        genders = {PLURAL} if noun.lower in self.plurals else self.genders(noun.text, source)
        # Any noun may be a plural, but one with no dative ending is no dative.
        plural_cases = phrase.cases(PLURAL)
        if not noun.text.endswith(self.target.nouns.dative_plural_endings):
            plural_cases.discard(DATIVE)
        if len(genders) != 1 or plural_cases:
            return
        (gender,), span = genders, _span(phrase)
        if gender == PLURAL or not phrase.cases(gender):
            rivals = [text[slice(*span)], phrase.declined(gender, NOMINATIVE, noun.text)]
            targets = [patch(text, [(*span, rival)]) for rival in rivals]
            request = ScoreRequest(normalise(source, self.code), targets)
            yield _Choice(span, rivals, [0.0, _NO_ADJECTIVE], request)


def _span(phrase: Phrase) -> Span:
    return phrase.words[0].start, phrase.words[-1].end
