"""Search, scoring and precision."""

import itertools
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from checkpoints import SOURCES, TARGETS, random_model, search_all

from anaphor import AnaphorError, Translator
from anaphor.decoding import hardware, precision, readers, workers
from anaphor.decoding.cache import Cache
from anaphor.decoding.output import BatchOutput, Output
from anaphor.decoding.scoring import score
from anaphor.decoding.search import Search
from anaphor.decoding.workers import run_together
from anaphor.model.inputs import Inputs, encode, pad
from anaphor.model.spelling import respell

FAMILIES = pytest.mark.parametrize("family", ["t5", "marian"])


def tokens(model, texts=SOURCES):
    return [Inputs(model.config, model.vocabulary).source(text) for text in texts]


@FAMILIES
def test_batching_does_not_change_a_score(family):
    model = random_model(family)
    sources, targets = [*SOURCES, "", SOURCES[0] * 5], [*TARGETS, TARGETS[0] * 4, ""]
    alone = [score(model, [s], [t])[0] for s, t in zip(sources, targets, strict=True)]
    assert score(model, sources, targets) == pytest.approx(alone, rel=1e-5)


def test_a_source_is_encoded_once_for_all_its_variants():
    model, rows = random_model(), []
    whole = model.network.encode
    model.network.encode = lambda ids, *rest: rows.append(len(ids)) or whole(ids, *rest)
    scores = score(model, SOURCES[:1] * 4, [*TARGETS[:3], TARGETS[0]])
    assert rows == [1]
    assert scores[0] == scores[3] != scores[1]


@FAMILIES
@pytest.mark.parametrize("reader", [readers.SparseReader, readers.GatheringReader])
@torch.inference_mode()
def test_the_cache_gives_the_states_of_a_whole_pass(family, reader):
    """Hypotheses start, branch and end at random, so slots are shared, freed and used again."""
    model, random = random_model(family), np.random.default_rng(0)
    network, sources = model.network, tokens(model, [*SOURCES, ""])  # the last has no mention
    cache = Cache(network, 10)
    cache.reader = reader
    rows = []  # each a source and the tokens read so far
    for step in range(40):
        if step % 7 == 0:
            group = [sources[i] for i in (*random.integers(len(sources), size=2), -1)]
            cache.admit(encode(model, group))
            rows += [(source, []) for source in group]
        new = random.integers(len(model.vocabulary), size=len(rows))
        rows = [(source, [*ids, int(i)]) for (source, ids), i in zip(rows, new, strict=True)]
        found = cache.step(new)
        source = encode(model, [source for source, _ in rows])
        written = pad([ids for _, ids in rows], 0)
        _, states = network.decode(written, network.memories(source), source.mentions)
        expected = torch.stack([states[i, len(ids) - 1] for i, (_, ids) in enumerate(rows)])
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
        parents = random.integers(len(rows), size=random.integers(10, 24))
        cache.keep(parents)
        rows = [rows[i] for i in parents]


@FAMILIES
@pytest.mark.parametrize("batch", [1, 40, 1000])
def test_batching_does_not_change_a_translation(family, batch):
    model = random_model(family)
    model.shortlist = torch.arange(0, len(model.vocabulary), 2)
    output, search = Output(model, "fp32", shortlist=True), Search(4, 3.0, 3.0, batch)
    alone = [search_all(model, output, [source], search)[0] for source in tokens(model)]
    assert search_all(model, output, tokens(model), search) == alone


@torch.inference_mode()
@pytest.mark.parametrize("name", ["fp32", "bf16"])  # the best pieces are scored exactly in both
def test_the_shortlist_is_open_to_each_sources_own_pieces_only(name):
    model = random_model()
    model.shortlist = torch.tensor([10, 11, 12])
    output = BatchOutput(Output(model, name, shortlist=True), [[20, 21, 1], [30, 1]])
    states = torch.randn(2, 32)
    gains, ids = output.best(states, np.arange(2), 8)
    for row, allowed in enumerate(([1, 10, 11, 12, 20, 21], [1, 10, 11, 12, 30])):
        expected, order = model.network.embedding.logits(states[row])[allowed].log_softmax(0).sort()
        assert ids[row, : len(allowed)].tolist() == [allowed[i] for i in order.flip(0)]
        assert gains[row, : len(allowed)] == pytest.approx(expected.flip(0).numpy(), abs=1e-5)
        assert np.isneginf(gains[row, len(allowed) :]).all()


@pytest.mark.skipif(
    not precision._works(precision.Int8Linear), reason="this PyTorch has no int8 kernel"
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
    expected = score(model, SOURCES, TARGETS)
    precision.lower(model.network, "fp32")
    assert score(model, SOURCES, TARGETS) == pytest.approx(expected, rel=1e-5)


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
    monkeypatch.setattr(precision, "_works", lambda kind: False)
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


def test_a_failing_worker_stops_the_others_and_the_threads_come_back():
    threads = torch.get_num_threads()

    with pytest.raises(ZeroDivisionError):
        list(run_together([itertools.repeat(0), (1 / x for x in (1, 0))]))
    assert torch.get_num_threads() == threads


def test_a_line_too_long_to_score_is_refused():
    with pytest.raises(AnaphorError, match=r"target line 2 has \d+ tokens; the model takes 512"):
        score(random_model("marian"), ["a", "a"], ["a", "a " * 600])


def test_only_a_spelling_that_nobody_knows_is_mended():
    known, added = {"Ärzte", "Öster", "Äpfel", "Öl"}, "ÄÖ"
    text = "Örztekammer, Ästerreich, Äste, Ärzte, Ä, Äl, Ökonom und Herr Öpfel"
    mended = "Ärztekammer, Österreich, Äste, Ärzte, Ä, Äl, Ökonom und Herr Öpfel"
    assert respell(text, "Mr Öpfel", added, known) == mended


@pytest.mark.parametrize(("libc", "calls"), [("glibc", 1), ("musl", 0), ("", 0)])
def test_only_glibc_is_asked_to_release_memory(monkeypatch, libc, calls):
    library = Mock()
    monkeypatch.setattr(workers.platform, "libc_ver", lambda: (libc, ""))
    monkeypatch.setattr(workers.ctypes, "CDLL", lambda name: library)
    workers.release_freed_memory()
    assert library.malloc_trim.call_count == calls
