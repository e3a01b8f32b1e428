"""Training examples with hints, from a small corpus and the real spaCy pipelines."""

import pytest

from anaphor.progress import silent
from anaphor.text.marks import PLACEHOLDERS
from anaphor.training.data.example import STRESSED
from anaphor.training.data.hints.examples import hinted_examples
from anaphor.training.data.parsed import read_sentences
from anaphor.training.recipe import load_recipe

PAIRS = {
    "You have the lamp.": ["Du hast die Lampe.", "Sie haben die Lampe."],
    "You have the lamps.": ["Ihr habt die Lampen."],
    "The teacher has the lamp.": ["Die Lehrerin hat die Lampe.", "Der Lehrer hat die Lampe."],
    "The teacher sees Anna.": ["Der Lehrer sieht Anna."],
    "We see Anna.": ["Wir sehen Anna."],
    "We see the lamps.": ["Wir sehen die Lampen."],
    "The lamp costs 1,250 euros.": ["Die Lampe kostet 1.250 Euro."],
    "Open Recent File": ["Letzte Datei öffnen"],
    "Move %s to %(place)s": ["Nach %(place)s verschieben: ‚%s‘"],
    "Close the door.": ["Schließ die Tür."],
}


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hints")
    rows = (f"{source}\t{target}\n" for source, targets in PAIRS.items() for target in targets)
    (folder / "a.tsv").write_text("".join(rows), "utf-8")
    corpus = '[{ path = "a.tsv", beside_recipe = true, hinted = 12 }]'
    (folder / "r.toml").write_text(f"[data]\ntrain = {corpus}\ndev = {corpus}\n")
    texts = read_sentences(load_recipe(folder / "r.toml", ["hints.term=1"]), silent)

    def make(kind, invented=0, more=()):
        settings = [f"hints.{kind}=1", f"hints.invented={invented}", *more]
        recipe = load_recipe(folder / "r.toml", settings)
        return [example[0] for _, example in hinted_examples(texts, recipe)]

    return make


def hints(examples):
    return {(s.text[h.start : h.end], h.value, t.text) for s, t in examples for h in s.hints}


def test_the_level_is_read_off_the_translation_and_its_words_are_stressed(examples):
    made = [(source, target) for source, target in examples("address") if "You" in source.text]
    levels = {(source.address, target.text.split()[0]) for source, target in made}
    assert levels == {("informal", "Du"), ("formal", "Sie"), ("group", "Ihr")}
    assert all(
        target.marked[0] & STRESSED and not target.marked[-3] & STRESSED for _, target in made
    )


def test_a_label_gets_its_hint_in_either_case_but_a_command_that_lost_its_stop_gets_none(examples):
    made = examples("label", more=["augment.fragments=1"])
    labels = {source.text for source, _ in made if source.is_impersonal}
    assert {"Open Recent File", "Open recent file", "The lamp costs 1,250 euros"} <= labels
    assert {"Close the door", "You have the lamp"} <= {source.text for source, _ in made} - labels


def test_variables_always_become_placeholders(examples):
    made = examples("label", more=["augment.placeholders=0.01"])
    first, second = PLACEHOLDERS[:2]
    assert {(source.text, target.text) for source, target in made if "Move" in source.text} == {
        (f"Move {first} to {second}", f"Nach {second} verschieben: '{first}'")
    }


def test_a_term_is_given_in_dictionary_form(examples):
    assert ("lamps", "Lampe", "Wir sehen die Lampen.") in hints(examples("term"))


def test_a_person_has_the_gender_of_the_translation(examples):
    found = {(word, value, text.split()[1]) for word, value, text in hints(examples("gender"))}
    assert found == {("teacher", "Fem", "Lehrerin"), ("teacher", "Masc", "Lehrer")}


@pytest.mark.parametrize("kind", ["name", "value"])
def test_what_is_copied_stands_in_the_translation_even_if_it_is_invented(examples, kind):
    found = hints(examples(kind, invented=1))
    assert len(found) > 5 and all(value in text for _, value, text in found)
