"""What the graphs take beside vectors: where each row lies in a padded batch, and what it sees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anaphor.engine.search import Ints
from anaphor.model.config import Architecture
from anaphor.model.tensors import Array

BLOCK = 64  # the pieces that are open to all are filled up to a multiple of this
HIDDEN = np.float32(-1e30)  # added to a score. Minus infinity would make NaN of padding.


@dataclass(frozen=True)
class Padding:
    """Each row's sentence and its place in it, both [rows], in a batch of `size` sentences."""

    sentences: Ints
    places: Ints
    size: int

    @classmethod
    def of(cls, lengths: Sequence[int]) -> "Padding":
        """For sentences whose rows follow each other."""
        return cls.grouped(np.repeat(np.arange(len(lengths)), lengths), len(lengths))

    @classmethod
    def grouped(cls, sentences: Ints, size: int) -> "Padding":
        """For rows in the order of their `sentences`."""
        return cls(sentences, np.arange(len(sentences)) - sentences.searchsorted(sentences), size)

    @property
    def length(self) -> int:
        # One row alone would go through another kernel, whose rounding differs from a batch's.
        return max(2, int(self.places.max()) + 1)

    def pad(self, values: ArrayLike, filling: float = 0) -> Array:
        """[rows] to [size, length]."""
        table = np.full((self.size, self.length), filling, np.asarray(values).dtype)
        table[self.sentences, self.places] = values
        return table

    def feeds(self, side: str, heads: int) -> dict[str, Array]:
        """Indices from the heads of rows to [size, heads, length], and back to [rows, heads]."""
        rows, each = self.pad(np.arange(len(self.places))), np.arange(heads)
        padded = (self.sentences[:, None] * heads + each) * rows.shape[1] + self.places[:, None]
        spread = rows[:, None] * heads + each[:, None]
        return {f"{side}.rows": rows, f"{side}.spread": spread, f"{side}.collect": padded}


def bias(seen: NDArray[np.bool_]) -> NDArray[np.float32]:
    """[batch, queries or 1, keys] to [batch, 1, queries or 1, keys]."""
    return np.where(seen, np.float32(0), HIDDEN)[:, None]


def buckets(offsets: Ints, seen: ArrayLike, shape: Architecture, *, causal: bool) -> Ints:
    """T5's bucket for each key's position less its query's, or one past the last if not `seen`."""
    count, farthest = shape.position_buckets // (1 if causal else 2), shape.position_distance
    found = _by_distance(count, farthest)[np.abs(offsets).clip(max=farthest)]
    return np.where(
        seen, found if causal else found + count * (offsets > 0), shape.position_buckets
    )


@cache
def _by_distance(count: int, farthest: int) -> Ints:
    exact, distances = count // 2, np.arange(farthest + 1)
    spread = np.log(distances.clip(min=1) / exact) / math.log(farthest / exact)
    # A distance on a border belongs to the farther bucket, however the logarithm was rounded.
    far = (exact + spread * (count - exact) + 1e-6).astype(np.int64).clip(max=count - 1)
    return np.where(distances < exact, distances, far)
