"""The parts of a training step: batches, dropout, the loss and accumulation."""

import copy
import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from checkpoints import random_model
from torch.nn import functional as F

from anaphor.model.config import Architecture
from anaphor.model.inputs import Inputs
from anaphor.network.adapter import add_updates
from anaphor.network.batches import shift_right
from anaphor.network.embeddings import Embedding
from anaphor.network.folder import load_model
from anaphor.network.layers import Dropout
from anaphor.progress import silent
from anaphor.text.marks import PLACEHOLDERS
from anaphor.training import sparse
from anaphor.training.batches import Position, collate, epoch_batches
from anaphor.training.cross_entropy import CrossEntropy
from anaphor.training.data.augment import augment
from anaphor.training.data.example import Tagged
from anaphor.training.data.prepare import data_key, prepare
from anaphor.training.data.tags import Tagger
from anaphor.training.frozen import LikelyCrossEntropy
from anaphor.training.optimizer import make_optimizer
from anaphor.training.recipe import Augment, load_recipe
from anaphor.training.run import make_accelerator
from anaphor.training.start import starting_model
from anaphor.training.trainer import Trainer


@pytest.fixture
def run(toy):
    recipe = load_recipe(toy, ["mentions.enabled=true", "training.dropout=0"])
    model = starting_model(recipe, data_key(recipe.data.train, recipe.data))
    taggers = [Tagger(recipe.mentions.source_pipeline)] * 2
    inputs = Inputs(model.config, model.vocabulary)
    return recipe, model, prepare(recipe, inputs, taggers, silent, training=True)


def test_batches_cover_the_corpus_within_their_budget_with_little_padding():
    draw = np.random.default_rng(0)
    source = draw.lognormal(3, 0.6, 20_000)
    lengths = np.stack([source, source * draw.normal(1.2, 0.2, len(source))], 1).clip(2, 200)
    lengths = lengths.astype(np.int32)
    batches = epoch_batches(lengths, 1000, (1, 0))
    assert sorted(np.concatenate(batches)) == list(range(len(lengths)))
    assert max(len(batch) * lengths[batch].max() for batch in batches) <= 1000
    assert sum(len(batch) * lengths[batch].max(0).sum() for batch in batches) < 1.1 * lengths.sum()
    assert not np.array_equal(batches[0], epoch_batches(lengths, 1000, (1, 1))[0])


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
@pytest.mark.parametrize(("family", "tied", "added"), [("t5", False, 3), ("marian", True, 0)])
def test_our_cross_entropy_is_pytorchs(smoothing, family, tied, added):
    torch.manual_seed(0)
    shape = Architecture(family, 50, 8, 1, 8, 8, 1, 1, tied=tied, output_scale=0.5)
    embedding = Embedding(shape, added)
    for parameter in embedding.parameters():
        parameter.data.normal_()
    states, targets = (4 * torch.randn(300, 8)).requires_grad_(), torch.randint(50 + added, (300,))
    logits = embedding.logits(states)
    shares = torch.rand(300)
    expected = (
        F.cross_entropy(logits, targets, label_smoothing=smoothing, reduction="none") @ shares
    )
    found = CrossEntropy(embedding)(states, targets, smoothing, shares)
    torch.testing.assert_close(found, expected)
    leaves = [states, *(parameter for parameter in embedding.parameters() if parameter.numel())]
    gradients = (torch.autograd.grad(3 * x, leaves, allow_unused=True) for x in (found, expected))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize(("family", "tied", "added"), [("t5", False, 3), ("marian", True, 0)])
def test_skipping_unlikely_pieces_in_bf16_keeps_the_gradient(frozen, family, tied, added):
    torch.manual_seed(0)
    embedding = Embedding(Architecture(family, 4000, 16, 1, 8, 8, 1, 1, tied=tied), added)
    for parameter in embedding.parameters():
        parameter.data.normal_()
        parameter.requires_grad_(not frozen or len(parameter) == added)
    # As in a real language, tokens agree that most pieces are unlikely.
    states = (torch.randn(300, 16) / 2 + 1).requires_grad_()
    targets, shares = torch.randint(4000 + added, (300,)), torch.rand(300)
    targets[0] = 3999 + added
    expected = F.cross_entropy(embedding.logits(states), targets, reduction="none") @ shares
    with torch.autocast("cpu", torch.bfloat16):
        found = CrossEntropy(embedding)(states, targets, 0.0, shares)
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=0)
    leaves = [states, *(x for x in embedding.parameters() if x.requires_grad and x.numel())]
    gradients = [torch.autograd.grad(x, leaves, allow_unused=True) for x in (found, expected)]
    for ours, exact in zip(*gradients, strict=True):
        if exact is not None:
            assert (ours - exact).norm() < 0.02 * exact.norm()
            if exact.shape == (4000, 16):
                assert 0.2 < ours.any(1).float().mean() < 0.8


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout = Dropout()
    dropout.rate = 0.3
    x = torch.ones(401, 499)
    assert (dropout(x) == 0).float().mean() == pytest.approx(0.3, abs=0.005)
    assert dropout(x).mean() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(x) is x


