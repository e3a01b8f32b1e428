"""A passage as the sentences that the model is given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import regex

from anaphor.discourse.foreign import foreign_language
from anaphor.engine.protocol import Engine
from anaphor.model.inputs import SourceSentence
from anaphor.rules.violation import Violation
from anaphor.text.marks import PLACEHOLDERS
from anaphor.text.normalisation import sentence_case
from anaphor.text.passage import ATOM, Passage
from anaphor.text.sentences import is_label, split_clauses, split_sentences
from anaphor.text.spans import Span

_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_FEWEST_LETTERS = 8


@dataclass(eq=False)
class Segment:
    """A sentence in its place."""

    span: Span
    sentence: SourceSentence  # its atoms are numbered placeholders
    translation: str | None = None  # None while it stays as it is
    existing: str | None = None  # a translation that it has already, so that it needs no draft
    notes: Sequence[Violation] = ()  # for the user, on one that has no draft
    foreign: str = ""  # its language, if that is surely not the source's
    is_label: bool = False  # it may name a speaker
    is_separate: bool = False  # it opens a passage that is

    def set_translation(self, text: str | None) -> None:
        self.translation = None if text == " ".join(self.sentence.text.split()) else text


def split_passage(passage: Passage, engine: Engine) -> list[Segment]:
    """The passage's protected spans must be atoms already."""
    segments = list(_split(passage, engine))
    if passage.target is not None:
        segments = _paired(segments, passage.target, engine.config.target_language)
    if segments:
        segments[0].is_separate = passage.is_separate
    return segments


def _split(passage: Passage, engine: Engine) -> Iterator[Segment]:
    language, limit = engine.config.source_language, engine.config.architecture.max_length // 4

    def fits(text: str, tokens: int) -> bool:
        if len(text) > 16 * tokens:
            return False
        return engine.vocabulary.count(sentence_case(text, language), "source") <= tokens

    for start, end in split_sentences(passage, language, with_values=passage.target is None):
        text = passage.text[start:end]
        whole = fits(text, limit)
        parts = [(0, len(text))]
        if not whole:  # parts are kept well below the limit: near it, models begin to skip clauses
            parts = split_clauses(text, language, lambda part: fits(part, limit // 3))
        for a, b in parts:
            span, sentence = (start + a, start + b), SourceSentence(_number(text[a:b]), not whole)
            foreign = foreign_language(
                _words(passage, span), language, engine.config.target_language
            )
            yield Segment(span, sentence, foreign=foreign, is_label=is_label(passage.text, span))


def _words(passage: Passage, span: Span) -> str:
    """With those atoms that are only words which the model can't spell."""
    parts = (
        passage.raw.get(i, "") if passage.text[i] == ATOM else passage.text[i] for i in range(*span)
    )
    return "".join(part for part in parts if len(part) == 1 or part.replace(" ", "").isalpha())


def is_unreadable(passage: Passage) -> bool:
    """Whether a passage with no segment is a text in a script that the model lacks."""
    return len(_OTHER_SCRIPT.findall("".join(passage.raw.values()))) >= _FEWEST_LETTERS


def _paired(segments: list[Segment], target: str, language: str) -> list[Segment]:
    """With their `target`: sentence by sentence if both sides have as many, or else whole."""
    target = " ".join(target.split())
    targets = [target[a:b] for a, b in split_sentences(Passage(target), language)]
    if len(segments) == len(targets):
        return [replace(s, existing=text) for s, text in zip(segments, targets, strict=True)]
    if not segments or not targets:
        return []
    whole = SourceSentence(" ".join(segment.sentence.text for segment in segments))
    return [Segment((segments[0].span[0], segments[-1].span[1]), whole, existing=target)]


def spell_out(translation: str, segment: Segment, passage: Passage) -> str:
    """With what its placeholders stand for."""
    marks = (i for i, character in enumerate(segment.sentence.text) if character in PLACEHOLDERS)
    spellings = {segment.sentence.text[i]: passage.raw[segment.span[0] + i] for i in marks}
    return translation.translate(str.maketrans(spellings))


def _number(text: str) -> str:
    """Give each atom a placeholder. Past the last they repeat, and are told apart by order."""
    marks = cycle(PLACEHOLDERS)
    return re.sub(ATOM, lambda _: next(marks), text)
