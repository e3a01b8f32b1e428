"""Plain text, with exactly one line out for each line in."""

from collections.abc import Sequence

from anaphor.formats.document import Document, ReadOptions
from anaphor.text.lines import split_lines
from anaphor.text.passage import Passage, render


def read(text: str, options: ReadOptions) -> Document[str]:
    return from_lines(split_lines(text))


def from_lines(lines: Sequence[str], first_number: int = 1) -> Document[str]:
    """`lines` have their ends, and may be any part of a stream."""
    passages = [Passage(line.rstrip("\r\n"), n) for n, line in enumerate(lines, first_number)]

    def write(translations: Sequence[Passage | None]) -> str:
        return "".join(
            render(new) + line[len(old.text) :] if new else line
            for line, old, new in zip(lines, passages, translations, strict=True)
        )

    return Document(passages, write)