@pytest.fixture(params=[1, 2], ids=["in turn", "side by side"])
def threads(request):
    before = torch.get_num_threads()
    yield request.param
    torch.set_num_threads(before)


def test_accumulating_unequal_batches_gives_the_gradient_of_the_joined_loss(run, threads):
    recipe, model, corpus = run
    network = copy.deepcopy(model.network)
    source, target = collate(corpus, np.arange(12))
    encoded = network.encode(source.ids, source.real, source.words, source.mentions)
    ids = shift_right(target.ids, 0)
    before, after = network.decode(ids, network.memories(encoded), encoded.mentions)
    logits = network.embedding.logits(after)[target.real]
    loss = 10 * F.cross_entropy(logits, target.ids[target.real], label_smoothing=0.1)
    for predicted, side, counted in (
        (encoded.mention_logits, source, source.words),
        (network.mention.target_classifier(before), target, target.real),
    ):
        tags = side.mentions[counted].float()
        loss = loss + F.binary_cross_entropy_with_logits(predicted[counted], tags)
    loss.backward()

    trainer = Trainer(model, recipe, make_accelerator("fp32", "cpu", threads))
    trainer.step(1, corpus, [(Position(), part) for part in np.split(np.arange(12), [2, 9])])
    for ours, expected in zip(model.network.parameters(), network.parameters(), strict=True):
        gradient = trainer.optimizer.state[ours]["exp_avg"] / 0.1  # Adam's first step
        torch.testing.assert_close(gradient, expected.grad, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
@pytest.mark.parametrize("threads", [2], indirect=True)
def test_workers_draw_the_dropout_that_one_thread_would(run, toy, threads, precision):
    recipe, corpus = load_recipe(toy, ["mentions.enabled=true", "training.dropout=0.3"]), run[2]
    plan = [(Position(0, i), np.arange(4 * i, 4 * i + 4)) for i in range(4)]
    losses = []
    for count in (1, threads):
        model = starting_model(recipe, data_key(recipe.data.train, recipe.data))
        trainer = Trainer(model, recipe, make_accelerator(precision, "cpu", count))
        losses.append(trainer.step(1, corpus, plan)[0])
        assert len(trainer.workers) == (count if count > 1 else 0)
    torch.testing.assert_close(*losses, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("rank", [0, 2])
def test_relative_steps_follow_the_size_of_each_row(run, toy, rank):
    recipe, network = load_recipe(toy, ["training.relative_steps=2"]), run[1].network
    layer = network.encoder.layers[0].attention.qkv
    layer.weight.data[0] = layer.weight.data[1] / 10
    if rank:
        add_updates(network, rank)
        layer = network.encoder.layers[0].attention.qkv
    optimizer = make_optimizer(network, recipe)
    weights = [layer.update_up if rank else layer.weight, network.mention.attention.out.weight]
    before = [weight.detach().clone() for weight in weights]
    for _ in range(2):
        for weight in weights:
            weight.grad = torch.ones_like(weight)
        optimizer.step()
    rows, block = (old - weight.detach() for old, weight in zip(before, weights, strict=True))
    plain = 2 * optimizer.defaults["lr"]
    torch.testing.assert_close(rows[0], rows[1] / 10, rtol=1e-3, atol=0)
    assert rows.mean() == pytest.approx(2 * plain, rel=0.4)  # its rows are of about the mean size
    assert block.mean() == pytest.approx(plain / 10, rel=1e-3)


def test_the_corpus_is_mapped_and_tagged_once(run, toy, monkeypatch):
    _, model, corpus = run
    assert isinstance(corpus.tokens, np.memmap)
    monkeypatch.delattr(Tagger, "mentions")
    recipe = load_recipe(toy, ["data.max_length=99"])  # prepared anew, from the cached tags
    taggers = [Tagger(recipe.mentions.source_pipeline)] * 2
    again = prepare(recipe, Inputs(model.config, model.vocabulary), taggers, silent, training=True)
    assert again.key != corpus.key
    assert np.array_equal(again.tokens, corpus.tokens)


def test_two_runs_can_prepare_one_corpus_at_once(run, toy, monkeypatch, tmp_path):
    _, model, _ = run
    monkeypatch.setenv("ANAPHOR_CACHE", str(tmp_path / "cache"))
    begin = partial(prepare, load_recipe(toy), Inputs(model.config, model.vocabulary), [])
    rivals = []

    def overtake(*_):
        if not rivals:
            with monkeypatch.context() as other:
                other.setattr("os.getpid", lambda: 0)
                rivals.append(begin(silent, training=True))

    corpus = begin(overtake, training=True)
    assert np.array_equal(corpus.tokens, rivals[0].tokens)
    assert list(corpus.folder.parent.iterdir()) == [corpus.folder]


def test_augmentation_treats_both_sides_alike():
    texts = ("Anna Berg paid 20 € to Tom.", "Tom bekam von Anna Berg 20 €.")
    seen = set()
    for seed in range(200):
        sides = (Tagged(text, bytes(len(text))) for text in texts)
        source, target = augment(*sides, Augment(1.0, 0.5), random.Random(seed))
        marks = [[c for c in side.text if c in PLACEHOLDERS] for side in (source, target)]
        assert sorted(marks[0]) == sorted(marks[1]) == sorted(set(marks[0]))
        assert source.text.endswith(".") == target.text.endswith(".")
        assert list(source.marked) == [c in PLACEHOLDERS for c in source.text]
        seen.update(marks[0])
    assert seen == set(PLACEHOLDERS)


@pytest.mark.parametrize(("precision", "int8"), [("fp32", True), ("bf16", True), ("bf16", False)])
def test_low_precision_keeps_the_gradient_of_a_low_rank_step(run, precision, int8):
    recipe, model, corpus = run
    add_updates(model.network, 4)
    for name, weight in model.network.named_parameters():
        if name.endswith("update_up"):
            weight.data.normal_(std=0.05)  # or nothing would flow through the updates
    gradients = []
    for kind, frozen in (("fp32", False), (precision, int8)):
        own = replace(model, network=copy.deepcopy(model.network))
        trainer = Trainer(own, recipe, make_accelerator(kind, "cpu", None), int8=frozen)
        trainer.step(1, corpus, [(Position(), np.arange(12))])
        updates = (p for name, p in own.network.named_parameters() if ".update_" in name)
        gradients.append(
            torch.cat([trainer.optimizer.state[p]["exp_avg"].ravel() for p in updates])
        )
    assert 0.99 < F.cosine_similarity(*gradients, dim=0) < 1 - 1e-6


def test_the_likely_pieces_give_the_loss_and_gradient_of_all():
    embedding = load_model("en-de-small").network.embedding.requires_grad_(False)
    size, random = len(embedding.weight), torch.Generator().manual_seed(0)
    targets = torch.tensor([5, 900, 20_000, size + 1])  # the last is an added piece
    states = embedding.weight[torch.randint(size, (4,), generator=random)] / 20
    shares, results = torch.tensor([1.0, 5, 1, 1]), []
    for loss in (LikelyCrossEntropy(embedding), partial(CrossEntropy(embedding), smoothing=0.0)):
        value = loss(states.requires_grad_(), targets, shares=shares)
        results.append((value, *torch.autograd.grad(value, states)))
    torch.testing.assert_close(*results, rtol=0.01, atol=0.01)


def test_skipping_inactive_units_keeps_the_output_and_every_gradient(monkeypatch):
    monkeypatch.setattr(sparse, "Int8Linear", lambda weight, _: lambda x: x @ weight.T)
    network = random_model().network
    add_updates(network, 4)
    block, x = network.encoder.layers[0].feed_forward, torch.randn(9, 32)
    x[3] = 0  # with no active unit
    learnt = [x.requires_grad_(), *(p for p in block.parameters() if p.requires_grad)]
    for weight in learnt[1:]:
        weight.data.normal_(std=0.2)
    results = []
    for product in (None, sparse.SparseFeedForward(block.up, block.down)):
        block.product = product
        y = block(x)
        results.append((y, *torch.autograd.grad(y.square().sum(), learnt)))
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-3)
