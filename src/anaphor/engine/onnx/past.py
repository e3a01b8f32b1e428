"""The keys and values of the tokens that a search has written."""

import math

import numpy as np

from anaphor.engine.onnx.padding import Padding, buckets
from anaphor.engine.search import Ints
from anaphor.model.config import Architecture
from anaphor.model.tensors import Array

_GROWTH = 12  # columns at a time. Attention reads them all, and growing copies them all.
_RESERVED = 8  # times the memory that is needed so far


class Past:
    """Each of `caches` is [sentences, heads, columns, head width], with a column for each token.

    A hypothesis is a list of columns. So a sentence's beams share their common past, which is read
    once for all of them, and reordering them copies no vector.
    """

    def __init__(self, shape: Architecture, sentences: int) -> None:
        self.shape, self.columns = shape, np.empty((sentences, 0), np.int64)  # [rows, tokens]
        size = (sentences, shape.heads, 0, shape.head_width)
        self.caches: list[Array] = [np.zeros(size, np.float32)] * (2 * shape.decoder_layers)
        self._memory = np.empty((0, 0), np.float32)

    def extend(self, rows: Padding) -> dict[str, Array]:
        """Give each row's new token a column that is free in its sentence.

        Returns where the step is to write each head, and what each row then sees.
        """
        heads, capacity = self.caches[0].shape[1:3]
        is_used = np.zeros((rows.size, capacity + rows.length), bool)
        is_used[rows.sentences[:, None], self.columns] = True
        new = np.argsort(is_used, 1, kind="stable")[rows.sentences, rows.places]
        if new.max() >= capacity:
            capacity = self._grow(rows.size, int(new.max()) + _GROWTH)
        self.columns = np.column_stack([self.columns, new])
        seen = np.full((rows.size, rows.length, capacity), self.shape.position_buckets)
        offsets = np.arange(1 - self.columns.shape[1], 1)
        own = buckets(offsets, True, self.shape, causal=True)
        seen[rows.sentences[:, None], rows.places[:, None], self.columns] = own
        places = np.broadcast_arrays(rows.sentences[:, None], np.arange(heads), new[:, None])
        return {"buckets": seen, "written": np.stack(places, 2)}

    def _grow(self, sentences: int, capacity: int) -> int:
        """In place, within memory that counts only once it is written. Ever larger arrays would
        leave holes in the heap that take more than the caches do."""
        size = (sentences, self.shape.heads, capacity, self.shape.head_width)
        if math.prod(size) > self._memory.shape[1]:
            self._memory = np.empty((len(self.caches), _RESERVED * math.prod(size)), np.float32)
        for i, memory in enumerate(self._memory):
            old = self.caches[i][:sentences].copy()
            self.caches[i] = cache = memory[: math.prod(size)].reshape(size)
            cache[:, :, : old.shape[2]], cache[:, :, old.shape[2] :] = old, 0
        return capacity

    def keep(self, rows: Ints) -> None:
        """Go on with these rows, each as often as it is named."""
        self.columns = self.columns[rows]
