"""What reading a file gives, and the limits that every format keeps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import AnyStr, Generic, NamedTuple

from anaphor.errors import AnaphorError
from anaphor.text.passage import Passage
from anaphor.text.segment import Segment

MAX_SIZE = 50_000_000  # characters of a document; `lines` is streamed and has no such limit
MAX_BYTES = 4 * MAX_SIZE + 4  # what they can take in any encoding
MAX_PASSAGE = 100_000  # characters of a line, a paragraph or a cue
MAX_NESTING = 200
MAX_UNPACKED = 500_000_000  # bytes of all of an archive's parts


@dataclass(frozen=True)
class ReadOptions:
    """All that a format may need to know, beside the file itself."""

    name: str = "<text>"  # for messages
    source_language: str = "en"
    target_language: str = "de"
    width: int | None = None  # of subtitle lines and paragraphs; None for the format's own
    encoding: str | None = None
    bilingual: bool = False  # subtitles show the source under the translation
    max_unpacked: int = MAX_UNPACKED
    # The file is a translation that is being checked or corrected. Its passages are then the text
    # as it stands, with drafts such as PO's fuzzy entries, and `write` changes nothing but them.
    revising: bool = False
    # What the output holds already, for a keyed format to merge with: its translations become the
    # passages' targets, and `write` gives that file with what it lacked.
    existing: str | None = None
    # Whether the last version or a person tells which item of its lists is which.
    knows_items: bool = False
    # The source of the translation that is being read. Wrapped lines are grouped as they are there.
    original: str | None = None
    docids: Sequence[str] | None = None  # for each line of the `lines` format, its document's id
    anchors: frozenset[str] = frozenset()  # the fragments by which other files link into this one
    warns: bool = True  # not when our own output is read, as its source had the same faults
    font: Path | None = None  # for a PDF whose target script the standard fonts lack


class Utterance(NamedTuple):
    """When a passage of subtitles is shown, in seconds."""

    begins: float
    ends: float


class Caption(NamedTuple):
    """A cue as the viewer sees it."""

    lines: list[str]  # at least one
    begins: float
    ends: float
    line: int  # of its text in the file
    start: int
    is_sign: bool

    @property
    def text(self) -> str:
        return " ".join(self.lines)


@dataclass(frozen=True)
class Document(Generic[AnyStr]):
    """A file's passages in order, and how to write the file again with their translations.

    None stands for a passage that did not change; its bytes stay as they are.
    """

    passages: list[Passage]
    write: Callable[[Sequence[Passage | None]], AnyStr]
    utterances: Callable[[], list[Utterance]] = list  # for subtitles
    captions: Callable[[], list[Caption]] = list
    read_captions: Callable[[AnyStr], list[Caption]] | None = None  # of what `write` gives
    # Sources with the translations that the file offers for them, such as XLIFF's alt-trans.
    memory: list[tuple[Passage, Passage]] = field(default_factory=list)
    # For a format with fixed pages: what is wrong with these translations once they are set, as
    # each passage's index with a message.
    layout_faults: Callable[[Sequence[Passage | None]], list[tuple[int, str]]] | None = None

    def write_segments(self, segments: Iterable[Segment]) -> AnyStr:
        """Write the file with the targets of these segments, but for those that came from it."""
        targets: list[Passage | None] = [None] * len(self.passages)
        for segment in segments:
            if segment.target and segment.origin != "file" and segment.target is not segment.source:
                targets[segment.id - 1] = segment.target.copy()  # a writer may wrap it in place
        return self.write(targets)


def check_length(characters: int, options: ReadOptions, line: int) -> None:
    """Refuse a passage that is too long."""
    if characters > MAX_PASSAGE:
        raise AnaphorError(
            f"{options.name}:{line}: a line or paragraph of over {MAX_PASSAGE:,} characters"
        )


def check_nesting(depth: int, options: ReadOptions, line: int) -> None:
    """Refuse markup that is nested too deep."""
    if depth > MAX_NESTING:
        raise AnaphorError(f"{options.name}:{line}: markup nested over {MAX_NESTING} deep")
