"""Scoring given translations."""

import pytest
from checkpoints import BACK_ENDS, FAMILIES, SOURCES, TARGETS, onnx_engine, random_model

from anaphor import AnaphorError
from anaphor.engine.scoring import score_pairs


@FAMILIES
@BACK_ENDS
def test_batching_does_not_change_a_score(family, make):
    engine = make(random_model(family))
    sources, targets = [*SOURCES, "", SOURCES[0] * 5], [*TARGETS, TARGETS[0] * 4, ""]
    alone = [score_pairs(engine, [s], [t])[0] for s, t in zip(sources, targets, strict=True)]
    assert score_pairs(engine, sources, targets) == pytest.approx(alone, rel=1e-5)


def test_a_source_is_encoded_once_for_all_its_variants():
    engine, rows = onnx_engine(random_model()), []
    whole = engine.network.encode
    engine.network.encode = lambda sources: rows.append(len(sources)) or whole(sources)
    scores = score_pairs(engine, SOURCES[:1] * 4, [*TARGETS[:3], TARGETS[0]])
    assert rows == [1]
    assert scores[0] == scores[3] != scores[1]


def test_a_line_too_long_to_score_is_refused():
    with pytest.raises(AnaphorError, match=r"target line 2 has \d+ tokens; the model takes 512"):
        score_pairs(onnx_engine(random_model("marian")), ["a", "a"], ["a", "a " * 600])
