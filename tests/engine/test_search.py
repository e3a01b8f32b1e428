"""Beam search, with its cache, its shortlist and its workers."""

import itertools
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from checkpoints import FAMILIES, SOURCES, random_model, search_all, source_tokens

from anaphor.engine.pytorch import workers
from anaphor.engine.pytorch.cache import Cache
from anaphor.engine.pytorch.output import BatchOutput, Output
from anaphor.engine.pytorch.pool_attention import GatherAttention, SparseAttention
from anaphor.engine.pytorch.workers import run_together
from anaphor.engine.search import Search
from anaphor.network.batches import encode, pad


@FAMILIES
@pytest.mark.parametrize("attention", [SparseAttention, GatherAttention])
@torch.inference_mode()
def test_the_cache_gives_the_states_of_a_whole_pass(family, attention):
    """Hypotheses start, branch and end at random, so slots are shared, freed and used again."""
    model, random = random_model(family), np.random.default_rng(0)
    network, sources = (
        model.network,
        source_tokens(model, [*SOURCES, ""]),
    )  # the last has no mention
    cache = Cache(network, 10)
    cache.attention = attention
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
    alone = [search_all(model, output, [source], search)[0] for source in source_tokens(model)]
    assert search_all(model, output, source_tokens(model), search) == alone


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


def test_a_failing_worker_stops_the_others_and_the_threads_come_back():
    threads = torch.get_num_threads()

    with pytest.raises(ZeroDivisionError, match="division by zero"):
        list(run_together([itertools.repeat(0), (1 / x for x in (1, 0))]))
    assert torch.get_num_threads() == threads


@pytest.mark.parametrize(("libc", "calls"), [("glibc", 1), ("musl", 0), ("", 0)])
def test_only_glibc_is_asked_to_release_memory(monkeypatch, libc, calls):
    library = Mock()
    monkeypatch.setattr(workers.platform, "libc_ver", lambda: (libc, ""))
    monkeypatch.setattr(workers.ctypes, "CDLL", lambda name: library)
    workers.release_freed_memory()
    assert library.malloc_trim.call_count == calls
