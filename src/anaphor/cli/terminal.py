"""Results go to standard output; progress, warnings and errors to standard error."""

import errno
import io
import json
import logging
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, cast

from anaphor.progress import Progress, silent
from anaphor.text.decoding import decode_lines, read_lines
from anaphor.text.lines import strip_end

BAD_INPUT = 2
STDIN, STDOUT = "<stdin>", "<stdout>"
_BAR_DELAY_SECONDS = 1.0  # short work shows no bar
LOG_SECONDS = 30.0  # between lines of progress where there is no terminal
_bar_stops: list[Callable[[], None]] = []


def is_first_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def printable(text: str) -> str:
    """A name from a user's file must not break the line or steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda c: ascii(c[0])[1:-1], text)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        is_warning = record.levelno >= logging.WARNING
        if is_warning or is_first_process():
            label = "warning: " if is_warning else ""
            sys.stderr.write(f"{label}{printable(record.getMessage())}\n")


def set_up() -> None:
    logger = logging.getLogger("anaphor")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Handler()]


def show_error(error: Exception) -> None:
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    sys.stderr.write(f"error: {printable(message)}\n")


def write(text: str | bytes) -> None:
    """UTF-8 with its own line ends, whatever the locale."""
    stream = standard_output()
    if stream.isatty():
        for stop in _bar_stops:  # the bar comes back, below the text, at its next update
            stop()
    left = memoryview(text.encode(errors="replace") if isinstance(text, str) else text)
    try:
        while left:  # with no buffer, a write may take only a part
            left = left[stream.write(left) :]
        stream.flush()
    except OSError as error:
        error.filename = STDOUT
        raise


def write_json(value: object) -> None:
    write(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def write_table(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the heading; the first column is set left and the others right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        cells = [cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True)]
        write("  ".join([first.ljust(widths[0]), *cells]).rstrip() + "\n")
    write("\n")


def standard_input() -> io.BufferedIOBase:
    return _binary(sys.stdin, STDIN)


def standard_output() -> io.BufferedIOBase:
    return _binary(sys.stdout, STDOUT)


def _binary(stream: TextIO | None, name: str) -> io.BufferedIOBase:
    if stream is None:
        raise OSError(errno.EBADF, "the stream is closed", name)
    return cast(io.BufferedIOBase, stream.buffer)


def discard_output() -> None:
    """Or Python would try once more, as it exits, to write what could not be written."""
    with suppress(OSError):  # such as a stream with no descriptor
        os.dup2(os.open(os.devnull, os.O_WRONLY), standard_output().fileno())


def input_lines(path: Path | None, encoding: str | None) -> Iterator[list[str]]:
    """A file's lines, or those of standard input in groups as they arrive."""
    if path is not None and str(path) != "-":
        yield read_lines(path, encoding)
    else:
        for lines in decode_lines(standard_input(), STDIN, encoding):
            yield [strip_end(line) for line in lines]


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, or a line now and then in a log."""
    if not is_first_process():
        yield silent
    elif sys.stderr.isatty():
        with _bar() as progress:
            yield progress
    else:
        shown = time.monotonic()

        def log(task: str, done: int, total: int | None, note: str = "") -> None:
            nonlocal shown
            if time.monotonic() - shown > LOG_SECONDS:
                shown = time.monotonic()
                amount = f"{done / total:.0%}" if total else f"{done:,}"
                sys.stderr.write(printable(f"{task}: {amount} {note}".rstrip()) + "\n")

        yield log


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
        rich.TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
    )
    started, current = time.monotonic(), ""

    def update(task: str, done: int, total: int | None, note: str = "") -> None:
        nonlocal current
        if task != current:
            for old in bar.task_ids:
                bar.remove_task(old)
            bar.add_task(printable(task), total=total, note="")
            current = task
        bar.update(bar.task_ids[0], completed=done, total=total, note=printable(note))
        if time.monotonic() - started > _BAR_DELAY_SECONDS:
            bar.start()

    _bar_stops.append(bar.stop)
    try:
        yield update
    finally:
        _bar_stops.pop()()
