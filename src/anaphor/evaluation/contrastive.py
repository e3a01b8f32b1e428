"""Accuracy on a contrastive suite."""

import logging
import math
from collections.abc import Sequence
from typing import Any

from anaphor.evaluation.suite import ContrastiveSet

log = logging.getLogger(__name__)
_DISTANCES = ("0", "1", "2", "3", ">3", ">1", "unknown")


def wins(
    sets: Sequence[ContrastiveSet], scores: Sequence[float], *, maximize: bool = False
) -> list[bool]:
    """`scores` has each set's reference, then its variants. Ties and NaN count against it."""
    sign, start, found = -1 if maximize else 1, 0, []
    for item in sets:
        reference, *variants = scores[start : start + item.size]
        start += item.size
        found.append(all(sign * reference < sign * variant for variant in variants))
    return found


def accuracy(
    sets: Sequence[ContrastiveSet], scores: Sequence[float], *, maximize: bool = False
) -> dict[str, Any]:
    """The share of `wins`: in all, by pronoun and by distance."""
    if broken := sum(map(math.isnan, scores)):
        log.warning("%d scores are not numbers; their sets count as lost", broken)
    everything = wins(sets, scores, maximize=maximize)
    by_pronoun: dict[str, list[bool]] = {}
    by_distance: dict[str, list[bool]] = {name: [] for name in _DISTANCES}
    for item, won in zip(sets, everything, strict=True):
        by_pronoun.setdefault(item.pronoun, []).append(won)
        for name in _columns(item.distance):
            by_distance[name].append(won)
    return _tally(everything) | {
        "by_pronoun": {name: _tally(by_pronoun[name]) for name in sorted(by_pronoun)},
        "by_distance": {name: _tally(own) for name, own in by_distance.items()},
    }


def _columns(distance: int | None) -> list[str]:
    if distance is None:
        return ["unknown"]
    return [str(distance) if distance <= 3 else ">3"] + ([">1"] if distance > 1 else [])


def _tally(won: list[bool]) -> dict[str, Any]:
    share = 100 * sum(won) / len(won) if won else None
    return {"accuracy": share, "sets": len(won), "correct": sum(won)}
