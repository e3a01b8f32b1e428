"""A sentence with its translation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anaphor.text.spans import Span


class SentencePair(NamedTuple):
    source: str
    target: str


class SoftAlignment(NamedTuple):
    """How strongly each target token is tied to each source token. `weights`: [target, source]."""

    source: list[Span]
    target: list[Span]
    weights: NDArray[np.float32]

    def strength(self, source: Span, target: Span) -> float:
        """The largest share of attention that a target word's token gives the source word."""
        rows = self.weights[_inside(self.target, target)]
        shares = rows[:, _inside(self.source, source)].sum(1) / rows.sum(1).clip(min=1e-20)
        return float(shares.max(initial=0.0))


def _inside(tokens: list[Span], word: Span) -> NDArray[np.bool_]:
    return np.array([start < word[1] and end > word[0] for start, end in tokens], bool)
