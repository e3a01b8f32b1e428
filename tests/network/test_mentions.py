"""The mention block and its classifiers."""

from dataclasses import replace

import pytest
import torch
from checkpoints import (
    FAMILIES,
    TARGETS,
    random_model,
    source_tokens,
    write_marian,
    write_t5,
)

from anaphor.model.inputs import Inputs
from anaphor.network.batches import encode, pad
from anaphor.network.folder import load_model
from anaphor.training.data.prepare import data_key
from anaphor.training.recipe import load_recipe
from anaphor.training.start import starting_model


def batch(model):
    inputs = Inputs(model.config, model.vocabulary)
    sources = source_tokens(model)
    ids = pad([source.ids for source in sources], -1)
    words = pad([source.words for source in sources], 0).bool()
    targets = pad([inputs.target(text).ids for text in TARGETS], 0)
    return ids.clamp(min=0), ids >= 0, words, targets


@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize("write", [write_t5, write_marian])
@pytest.mark.parametrize("setting", ["model.rank=0", "model.rank=2", "mentions.gate=true"])
def test_an_untrained_block_changes_no_logit(toy, tmp_path, write, setting):
    write(tmp_path / "base")
    base = load_model(tmp_path / "base")
    recipe = load_recipe(toy, [f"model.baseline={tmp_path}/base", "mentions.enabled=true", setting])
    network = starting_model(recipe, data_key(recipe.data.train, recipe.data)).network.eval()
    ids, real, words, targets = batch(base)
    with torch.no_grad():
        expected = base.network(base.network.encode(ids, real, words), targets)
        found = network(network.encode(ids, real, words, tags=words), targets)
    assert torch.equal(found[..., : expected.shape[-1]], expected)


@FAMILIES
def test_only_mentions_get_mention_attention(family):
    model = random_model(family)
    ids, real, words, targets = batch(model)
    tags = torch.rand(ids.shape) < 0.5  # also on the prefix, the end token and the padding
    source = model.network.encode(ids, real, words, tags)
    assert torch.equal(source.mentions, tags & words)
    memories = model.network.memories(source)
    weights = memories[-1].weights(torch.randn(len(ids), 5, 32)).movedim(-1, 1)
    assert (weights[~source.mentions] == 0).all()
    assert (weights[source.mentions] > 0).all()

    # The path that is really run: what lies at other places makes no difference, and mentions do.
    def states(changed):
        kv = memories[-1].kv + 3 * changed[..., None]
        reads = [*memories[:-1], replace(memories[-1], kv=kv)]
        return model.network.decode(targets, reads, source.mentions)[1]

    assert torch.equal(states(~source.mentions), states(torch.zeros_like(real)))
    assert not torch.allclose(states(source.mentions), states(torch.zeros_like(real)))


@FAMILIES
def test_a_source_with_no_mention_adds_nothing_and_no_nan(family):
    network = random_model(family).network
    ids, real, words, targets = batch(random_model(family))
    tags = words.clone()
    tags[0] = False
    source = network.encode(ids, real, words, tags)
    before, after = network.decode(targets, network.memories(source), source.mentions)
    assert torch.equal(before[0], after[0])
    assert not torch.equal(before[1], after[1])
    after.sum().backward()
    assert all(p.grad.isfinite().all() for p in network.parameters() if p.grad is not None)


def test_translating_masks_with_the_classifier_and_the_control_does_not():
    model = random_model()
    sources = source_tokens(model)
    source = encode(model, sources)
    assert torch.equal(source.mentions, batch(model)[2] & (source.mention_logits > 0))
    unmasked = encode(random_model(mask=False), sources)
    assert torch.equal(unmasked.mentions, unmasked.real)


def test_a_closed_gate_shuts_the_block():
    model = random_model(gate=True)
    network = model.network
    network.mention.target_classifier.down.bias.data.fill_(-1e4)
    ids, real, words, targets = batch(model)
    source = network.encode(ids, real, words, words)
    assert torch.equal(*network.decode(targets, network.memories(source), source.mentions))
