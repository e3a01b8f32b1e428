"""Lines and paragraphs."""

import pytest
from fakes import backwards, sentences, translate
from hypothesis import given
from hypothesis import strategies as st

from anaphor import AnaphorError
from anaphor.formats.document import MAX_PASSAGE


def test_paragraphs_are_joined_and_wrapped_again():
    text = "Title\r\n=====\r\n\r\n  The mill is a well-\r\n  known sight. It is\r\n  old.\r\n"
    text += "\r\n- one item\r\n- more\r\n"
    assert sentences(text, "paragraphs") == [
        *("Title", "The mill is a well-known sight.", "It is old.", "one item", "more")
    ]
    assert translate(text, "paragraphs") == (
        "TITLE\r\n=====\r\n\r\n  THE MILL IS A\r\n  WELL-KNOWN SIGHT.\r\n  IT IS OLD.\r\n"
        "\r\n- ONE ITEM\r\n- MORE\r\n"
    )


def test_an_overlong_line_is_refused():
    with pytest.raises(AnaphorError, match=r"file:2: a line or paragraph of over 100,000"):
        translate("ok\n" + "a " * MAX_PASSAGE)


PIECES = st.sampled_from(
    ["the", "Cat", "sat", "No", ". ", ", ", " ", " ", "\n", "\r\n", "\t", '"', "("]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=30).map("".join)


@given(TEXTS)
def test_any_text_gives_as_many_lines(text):
    assert translate(text, change=backwards).count("\n") == text.count("\n")


@given(TEXTS, st.sampled_from(["lines", "paragraphs"]))
def test_a_translator_that_changes_nothing_changes_nothing(text, format):
    assert translate(text, format, change=str) == text
