"""French pronouns: their rival forms, and sentences written again with their agreement."""

import re
from dataclasses import replace

import numpy as np
import pytest
from fakes import WORD, FakeEngine, translate

from anaphor.backends.neural.pronouns.choices import apply_choice, opening
from anaphor.backends.neural.pronouns.judge import PronounRule
from anaphor.backends.neural.pronouns.slots import Finder
from anaphor.engine.protocol import ScoreResult
from anaphor.model.inputs import constraints_of
from anaphor.progress import silent
from anaphor.text.pairs import SentencePair, SoftAlignment

FINDER = Finder("en", "fr", neutral=True)


def even_alignment(source, target):
    """The first of the target's pronouns translates the source's first, and so on."""
    sources, targets = (list(WORD.finditer(text)) for text in (source, target))
    weights = np.zeros((len(targets), len(sources)), np.float32)
    own = (i for i, word in enumerate(sources) if word[0].lower() in FINDER.ambiguous)
    forms = (j for j, word in enumerate(targets) if word[0].lower() in FINDER.forms)
    for i, j in zip(own, forms, strict=False):
        weights[j, i] = 1
    return SoftAlignment(*([w.span() for w in words] for words in (sources, targets)), weights)


def openings(source, target):
    (slot,) = FINDER.find(source, target, even_alignment(source, target)).slots
    start = opening(target, slot)
    return {apply_choice(start, [slot], (form,), FINDER.target) for _, form in slot.forms}


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("They are full.", "Ils sont pleins.", {"Ils sont", "Elles sont"}),
        ("It is full.", "C'est plein.", {"C'est", "Il est", "Elle est"}),
        ("If it is full.", "S'il est plein.", {"S'il est", "Si elle est"}),
        ("If it is full.", "Si c'est plein.", {"Si c'est", "S'il est", "Si elle est"}),
        ("So it works.", "Parce que ça va.", {f"Parce qu{s} va" for s in ("e ça", "'il", "'elle")}),
        ("Is it ready?", "Est-il prêt ?", {"Est-il", "Est-elle"}),
        ("I take it.", "Je le prends.", {"Je le prends", "Je la prends"}),
        ("I saw it.", "Je l'ai vu.", {"Je l'ai vu.", "Je l'ai vue."}),
        ("I took them.", "Je les ai tous pris.", {f"Je les ai tous pris{e}." for e in ("", "es")}),
        ("I go with them.", "Je vais avec eux.", {"Je vais avec eux.", "Je vais avec elles."}),
        ("IF IT IS FULL.", "S'IL EST PLEIN.", {"S'IL EST", "SI ELLE EST"}),
        ("I like its colour.", "J'aime sa couleur.", {"J'aime sa couleur"}),
        ("I like it.", "Je l'aime.", {"Je l'aime"}),
    ],
)
def test_rival_openings(source, target, expected):
    assert openings(source, target) == expected


def test_a_possessive_has_no_choice_and_a_plural_has_one():
    assert FINDER.choosing == {"it", "they", "them"}
    assert Finder("en", "de").choosing == {"it", "its"}


def test_an_article_that_attends_little_to_the_pronoun_is_no_slot():
    source, target = "It costs money.", "Voilà le prix."
    spans = ([word.span() for word in WORD.finditer(text)] for text in (source, target))
    weights = np.array([[0.1, 0.9, 0]] * 3, np.float32)
    assert FINDER.find(source, target, SoftAlignment(*spans, weights)).slots == []


class FrenchEngine(FakeEngine):
    """Drafts in the masculine, agrees with a given start, and after a lamp wants the feminine."""

    TEXTS = (
        ("A lamp.", "Une lampe.", ""),
        ("A wall.", "Un mur.", ""),
        ("It is white.", "Il est blanc.", "Elle est blanche."),
        ("It works.", "Il marche.", "Elle marche."),
        ("They work.", "Ils marchent.", "Elles marchent."),
        (
            "It fell, so I threw it.",
            "Il est tombé, je l'ai jeté.",
            "Elle est tombée, je l'ai jeté.",
        ),
        ("It fell, so I threw it.", "", "Elle est tombée, je l'ai jetée."),
        ("It is 30 years old.", "Il a 30 ans.", "Elle a 13 ans."),
    )

    def __init__(self):
        super().__init__()
        self.config = replace(self.config, target_language="fr")

    def translate(self, sentences, beam, thorough, advance, found=None):
        def write(sentence):
            start = constraints_of(sentence).start if constraints_of(sentence) else ""
            own = (t for source, *texts in self.TEXTS if source == sentence.text for t in texts)
            return [text for text in own if text and text.startswith(start)][:1]

        return list(map(write, sentences))

    def score(self, requests, progress):
        def loss(request, text):
            is_feminine = "Elle" in text
            wanted = "lampe" in " ".join(request.target_context)
            words = re.findall(r"\b(?:blanc|tombé|jeté)(h?e)?\b", text)
            return 5.0 * (is_feminine != wanted) + 3.0 * sum(bool(e) != is_feminine for e in words)

        return [ScoreResult([loss(r, text) for text in r.targets]) for r in requests]

    def align(self, pairs):
        return [even_alignment(*pair) for pair in pairs]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A lamp. It is white.", "Une lampe. Elle est blanche."),
        ("A wall. It is white.", "Un mur. Il est blanc."),
        ("A lamp. It fell, so I threw it.", "Une lampe. Elle est tombée, je l'ai jetée."),
        ("A lamp. It is 30 years old.", "Une lampe. Il a 30 ans."),  # the new one loses a value
    ],
)
def test_a_sentence_is_written_again_from_its_pronoun(source, expected):
    assert translate(source, engine=FrenchEngine()) == expected


@pytest.mark.parametrize(
    ("source", "target", "repair"),
    [("It works.", "Il marche.", "Elle"), ("It is white.", "Il est blanc.", "")],
)
def test_a_fix_is_made_only_if_no_other_word_agrees(source, target, repair):
    pairs = [SentencePair("A lamp.", "Une lampe."), SentencePair(source, target)]
    (opinion,) = PronounRule(FrenchEngine()).weigh(pairs, [0, 0], 3, 0.9, print, silent)
    assert (opinion.is_flagged, opinion.fix) == (True, repair)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is white.", "Il est blanc."),
        ("They work.", "Ils marchent."),
        ("A lamp. It is white.", "Une lampe. Elle est blanche."),
    ],
)
def test_with_no_noun_before_it_a_pronoun_is_not_feminine(source, expected):
    engine = FrenchEngine()
    engine.TEXTS = [(english, *reversed(texts)) for english, *texts in engine.TEXTS]
    assert translate(source, engine=engine) == expected
