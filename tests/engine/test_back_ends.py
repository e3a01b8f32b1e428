"""ONNX Runtime against the PyTorch network, in every pass of the engine."""

import numpy as np
import pytest
import torch
from checkpoints import (
    SOURCES,
    TARGETS,
    onnx_engine,
    pytorch_engine,
    random_model,
    search_all,
    source_tokens,
)

from anaphor.engine.onnx.padding import buckets
from anaphor.engine.protocol import ScoreRequest
from anaphor.engine.search import Search
from anaphor.network.embeddings import RelativePositions
from anaphor.progress import silent
from anaphor.text.pairs import SentencePair

VARIANTS = {
    "t5": {},
    "gated t5": {"settings": {"gated": True, "activation": "gelu_new", "tied": False}},
    "scaled t5": {"settings": {"output_scale": 0.5}, "gate": True},
    "marian": {"family": "marian", "settings": {"activation": "silu", "input_scale": 2.0}},
    "marian without a mask": {
        "family": "marian",
        "settings": {"activation": "gelu"},
        "mask": False,
    },
}
REQUESTS = [
    ScoreRequest(source, [target, TARGETS[0], ""], SOURCES[:i], TARGETS[:i], [0, 5])
    for i, (source, target) in enumerate(zip([*SOURCES[:4], ""], TARGETS, strict=False))
]


@pytest.fixture(scope="module", params=VARIANTS)
def model(request):
    return random_model(context=2, **VARIANTS[request.param])


@pytest.fixture(scope="module")
def both(model):
    return onnx_engine(model, threads=2), pytorch_engine(model)


def test_scores_and_mention_attention(both):
    for found, expected in zip(*(engine.score(REQUESTS, silent) for engine in both), strict=True):
        assert found.scores == pytest.approx(expected.scores, rel=1e-4)
        for focus in (0, 1):
            ours, theirs = (
                {(a.back, a.span): a.weight for a in r.mentions(focus)} for r in (found, expected)
            )
            assert ours == pytest.approx(theirs, abs=1e-4)


def test_search(model, both):
    found, expected = (search_all(engine, source_tokens(model), Search(3)) for engine in both)
    for ours, theirs in zip(found, expected, strict=True):
        assert [h.ids for h in ours] == [h.ids for h in theirs]
        assert [h.score for h in ours] == pytest.approx([h.score for h in theirs], abs=1e-4)


def test_alignment(both):
    pairs = [*map(SentencePair, SOURCES, TARGETS), SentencePair("", "")]
    for found, expected in zip(*(engine.align(pairs) for engine in both), strict=True):
        assert found[:2] == expected[:2]
        assert found.weights == pytest.approx(expected.weights, abs=1e-5)


def test_mention_logits(both):
    pairs = list(map(both[0].inputs.pair, SOURCES, TARGETS))
    for found, expected in zip(*(e.classify(pairs, targets=True) for e in both), strict=True):
        for ours, theirs in zip(found, expected, strict=True):
            assert ours == pytest.approx(theirs[: len(ours)], abs=1e-4)
    assert both[0].mentions(SOURCES, TARGETS) == both[1].mentions(SOURCES, TARGETS)


def test_int8_scores_are_close(model, both):
    found, expected = (
        np.array([result.scores for result in engine.score(REQUESTS, silent)])
        for engine in (onnx_engine(model, "int8"), both[0])
    )
    assert 0 < np.abs(found - expected).sum() < 0.02 * expected.sum()


@pytest.mark.parametrize("causal", [False, True])
def test_position_buckets(causal):
    shape, offsets = random_model().config.architecture, np.arange(-300, 1 if causal else 300)
    positions = RelativePositions(shape, causal=causal)
    positions.weight.data[:] = torch.arange(shape.position_buckets)[:, None]
    expected = positions(torch.from_numpy(offsets))[0].tolist()
    assert buckets(offsets, True, shape, causal=causal).tolist() == expected
