"""Capitals that a model reads badly."""

import pytest
from fakes import FakeEngine, HintedEngine, translate

from anaphor.backends.neural.capitals import lower_rare_capitals
from anaphor.text.hints import Hint, SourceSentence

PIECES = {"spoon", "knife", "clean", "the", "oven", "Clean", "The", "rose", "biscuit"}


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Spoon", "spoon"),
        ("Spoon!", None),
        ("Spoons for tea", "spoons for tea"),
        ("Spoons are here.", None),
        ("Page 3 is lost.", "page 3 is lost."),
        ("Clean The Oven", "clean the oven"),
        ("Clean the spoon", None),
        ("Novak", None),
        ("Rose on tour", None),
        ("Spoon Novak", None),
        ("Spoon Oven on tour", None),
    ],
)
def test_only_a_common_word_with_no_piece_for_its_capital_is_lowered(text, read):
    found = lower_rare_capitals(
        SourceSentence(text, is_impersonal=text[-1].isalpha()), "en", PIECES.__contains__
    )
    assert found.text == (read or text)


def test_a_name_keeps_its_capital():
    sentence = SourceSentence("Biscuit", hints=(Hint(0, 7, "name", "Biscuit"),), is_impersonal=True)
    assert lower_rare_capitals(sentence, "en", PIECES.__contains__) == sentence


def test_the_translation_gets_the_capital_back():
    engine = HintedEngine(lambda s: [{"river": "der Fluss", "save it": "iSave es"}[s.text]])
    assert translate("River\nSave it", engine=engine) == "Der Fluss\niSave es"


def test_a_model_with_no_hint_for_names_reads_the_text_as_it_is():
    engine = FakeEngine()
    translate("River", engine=engine)
    assert engine.seen == ["River"]


def test_a_sentence_that_is_copied_whole_is_tried_in_lower_case(caplog):
    engine = HintedEngine(lambda s: [s.text if s.text[0].isupper() else "kalt, nass, alt, arm."])
    assert translate("Cold, wet, old, poor.", engine=engine) == "Kalt, nass, alt, arm."
    assert not caplog.records


@pytest.mark.parametrize(("source", "target"), [("Spoon", "Löffel"), ("Thieves", "Diebe")])
def test_the_small_model_knows_a_lone_word(translator, source, target):
    assert translator.translate(source) == target
