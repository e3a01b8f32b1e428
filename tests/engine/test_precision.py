"""Products in int8, and the choice of device and precision."""

import numpy as np
import pytest
import torch
from checkpoints import SOURCES, TARGETS

from anaphor import AnaphorError, Translator
from anaphor.engine import devices
from anaphor.engine.devices import choose_device, choose_precision
from anaphor.engine.onnx.graph import Graph
from anaphor.engine.onnx.rounding import has_narrow_sums, round_weight
from anaphor.engine.onnx.session import make_session
from anaphor.engine.pytorch import hardware


@pytest.mark.parametrize("relu", [False, True])
def test_int8_is_close_and_rows_do_not_disturb_each_other(relu):
    random = np.random.default_rng(0)
    weight, x = (random.standard_normal(size, np.float32) for size in ((96, 255), (6, 255)))
    x[1] *= 1e4
    x[2], x[3], x[4] = 0, np.sign(weight[0]), -1  # the fourth gives the largest sums there can be
    graph = Graph(round_weight("a", weight, narrow=has_narrow_sums()))
    graph.output("y", graph.int8_product(graph.round(graph.input("x"), relu=relu), "a"))
    session = make_session(graph.serialise(), {"a.weight": graph.weights["a.weight"]})
    (found,), (alone,) = (session.run(None, {"x": rows}) for rows in (x, x[:1]))
    expected = (x.clip(min=0) if relu else x) @ weight.T
    error, size = (np.linalg.norm(rows, axis=1) for rows in (found - expected, expected))
    assert (error <= 0.03 * size).all()
    assert (found[:1] == alone).all()


def test_narrow_sums_cannot_overflow():
    weight = np.random.default_rng(0).standard_normal((500, 64), np.float32)
    levels = round_weight("a", weight, narrow=True)["a.weight"].astype(int)
    assert 255 * np.abs(levels[0::2] + levels[1::2]).max() < 2**15


@pytest.mark.parametrize("name", devices.PRECISIONS)
def test_every_precision_translates(toy_model, name):
    assert Translator.load(toy_model, precision=name).translate(SOURCES) == TARGETS


def test_scoring_stays_exact_unless_asked(toy_model):
    auto, fp32, int8 = (
        Translator.load(toy_model, precision=name).score(SOURCES, TARGETS)
        for name in ("auto", "fp32", "int8")
    )
    assert auto == fp32 != int8
    assert int8 == pytest.approx(fp32, abs=0.1)


def test_a_gpu_has_no_int8():
    assert choose_precision("auto", "mps") == "fp32"
    with pytest.raises(AnaphorError, match="no int8 kernel for cuda"):
        choose_precision("int8", "cuda")


@pytest.mark.parametrize(("gpus", "chosen"), [(0, "cpu"), (1, "cuda")])
def test_auto_asks_pytorch_where_there_is_a_driver(monkeypatch, gpus, chosen):
    monkeypatch.setattr(devices.shutil, "which", lambda name: name)
    monkeypatch.setattr(hardware, "count_gpus", lambda kind: gpus)
    assert choose_device("auto") == chosen
    with pytest.raises(AnaphorError, match="there is no cuda:1 device"):
        choose_device("cuda:1")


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
    assert hardware.has_fast_bf16("cpu") is fast
