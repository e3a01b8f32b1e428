"""Tokens and positions to vectors, and vectors back to logits."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.model.config import Architecture


class Embedding(nn.Module):
    """Both ends of the network. Added pieces have their own rows, to learn beside frozen ones."""

    def __init__(self, shape: Architecture, added: int) -> None:
        super().__init__()
        size = shape.vocabulary_size
        self.shape = shape
        self.weight = nn.Parameter(torch.empty(size, shape.width))
        self.added = nn.Parameter(torch.empty(added, shape.width))
        self.output = None if shape.tied else nn.Parameter(torch.empty(size, shape.width))
        self.added_output = None if shape.tied else nn.Parameter(torch.empty(added, shape.width))
        self.bias = None if shape.family == "t5" else nn.Parameter(torch.zeros(size))

    def forward(self, ids: Tensor) -> Tensor:
        size = len(self.weight)
        x = F.embedding(ids.clamp(max=size - 1), self.weight).float()
        if len(self.added):
            added = F.embedding((ids - size).clamp(min=0), self.added)
            x = torch.where((ids >= size)[..., None], added, x)
        return x * self.shape.input_scale

    def output_rows(self) -> tuple[Tensor, Tensor]:
        """The output layer's weights: [baseline pieces, width] and [added pieces, width]."""
        if self.output is None or self.added_output is None:
            return self.weight, self.added
        return self.output, self.added_output

    def logits(self, states: Tensor) -> Tensor:
        """[..., width] to [..., pieces]."""
        states = states * self.shape.output_scale
        rows, added = self.output_rows()
        logits = F.linear(states, rows, self.bias)
        return torch.cat([logits, F.linear(states, added)], -1) if len(added) else logits


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """[...] to [..., width], with all sines before all cosines as Marian has them."""
    rates = 10_000 ** (-torch.arange(0, width, 2, device=positions.device) / width)
    angles = positions[..., None] * rates
    return torch.cat([angles.sin(), angles.cos()], -1)


class RelativePositions(nn.Module):
    """T5's learnt bias on attention scores: a bucket for each short distance, then wider ones."""

    def __init__(self, shape: Architecture, *, causal: bool) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(shape.position_buckets, shape.heads))
        self.causal = causal
        self.farthest = shape.position_distance

    def forward(self, offsets: Tensor) -> Tensor:
        """Key position less query position, [...], to [heads, ...]."""
        buckets = len(self.weight) // (1 if self.causal else 2)
        distance = (-offsets).clamp(min=0) if self.causal else offsets.abs()
        exact = buckets // 2
        spread = torch.log(distance.clamp(min=1) / exact) / math.log(self.farthest / exact)
        far = (exact + (spread * (buckets - exact)).long()).clamp(max=buckets - 1)
        bucket = torch.where(distance < exact, distance, far)
        if not self.causal:
            bucket = bucket + buckets * (offsets > 0)
        return F.embedding(bucket, self.weight).movedim(-1, 0).contiguous()
