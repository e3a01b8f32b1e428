"""Prepared weights on disk. Preparing takes seconds, and mapping them next to no time."""

import logging
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from anaphor.engine.onnx.rounding import has_narrow_sums
from anaphor.engine.search import Ints
from anaphor.errors import AnaphorError
from anaphor.files import cache_folder, checksum, fingerprint, remove_partial
from anaphor.model.stored import StoredModel
from anaphor.model.tensors import Array, read_safetensors, write_safetensors
from anaphor.version import __version__

log = logging.getLogger(__name__)
_KEPT = 8  # files, those that were used last


def load_prepared(model: StoredModel, common: Ints, precision: str) -> Mapping[str, Array]:
    """Mapped from the cache, or held in memory if that can't be written."""
    narrow, config = precision == "int8" and has_narrow_sums(), model.config
    code = [checksum(path) for path in sorted(Path(__file__).parent.glob("*.py"))]
    parts = (
        asdict(config.architecture),
        config.mentions,
        len(config.added),
        zlib.crc32(common.data),
    )
    key = fingerprint(__version__, code, model.digest, *parts, precision, narrow)
    path = cache_folder() / "weights" / f"{key}.safetensors"
    if cached := _read(path):
        with suppress(OSError):
            path.touch()
        return cached
    from anaphor.engine.onnx.preparation import prepare  # which imports `onnx`

    prepared = prepare(model, common, precision, narrow=narrow)
    try:
        write_safetensors(path, prepared | {"checksum": np.array([_checksum(prepared)])})
        _tidy(path)
    except (AnaphorError, OSError) as error:
        log.debug("the prepared weights are not kept: %s", error)
    return _read(path) or prepared


def _read(path: Path) -> Mapping[str, Array] | None:
    """None if it is missing or damaged."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError):
        arrays = read_safetensors(path)
        expected = arrays.readers.pop("checksum")()[0]
        if _checksum(arrays) == expected:
            return arrays
    return None


def _checksum(arrays: Mapping[str, Array]) -> int:
    """From the sum of each array's words: a CRC of every byte would double the time to start."""
    total = 0
    for name in sorted(arrays):
        array = arrays[name]
        data, whole = array.reshape(-1).view(np.uint8), array.nbytes // 8 * 8
        words = int(data[:whole].view(np.uint64).sum())
        described = (name, array.dtype.str, array.shape, words, data[whole:].tobytes())
        total = zlib.crc32(repr(described).encode(), total)
    return total


def _tidy(path: Path) -> None:
    """Another process that is still writing this file will fail, and then read ours."""
    remove_partial(path.parent, path.name)
    files = sorted(path.parent.iterdir(), key=lambda file: -file.stat().st_mtime)
    for old in files[_KEPT:]:
        old.unlink(missing_ok=True)
