"""A term that a document sets off by its capitals gets one translation."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from fakes import WORD, HintedEngine, neural, translate

from anaphor.discourse.terms.defined import defined_terms
from anaphor.discourse.terms.files import load_glossary
from anaphor.engine.protocol import ScoreResult
from anaphor.model.inputs import constraints_of
from anaphor.text.pairs import SoftAlignment
from anaphor.translation.options import Options
from anaphor.translation.sources import translate_stream


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("This Agreement is short. Both signed this Agreement.", {"agreement": 2}),
        ("Each Party is bound. The Parties' names follow.", {"party": 2}),
        ('"Net Price" means this. Pay it at Net Price levels.', {"net price": 2}),
        ("The Republican vote fell. The Republican voters left.", {}),
        ("We met Anna there. Anna was late.", {}),
        ("The Main Agreement", {}),
        ("They sold the Cyprus Bank. Nobody misses the Cyprus Bank.", {}),
        ('We saw "Back to the Future" twice. I like "Back to the Future" too.', {}),
    ],
)
def test_what_counts_as_a_defined_term(text, terms):
    found = defined_terms(text.split(". "), "en")
    assert {uses[0][1].key: len(uses) for uses in found} == terms


class Wavering(HintedEngine):
    """Writes "Klappe" for a valve that leaks, or else "Ventil", and aligns word for word."""

    def __init__(self):
        super().__init__(self.draft)
        self.aligned = 0

    def draft(self, sentence):
        own = "Klappe" if "leak" in sentence.text else "Ventil"
        word = sentence.hints[0].value if sentence.hints else own
        return [re.sub("[Vv]alves?", word, sentence.text).replace("(the", "(die")]

    def align(self, pairs):
        self.aligned += len(pairs)
        spans = ([[word.span() for word in WORD.finditer(text)] for text in pair] for pair in pairs)
        return [SoftAlignment(a, b, np.eye(len(b), len(a), dtype=np.float32)) for a, b in spans]


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("The Valve can leak. The Valve is old. Two of the Valves are new.", ["Ventil"] * 3),
        ("The Valve can leak. The Valve is old.", ["Klappe"] * 2),
        ("The Valve is old. The Heart Valve can leak.", ["Ventil", "Klappe"]),
    ],
)
def test_the_commonest_or_first_translation_holds(text, nouns):
    assert re.findall("Ventil|Klappe", translate(text, engine=Wavering())) == nouns


def test_a_definition_takes_the_word_of_the_uses_with_its_article():
    engine = Wavering()
    result = translate('One part can leak (the "Valve"). The Valve is old.', engine=engine)
    assert result == "One part can leak (das „Ventil“). The Ventil is old."
    assert not any(sentence.hints for sentence in engine.sentences)


def test_a_settled_translation_outweighs_the_drafts_and_loses_its_genitive():
    earlier = [("Part of this Valve is old.", "Part of dieses Hahns is old.")]
    result = translate("The Valve is new. The Valve is red.", engine=Wavering(), earlier=earlier)
    assert result == "The Hahn is new. The Hahn is red."


def test_a_term_holds_however_far_back_in_a_stream_its_last_use_lies():
    class Trickle(io.BytesIO):
        def read1(self, size=-1):
            return self.readline()

    text = "The Valve can leak.\n" + "It rains a lot.\n" * 70 + "The Valve is old.\n"
    stream, back_end = Trickle(text.encode()), neural(Wavering())
    parts = translate_stream(back_end, stream, "pipe", Options(), lambda done: None)
    assert b"".join(parts).endswith(b"The Klappe is old.\n")


def test_ordinary_nouns_cost_nothing_more():
    engine = Wavering()
    translate("The valve can leak. The valve is new.", engine=engine)
    assert (engine.aligned, len(engine.seen)) == (0, 2)


def test_the_glossary_comes_first():
    terms = load_glossary({"valve": "Schieber"}, "en", "de")
    earlier = [("The Valve is old.", "The Hahn is old.")]
    result = translate("The Valve is new.", engine=Wavering(), earlier=earlier, glossary=terms)
    assert result == "The Schieber is new."


class WaveringFrench(Wavering):
    """Drafts "Il", and prefers "Elle" in context."""

    def __init__(self):
        super().__init__()
        self.config = replace(self.config, target_language="fr")

    def draft(self, sentence):
        start = constraints_of(sentence).start if constraints_of(sentence) else "Il ferme"
        return [f"{start} une {sentence.hints[0].value if sentence.hints else 'soupape'}."]

    def score(self, requests, progress):
        return [ScoreResult([5.0 * ("Elle" not in text) for text in r.targets]) for r in requests]


def test_a_sentence_that_is_written_again_for_its_pronoun_keeps_the_term():
    earlier = [("The Valve is old.", "La vanne est vieille.")]
    result = translate("It shuts the Valve.", engine=WaveringFrench(), earlier=earlier)
    assert result == "Elle ferme une vanne."


def test_a_new_draft_that_loses_a_quotation_is_refused():
    engine = Wavering()
    engine.write = lambda s: [
        text.replace('"', "") if s.hints else text for text in engine.draft(s)
    ]
    result = translate('The Valve is old. The Valve can leak "a bit" now.', engine=engine)
    assert result == "The Ventil is old. The Klappe can leak „a bit“ now."
