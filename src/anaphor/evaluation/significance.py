"""One paired bootstrap for every metric, from statistics that add up over sentences."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Statistics = NDArray[np.float64]
Metric = Callable[[Statistics], float]  # of summed statistics; NaN if there is nothing to score


@dataclass(frozen=True)
class Figure:
    """A score with its 95% interval and, beside a baseline, the paired test of the difference."""

    value: float
    interval: tuple[float, float]
    difference: float | None = None
    difference_interval: tuple[float, float] | None = None
    p: float | None = None


def bootstrap(
    systems: Sequence[Statistics], metric: Metric, resamples: int, seed: int
) -> list[Figure | None]:
    """`systems`: [sentences, statistics] each, the first being the baseline."""
    values = [metric(system.sum(0)) for system in systems]
    if math.isnan(values[0]):
        return [None] * len(systems)
    if any(map(math.isnan, values)):  # a system may have none of the first one's cases
        scored = iter(
            bootstrap(
                [s for s in systems if not math.isnan(metric(s.sum(0)))], metric, resamples, seed
            )
        )
        return [None if math.isnan(value) else next(scored) for value in values]
    random, size = np.random.default_rng(seed), len(systems[0])
    draws: list[list[float]] = []
    while len(draws) < resamples:
        counts = np.bincount(random.integers(size, size=size), minlength=size).astype(float)
        draw = [metric(counts @ system) for system in systems]
        if not any(map(math.isnan, draw)):  # a draw from a short text may hold no pronoun
            draws.append(draw)
    baseline, *others = np.array(draws).T
    figures: list[Figure | None] = [Figure(values[0], _interval(baseline))]
    for value, scores in zip(values[1:], others, strict=True):
        difference, differences = value - values[0], scores - baseline
        # Two-sided: how often resampling alone moves the difference as far as it is from zero.
        extreme = int((np.abs(differences - difference) >= abs(difference) - 1e-9).sum())
        p = (extreme + 1) / (resamples + 1)
        figures.append(Figure(value, _interval(scores), difference, _interval(differences), p))
    return figures


def _interval(draws: Statistics) -> tuple[float, float]:
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(low), float(high)
