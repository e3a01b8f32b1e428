"""Writing that never leaves half a file, and where caches live."""

import glob
import gzip
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from anaphor.errors import AnaphorError

StrPath = str | os.PathLike[str]


def is_stream(path: Path) -> bool:
    """/dev/stdout and its like must be written, not replaced."""
    return path.is_char_device() or path.is_fifo()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, for a file or a new folder, that becomes `path` on success."""
    if is_stream(path):
        yield path
        return
    target = path.resolve()  # write through a link
    temporary = target.with_name(f".{target.name[:100]}.{os.getpid()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            if temporary.is_file():
                with temporary.open("rb+") as file:
                    os.fsync(file.fileno())
                if target.is_file():
                    shutil.copymode(target, temporary)
            elif temporary.is_dir() and target.is_dir():
                target.rmdir()  # Windows renames onto no folder, not even an empty one
            temporary.replace(target)
        finally:
            _remove(temporary)
    except OSError as error:
        raise AnaphorError(f"{path}: can't write: {error.strerror or error}") from error


def remove_partial(folder: Path, name: str | None = None) -> None:
    """Clear away what a killed process was writing: of one file, or by default of any."""
    pattern = ".*.partial" if name is None else f".{glob.escape(name[:100])}.[0-9]*.partial"
    for path in folder.glob(pattern):
        _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    write_parts(path, [data])


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, leaving line ends as they are."""
    write_bytes(path, text.encode())


def write_parts(path: Path, parts: Iterable[bytes | memoryview]) -> None:
    """Packed, if the name ends in .gz."""
    with replacing(path) as temporary, temporary.open("wb") as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
                packed.writelines(parts)
        else:
            file.writelines(parts)


def refuse_overwrite(output: Path, *inputs: Path) -> None:
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise AnaphorError(f"{output}: the output would overwrite an input; name another file")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*values: object) -> str:
    """A short name for JSON-like values, for cache keys."""
    text = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def cache_folder() -> Path:
    if chosen := os.environ.get("ANAPHOR_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "anaphor"
