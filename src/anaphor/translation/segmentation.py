"""A passage as the sentences that the model is given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

from anaphor.engine.protocol import Engine
from anaphor.model.inputs import SourceSentence
from anaphor.text.marks import PLACEHOLDERS
from anaphor.text.normalisation import normalise, sentence_case
from anaphor.text.pairs import SentencePair
from anaphor.text.passage import ATOM, Passage
from anaphor.text.sentences import split_clauses, split_sentences
from anaphor.text.spans import Span


@dataclass(eq=False)
class Segment:
    """A sentence in its place."""

    span: Span
    sentence: SourceSentence  # its atoms are numbered placeholders
    translation: str | None = None  # None while it stays as it is

    def set_translation(self, text: str | None) -> None:
        self.translation = None if text == " ".join(self.sentence.text.split()) else text


def split_passage(passage: Passage, engine: Engine) -> Iterator[Segment]:
    """The passage's protected spans must be atoms already."""
    language, limit = engine.config.source_language, engine.config.architecture.max_length // 4

    def fits(text: str, tokens: int) -> bool:
        if len(text) > 16 * tokens:
            return False
        return engine.vocabulary.count(sentence_case(text, language), "source") <= tokens

    for start, end in split_sentences(passage, language):
        text = passage.text[start:end]
        whole = fits(text, limit)
        parts = [(0, len(text))]
        if not whole:  # parts are kept well below the limit: near it, models begin to skip clauses
            parts = split_clauses(text, language, lambda part: fits(part, limit // 3))
        for a, b in parts:
            yield Segment((start + a, start + b), SourceSentence(_number(text[a:b]), not whole))


def existing_pairs(passage: Passage, engine: Engine) -> list[SentencePair]:
    """With its `target`: sentence by sentence if both sides have as many, or else whole."""
    config, target = engine.config, " ".join((passage.target or "").split())
    segments = split_passage(passage, engine)
    sources = [normalise(segment.sentence.text, config.source_language) for segment in segments]
    targets = [target[a:b] for a, b in split_sentences(Passage(target), config.target_language)]
    if len(sources) == len(targets):
        return list(map(SentencePair, sources, targets))
    return [SentencePair(" ".join(sources), target)] if sources and targets else []


def _number(text: str) -> str:
    """Give each atom a placeholder. Past the last they repeat, and are told apart by order."""
    marks = cycle(PLACEHOLDERS)
    return re.sub(ATOM, lambda _: next(marks), text)
