"""Keys and values during beam search, stored once and never moved.

Every token's key and value lie in one slot of a pool. A hypothesis is only a list of slots: those
of its sentence's source, and those of its own tokens. So beams share their common past and their
source, reordering them copies no vector, and a new sentence takes the slots of a finished one.
"""

import math
from functools import partial

import numpy as np
import torch
from torch import Tensor

from anaphor.engine.search import Ints, append_rows, take_rows
from anaphor.model.config import Architecture
from anaphor.network.attention import attention_scale
from anaphor.network.layers import Attend
from anaphor.network.transformer import Source, Transformer


class _Pools:
    """A pool for each layer, [slots, 2 * inner], all with the same slots in use."""

    def __init__(self, network: Transformer, count: int, slots: int) -> None:
        width = 2 * network.shape.heads * network.shape.head_width
        self.layers = [torch.empty(slots, width, device=network.device) for _ in range(count)]

    def free_slots(self, count: int, used: Ints) -> Ints:
        """The lowest, so that memory beyond the most ever needed is never touched."""
        capacity = len(self.layers[0])
        free = np.ones(capacity + count + 1, bool)  # the last takes the -1s of `used`
        free[used] = False
        slots = np.flatnonzero(free)[:count]
        if slots[-1] >= capacity:
            for i, pool in enumerate(self.layers):
                self.layers[i] = pool.new_empty(2 * int(slots[-1]) + 1, pool.shape[1])
                self.layers[i][:capacity] = pool
        return slots


class _Attention:
    """Of each hypothesis over its own slots of a pool."""

    def __init__(self, shape: Architecture, slots: Ints, bias: Tensor) -> None:
        """`slots`: [rows, keys], with -1 where there is none; `bias`: [heads or 1, keys or 1]."""
        places = torch.from_numpy(slots).to(bias.device)
        self.shape, self.slots = shape, places.clamp(min=0)
        self.bias = torch.where(places[:, None] >= 0, bias, -math.inf)

    def __call__(self, pool: Tensor, query: Tensor) -> Tensor:
        """[slots, 2 * inner] and [rows, inner] to [rows, inner]."""
        heads = self.shape.heads
        key, value = pool[self.slots].unflatten(-1, (2, heads, -1)).permute(2, 0, 3, 1, 4)
        query = query.unflatten(-1, (heads, 1, -1))
        scores = query @ key.mT * attention_scale(self.shape) + self.bias[..., None, :]
        return (scores.softmax(-1) @ value).flatten(1)


class Cache:
    """Runs the decoder one token at a time, for hypotheses that start, branch and end."""

    def __init__(self, network: Transformer, slots: int) -> None:
        """`slots` is a guess at how many source tokens it will hold at once."""
        self.network = network
        self.device = device = network.device
        layers = len(network.decoder.layers)
        self.source_pools = _Pools(network, layers + (network.mention is not None), slots)
        self.own_pools = _Pools(network, layers, 2 * slots)
        offsets = torch.arange(1 - network.shape.max_length, 1, device=device)
        self.position_bias = network.decoder.position_bias(offsets)
        self.no_bias = torch.zeros(1, 1, device=device)
        # Each [rows, keys] of slots, filled up on the left with -1.
        self.sources: Ints = np.empty((0, 0), np.int64)
        self.mentions = self.history = self.sources

    def keep(self, rows: Ints) -> None:
        """Go on with these rows, each as often as it is named."""
        self.sources, self.mentions, self.history = (
            take_rows(table, rows) for table in (self.sources, self.mentions, self.history)
        )

    def admit(self, source: Source) -> None:
        """Add a row for each sentence of an encoded batch."""
        real, mentions = source.real.cpu().numpy(), source.mentions.cpu().numpy()
        slots = np.full(real.shape, -1)
        slots[real] = self.source_pools.free_slots(int(real.sum()), self.sources)
        places = torch.from_numpy(slots[real]).to(self.device)
        memories = self.network.memories(source)
        for pool, memory in zip(self.source_pools.layers, memories, strict=True):
            pool.index_copy_(0, places, memory.kv[source.real])
        # Attention takes its keys in any order, and sorting moves the -1s to the left.
        self.sources = append_rows(self.sources, np.sort(slots))
        self.mentions = append_rows(self.mentions, np.sort(np.where(mentions, slots, -1)))
        self.history = append_rows(self.history, slots[:, :0])

    def step(self, tokens: Ints) -> Tensor:
        """Extend each row by its token; give the new states, [rows, width]."""
        network, shape = self.network, self.network.shape
        lengths = (self.history >= 0).sum(1)
        new = self.own_pools.free_slots(len(tokens), self.history)
        self.history = np.column_stack([self.history, new])
        has_mentions = (self.mentions >= 0).any(1, keepdims=True)
        ids, positions, places, active = (
            torch.from_numpy(x).to(self.device) for x in (tokens, lengths, new, has_mentions)
        )

        own = _Attention(shape, self.history, self.position_bias[:, -self.history.shape[1] :])
        inner = shape.heads * shape.head_width

        def attend(pool: Tensor, qkv: Tensor) -> Tensor:
            pool.index_copy_(0, places, qkv[:, inner:])
            return own(pool, qkv[:, :inner])

        source = _Attention(shape, self.sources, self.no_bias)
        reads: list[Attend] = [partial(source, pool) for pool in self.source_pools.layers]
        if network.mention is not None:
            # A softmax over nothing is NaN. Such a row reads any token, and is then ignored.
            fallback = np.where(has_mentions, -1, self.sources[:, -1:])
            read = _Attention(shape, np.column_stack([self.mentions, fallback]), self.no_bias)
            reads[-1] = partial(read, self.source_pools.layers[-1])
        attends = [partial(attend, pool) for pool in self.own_pools.layers]
        return network.run_decoder(ids, positions, attends, reads, active)[1]
