"""Bytes as people save them, into text. Every reader in Anaphor starts here.

The order is: a byte order mark, a pattern of NULs (UTF-16, or a binary file), strict UTF-8, cp1252.
Statistical detectors misread short cp1252 files too often to be used.
"""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, product
from pathlib import Path

from anaphor.errors import AnaphorError

MAX_LINE = 1_000_000  # characters
_MAX_TEXT = 1 << 31
_BLOCK = 390_000  # bytes; the lines of one block are translated together
# UTF-32's marks come first, because one of them starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = re.compile(rb"%PDF-\d|PK\x03\x04|\x1f\x8b|\x89PNG|\xff\xd8\xff")
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
# What UTF-8's Latin letters and punctuation look like when read as cp1252.
_MOJIBAKE = re.compile("Ã[\u00a1-\u00bfŸ„–œ]|â€")


def decode_lines(
    stream: io.BufferedIOBase,
    name: str,
    encoding: str | None = None,
    *,
    max_line: int = MAX_LINE,
) -> Iterator[list[str]]:
    """Yield lines with their ends, in groups as they arrive, so that a pipe is never waited on."""
    head = stream.read1(_BLOCK)
    while 0 < len(head) < 4 and not head.endswith(b"\n") and (more := stream.read1(_BLOCK)):
        head += more
    codec = _checked(encoding) if encoding else _sniff(head, name)
    errors = "strict" if codec else "surrogateescape"
    decoder = codecs.getincrementaldecoder(codec or "utf-8")(errors)
    repair = _Utf8OrCp1252()
    count, pending, started = 0, "", False
    for block in chain([head], iter(lambda: stream.read1(_BLOCK), b""), [b""]):
        try:
            pending += decoder.decode(block, final=not block)
        except UnicodeError as error:
            line = count + 1 + block[: getattr(error, "start", 0)].count(b"\n")
            raise AnaphorError(f"{name}:{line}: not valid {codec}; try --encoding") from None
        if pending and not started:
            pending, started = pending.removeprefix("\ufeff"), True
        *whole, pending = pending.split("\n")
        lines = [line + "\n" for line in whole]
        if not block and pending:
            lines.extend(split_lines(pending) if count == 0 else [pending])
            pending = ""
        for number, text in enumerate([*lines, pending], count + 1):
            if "\0" in text:
                raise AnaphorError(f"{name}:{number}: binary data, not text")
            if len(text) > max_line:
                raise AnaphorError(f"{name}:{number}: a line of over {max_line:,} characters")
        if not codec:
            lines = [repair(line, name, n) for n, line in enumerate(lines, count + 1)]
        count += len(lines)
        if lines:
            yield lines


class _Utf8OrCp1252:
    """The first line that is not ASCII decides; a file that mixes the two is refused."""

    def __init__(self) -> None:
        self.legacy: bool | None = None

    def __call__(self, line: str, name: str, number: int) -> str:
        if line.isascii():
            return line
        invalid = bool(_UNDECODED.search(line))
        if self.legacy is None:
            self.legacy = invalid
        if not self.legacy and not invalid:
            return line
        line = line.encode(errors="surrogateescape").decode("cp1252", "replace")
        if not self.legacy or "\ufffd" in line or _MOJIBAKE.search(line):
            raise AnaphorError(
                f"{name}:{number}: the file is neither all UTF-8 nor all cp1252; "
                "mend this line, or name the encoding with --encoding"
            )
        return line


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)  # unlike a lookup, this refuses codecs such as base64
        return codecs.lookup(encoding).name
    except LookupError:
        raise AnaphorError(f"unknown encoding {encoding!r}") from None


def _sniff(head: bytes, name: str) -> str | None:
    for mark, codec in _MARKS:
        if head.startswith(mark):
            return codec
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if not _SIGNATURES.match(head):
        if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 10:
            return "utf-16-be" if even > odd else "utf-16-le"
        if not even + odd and len(_CONTROLS.findall(head)) <= max(8, len(head) / 25):
            return None
    raise AnaphorError(f"{name}: a binary file, not text")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only LF ends a line, or CR in a text that has no LF at all."""
    end = "\n" if "\n" in text else "\r"
    *whole, last = text.split(end)
    return [line + end for line in whole] + [last] * bool(last)


def strip_end(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r")


@contextmanager
def open_binary(path: Path) -> Iterator[io.BufferedIOBase]:
    """Open a plain or gzip file; a failure while it is read becomes a clear error too."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield stream
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise AnaphorError(f"{path}: can't read: {reason}") from error


def iter_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """A file's lines without their ends, in constant memory."""
    with open_binary(path) as stream:
        for lines in decode_lines(stream, str(path), encoding):
            yield from map(strip_end, lines)


def check_text(path: Path, encoding: str | None = None) -> None:
    """Fail unless the file starts as text."""
    with open_binary(path) as stream:
        next(decode_lines(stream, str(path), encoding, max_line=_MAX_TEXT), None)


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    return list(iter_lines(path, encoding))


def decode_text(
    stream: io.BufferedIOBase, name: str, encoding: str | None = None, *, limit: int = _MAX_TEXT
) -> str:
    """A whole text of at most `limit` characters, with its line ends as they are."""
    parts, size = [], 0
    for lines in decode_lines(stream, name, encoding, max_line=limit):
        parts.append("".join(lines))
        size += len(parts[-1])
        if size > limit:
            raise AnaphorError(f"{name}: over {limit:,} characters; split the file")
    return "".join(parts)


def read_text(path: Path, encoding: str | None = None, *, limit: int = _MAX_TEXT) -> str:
    with open_binary(path) as stream:
        return decode_text(stream, str(path), encoding, limit=limit)


def encode_like(path: Path, old: str, new: str, encoding: str | None = None) -> bytes:
    """`new` in the encoding, and with the byte order mark, in which the file holds `old`."""
    if path.is_file():
        with open_binary(path) as stream:
            data = stream.read()
        wide = [f"utf-{bits}-{order}" for bits in (16, 32) for order in ("le", "be")]
        for codec, mark in product(
            [*filter(None, [encoding]), "utf-8", "cp1252", *wide], ("", "\ufeff")
        ):
            with suppress(UnicodeError):
                if (mark + old).encode(codec) == data:
                    return (mark + new).encode(codec)
    return new.encode()
