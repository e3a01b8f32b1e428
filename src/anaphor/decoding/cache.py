"""Keys and values during beam search, stored once and never moved.

Every token's key and value lie in one slot of a pool. A hypothesis is only a list of slots: those
of its sentence's source, and those of its own tokens. So beams share their common past and their
source, reordering them copies no vector, and a finished beam costs nothing more.
"""

import warnings
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from anaphor.model.attention import attention_scale
from anaphor.model.config import Architecture
from anaphor.model.layers import Attend
from anaphor.model.transformer import Source, Transformer

Ints = NDArray[np.int64]

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta", UserWarning)


class GatheringReader:
    """Attention of each row over its own `slots`, [rows, keys], for any device.

    `bias` broadcasts to [rows, heads, keys]. Called with a pool, [slots, 2 * inner], and queries,
    [rows, inner].
    """

    def __init__(self, shape: Architecture, slots: Tensor, bias: Tensor) -> None:
        self.shape, self.slots, self.bias = shape, slots, bias

    def __call__(self, pool: Tensor, query: Tensor) -> Tensor:
        heads = self.shape.heads
        key, value = pool[self.slots].unflatten(-1, (2, heads, -1)).permute(2, 0, 3, 1, 4)
        query = query.unflatten(-1, (heads, 1, -1))
        scores = query @ key.mT * attention_scale(self.shape) + self.bias[..., None, :]
        return (scores.softmax(-1) @ value).flatten(1)


class SparseReader:
    """The same for a CPU, where gathering is slow: two kernels that read the pool in place."""

    def __init__(self, shape: Architecture, slots: Tensor, bias: Tensor) -> None:
        rows, self.keys = slots.shape
        self.shape = shape
        # The pool is seen as [slots * 2 * heads, head width].
        columns = slots[:, None] * (2 * shape.heads) + torch.arange(shape.heads)[:, None]
        self.columns = columns.flatten()
        self.starts = torch.arange(0, len(self.columns) + 1, self.keys)
        self.bias = bias.expand(rows, shape.heads, self.keys).flatten()

    def __call__(self, pool: Tensor, query: Tensor) -> Tensor:
        shape = self.shape
        table = pool.view(-1, shape.head_width)
        queries = query.reshape(-1, shape.head_width)
        size = (len(queries), len(table))
        wanted = torch.sparse_csr_tensor(
            self.starts, self.columns, self.bias, size, check_invariants=False
        )
        scores = torch.sparse.sampled_addmm(wanted, queries, table.T, alpha=attention_scale(shape))
        weights = scores.values().view(-1, self.keys).softmax(-1).flatten()
        values = table[shape.heads :]
        read = F.embedding_bag(
            self.columns, values, self.starts[:-1], mode="sum", per_sample_weights=weights
        )
        return read.view(len(query), -1)


class Cache:
    """Runs the decoder one token at a time, for hypotheses that branch and end."""

    def __init__(self, network: Transformer, source: Source, longest: int) -> None:
        self.network = network
        self.device = device = network.device
        self.reader = SparseReader if device.type == "cpu" else GatheringReader
        memories = network.memories(source)
        self.source_pools = [memory.kv.flatten(0, 1) for memory in memories]
        self.source_slots = torch.arange(source.real.numel(), device=device).view_as(source.real)
        self.source_bias, self.mention_bias = memories[0].bias[:, 0], memories[-1].bias[:, 0]
        self.has_mentions = source.mentions.any(1, keepdim=True)
        self.position_bias = network.decoder.position_bias(
            torch.arange(1 - longest, 1, device=device)
        )
        self.pools = [self.source_pools[0][:0]] * len(network.decoder.layers)
        self.history: Ints = np.empty((len(source.real), 0), np.int64)  # [rows, tokens] of slots

    def step(self, tokens: Ints, parents: Ints, sentences: Ints) -> Tensor:
        """Extend each row of `parents` by its token; give the new states, [rows, width]."""
        network, shape = self.network, self.network.shape
        past = self.history[parents]
        self.history = np.column_stack([past, self._free_slots(past)])
        length = self.history.shape[1]
        ids, slots, rows = (
            torch.from_numpy(x).to(self.device) for x in (tokens, self.history, sentences)
        )

        own = self.reader(shape, slots, self.position_bias[:, -length:])
        inner = shape.heads * shape.head_width

        def attend(pool: Tensor, qkv: Tensor) -> Tensor:
            pool.index_copy_(0, slots[:, -1], qkv[:, inner:])
            return own(pool, qkv[:, :inner])

        source_slots = self.source_slots[rows]
        source = self.reader(shape, source_slots, self.source_bias[rows])
        reads: list[Attend] = [partial(source, pool) for pool in self.source_pools]
        if network.mention is not None:
            mentions = self.reader(shape, source_slots, self.mention_bias[rows])
            reads[-1] = partial(mentions, self.source_pools[-1])
        attends = [partial(attend, pool) for pool in self.pools]
        position = torch.tensor(length - 1, device=self.device)
        return network.run_decoder(ids, position, attends, reads, self.has_mentions[rows])[1]

    def _free_slots(self, past: Ints) -> Ints:
        """A slot for each row. Those of abandoned branches are used again, lowest first."""
        capacity = len(self.pools[0])
        free = np.ones(capacity + len(past), bool)
        free[past] = False
        slots = np.flatnonzero(free)[: len(past)]
        if slots[-1] >= capacity:
            size = max(2 * int(slots[-1] + 1), 2 * self.source_slots.numel())
            for i, pool in enumerate(self.pools):
                self.pools[i] = pool.new_empty(size, pool.shape[1])
                self.pools[i][:capacity] = pool
        return slots
