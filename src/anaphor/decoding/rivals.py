"""Scores for a sentence's rival translations, with a second reading where attention is torn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from anaphor.decoding.scoring import Case, Reader, Reading
from anaphor.progress import Progress, silent

_BRANCHES = 8  # rivals in one row
_TORN = 0.2  # of the attention, both on the last sentence and on those before it
_CROWD = 10  # mentions in sight, beyond which scores are tempered; chosen on development data


def read_rivals(
    reader: Reader, cases: Sequence[Case], progress: Progress = silent
) -> list[Reading]:
    """For cases of any number of targets. Only the differences between their scores count.

    The network tells a recent noun from an older one poorly. If the antecedent is in the last
    sentence, the older ones only distract: so a reading without them counts for as much as
    attention gives that sentence.
    """
    readings, mentions = _read(reader, cases, progress), reader.model.config.mentions
    if not mentions or not mentions.points:
        return readings
    torn = {i: share for i, reading in enumerate(readings) if (share := _last_share(reading))}
    shorter = [
        replace(
            case, source_context=case.source_context[-1:], target_context=case.target_context[-1:]
        )
        for case in (cases[i] for i in torn)
    ]
    for (i, share), near in zip(torn.items(), _read(reader, shorter, progress), strict=True):
        readings[i] = _mix(near, readings[i], share)
    return readings


def tempered(reading: Reading) -> list[float]:
    """Its scores, drawn together if there are many mentions to choose from.

    The network is as sure of itself among thirty as among three, but far less often right.
    """
    mentions = len(reading.mentions()) if reading.looks else 0
    return [score * _CROWD / max(mentions, _CROWD) for score in reading.scores]


def _read(reader: Reader, cases: Sequence[Case], progress: Progress) -> list[Reading]:
    def parts(case: Case) -> Iterator[Case]:
        whole = len(case.targets) > _BRANCHES
        for start in range(0, len(case.targets), _BRANCHES):
            targets = case.targets[start : start + _BRANCHES]
            yield replace(case, targets=targets, focus=() if start else case.focus, whole=whole)

    plans = [list(parts(case)) for case in cases]
    readings = iter(reader.read([part for plan in plans for part in plan], progress, "Weighing"))
    results = []
    for plan in plans:
        results.append(first := next(readings))
        first.scores += (score for _ in plan[1:] for score in next(readings).scores)
    return results


def _last_share(reading: Reading) -> float:
    """The last sentence's share of the first torn pronoun's attention, or 0 if none is torn."""
    for looks in reading.looks:
        last = sum(look.weight for look in looks if look.back == 1)
        if min(last, sum(look.weight for look in looks if look.back > 1)) >= _TORN:
            return last
    return 0.0


def _mix(near: Reading, whole: Reading, share: float) -> Reading:
    """The mixture of the two readings' odds, and of their attention."""
    parts = ((near, share), (whole, 1 - share))
    gains = np.array([[-score for score in reading.scores] for reading, _ in parts])
    gains += np.log([[share], [1 - share]]) - np.logaddexp.reduce(gains, 1, keepdims=True)
    looks = [
        [replace(look, weight=look.weight * part) for r, part in parts for look in r.looks[focus]]
        for focus in range(len(whole.looks))
    ]
    return Reading((-np.logaddexp.reduce(gains)).tolist(), looks, whole.sentences)
