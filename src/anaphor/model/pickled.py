"""Reads `pytorch_model.bin`, in both of its formats, with no PyTorch. It runs none of its code."""

import pickle
import struct
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from anaphor.model.tensors import TYPES, Array, MappedFile, Tensors

_STORAGES = {
    **{"DoubleStorage": "F64", "FloatStorage": "F32", "HalfStorage": "F16"},
    **{"BFloat16Storage": "BF16", "LongStorage": "I64", "IntStorage": "I32"},
    **{"CharStorage": "I8", "ByteStorage": "U8", "BoolStorage": "BOOL"},
}


class _Storage(NamedTuple):
    dtype: str
    key: str
    size: int  # elements


class _View(NamedTuple):
    """A tensor. Its offset and strides count elements of its storage."""

    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class _Unpickler(pickle.Unpickler):
    """Makes dictionaries and descriptions of tensors, and refuses all else."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.storages: dict[str, _Storage] = {}

    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _STORAGES:
            return TYPES[_STORAGES[name]]
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda *arguments: _View(*arguments[:4])
        if (module, name) == ("torch._utils", "_rebuild_parameter"):
            return lambda tensor, *_: tensor
        raise pickle.UnpicklingError(f"it holds more than weights, and would run {module}.{name}")

    def persistent_load(self, pid: Any) -> _Storage:
        _, dtype, key, _, size, *_ = pid
        return self.storages.setdefault(key, _Storage(dtype, key, size))


def read_pickled(path: Path) -> Tensors:
    mapped = MappedFile(path)
    is_archive = mapped.file.read(4) == b"PK\x03\x04"
    mapped.file.seek(0)
    views, starts = (_read_archive if is_archive else _read_legacy)(mapped.file)

    def read(view: _View) -> Array:
        dtype, key, size = view.storage
        data = mapped.array(dtype, starts[key], (size,))
        strides = [stride * data.itemsize for stride in view.strides]
        # Unlike `as_strided`, this refuses to reach beyond the data.
        return np.ndarray(view.shape, dtype, data, view.offset * data.itemsize, strides)

    readers: dict[str, Callable[[], Array]] = {n: partial(read, v) for n, v in views.items()}
    return Tensors(readers)


def _read_archive(file: IO[bytes]) -> tuple[dict[str, _View], dict[str, int]]:
    """The tensors, and where each storage starts in the file."""
    with zipfile.ZipFile(file) as archive:
        folder = archive.namelist()[0].partition("/")[0]
        unpickler, starts = _Unpickler(archive.open(f"{folder}/data.pkl")), {}
        views = unpickler.load()
        for key in unpickler.storages:
            entry = archive.getinfo(f"{folder}/data/{key}")
            if entry.compress_type != zipfile.ZIP_STORED:
                raise ValueError("its archive is compressed, which PyTorch never does")
            file.seek(entry.header_offset + 26)  # the lengths of its name and its extra field
            starts[key] = entry.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
    return views, starts


def _read_legacy(file: IO[bytes]) -> tuple[dict[str, _View], dict[str, int]]:
    """As before PyTorch 1.6: five pickles, and then each storage after its length."""
    for _ in ("magic number", "version", "system"):
        _Unpickler(file).load()
    unpickler, starts = _Unpickler(file), {}
    views, keys = unpickler.load(), _Unpickler(file).load()
    end = file.tell()
    for storage in (unpickler.storages[key] for key in keys):
        starts[storage.key] = end + 8
        end += 8 + storage.size * np.dtype(storage.dtype).itemsize
    return views, starts
