"""Attention over padded batches."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from anaphor.model.config import Architecture


def attention_scale(shape: Architecture) -> float:
    return 1.0 if shape.family == "t5" else shape.head_width**-0.5


def mask_bias(allowed: Tensor) -> Tensor:
    """[batch, keys] of bool to [batch, 1, 1, keys], minus infinity where a key is not allowed."""
    return torch.where(allowed, 0.0, -math.inf)[:, None, None]


@dataclass(frozen=True)
class Memory:
    """What queries read. `kv`: [batch, keys, 2 * inner]; `bias` is added to the scores."""

    shape: Architecture
    kv: Tensor
    bias: Tensor

    def _heads(self, query: Tensor) -> list[Tensor]:
        parts = (query, *self.kv.chunk(2, -1))
        return [x.unflatten(-1, (self.shape.heads, -1)).transpose(1, 2) for x in parts]

    def __call__(self, query: Tensor) -> Tensor:
        """[batch, queries, inner] to the same shape."""
        scale, (q, k, v) = attention_scale(self.shape), self._heads(query)
        if query.is_cpu and torch.is_autocast_enabled("cpu"):
            # In bf16, the fused kernel's backward pass takes several times as long as this one's.
            read = torch.add(self.bias, q @ k.mT, alpha=scale).softmax(-1) @ v
        else:
            read = F.scaled_dot_product_attention(q, k, v, self.bias.to(q.dtype), scale=scale)
        return read.transpose(1, 2).flatten(2)

    def weights(self, query: Tensor) -> Tensor:
        """Where each query looks: [batch, heads, queries, keys]."""
        q, k, _ = (x.float() for x in self._heads(query))
        return (q @ k.mT * attention_scale(self.shape) + self.bias).softmax(-1)


class RecordingMemory:
    """A memory that keeps its last query, to give that query's attention weights."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def __call__(self, query: Tensor) -> Tensor:
        self.query = query
        return self.memory(query)

    def weights(self) -> Tensor:
        """The mean over heads: [batch, queries, keys]."""
        with torch.autocast(self.query.device.type, enabled=False):
            return self.memory.weights(self.query).mean(1)


def self_attend(qkv: Tensor, *, shape: Architecture, bias: Tensor) -> Tensor:
    """[batch, length, 3 * inner] to [batch, length, inner]."""
    inner = shape.heads * shape.head_width
    query, kv = qkv.split([inner, 2 * inner], -1)
    return Memory(shape, kv, bias)(query)
