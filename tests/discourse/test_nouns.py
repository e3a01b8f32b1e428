"""A noun's gender, and the words that agree with it."""

import gzip
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from fakes import HintedEngine, translate

from anaphor.backends.neural.pronouns.antecedents import antecedent_features
from anaphor.discourse.empty_pronouns import may_be_empty
from anaphor.discourse.terms.files import load_glossary
from anaphor.engine.protocol import Attention, ScoreResult
from anaphor.languages.genders import noun_genders
from anaphor.model.config import Mentions
from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.text.words import split_words


@pytest.mark.parametrize(
    ("noun", "source", "genders"),
    [
        ("Absperrhahn", "", "Masc"),
        ("Leitung", "", "Fem"),
        ("USB-Kabel", "", "Neut"),
        ("Kreis", "", "Masc"),
        ("Mädchen", "", "Neut"),
        ("Kuchen", "", "Masc"),
        ("Leiter", "", "Fem Masc"),
        ("Feature", "new feature", ""),
        ("Zyx", "", ""),
    ],
)
def test_gender_by_spelling(noun, source, genders):
    assert noun_genders("de")(noun, source) == set(genders.split())


def test_the_table_is_right_for_most_of_a_lexicon(data):
    known, names = defaultdict(set), {"m": "Masc", "f": "Fem", "n": "Neut"}
    for line in gzip.decompress((data / "lexicon/de-nouns.tsv.gz").read_bytes()).splitlines():
        noun, gender, *_ = line.decode().split("\t")
        known[noun].add(names.get(gender))
    told = [bool(own & known[noun]) for noun in known if (own := noun_genders("de")(noun))]
    assert len(told) > 0.6 * len(known) and sum(told) > 0.95 * len(told)


def drafting(draft, liked=()):
    """An engine that writes this, and finds likely only what has one of these strings."""
    engine = HintedEngine(lambda _: [draft])
    engine.score = lambda requests, _: [
        ScoreResult([0.0 if any(s in t for s in liked) else 9.0 for t in r.targets])
        for r in requests
    ]
    return engine


@pytest.mark.parametrize(
    ("source", "term", "draft", "liked", "wanted"),
    [
        ("I saw a new box.", "Truhe", "Ich sah einen neuen Truhe.", "", "Ich sah eine neue Truhe."),
        ("It is in the box.", "Truhe", "Es ist im Truhe.", "", "Es ist in der Truhe."),
        ("Go to the box.", "Fach", "Geh zur Fach.", "zum Haus", "Geh zum Fach."),
        ("The lid of the box", "Fach", "Der Deckel der Fach", "des Hauses", "Der Deckel des Fachs"),
        ("The lid of the box", "Fach", "Der Deckel des Fach", "", "Der Deckel des Fachs"),
        ("The lid of the box", "Fach", "Der Deckel des Faches", "", None),
        ("Put it into the box.", "Fach", "Leg es in das Fach.", "in das Haus", None),
        ("Put it into the box.", "Korb", "Leg es ins Korb.", "", "Leg es in den Korb."),
        ("Wait for the box.", "Korb", "Warte auf die Korb.", "", "Warte auf den Korb."),
        ("The lid of my box", "Truhe", "Der Rand meines Truhes", "", "Der Rand meiner Truhe"),
        ("The box is red.", "Schrein", "Die Schrein ist rot.", "", "Der Schrein ist rot."),
        ("Open the box.", "Schrein", "Öffne die Schrein.", "den Tisch", "Öffne den Schrein."),
        ("The box broke.", "Truhe", "Der Truhe zerbrach.", "", "Die Truhe zerbrach."),
        ("The lid of the box", "Truhe", "Der Deckel der Truhe", "der Tür", None),
        ("A rather old box", "Fach", "Eine sehr alte Fach", "", "Ein sehr altes Fach"),
        ("Open the boxes.", "Koffer", "Öffne die Koffer.", "", None),
        ("I gave her no box.", "Leiter", "Ich gab ihr keinen Leiter.", "", None),
        ("Do you have box?", "Milch", "Habt ihr Milch?", "", None),
        ("See the box price.", "Fach", "Sieh den Fachpreis.", "", None),
    ],
)
def test_a_term_gets_its_own_article(source, term, draft, liked, wanted):
    engine, glossary = drafting(draft, liked and [liked]), load_glossary({"box": term}, "en", "de")
    assert translate(source, engine=engine, glossary=glossary) == (wanted or draft)


def test_a_pronoun_follows_the_mended_article_and_not_the_sentence_before():
    engine = drafting("Wenn der Truhe bricht, ersetze ihn.", ["ersetze sie"])
    text, glossary = "If the box breaks, replace it.", load_glossary({"box": "Truhe"}, "en", "de")
    score, contexts = engine.score, []
    engine.score = lambda some, _: contexts.extend(r.source_context for r in some) or score(some, _)
    result = translate(text, engine=engine, glossary=glossary, earlier=[("A lid.", "Ein Deckel.")])
    assert result == "Wenn die Truhe bricht, ersetze sie."
    assert contexts and not any(contexts)


@pytest.mark.parametrize(
    ("draft", "liked", "wanted"),
    [
        ("Lieben Grüße,", "", "Liebe Grüße,"),
        ("Kein Haftung", "", "Keine Haftung"),
        ("Sieben Äpfel", "Sieben", None),
        ("Guten Morgen", "", None),
        ("Frische Eier", "", None),
        ("Mit lieben Grüßen", "", None),
    ],
)
def test_a_label_that_fits_no_case_becomes_a_nominative(draft, liked, wanted):
    assert translate("Some words", engine=drafting(draft, liked and [liked])) == (wanted or draft)


@pytest.mark.parametrize(
    ("target", "share", "features"),
    [
        ("Ich sah Wolke", 0.9, "Fem Sing"),
        ("Ich sah Wolke", 0.7, ""),
        ("Ich sah den Zyx", 0.9, "Masc Sing"),
        ("Ich sah die Leiter", 0.9, "Fem Sing"),
        ("Ich sah das Wolke", 0.9, ""),
        ("Rand des Mondes", 0.9, "Masc Sing"),
        ("Je vois la nuée", 0.9, "Fem Sing"),
        ("Je vois l'orage", 0.9, "Masc Sing"),
    ],
)
def test_the_gender_of_a_sure_antecedent(target, share, features):
    engine, last = HintedEngine(), split_words(target.replace("'", " "))[-1]
    code, mentions = "fr" if target.startswith("Je") else "de", Mentions(1, 1, points=True)
    engine.config = replace(engine.config, target_language=code, mentions=mentions)
    engine.align = lambda pairs: (
        [SoftAlignment([(6, 11)], [last[:2]], np.ones((1, 1)))] * len(pairs)
    )
    pairs = [SentencePair("I saw cloud", target), SentencePair("It left.", "Es ging.")]
    attention = [Attention(1, (6, 11), share), Attention(0, (0, 2), 1 - share)]
    result = ScoreResult([], [attention], [pair.source for pair in pairs])
    assert antecedent_features(engine, [(pairs, result)]) == [[features]]


@pytest.mark.parametrize(
    ("after", "is_empty"),
    [
        ("'s late.", True),
        (" lasted three days.", True),
        (" seems that he left.", True),
        (" is old.", False),
        (" broke, and that was the day.", False),
        (" if you like.", False),
    ],
)
def test_no_noun_is_trusted_for_an_it_that_may_be_empty(after, is_empty):
    assert may_be_empty(after, "en") is is_empty
