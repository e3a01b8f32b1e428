"""A benchmark's shortcut must not change what it measures."""

import pytest

from anaphor.decoding.scoring import Case, Reader
from anaphor.model.folder import load_model
from benchmarks.checking import SharingReader


def test_shared_readings_give_each_variant_its_own_scores():
    model, rivals = load_model("en-de-small"), ["Er ist alt.", "Sie ist alt.", "Es ist alt."]
    cases = [
        Case("It is old.", rivals[i:] + rivals[:i], [source], [target], [0])
        for source, target in (("My lamp?", "Meine Lampe?"), ("My dog?", "Mein Hund?"))
        for i in range(3)
    ]
    for own, shared in zip(*(r(model).read(cases) for r in (Reader, SharingReader)), strict=True):
        assert shared.scores == pytest.approx(own.scores, abs=1e-3)
        assert len(shared.mentions()) == len(own.mentions())
