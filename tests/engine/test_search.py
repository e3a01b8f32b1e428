"""Beam search, with its caches, its shortlist and its workers."""

import itertools
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from checkpoints import (
    BACK_ENDS,
    FAMILIES,
    SOURCES,
    onnx_engine,
    pytorch_engine,
    random_model,
    search_all,
    source_tokens,
)
from hypothesis import given
from hypothesis import strategies as st

from anaphor.engine import workers
from anaphor.engine.onnx.decoder import OnnxDecoder
from anaphor.engine.pytorch.decoder import PyTorchDecoder
from anaphor.engine.search import Search, beam_search
from anaphor.engine.workers import count_threads, run_together, share_out
from anaphor.network.batches import encode, pad


def decoder_of(engine):
    if hasattr(engine, "output"):
        return PyTorchDecoder(engine.model, engine.output, engine.pieces, 10)
    return OnnxDecoder(engine.network, engine.inputs, engine.pieces, 1)


@torch.inference_mode()
def expected_gains(model, engine, rows):
    """For each source and the tokens read so far, by a whole pass: [rows, pieces]."""
    sources = [source for source, _ in rows]
    logits = model.network(encode(model, sources), pad([ids for _, ids in rows], 0))
    last = torch.stack([logits[i, len(ids) - 1] for i, (_, ids) in enumerate(rows)])
    barred = torch.full_like(last, -np.inf)
    for i, own in enumerate(engine.pieces.own([source.ids for source in sources])):
        barred[i, [*engine.pieces.common, *own[own >= 0]]] = 0
    return (last + barred).log_softmax(1).numpy()


@FAMILIES
@BACK_ENDS
def test_steps_give_the_odds_of_a_whole_pass(family, make):
    """Hypotheses branch and end at random, so the caches are shared, freed and used again."""
    model, random = random_model(family), np.random.default_rng(0)
    engine, live = make(model), source_tokens(model, [*SOURCES, ""])  # the last has no mention
    decoder, rows = decoder_of(engine), [(i, []) for i in range(len(live))]
    decoder.admit(live)
    for step in range(24):
        if step == 7 and make is pytorch_engine:
            rows += [(len(live), []), (len(live) + 1, [])]
            live += live[:2]
            decoder.admit(live[:2])
        new = random.integers(len(model.vocabulary), size=len(rows))
        rows = [(i, [*ids, int(token)]) for (i, ids), token in zip(rows, new, strict=True)]
        sentences = np.array([i for i, _ in rows])
        gains, ids = decoder.step(new, sentences, 5)
        expected = expected_gains(model, engine, [(live[i], own) for i, own in rows])
        assert gains == pytest.approx(np.take_along_axis(expected, ids, 1), abs=1e-4)
        assert gains == pytest.approx(-np.sort(-expected)[:, :5], abs=1e-4)
        kept = np.delete(np.arange(len(live)), [random.integers(len(live))] * (step % 4 == 3))
        parents = [
            random.choice(np.flatnonzero(sentences == i), random.integers(1, 5)) for i in kept
        ]
        decoder.keep(np.concatenate(parents), kept)
        rows = [(place, rows[row][1]) for place, own in enumerate(parents) for row in own]
        live = [live[i] for i in kept]


@FAMILIES
@pytest.mark.parametrize("batch", [1, 40, 1000])
def test_joining_a_batch_does_not_change_a_translation(family, batch):
    model, search = random_model(family), Search(4, 3.0, 3.0)
    engine, sources = pytorch_engine(model), source_tokens(model)
    engine.batch = batch
    alone = [search_all(engine, [source], search)[0][0].ids for source in sources]
    assert [found[0].ids for found in search_all(engine, sources, search)] == alone


def test_on_a_cpu_neither_batch_nor_threads_change_a_score(engines):
    texts = [*SOURCES, "Yes.", "Nobody told the driver that the old bridge was closed. " * 2]
    engine, search = engines.translating, Search(4, 2.0, 2.0, 0.5)
    sources = source_tokens(engine, texts)
    alone = [search_all(engine, [source], search)[0] for source in sources]
    assert search_all(engine, sources * 2, search) == alone * 2


@pytest.mark.parametrize(("make", "precision"), [(onnx_engine, "int8"), (pytorch_engine, "bf16")])
def test_the_shortlist_is_open_to_each_sources_own_pieces_only(make, precision):
    model = random_model()
    model.shortlist = np.array([10, 11, 12])
    engine, sources = make(model, precision), source_tokens(model, ["lamp", "old door"])
    decoder = decoder_of(engine)
    decoder.admit(sources)
    gains, ids = decoder.step(np.zeros(2, np.int64), np.arange(2), 20)
    for source, own_gains, own_ids in zip(sources, gains, ids, strict=True):
        assert sorted(own_ids[np.isfinite(own_gains)]) == sorted({10, 11, 12, *source.ids})
        assert np.exp(own_gains).sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("behind", "kept"), [(0.2, [2, 2, 2, 1]), (0.8, [2, 1, 1, 1])])
def test_hypotheses_that_end_alike_are_recombined(behind, kept):
    """Two start differently, and then have only one way to go on."""
    inputs, counts = onnx_engine(random_model()).inputs, []

    def step(tokens, sentences, count):
        gains = [0, -np.inf] if counts else [0, -behind]
        ids = [[5, 6], [7, 0], [8, 0], [9, 0], [1, 0]][len(counts)]
        return np.array([gains] * len(tokens), np.float32), np.array([ids] * len(tokens))

    decoder = Mock(inputs=inputs, step=step, keep=lambda rows, _: counts.append(len(rows)))
    *_, done = beam_search(decoder, source_tokens(inputs, ["a"]), Search(recombining=0.5))
    assert counts == [*kept, 0]
    assert [hypothesis.ids for hypothesis in done[0]] == [[5, 7, 8, 9]]


@given(st.lists(st.integers(1, 600), max_size=200), st.integers(1, 8))
def test_batches_hold_every_item_once_and_stay_small(lengths, count):
    batches = share_out(lengths, 500, count)
    assert sorted(itertools.chain(*batches)) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[i] for i in batch) <= 1000


def test_a_failing_worker_stops_the_others():
    with pytest.raises(ZeroDivisionError, match="division by zero"):
        list(run_together([itertools.repeat(0), (1 / x for x in (1, 0)), itertools.repeat(0)], 2))


def test_threads_follow_the_environment(monkeypatch):
    monkeypatch.setattr(workers.os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert (count_threads(None), count_threads(3)) == (1, 3)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    assert count_threads(None) == 4


@pytest.mark.parametrize(("libc", "calls"), [("glibc", 1), ("musl", 0), ("", 0)])
def test_only_glibc_is_asked_to_release_memory(monkeypatch, libc, calls):
    library = Mock()
    monkeypatch.setattr(workers.platform, "libc_ver", lambda: (libc, ""))
    monkeypatch.setattr(workers.ctypes, "CDLL", lambda name: library)
    workers.release_freed_memory()
    assert library.malloc_trim.call_count == calls
