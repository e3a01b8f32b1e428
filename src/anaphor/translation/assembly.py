"""A passage put together again from its translated sentences."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from anaphor.engine.protocol import Engine
from anaphor.model.inputs import SourceSentence
from anaphor.text.marks import PLACEHOLDERS
from anaphor.text.normalisation import sentence_case
from anaphor.text.pairs import SentencePair
from anaphor.text.passage import ATOM, Passage
from anaphor.text.quotes import set_spaces
from anaphor.text.spans import Span
from anaphor.translation.projection import Piece, Projection, splits_words
from anaphor.translation.segmentation import Segment

_MARK = re.compile(f"[{PLACEHOLDERS}]")
_COLON = re.compile(r"[)\]]?:(?!\S)")


class Assembly:
    """A passage's translated sentences, with all that lies between them copied."""

    def __init__(self, source: Passage, segments: Sequence[Segment]) -> None:
        self.source = source
        self.parts: list[str] = []
        self.raw: dict[int, str] = {}
        self.pieces: list[Piece] = []
        self.unaligned: list[tuple[Piece, str, str]] = []  # sentences that a tag covers in part
        self.edges = sorted(at for tag in source.tags if tag.start < tag.end for at in tag[:2])
        self.breaks = [at for at, _, _ in source.breaks]
        done = 0
        for segment in segments:
            self._copy(done, segment.span[0])
            self._add(segment)
            done = segment.span[1]
        self._copy(done, len(source.text))

    def _append(self, span: Span, text: str, *, copied: bool) -> Piece:
        at = self.pieces[-1].target[1] if self.pieces else 0
        self.parts.append(text)
        self.pieces.append(Piece(span, (at, at + len(text)), copied))
        return self.pieces[-1]

    def _copy(self, start: int, end: int) -> None:
        if start < end:
            piece = self._append((start, end), self.source.text[start:end], copied=True)
            for i in range(start, end):
                if i in self.source.raw:
                    self.raw[piece.target[0] + i - start] = self.source.raw[i]

    def _add(self, segment: Segment) -> None:
        (start, end), source = segment.span, segment.sentence.text
        text = _respace(source, segment.translation or "")
        # Every break needs a space, and a cue can't be empty.
        breaks = self.source.breaks[bisect_left(self.breaks, start) : bisect_left(self.breaks, end)]
        for _, raw, _ in breaks[text.count(" ") :]:
            text += " " if raw else " …"
        piece = self._append(segment.span, _MARK.sub(ATOM, text), copied=False)
        kept: dict[str, list[str]] = {}
        for mark in _MARK.finditer(source):
            kept.setdefault(mark[0], []).append(self.source.raw[start + mark.start()])
        for mark in _MARK.finditer(text):
            self.raw[piece.target[0] + mark.start()] = kept[mark[0]].pop(0)
        if splits_words(self.source.text, segment.span, self.edges):
            self.unaligned.append((piece, source, text))

    def finish(self, language: str) -> Passage:
        text = "".join(self.parts)
        placed = Projection(self.source, text, self.pieces)
        return Passage(text, self.source.line, self.raw, placed.tags(), placed.breaks(language))


def _respace(source: str, translation: str) -> str:
    """Part a placeholder from a word that the model glued to it, unless the source has it so."""
    for mark in set(_MARK.findall(source)):
        other = rf"[\w{PLACEHOLDERS}]"
        if not re.search(rf"{other}{mark}", source):
            translation = re.sub(rf"(?<={other}){mark}", f" {mark}", translation)
        if not re.search(rf"{mark}(?:{other}|['’]s)", source):
            translation = re.sub(rf"{mark}(?={other})", f"{mark} ", translation)
    return translation


def _spaced(segment: Segment, passage: Passage, language: str) -> Segment:
    """With the space that French puts before a label's colon, which is part of no segment."""
    (start, end), source = segment.span, segment.sentence.text
    colon = _COLON.match(passage.text, end)
    if not colon or passage.target is not None:
        return segment
    text = (segment.translation or source) + colon[0]
    if (spaced := set_spaces(text, language)) == text:
        return segment
    sentence = SourceSentence(source + colon[0][:-1])
    return Segment((start, colon.end() - 1), sentence, spaced[:-1])


def assemble(
    engine: Engine, passages: Sequence[Passage], plans: Sequence[Sequence[Segment]]
) -> list[Passage | None]:
    """`plans` has each passage's segments. None for a passage that did not change."""
    assemblies = []
    for passage, plan in zip(passages, plans, strict=True):
        spaced = (_spaced(segment, passage, engine.config.target_language) for segment in plan)
        changed = [segment for segment in spaced if segment.translation is not None]
        assemblies.append(Assembly(passage, changed) if changed else None)
    unaligned = [item for assembly in filter(None, assemblies) for item in assembly.unaligned]
    recase = partial(sentence_case, language=engine.config.source_language)
    pairs = [SentencePair(recase(source), recase(target)) for _, source, target in unaligned]
    for (piece, _, _), alignment in zip(unaligned, engine.align(pairs), strict=True):
        piece.alignment = alignment
    return [a.finish(engine.config.target_language) if a else None for a in assemblies]
