"""Files and pipes through the pipeline. The `lines` format takes constant memory."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat
from pathlib import Path

from anaphor.documents.context import threads_of
from anaphor.documents.encoding import decode_lines, decode_text, open_binary
from anaphor.documents.formats import MAX_PASSAGE, MAX_SIZE, choose_format, read_document
from anaphor.documents.passage import Options, Passage, render
from anaphor.documents.pipeline import Advance, Pipeline
from anaphor.errors import AnaphorError, require_equal_lengths

Report = Callable[[float], None]  # told the share done, from 0 to 1


def counting(total: int | Sequence[Passage], report: Report) -> Advance:
    """Turns characters done into a share of the `total`."""
    size = total if isinstance(total, int) else sum(len(passage.text) for passage in total)
    done = 0

    def advance(characters: int) -> None:
        nonlocal done
        done += characters
        report(done / max(size, 1))

    return advance


@dataclass(frozen=True)
class Job:
    pipeline: Pipeline
    options: Options
    format: str | None = None
    encoding: str | None = None
    docids: Sequence[str] | None = None

    def translate_file(self, path: Path, report: Report) -> Iterator[str]:
        """The translation in parts. Bad input is refused before the first."""
        format, size = choose_format(self.format, path), 0
        if format == "lines" and (path.is_file() or not path.exists()):  # a pipe is read only once
            with open_binary(path) as stream:
                count = 0
                for lines in decode_lines(stream, str(path), self.encoding, max_line=MAX_PASSAGE):
                    count += len(lines)
                    size += sum(len(line.rstrip("\r\n")) for line in lines)
            self._check_docids(str(path), count)
        with open_binary(path) as stream:
            yield from self.translate_stream(stream, str(path), format, report, size)

    def translate_stream(
        self, stream: io.BufferedIOBase, name: str, format: str, report: Report, size: int = 0
    ) -> Iterator[str]:
        """`size` is the number of characters to come, if it is known."""
        if format != "lines":
            if self.docids is not None:
                raise AnaphorError(f"{name}: document ids go with the lines format only")
            text = decode_text(stream, name, self.encoding, limit=MAX_SIZE)
            document = read_document(text, format, replace(self.options, name=name))
            advance = counting(document.passages, report)
            yield document.write(self.pipeline.translate(document.passages, name, advance))
            return
        advance, count = counting(size, report), 0
        # Should the ids run out, the check after the last line says so.
        threads = iter(threads_of(chain(self.docids or (), repeat(""))))
        for lines in decode_lines(stream, name, self.encoding, max_line=MAX_PASSAGE):
            passages = [Passage(line.rstrip("\r\n"), n) for n, line in enumerate(lines, count + 1)]
            count += len(lines)
            translations = self.pipeline.translate(
                passages, name, advance, list(islice(threads, len(lines)))
            )
            yield "".join(
                render(new) + line[len(old.text) :] if new else line
                for line, old, new in zip(lines, passages, translations, strict=True)
            )
        self._check_docids(name, count)

    def _check_docids(self, name: str, lines: int) -> None:
        if self.docids is not None:
            require_equal_lengths({name: range(lines), "the document ids": self.docids})
