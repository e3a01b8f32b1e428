"""Passages in, translated passages out: protect, split, translate, and put together again."""

import logging
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

from anaphor.documents.marks import PLACEHOLDERS
from anaphor.documents.passage import ATOM, Passage, Span
from anaphor.documents.projection import Piece, Projection, splits_words
from anaphor.documents.protect import Protector
from anaphor.documents.retry import Backend, Guarded, Request, quiet
from anaphor.documents.sentences import split_clauses, split_sentences

log = logging.getLogger(__name__)

_WINDOW = 400_000  # characters translated together: enough to sort into even batches
_MARK = re.compile(f"[{PLACEHOLDERS}]")
Advance = Callable[[int], None]


@dataclass
class _Sentence:
    span: Span
    request: Request  # its atoms are numbered placeholders
    translation: str | None = None


class Pipeline:
    def __init__(self, backend: Backend, *, beam: int = 4, keep: Iterable[str] = ()) -> None:
        self.backend = backend
        self.guarded = Guarded(backend, beam)
        self.protect = Protector(backend.spells, keep)

    def translate(
        self, passages: Sequence[Passage], name: str, advance: Advance = lambda characters: None
    ) -> list[Passage | None]:
        """None for a passage that did not change. `advance` is told the characters done."""
        results: list[Passage | None] = []
        for window in _windows(passages):
            results += self._translate_window(window, name, advance)
        return results

    def _translate_window(
        self, window: list[Passage], name: str, advance: Advance
    ) -> list[Passage | None]:
        passages = [self.protect(passage) for passage in window]
        plans = [list(self._sentences(passage)) for passage in passages]
        left = sum(len(passage.text) for passage in window)

        def step(characters: int) -> None:
            nonlocal left
            advance(min(characters, left))
            left -= min(characters, left)

        outcomes = self.guarded.translate([s.request for plan in plans for s in plan], step)
        assemblies = []
        for passage, plan in zip(passages, plans, strict=True):
            for sentence in plan:
                outcome = outcomes[sentence.request]
                if outcome.text is None:
                    start, end = sentence.span
                    excerpt = passage.spelling(start, min(end, start + 40))[:60]
                    where = f"{name}:{passage.line}"
                    log.warning("%s: kept the source, as %s: %r", where, outcome.reason, excerpt)
                elif outcome.text != " ".join(sentence.request.text.split()):
                    sentence.translation = outcome.text
            changed = [sentence for sentence in plan if sentence.translation is not None]
            assemblies.append(_Assembly(passage, changed) if changed else None)
        unlinked = [item for assembly in filter(None, assemblies) for item in assembly.unlinked]
        language = self.backend.language
        pairs = [(quiet(here, language), quiet(there, language)) for _, here, there in unlinked]
        for (piece, _, _), links in zip(unlinked, self.backend.link(pairs), strict=True):
            piece.links = links
        step(left)
        return [
            assembly.finish(self.backend.target_language) if assembly else None
            for assembly in assemblies
        ]

    def _sentences(self, passage: Passage) -> Iterator[_Sentence]:
        backend = self.backend

        def fits(text: str, tokens: int) -> bool:
            if len(text) > 16 * tokens:
                return False
            return backend.count_tokens(quiet(text, backend.language)) <= tokens

        for start, end in split_sentences(passage, backend.language):
            text = passage.text[start:end]
            whole = fits(text, backend.max_tokens)
            # Parts are kept well below the limit: near it, models begin to skip clauses.
            parts = [(0, len(text))]
            if not whole:
                parts = split_clauses(
                    text, backend.language, lambda x: fits(x, backend.max_tokens // 3)
                )
            for a, b in parts:
                yield _Sentence((start + a, start + b), Request(_number(text[a:b]), not whole))


def _number(text: str) -> str:
    """Give each atom a placeholder. Past the last they repeat, and are told apart by order."""
    marks = cycle(PLACEHOLDERS)
    return re.sub(ATOM, lambda _: next(marks), text)


def _windows(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    window: list[Passage] = []
    size = 0
    for passage in passages:
        window.append(passage)
        size += len(passage.text) + 1
        if size >= _WINDOW:
            yield window
            window, size = [], 0
    if window:
        yield window


class _Assembly:
    """A passage's translated sentences, with all that lies between them copied."""

    def __init__(self, source: Passage, sentences: Sequence[_Sentence]) -> None:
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

    def _add(self, sentence: _Sentence) -> None:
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
