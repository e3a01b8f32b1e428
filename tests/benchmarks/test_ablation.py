"""The switches of the ablation reach the product, and its memory changes no result."""

from types import SimpleNamespace

import pytest
from fakes import FakeEngine, HintedEngine, follow_hints, translate

from anaphor.engine.protocol import ignore
from anaphor.text.hints import SourceSentence
from anaphor.text.pairs import SentencePair
from benchmarks.ablation.__main__ import changes
from benchmarks.ablation.memo import RememberingEngine
from benchmarks.ablation.switches import SWITCHES
from benchmarks.ablation.texts import Case, Texts


@pytest.mark.parametrize("name", SWITCHES)
def test_a_switch_names_something_real(name):
    with SWITCHES[name].off():
        assert translate("The ferry is late.") == "THE FERRY IS LATE."
    assert all(hasattr(Texts, text) for text in SWITCHES[name].texts)


def loses_long_sentences(sentence):
    return [""] if "," in sentence.text else [sentence.text.upper()]


@pytest.mark.parametrize(
    ("name", "text", "write"),
    [
        ("names", "Come here, Sky!", lambda s: [follow_hints(s)]),
        ("capitals", "River", lambda s: ["Fluss" if s.text.islower() else "River"]),
        ("clauses", "It rains, so we stay.", loses_long_sentences),
        ("around-values", "We have 12 boats.", lambda s: [s.text.upper().replace("12", "13")]),
    ],
)
def test_a_switch_changes_a_translation(name, text, write):
    patched = translate(text, engine=HintedEngine(write))
    with SWITCHES[name].off():
        assert translate(text, engine=HintedEngine(write)) != patched


def test_a_stored_answer_is_not_asked_for_again(tmp_path):
    engine, sentences = FakeEngine(), [SourceSentence("One."), SourceSentence("Two.")]
    engines = SimpleNamespace(identity="a", config=engine.config, vocabulary=engine.vocabulary)
    for count in (1, 2):
        memory = RememberingEngine(lambda: engine, engines, tmp_path / "answers")
        found = memory.translate(sentences[:count], 4, False, ignore)
    assert (found, engine.seen) == ([["ONE."], ["TWO."]], ["One.", "Two."])


def test_a_change_is_judged_by_its_pronoun_or_else_by_chrf():
    pair = SentencePair("It is old.", "Es ist alt.")
    cases = [Case([pair], features="Masc Sing"), Case([pair]), Case([pair])]
    on, off = [["Er ist alt."]] * 3, [["Es ist alt."], ["Es ist alt."], ["Er ist alt."]]
    assert [verdict for verdict, *_ in changes(cases, on, off, "de")] == ["better", "worse"]
