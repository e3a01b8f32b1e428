"""A benchmark's shortcut must not change what it measures."""

import pytest

from anaphor.engine.protocol import ScoreRequest
from anaphor.progress import silent
from benchmarks.checking import SharingEngine


def test_shared_results_give_each_variant_its_own_scores(engines):
    rivals = ["Er ist alt.", "Sie ist alt.", "Es ist alt."]
    requests = [
        ScoreRequest("It is old.", rivals[i:] + rivals[:i], [source], [target], [0])
        for source, target in (("My lamp?", "Meine Lampe?"), ("My dog?", "Mein Hund?"))
        for i in range(3)
    ]
    both = (engines.scoring, SharingEngine(engines.scoring))
    for own, shared in zip(*(engine.score(requests, silent) for engine in both), strict=True):
        assert shared.scores == pytest.approx(own.scores, abs=1e-3)
        assert len(shared.mentions()) == len(own.mentions())
