"""Attention of each hypothesis over its own slots of a pool.

Each kind is made from `slots`, [rows, keys] with -1 where there is none, and a `bias`, [heads or 1,
keys or 1]. It is called with a pool, [slots, 2 * inner], and queries, [rows, inner].
"""

import math
import warnings

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from anaphor.engine.search import Ints
from anaphor.model.config import Architecture
from anaphor.network.attention import attention_scale

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta", UserWarning)


class GatherAttention:
    """For any device."""

    def __init__(self, shape: Architecture, slots: Ints, bias: Tensor) -> None:
        places = torch.from_numpy(slots).to(bias.device)
        self.shape, self.slots = shape, places.clamp(min=0)
        self.bias = torch.where(places[:, None] >= 0, bias, -math.inf)

    def __call__(self, pool: Tensor, query: Tensor) -> Tensor:
        heads = self.shape.heads
        key, value = pool[self.slots].unflatten(-1, (2, heads, -1)).permute(2, 0, 3, 1, 4)
        query = query.unflatten(-1, (heads, 1, -1))
        scores = query @ key.mT * attention_scale(self.shape) + self.bias[..., None, :]
        return (scores.softmax(-1) @ value).flatten(1)


class SparseAttention:
    """For a CPU, where gathering is slow: two kernels that read the pool in place."""

    def __init__(self, shape: Architecture, slots: Ints, bias: Tensor) -> None:
        self.shape, self.keys = shape, slots.shape[1]
        real = slots >= 0
        # The pool is seen as [slots * 2 * heads, head width], and each head of a row as a query.
        columns = slots.clip(min=0)[:, None] * (2 * shape.heads) + np.arange(shape.heads)[:, None]
        biases = np.empty(columns.shape, np.float32)
        biases[:] = np.where(real[:, None], bias.numpy(), -np.inf)
        counts = np.full(len(slots), self.keys)
        self.kept: Tensor | None = None
        if real.mean() < 0.75:  # skipping the gaps then pays for a detour through `self.table`
            kept = np.flatnonzero(biases > -np.inf)
            columns, biases, counts = columns.take(kept), biases.take(kept), real.sum(1)
            self.kept = torch.from_numpy(kept)
            self.table = torch.full((len(slots) * shape.heads, self.keys), -math.inf)
        self.columns, self.bias = (torch.from_numpy(x.ravel()) for x in (columns, biases))
        self.starts = torch.from_numpy(np.append(0, counts.repeat(shape.heads).cumsum()))
        self.offsets = self.starts[:-1]

    def __call__(self, pool: Tensor, query: Tensor) -> Tensor:
        shape = self.shape
        vectors = pool.view(-1, shape.head_width)
        queries = query.reshape(-1, shape.head_width)
        size = (queries.shape[0], vectors.shape[0])
        wanted = torch.sparse_csr_tensor(
            self.starts, self.columns, self.bias, size, check_invariants=False
        )
        scale = attention_scale(shape)
        scores = torch.sparse.sampled_addmm(wanted, queries, vectors.T, alpha=scale).values()
        if self.kept is None:
            weights = scores.view(-1, self.keys).softmax(-1).view(-1)
        else:
            weights = self.table.put_(self.kept, scores).softmax(-1).take(self.kept)
        values = vectors[shape.heads :]
        read = F.embedding_bag(
            self.columns, values, self.offsets, mode="sum", per_sample_weights=weights
        )
        return read.view(query.shape)
