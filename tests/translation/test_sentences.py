"""Sentences on their way through the model: long ones, capitals, tabs and the guard."""

import logging
import re

import pytest
from fakes import FakeEngine, sentences, translate

from anaphor.text.marks import PLACEHOLDERS


def test_capitals_are_lowered_for_the_model_and_raised_again():
    assert sentences("WHERE AM I? NO ENTRY / GATE 4") == ["Where am I?", "No entry", "Gate 4"]
    assert translate("BIG STREET", change=lambda _: "Große Straße") == "GROSSE STRASSE"


def test_a_long_sentence_is_split_at_clauses_and_loses_nothing():
    text = ", and ".join(f"item {i} was read out" for i in range(40)) + "."
    parts = sentences(text)
    assert ", ".join(parts) == text  # the commas between parts are copied
    assert all(len(part.split()) <= 20 for part in parts)
    assert translate(text) == text.upper()


@pytest.mark.parametrize(
    "broken",
    [
        lambda text: "",
        lambda text: "nein " * 9,
        lambda text: re.sub(f"[{PLACEHOLDERS}]", "", text),
        lambda text: text + PLACEHOLDERS[0],
        lambda text: text + " . . . . . . in",
    ],
)
def test_a_broken_result_is_tried_another_way(broken):
    def change(text):
        return broken(text) if "," in text[:-1] else text.upper()

    assert translate("Hello {user}, come in.", change=change) == "HELLO {user}, COME IN."


def test_a_model_that_drops_placeholders_gets_the_text_around_them():
    def change(text):
        return re.sub(f"[{PLACEHOLDERS}]", "", text).upper()

    assert translate("Send {file} to them.", change=change) == "SEND {file} TO THEM."


def test_if_all_fails_the_source_is_kept_and_the_line_is_named(caplog):
    def change(text):
        return "" if "bad" in text else text.upper()

    with caplog.at_level(logging.WARNING):
        assert translate("Fine.\nFine. A bad one.\n", change=change) == "FINE.\nFINE. A bad one.\n"
    assert "file:2: kept the source, as the result was empty" in caplog.text


@pytest.mark.parametrize("text", ["No, no, no, no!", "Go away!!!!!!"])
def test_repetition_in_the_source_is_no_loop(text):
    engine = FakeEngine()
    assert translate(text, engine=engine) == text.upper()
    assert len(engine.seen) == 1


def test_a_tab_stays_beside_its_protected_span():
    longer = lambda text: text.replace("Pay", "Bezahlen Sie doch")  # noqa: E731
    assert translate("Pay {sum}\ttoday.", change=longer) == "Bezahlen Sie doch {sum}\ttoday."


def test_typographic_apostrophes_come_back():
    text = "It’s ‘fine’, O’Neil."
    assert sentences(text) == ["It's 'fine', O'Neil."]
    assert translate(text, change=str) == text
    assert translate("Ask O’Neil now.") == "ASK O’NEIL NOW."


def test_a_loop_of_every_beam_is_tried_greedily():
    engine = FakeEngine()
    engine.translate = lambda texts, beam, *_: [["nein " * (9 if beam > 1 else 1)] for _ in texts]
    assert translate("Not today.", engine=engine) == "nein"
