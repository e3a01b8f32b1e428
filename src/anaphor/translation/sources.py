"""Texts, files and pipes, read and handed to the driver. `lines` takes constant memory."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from pathlib import Path

from anaphor.discourse.history import check_ids, number_documents
from anaphor.engine.protocol import Advance, Engine
from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.formats.document import MAX_BYTES, MAX_PASSAGE, Document
from anaphor.formats.plain.lines import from_lines
from anaphor.formats.table import LINES, choose_format
from anaphor.model.config import ModelConfig
from anaphor.text.decoding import decode_lines, open_binary, read_all
from anaphor.text.lines import count_to_last_filled
from anaphor.text.passage import Passage
from anaphor.translation.driver import translate_documents, translate_parts
from anaphor.translation.job import Job
from anaphor.translation.options import Options
from anaphor.translation.report import Report

ShowProgress = Callable[[float], None]  # told the share done, from 0 to 1
_FIRST_PART = 4000  # characters of lines that are written together
_PART_WORK = 10**11  # the most characters of a later part, times the size of the model's decoder


def translate_text(
    engine: Engine,
    text: str | Sequence[str],
    options: Options,
    show: ShowProgress = lambda done: None,
) -> list[str]:
    """The document ids are those of a list's items, or of a text's passages."""
    format, reading = choose_format(options.format), options.for_reading("<text>", engine.config)
    documents = [format.read_text(t, reading) for t in ([text] if isinstance(text, str) else text)]
    items = [(i, passage) for i, document in enumerate(documents) for passage in document.passages]
    for i, passage in items:
        passage.line += i
    passages = [passage for _, passage in items]
    if (ids := options.docids) is not None:
        units = passages if isinstance(text, str) else documents
        require_equal_lengths({"the text": units, "docids": ids})
        ids = ids if isinstance(text, str) else [ids[i] for i, _ in items]
        _assign_documents(passages, number_documents(ids))
    job, advance = Job(engine, options), _counting(_size(passages), show)
    results = translate_documents(engine, [(job, document) for document in documents], advance)
    return [versions[0] for versions in results]


def translate_path(
    engine: Engine, path: Path, options: Options, show: ShowProgress, report: Report | None = None
) -> Iterator[bytes]:
    """The translation in parts. Bad input is refused before the first."""
    format, size, count = choose_format(options.format, path), 0, _LineCount()
    if format is LINES and (path.is_file() or not path.exists()):  # a pipe is read only once
        with open_binary(path) as stream:
            for lines in decode_lines(stream, str(path), options.encoding, max_line=MAX_PASSAGE):
                count.add(lines)
                size += sum(len(line.rstrip("\r\n")) for line in lines)
        count.check(options.docids, str(path))
    with open_binary(path) as stream:
        options = replace(options, format=format.name)
        yield from translate_stream(engine, stream, str(path), options, show, report, size)


def translate_stream(
    engine: Engine,
    stream: io.BufferedIOBase,
    name: str,
    options: Options,
    show: ShowProgress,
    report: Report | None = None,
    size: int = 0,
) -> Iterator[bytes]:
    """`size` is the number of characters to come, if it is known."""
    format, job = choose_format(options.format), Job(engine, options, name, report)
    reading = options.for_reading(name, engine.config)
    format.check_options(reading)
    if format is not LINES:
        if options.docids is not None:
            raise AnaphorError(f"{name}: document ids go with the lines format only")
        data = read_all(stream, name, MAX_BYTES)
        document = format.read(data, reading)
        advance = _counting(_size(document.passages), show)
        yield translate_documents(engine, [(job, document)], advance)[0][0]
        return
    advance, count = _counting(size, show), _LineCount()
    # Should the ids run out, the check after the last line says so.
    numbers = number_documents(chain(options.docids or (), repeat("")))
    for lines in decode_lines(stream, name, options.encoding, max_line=MAX_PASSAGE):
        parts = list(_in_parts(lines, count.lines + 1, engine.config))
        count.add(lines)
        _assign_documents([passage for part in parts for passage in part.passages], numbers)
        yield from map(str.encode, translate_parts(job, parts, advance))
    count.check(options.docids, name)


def _in_parts(lines: Sequence[str], number: int, config: ModelConfig) -> Iterator[Document[str]]:
    """Each is twice the last: the first lines come soon, and later batches are full."""
    shape, start, size = config.architecture, 0, 0
    largest = max(_FIRST_PART, _PART_WORK // (shape.decoder_layers * shape.width**2))
    limit = _FIRST_PART if number == 1 else largest
    for end, line in enumerate(lines, 1):
        size += len(line)
        if size >= limit or end == len(lines):
            yield from_lines(lines[start:end], number + start)
            start, size, limit = end, 0, min(2 * limit, largest)


def _assign_documents(passages: Sequence[Passage], numbers: Iterator[int]) -> None:
    for passage in passages:
        passage.document = next(numbers)


@dataclass
class _LineCount:
    lines: int = 0
    filled: int = 0  # up to the last that is not blank

    def add(self, lines: Sequence[str]) -> None:
        if filled := count_to_last_filled(lines):
            self.filled = self.lines + filled
        self.lines += len(lines)

    def check(self, ids: Sequence[str] | None, name: str) -> None:
        if ids is not None:
            check_ids(ids, name, self.lines, self.filled)


def _size(passages: Sequence[Passage]) -> int:
    """Line 0 is only context, and the driver counts no progress for it."""
    return sum(len(passage.text) for passage in passages if passage.line)


def _counting(total: int, show: ShowProgress) -> Advance:
    """Turns characters done into a share of the `total`."""
    done = 0

    def advance(characters: int) -> None:
        nonlocal done
        if characters:
            done += characters
            show(done / max(total, 1))

    return advance
