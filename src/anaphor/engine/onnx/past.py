"""The keys and values of the tokens that a search has written."""

import mmap
from contextlib import suppress

import numpy as np

from anaphor.engine.search import Ints
from anaphor.model.config import Architecture
from anaphor.model.tensors import Array


class Past:
    """Each step writes a column of `caches`: [2 * layers, rows, heads, columns, head width].

    A hypothesis knows, for each column, the row in which its ancestor was then. So beams share
    their common past, and reordering them copies no vector.
    """

    def __init__(self, shape: Architecture, sentences: int, beam: int, columns: int) -> None:
        size = (2 * shape.decoder_layers, sentences * beam, shape.heads, columns, shape.head_width)
        # Most is never written. It takes no memory in small pages, but NumPy would ask for huge.
        memory = mmap.mmap(-1, 4 * int(np.prod(size)), access=mmap.ACCESS_COPY)
        with suppress(AttributeError, OSError):
            memory.madvise(mmap.MADV_NOHUGEPAGE)
        self.caches: Array = np.frombuffer(memory, np.float32).reshape(size)
        self.ancestors, self.length = np.zeros((sentences, columns), np.int32), 0

    def keep(self, rows: Ints) -> None:
        """After a step, go on with these rows, each as often as it is named."""
        self.ancestors = self.ancestors[rows]
        self.ancestors[:, self.length] = rows
        self.length += 1
        if len(rows) and self.ancestors.max() >= len(rows):
            self._move_up()

    def _move_up(self) -> None:
        """Attention reads only as many rows as there are hypotheses. A column has no more ancestors
        than that, so those beyond find room among the rows that no hypothesis needs."""
        count, columns = len(self.ancestors), np.arange(self.length)
        ancestors = self.ancestors[:, : self.length]
        needed = np.zeros((self.length, self.caches.shape[1]), bool)
        needed[columns, ancestors] = True
        beyond, free = needed[:, count:], ~needed[:, :count]
        column, old = np.nonzero(beyond)
        _, new = np.nonzero(free & (free.cumsum(1) <= beyond.sum(1, keepdims=True)))
        self.caches[:, new, :, column] = self.caches[:, count + old, :, column]
        moved = np.tile(np.arange(needed.shape[1]), (self.length, 1))
        moved[column, count + old] = new
        ancestors[:] = moved[columns, ancestors]
