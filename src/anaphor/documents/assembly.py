"""A passage put together again from its translated sentences."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from anaphor.documents.marks import PLACEHOLDERS
from anaphor.documents.passage import ATOM, Passage, Span
from anaphor.documents.projection import Piece, Projection, splits_words
from anaphor.documents.retry import Request

_MARK = re.compile(f"[{PLACEHOLDERS}]")


@dataclass
class Sentence:
    span: Span
    request: Request  # its atoms are numbered placeholders
    translation: str | None = None  # None while it stays as it is

    def take(self, text: str | None) -> None:
        self.translation = None if text == " ".join(self.request.text.split()) else text


class Assembly:
    """A passage's translated sentences, with all that lies between them copied."""

    def __init__(self, source: Passage, sentences: Sequence[Sentence]) -> None:
        self.source = source
        self.parts: list[str] = []
        self.raw: dict[int, str] = {}
        self.pieces: list[Piece] = []
        self.unlinked: list[tuple[Piece, str, str]] = []  # sentences that a tag covers in part
        self.edges = sorted(at for tag in source.tags if tag.start < tag.end for at in tag[:2])
        self.breaks = [at for at, _, _ in source.breaks]
        done = 0
        for sentence in sentences:
            self._copy(done, sentence.span[0])
            self._add(sentence)
            done = sentence.span[1]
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

    def _add(self, sentence: Sentence) -> None:
        (start, end), source = sentence.span, sentence.request.text
        text = _respace(source, sentence.translation or "")
        # Every break needs a space, and a cue can't be empty.
        breaks = self.source.breaks[bisect_left(self.breaks, start) : bisect_left(self.breaks, end)]
        for _, raw, _ in breaks[text.count(" ") :]:
            text += " " if raw else " …"
        piece = self._append(sentence.span, _MARK.sub(ATOM, text), copied=False)
        kept: dict[str, list[str]] = {}
        for mark in _MARK.finditer(source):
            kept.setdefault(mark[0], []).append(self.source.raw[start + mark.start()])
        for mark in _MARK.finditer(text):
            self.raw[piece.target[0] + mark.start()] = kept[mark[0]].pop(0)
        if splits_words(self.source.text, sentence.span, self.edges):
            self.unlinked.append((piece, source, text))

    def finish(self, language: str) -> Passage:
        text = "".join(self.parts)
        projection = Projection(self.source, text, self.pieces)
        return Passage(
            text, self.source.line, self.raw, projection.tags(), projection.breaks(language)
        )


def _respace(source: str, translation: str) -> str:
    """Part a placeholder from a word that the model glued to it, unless the source has it so."""
    for mark in set(_MARK.findall(source)):
        other = rf"[\w{PLACEHOLDERS}]"
        if not re.search(rf"{other}{mark}", source):
            translation = re.sub(rf"(?<={other}){mark}", f" {mark}", translation)
        if not re.search(rf"{mark}(?:{other}|['’]s)", source):
            translation = re.sub(rf"{mark}(?={other})", f"{mark} ", translation)
    return translation
