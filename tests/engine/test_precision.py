"""The fast layers, and the choice among them."""

import pytest
import torch
from checkpoints import FAMILIES, SOURCES, TARGETS, random_model

from anaphor import AnaphorError, Translator
from anaphor.engine.protocol import ScoreRequest
from anaphor.engine.pytorch import hardware, precision
from anaphor.engine.pytorch.engine import PyTorchEngine
from anaphor.engine.pytorch.scorer import Scorer
from anaphor.engine.scoring import score_pairs
from anaphor.progress import silent


@pytest.mark.skipif(
    not precision.kernel_works(precision.Int8Linear), reason="this PyTorch has no int8 kernel"
)
@pytest.mark.parametrize("positive", [False, True])
def test_int8_is_close_and_rows_do_not_disturb_each_other(positive):
    torch.manual_seed(0)
    weight, bias, x = torch.randn(96, 255), torch.randn(96), torch.randn(5, 255)
    x = x.relu() if positive else x
    x[1] *= 1e4
    x[2] = 0
    x[3] = weight[0].sign().clamp(min=0 if positive else -1)  # the largest sums there can be
    layer = precision.Int8Linear(weight, bias, positive=positive)
    expected = x @ weight.T + bias
    assert ((layer(x) - expected).norm(dim=1) < 0.03 * expected.norm(dim=1)).all()
    assert torch.equal(layer(x)[:1], layer(x[:1]))


@FAMILIES
def test_the_fast_fp32_layers_give_the_same_scores(family):
    model = random_model(family)
    scorer = Scorer(model, "fp32")  # on PyTorch's own layers, until an engine replaces them
    requests = [ScoreRequest(s, [t]) for s, t in zip(SOURCES, TARGETS, strict=True)]
    expected = [result.scores[0] for result in scorer.score(requests, silent)]
    found = score_pairs(PyTorchEngine(model, "fp32"), SOURCES, TARGETS)
    assert found == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("name", ["auto", "fp32", "bf16"])
def test_every_precision_translates(toy_model, name):
    assert Translator.load(toy_model, precision=name).translate(SOURCES) == TARGETS


def test_scoring_stays_exact_unless_asked(toy_model):
    auto, fp32, bf16 = (
        Translator.load(toy_model, precision=name).score(SOURCES, TARGETS)
        for name in ("auto", "fp32", "bf16")
    )
    assert auto == fp32 != bf16
    assert bf16 == pytest.approx(fp32, abs=0.1)


def test_auto_does_without_int8_where_there_is_none(monkeypatch):
    monkeypatch.setattr(precision, "kernel_works", lambda kind: False)
    assert precision.choose_precision("auto", torch.device("cpu")) in ("fp32", "bf16")
    assert precision.choose_precision("auto", torch.device("mps")) == "fp32"
    with pytest.raises(AnaphorError, match="no int8 kernel"):
        precision.choose_precision("int8", torch.device("cpu"))


@pytest.mark.parametrize(
    ("features", "fast"),
    [
        pytest.param(["avx2", "sse4a"], False, id="Zen 3"),
        pytest.param(["avx512_bf16", "sse4a"], True, id="Zen 5"),
        pytest.param(["avx512_bf16"], False, id="Xeon without AMX"),
        pytest.param(["avx512_bf16", "amx_bf16"], True, id="Xeon with AMX"),
    ],
)
def test_auto_takes_bf16_only_where_it_beats_fp32(monkeypatch, features, fast):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(features, True))
    assert hardware.has_fast_bf16(torch.device("cpu")) is fast
