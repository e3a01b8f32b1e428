"""Plain text, with exactly one line out for each line in."""

from collections.abc import Sequence

from anaphor.documents.layout import locate_lines
from anaphor.documents.passage import Document, Options, Passage, patch, render


def read(text: str, options: Options) -> Document:
    lines = locate_lines(text)

    def write(translations: Sequence[Passage | None]) -> str:
        pairs = zip(lines, translations, strict=True)
        return patch(text, ((line.start, line.end, render(new)) for line, new in pairs if new))

    return Document([Passage(line.text, line.number) for line in lines], write)
