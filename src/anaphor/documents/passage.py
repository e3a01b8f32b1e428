"""What formats and the translator exchange: running text, with its markup held beside it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Span = tuple[int, int]
ATOM = "\ufffc"  # stands in the text for something that is kept whole, such as a code span


class Tag(NamedTuple):
    """Markup around text[start:end]. With no text inside, it only marks a place."""

    start: int
    end: int
    open: str
    close: str = ""


class Break(NamedTuple):
    """A space of the text that is written as `raw`: a tab, a line break, the end of a cue."""

    at: int
    raw: str
    ends_sentence: bool


@dataclass
class Passage:
    text: str
    line: int = 1  # where it starts in its file
    # How the file spells a character. In a translation, whatever is not here must be escaped.
    raw: dict[int, str] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)  # well nested; outer ones first
    breaks: list[Break] = field(default_factory=list)

    def spelling(self, start: int, end: int) -> str:
        return "".join(self.raw.get(i, self.text[i]) for i in range(start, end))


class Turn(NamedTuple):
    """A sentence and its translation."""

    source: str
    target: str


class Links(NamedTuple):
    """How strongly each target token is tied to each source token: [target, source]."""

    source: list[Span]
    target: list[Span]
    weights: "NDArray[np.float32]"


class Excerpt(NamedTuple):
    """Text without its markup, and where in the file each character stands."""

    text: str
    offsets: Sequence[int]

    def cut(self, start: int, end: int) -> "Excerpt":
        return Excerpt(self.text[start:end], self.offsets[start:end])

    def in_file(self, span: Span) -> Span:
        return self.offsets[span[0]], self.offsets[span[1] - 1] + 1

    @staticmethod
    def join(parts: Sequence["Excerpt"]) -> "Excerpt":
        offsets = [at for part in parts for at in (*part.offsets, part.offsets[-1] + 1)]
        return Excerpt(" ".join(part.text for part in parts), offsets[:-1])


class Spoken(NamedTuple):
    """A passage of subtitles, and when it is shown, in seconds."""

    excerpt: Excerpt
    begins: float
    ends: float


@dataclass(frozen=True)
class Document:
    """A file's passages in order, and how to write the file again with their translations.

    None stands for a passage that did not change; its bytes stay as they are.
    """

    passages: list[Passage]
    write: Callable[[Sequence[Passage | None]], str]
    spoken: Callable[[], list[Spoken]] = list  # for subtitles


@dataclass(frozen=True)
class Options:
    name: str = "<text>"  # for messages
    source_language: str = "en"
    target_language: str = "de"
    width: int | None = None  # of subtitle lines and paragraphs; None for the format's own


Edit = tuple[int, int, str]


def patch(text: str, edits: Iterable[Edit]) -> str:
    """Replace spans of the text. An edit that lies inside another is left out."""
    parts, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= done:
            parts += [text[done:start], new]
            done = end
    return "".join(parts) + text[done:]


def render(
    passage: Passage, escape: Callable[[str], str] = str, markup: Callable[[str], str] = str
) -> str:
    """Write a translation out. `escape` gets each run of new text, `markup` all that is kept."""
    closing: dict[int, list[str]] = {}
    places: dict[int, list[str]] = {}
    opening: dict[int, list[str]] = {}
    for tag in passage.tags:
        if tag.start == tag.end:
            places.setdefault(tag.start, []).extend((tag.open, tag.close))
        else:
            opening.setdefault(tag.start, []).append(tag.open)
            closing.setdefault(tag.end, []).append(tag.close)
    raw = passage.raw | {at: written for at, written, _ in passage.breaks}
    parts, done = [], 0
    for at in sorted({*closing, *places, *opening, *raw, len(passage.text)}):
        if at > done:
            parts.append(escape(passage.text[done:at]))
        tags = (*reversed(closing.get(at, [])), *places.get(at, []), *opening.get(at, []))
        parts.extend(map(markup, tags))
        if at in raw:
            parts.append(markup(raw[at]))
        done = at + (at in raw)
    return "".join(parts)


def cut(passage: Passage, start: int, end: int) -> Passage:
    """A part of a passage. A tag that crosses the cut is closed there, and opened again after."""
    tags = [
        Tag(max(tag.start, start) - start, min(tag.end, end) - start, tag.open, tag.close)
        for tag in passage.tags
        if (tag.start < end and tag.end > start) or start <= tag.start == tag.end <= end
    ]
    raw = {at - start: written for at, written in passage.raw.items() if start <= at < end}
    breaks = [b._replace(at=b.at - start) for b in passage.breaks if start <= b.at < end]
    return Passage(passage.text[start:end], passage.line, raw, tags, breaks)
