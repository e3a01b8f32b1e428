"""Batches by token count. Their order depends only on the seed, so a run resumes from a number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from anaphor.network.batches import pad
from anaphor.training.data.example import MENTION
from anaphor.training.data.prepare import Prepared

Indices = NDArray[np.int64]


class Side(NamedTuple):
    """Each [batch, length]."""

    ids: Tensor
    real: Tensor
    words: Tensor
    own: Tensor  # neither context nor padding
    bits: Tensor  # see example.py

    @property
    def mentions(self) -> Tensor:
        return self.bits & MENTION > 0


class Batch(NamedTuple):
    source: Side
    target: Side


def collate(corpus: Prepared, indices: Indices, device: torch.device | str = "cpu") -> Batch:
    sides = []
    for rows in zip(*(corpus[i] for i in indices), strict=True):
        ids = pad([row["id"] for row in rows], -1, device)
        words, own = (pad([row[key] for row in rows], 0, device).bool() for key in ("word", "own"))
        bits = pad([row["bits"] for row in rows], 0, device)
        sides.append(Side(ids.clamp(min=0), ids >= 0, words, own, bits))
    return Batch(*sides)


def epoch_batches(lengths: NDArray[np.int32], tokens: int, seed: Sequence[int]) -> list[Indices]:
    """Cut the pairs, [pairs, sides], into batches of at most `tokens` a side, padding included."""
    random = np.random.default_rng(seed)
    source, target = lengths.T
    # Narrow bands of target length, walked up and down by source length, pad neither side much.
    band = (np.log(target) / np.log(1.08)).astype(np.int64)
    band = np.unique(band, return_inverse=True)[1]
    order = np.lexsort((random.random(len(lengths)), np.where(band % 2, -source, source), band))
    batches, start, longest = [], 0, 0
    for i, length in enumerate(lengths.max(1)[order].tolist()):
        longest = max(longest, length)
        if i > start and (i + 1 - start) * longest > tokens:
            batches.append(order[start:i])
            start, longest = i, length
    batches.append(order[start:])
    return [batches[i] for i in random.permutation(len(batches))]


@dataclass
class Position:
    """The next batch to train on."""

    epoch: int = 0
    batch: int = 0


def steps(
    corpus: Prepared, tokens: int, size: int, seed: int, start: Position, epochs: int
) -> Iterator[tuple[list[tuple[Position, Indices]], Position]]:
    """Each step's `size` batches with their positions, and the position after the step."""

    def stream() -> Iterator[tuple[Position, Indices]]:
        for epoch in range(start.epoch, epochs) if epochs else count(start.epoch):
            batches = epoch_batches(corpus.lengths, tokens, (seed, epoch))
            for i in range(start.batch if epoch == start.epoch else 0, len(batches)):
                yield Position(epoch, i), batches[i]

    batches = stream()
    while step := list(islice(batches, size)):
        last = step[-1][0]
        yield step, Position(last.epoch, last.batch + 1)
