"""Training examples for pronouns, from a small corpus and the real spaCy pipelines."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.errors import AnaphorError
from anaphor.languages import load_language
from anaphor.model.inputs import Inputs
from anaphor.progress import silent
from anaphor.training.batches import Position, collate
from anaphor.training.data.example import LINKS, STRESSED
from anaphor.training.data.parsed import read_sentences
from anaphor.training.data.prepare import data_key, prepare
from anaphor.training.data.pronouns import natural
from anaphor.training.data.pronouns.examples import pronoun_examples
from anaphor.training.data.pronouns.swaps import find_swaps
from anaphor.training.data.sentences import Grammars
from anaphor.training.recipe import load_recipe
from anaphor.training.run import make_accelerator
from anaphor.training.start import starting_model
from anaphor.training.trainer import Trainer

GRAMMARS = Grammars(load_language("en").grammar, load_language("de").grammar)
NOUNS = {
    "lamp": ("Lampe", "die", "die", "der", "sie"),
    "table": ("Tisch", "der", "den", "des", "er"),
    "house": ("Haus", "das", "das", "des", "es"),
}
FRAMES = [
    ("The {} is old.", "{Nominative} {} ist alt."),
    ("The {} is new.", "{Nominative} {} ist neu."),
    ("We bought the {}.", "Wir haben {accusative} {} gekauft."),
    ("I sold the {}.", "Ich habe {accusative} {} verkauft."),
]
OTHERS = [
    [("I like the color.", "Ich mag die Farbe."), ("We laughed.", "Wir lachten.")],
    [("I like the color of the lamp.", "Ich mag die Farbe der Lampe.")],
    [("I sold the lamp again.", "Ich habe wieder die Lampe verkauft.")],
    [("We sold the table again.", "Wir haben den Tisch wieder verkauft.")],
    [("The lamp is here.", "Die Lampe ist hier."), ("It is raining.", "Es regnet.")],
    [("The table is in the house.", "Der Tisch ist in dem Haus."), ("It is red.", "Er ist rot.")],
    [("We bought the lamp and it is new.", "Wir haben die Lampe gekauft und sie ist neu.")],
    [("We laughed and we sang.", "Wir lachten und wir sangen.")],
]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    documents = list(OTHERS)
    for noun, (german, nominative, accusative, _, pronoun) in NOUNS.items():
        articles = {"Nominative": nominative.capitalize(), "accusative": accusative}
        pairs = [(en.format(noun), de.format(german, **articles)) for en, de in FRAMES]
        documents += [[pair] for pair in pairs[1:]]
        documents.append(
            [pairs[0], (f"It is very {len(noun)}.", f"{pronoun.title()} ist sehr {len(noun)}.")]
        )
    folder = tmp_path_factory.mktemp("pronouns")
    rows = (f"{en}\t{de}\t{i}\n" for i, document in enumerate(documents) for en, de in document)
    (folder / "a.tsv").write_text("".join(rows), "utf-8")
    (folder / "recipe.toml").write_text(f"""
        [data]
        folder = '{folder}'
        train = [{{ path = "a.tsv", pronouns = 1, agreeing = 2 }}]
        dev = [{{ path = "a.tsv" }}]
        [model]
        width = 32
        heads = 2
        feed_forward = 32
        encoder_layers = 1
        decoder_layers = 1
        [vocabulary]
        size = 150
        [mentions]
        enabled = true
        [context]
        sentences = 3
        [pronouns]
        swapped = 120
        empty = 20
        [loss]
        antecedents = 10
        pronoun_weight = 5
        [training]
        learning_rate = 1e-2
        warmup_steps = 5
        dropout = 0
    """)
    return load_recipe(folder / "recipe.toml")


@pytest.fixture(scope="module")
def sentences(recipe):
    ((_, read),) = read_sentences(recipe, silent)
    return {sentence.source.text: sentence for sentence in read}


def words(tagged, bits):
    return [w[0] for w in re.finditer(r"\w+", tagged.text) if tagged.marked[w.start()] & bits]


@pytest.mark.parametrize(
    ("text", "features", "expected"),
    [
        ("The table is old.", "Masc Sing", ("It is old.", "Er ist alt.")),
        ("The table is old.", "Fem Sing", ("It is old.", "Sie ist alt.")),
        ("We bought the house.", "Masc Sing", ("We bought it.", "Wir haben ihn gekauft.")),
        (
            "I sold the lamp again.",
            "Fem Sing",
            ("I sold it again.", "Ich habe sie wieder verkauft."),
        ),
        ("I like the color of the lamp.", "Fem Sing", ("I like its color.", "Ich mag ihre Farbe.")),
    ],
)
def test_a_phrase_becomes_its_pronoun(sentences, text, features, expected):
    swap = list(find_swaps(sentences[text], GRAMMARS))[-1]
    source, target = swap.apply(features, 0, STRESSED)
    assert (source.text, target.text) == expected
    assert len(target.marked) == len(target.text)
    assert words(target, STRESSED) == list(
        set(target.text[:-1].split()) - set(swap.sentence.target.text[:-1].split())
    )


def test_agreement_names_the_candidates(sentences):
    red, rain = sentences["It is red."], sentences["It is raining."]
    assert natural.antecedents([*red.before, red], red.pronouns[0]) == [(0, 1)]  # not the house
    assert natural.agreeing_reach(red, 3) == 1
    assert natural.agreeing_reach(red, 0) is None
    assert rain.pronouns[0].empty and not red.pronouns[0].empty


def test_made_pronouns_agree_with_what_they_point_at(recipe):
    forms = {"lamp": {"sie", "ihre"}, "color": {"sie"}, "table": {"er", "ihn", "seine"}}
    forms["house"] = {"es", "seine"}
    counts = Counter()
    texts = read_sentences(recipe, silent)
    for name, example in pronoun_examples(texts, recipe, lambda sources, targets: len(sources)):
        (pronoun,) = (word.lower() for word in words(example[-1][1], STRESSED))
        pointed = {word.lower() for source, _ in example for word in words(source, LINKS[0])}
        counts[name] += 1
        assert pointed and len(example) <= 4
        if name == "empty pronouns":
            assert (pronoun, pointed) == ("es", {"it"})
        for noun in pointed - {"it", "its"}:
            assert pronoun in forms[noun], example
    assert counts["swapped pronouns"] == 114  # the corpus has no plural
    assert counts["empty pronouns"] == 20


def test_attention_learns_to_point_and_the_context_has_no_loss(recipe):
    model = starting_model(recipe, data_key(recipe.data.train, recipe.data))
    corpus = prepare(recipe, Inputs(model.config, model.vocabulary), [], silent, training=True)
    everything = np.arange(len(corpus))
    target = collate(corpus, everything).target
    separators = target.ids == model.network.separator
    assert separators.any()
    after_last = separators.flip(1).cumsum(1).flip(1) == 0
    assert torch.equal(target.own, after_last & target.real)
    assert corpus.target_tokens == target.own.sum()
    trainer = Trainer(model, recipe, make_accelerator("fp32", "cpu", None))
    losses = [trainer.step(n, corpus, [(Position(), everything)])[0][3] for n in range(1, 31)]
    assert losses[-1] < losses[0] / 2
    assert model.config.mentions.points


def test_what_pronoun_examples_need(toy):
    with pytest.raises(AnaphorError, match="need a corpus whose `pronouns` or `agreeing`"):
        load_recipe(toy, ["pronouns.swapped=5"])
    recipe = load_recipe(toy, ["data.train.0.pronouns=1", "data.target_language=ro"])
    with pytest.raises(AnaphorError, match=r"table in languages/ro\.toml"):
        read_sentences(recipe, silent)


def test_a_noun_of_the_pronouns_own_sentence_follows_sentences_about_others(recipe):
    recipe = replace(recipe, pronouns=replace(recipe.pronouns, within=120))
    made = pronoun_examples(read_sentences(recipe, silent), recipe, lambda *_: 0)
    examples = [example for name, example in made if name == "pronouns within a sentence"]
    texts = {(source.text, target.text) for *_, (source, target) in examples}
    assert OTHERS[-2][0] in texts
    assert any(re.fullmatch(r"Der Tisch ist \w+, und er ist \w+\.", text) for _, text in texts)
    assert any(len(example) > 2 for example in examples)
    forms = {"table": {"er", "ihn", "seine"}, "house": {"es", "seine"}}
    forms |= {"lamp": {"sie", "ihre"}, "color": {"sie", "ihre"}}
    for *earlier, (source, target) in examples:
        (noun,), (pronoun,) = words(source, LINKS[0]), words(target, LINKS[0])
        assert pronoun in forms[noun]
        assert not any(words(before, LINKS[0]) for before, _ in earlier)
