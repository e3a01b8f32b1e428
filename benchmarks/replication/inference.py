"""Intervals and paired tests that allow for both the test set and the seed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from anaphor.evaluation.significance import Metric, Statistics

RESAMPLES = 1000
POWER = 0.8
Scores = NDArray[np.float64]  # [runs, 1 + resamples]: on the test set, then on each resample of it


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float]  # 95%
    p: float  # two-sided, against zero
    detectable: float  # the least true value that the test would find in four of five experiments


def resample(runs: Sequence[Statistics], metric: Metric) -> Scores:
    """Every call with as many items draws the same ones, so scores can be subtracted."""
    size = len(runs[0])
    counts = np.random.default_rng(1).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    weights = np.vstack([np.ones(size), counts])
    return np.array([[metric(total) for total in weights @ run] for run in runs])


def estimate(scores: Scores) -> Estimate:
    """The mean over seeds. Its variance is the sum of the test set's and the seeds'.

    A few seeds say little about their own variance, so this is a t-test, with Satterthwaite's
    degrees of freedom. Noise that belongs to one seed on one sentence is in both parts, which
    errs towards wide intervals.
    """
    seeds, value = len(scores), float(scores[:, 0].mean())
    by_items = float(np.nanvar(scores[:, 1:].mean(0), ddof=1))
    by_seeds = float(scores[:, 0].var(ddof=1)) / seeds if seeds > 1 else 0.0
    error = math.sqrt(by_items + by_seeds)
    if not error:
        return Estimate(value, (value, value), float(value == 0), 0.0)
    t = stats.t((seeds - 1) * (error**2 / by_seeds) ** 2 if by_seeds else math.inf)
    half = float(t.ppf(0.975)) * error
    p = 2 * float(t.sf(abs(value) / error))
    return Estimate(value, (value - half, value + half), p, half + float(t.ppf(POWER)) * error)
