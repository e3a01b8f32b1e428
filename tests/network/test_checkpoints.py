"""Our one Transformer against `transformers`."""

import json

import pytest
import torch
from checkpoints import (
    SOURCES,
    TARGETS,
    onnx_engine,
    pytorch_engine,
    search_all,
    source_tokens,
    write_marian,
    write_t5,
)

from anaphor import AnaphorError, Translator
from anaphor.engine.search import Search
from anaphor.model.inputs import Inputs
from anaphor.network.batches import encode, pad, shift_right
from anaphor.network.folder import load_model, save_model

T5_SMALL = "google-t5/t5-small"
ENGLISH = [
    "The lamp is broken.",
    "Thank you!",
    "After a long debate, the council agreed on Monday to build two new schools near the river.",
    "She said that she had never seen the sea before she turned forty.",
    "Why did nobody tell the driver that the bridge was closed?",
    "Prices rose by 3.5 percent last year, more than most economists had expected.",
]


@torch.no_grad()
def assert_same_logits(model, theirs, sources, targets):
    inputs, specials = Inputs(model.config, model.vocabulary), model.vocabulary.specials
    tokens = source_tokens(model, sources)
    ids = pad([source.ids for source in tokens], specials.pad)
    wanted = pad([inputs.target(text).ids for text in targets], specials.pad)
    shifted, real = shift_right(wanted, specials.start), wanted != specials.pad
    expected = theirs(ids, attention_mask=ids != specials.pad, decoder_input_ids=shifted).logits
    found = model.network(encode(model, tokens), shifted)
    torch.testing.assert_close(found[real], expected[real], atol=3e-4, rtol=1e-4)


@pytest.fixture(scope="module")
def t5_small():
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    theirs = T5ForConditionalGeneration.from_pretrained(T5_SMALL).eval()
    return load_model(T5_SMALL), theirs, AutoTokenizer.from_pretrained(T5_SMALL)


@pytest.fixture(scope="module")
def t5_small_engines(t5_small):
    refilling = pytorch_engine(t5_small[0])
    refilling.batch = 60  # so small that sentences join while others are under way
    return refilling, onnx_engine(t5_small[0])


def test_t5_small_logits(t5_small):
    long = " ".join(ENGLISH * 3)  # past the last bucket of relative positions
    assert_same_logits(*t5_small[:2], [*ENGLISH, long], [*TARGETS, long])


@pytest.mark.parametrize("beam", [1, 4])
def test_t5_small_beam_search(t5_small, t5_small_engines, beam):
    model, theirs, tokenizer = t5_small
    sources = source_tokens(model, ENGLISH)
    prompts = [f"translate English to German: {text}" for text in ENGLISH]
    assert [source.ids for source in sources] == tokenizer(prompts).input_ids
    batch = tokenizer(prompts, padding=True, return_tensors="pt")
    expected = theirs.generate(**batch, num_beams=beam, max_new_tokens=80).tolist()
    for engine in t5_small_engines:
        found = [hypotheses[0].ids for hypotheses in search_all(engine, sources, Search(beam))]
        assert found == [ids[1 : ids.index(1)] for ids in expected]


@pytest.mark.parametrize(
    "settings",
    [
        {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False},
        {"feed_forward_proj": "gated-silu", "num_decoder_layers": 1},
        {"feed_forward_proj": "gated-relu"},
    ],
)
def test_gated_t5_logits(tmp_path, settings):
    theirs = write_t5(tmp_path, **settings)
    assert_same_logits(load_model(tmp_path), theirs, SOURCES, TARGETS)


@pytest.mark.filterwarnings("ignore:Recommended")
def test_marian_logits_and_tokens(tmp_path):
    theirs, tokenizer = write_marian(tmp_path / "marian")
    model = load_model(tmp_path / "marian")
    inputs = Inputs(model.config, model.vocabulary)
    assert (model.config.source_language, model.config.target_language) == ("en", "de")
    assert [source.ids for source in source_tokens(model)] == tokenizer(SOURCES).input_ids
    expected = tokenizer(text_target=TARGETS).input_ids
    assert [inputs.target(text).ids for text in TARGETS] == expected
    assert [model.vocabulary.decode(ids) for ids in expected] == TARGETS
    assert_same_logits(model, theirs, SOURCES, TARGETS)

    save_model(model, tmp_path / "ours")
    assert_same_logits(load_model(tmp_path / "ours"), theirs, SOURCES, TARGETS)


def test_a_plain_baseline_translates_and_keeps_protected_spans():
    translator = Translator.load(T5_SMALL)
    assert translator.translate("The house is old. It is red.\n\n").startswith("Das Haus ist alt. ")
    assert translator.translate("Hello {name}, welcome back!").count("{name}") == 1
    with pytest.raises(AnaphorError, match="no mention classifier"):
        translator.mentions(["The house"])


def test_another_family_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bart"}))
    with pytest.raises(AnaphorError, match="a bart model; Anaphor reads T5 and Marian"):
        load_model(tmp_path)
