"""A French term's gender, and the words that agree with it."""

from dataclasses import replace

import pytest
from fakes import HintedEngine, translate

from anaphor.discourse.terms.files import load_glossary
from anaphor.discourse.terms.forms import TargetForms
from anaphor.languages import load_language
from anaphor.languages.genders import noun_genders
from anaphor.model.inputs import constraints_of


def test_the_table_is_right_for_most_nouns_of_a_treebank(data):
    lines = (data / "gold-pos/fr_pud-ud-test.conllu").read_text("utf-8").splitlines()
    rows = [row for line in lines if len(row := line.split("\t")) == 10 and row[3] == "NOUN"]
    nouns = {row[1]: row[5] for row in rows if "Number=Sing" in row[5] and row[1].islower()}
    genders = {noun: noun_genders("fr")(noun) for noun in nouns if noun.isalpha()}
    told = [f"Gender={min(own)}" in nouns[noun] for noun, own in genders.items() if len(own) == 1]
    assert len(told) > 0.85 * len(genders) and sum(told) > 0.97 * len(told)


def with_terms(source, terms, draft, *rewritten):
    """The engine writes the draft, or else the first text that has the start asked for."""

    def write(sentence):
        start = constraints_of(sentence).start if constraints_of(sentence) else ""
        return [text for text in (draft, *rewritten) if text.startswith(start)][:1]

    engine = HintedEngine(write)
    engine.config = replace(engine.config, target_language="fr")
    return translate(source, engine=engine, glossary=load_glossary(terms, "en", "fr"))


@pytest.mark.parametrize(
    ("term", "draft", "wanted"),
    [
        ("cuve", "Le cuve fuit.", "La cuve fuit."),
        (
            "cuve de stockage",
            "Voici un nouveau cuve de stockage.",
            "Voici une nouvelle cuve de stockage.",
        ),
        ("cuve", "Le fond du cuve fuit.", "Le fond de la cuve fuit."),
        ("bac", "Le fond de la bac fuit.", "Le fond du bac fuit."),
        ("cuve", "Il s'agit d'un cuve.", "Il s'agit d'une cuve."),
        ("cuve", "Voici l'ancien cuve.", "Voici l'ancienne cuve."),
        ("cuve", "Il est seul, mon cuve.", "Il est seul, ma cuve."),
        ("abreuvoir", "Cette abreuvoir fuit.", "Cet abreuvoir fuit."),
        ("outre", "Mon outre fuit.", None),
        ("hotte", "La hotte fuit.", None),
        ("poêle", "Le poêle fuit.", None),
        ("porte-bouteille", "Le porte-bouteille fuit.", None),
    ],
)
def test_the_words_before_a_term_get_its_gender(term, draft, wanted):
    assert with_terms("The old tank leaks.", {"tank": term}, draft) == (wanted or draft)


def test_the_rest_is_written_again_after_each_term():
    texts = (
        "Le cuve est plein, et la robinet est ouverte.",
        "La cuve est pleine, et la robinet est ouverte.",
        "La cuve est pleine, et le robinet est ouvert.",
    )
    terms = {"tank": "cuve", "valve": "robinet"}
    assert with_terms("The tank is full, and the valve is open.", terms, *texts) == texts[-1]


@pytest.mark.parametrize(
    ("source", "terms", "draft"),
    [
        ("We want to book her.", {"book": "réserver"}, "Nous voulons la réserver."),
        ("The teacher left.", {"teacher": "professeur"}, "La professeur est partie."),
    ],
)
def test_a_verb_and_a_person_are_left_alone(source, terms, draft):
    assert with_terms(source, terms, draft) == draft


@pytest.mark.parametrize(
    ("terms", "word_class"),
    [
        ("fichier,tiroir,formulaire,réservoir,cadre,machine à laver,mémoire", ""),
        ("réserver,vérifier,recevoir,prendre en charge,extraire,défaire,boire", "verb"),
    ],
)
def test_a_noun_that_ends_like_an_infinitive_is_not_taken_for_a_verb(terms, word_class):
    forms = TargetForms(load_language("fr"))
    assert {forms.word_class(term) for term in terms.split(",")} == {word_class}
