"""Files of named arrays. Each array is mapped when it is asked for, and let go after use."""

import json
import weakref
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.files import write_parts

Array = NDArray[Any]
# By their names in the safetensors format. NumPy has no bfloat16, so it is read as its bits.
TYPES = {
    **{"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"},
    **{"I64": "<i8", "I32": "<i4", "I8": "|i1", "U8": "|u1", "BOOL": "|b1"},
}


class Tensors(Mapping[str, Array]):
    def __init__(self, readers: dict[str, Callable[[], Array]]) -> None:
        self.readers = readers

    def __getitem__(self, name: str) -> Array:
        array = self.readers[name]()
        if array.dtype == TYPES["BF16"]:  # the upper half of a float32
            return (array.astype("<u4") << 16).view("<f4")
        return array

    def __contains__(self, name: object) -> bool:
        return name in self.readers

    def __iter__(self) -> Iterator[str]:
        return iter(self.readers)

    def __len__(self) -> int:
        return len(self.readers)


class MappedFile:
    """It stays open, so its arrays can be read even after the file is replaced."""

    def __init__(self, path: Path) -> None:
        self.file = path.open("rb")
        weakref.finalize(self, self.file.close)

    def array(self, dtype: str, offset: int, shape: tuple[int, ...]) -> Array:
        if 0 in shape:
            return np.empty(shape, dtype)
        return np.asarray(np.memmap(self.file, dtype, "r", offset, shape))


def read_safetensors(path: Path) -> Tensors:
    """The format's own library would read whole arrays, and refuses bfloat16 without PyTorch."""
    mapped, length = MappedFile(path), path.stat().st_size
    start = 8 + int.from_bytes(mapped.file.read(8), "little")
    if start > length:
        raise ValueError(f"{path.name} is cut short, or is no safetensors file")
    header = json.loads(mapped.file.read(start - 8))
    header.pop("__metadata__", None)
    if start + max((entry["data_offsets"][1] for entry in header.values()), default=0) > length:
        raise ValueError(f"{path.name} is cut short")
    readers: dict[str, Callable[[], Array]] = {
        name: partial(
            mapped.array,
            TYPES[entry["dtype"]],
            start + entry["data_offsets"][0],
            (*entry["shape"],),
        )
        for name, entry in header.items()
    }
    return Tensors(readers)


def write_safetensors(path: Path, arrays: Mapping[str, Array]) -> None:
    """With no second copy in memory. The widest types come first, so that all are aligned."""
    names = {dtype: name for name, dtype in TYPES.items()}
    ordered = sorted(arrays.items(), key=lambda item: -item[1].itemsize)
    header, end = {}, 0
    for name, array in ordered:
        span = [end, end := end + array.nbytes]
        header[name] = {"dtype": names[array.dtype.str], "shape": array.shape, "data_offsets": span}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    data = (np.ascontiguousarray(array).data for _, array in ordered)
    write_parts(path, [len(text).to_bytes(8, "little"), text, *data])
