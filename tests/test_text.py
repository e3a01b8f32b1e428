"""Sentences, protected spans, the guard, and the two plain-text formats."""

import logging
import re

import pytest
from fakes import Backend, backwards, sentences, translate
from hypothesis import given
from hypothesis import strategies as st

from anaphor import AnaphorError
from anaphor.documents.formats import MAX_PASSAGE
from anaphor.documents.marks import PLACEHOLDERS


@pytest.mark.parametrize(
    "parts",
    [
        ["The bus is full.", "Nobody minds.", "We walk."],
        ["Ms. Ito lands at 9 a.m. Friday.", "Dr. Roy does not."],
        ["We close at 6.45 p.m.", "The guard stays."],
        ['"It is late.', 'We must go," she said.'],
        ['"Why?" he asked.', "I said no.", "He left."],
        ["It fell (as we feared.", "It was old) on the road."],
        ["J. R. R. Tolkien wrote it in the U.S. Army library."],
        ["Take bus No. 5 to St. Mary's."],
        ["thanks for calling.", "how can i help?", "just ask"],
        ["Wait... what was that?"],
        ["It costs 3.50 euros.", "20 people paid."],
    ],
)
def test_sentences_are_split(parts):
    assert sentences(" ".join(parts)) == parts


@pytest.mark.parametrize("space", ["\u00a0", "\u0085", "\u2028", "\r"])
def test_odd_spaces_neither_end_a_line_nor_crash_the_splitter(space):
    assert translate(f"We{space}wait{space}. Then we go.\n") == "WE WAIT . THEN WE GO.\n"


@pytest.mark.parametrize(
    "span",
    [
        *("{{user}}", "{0}", "{name!r:>10}", "${total}", "$HOME", "{% if x %}", "%(count)d"),
        *(
            "%1$s",
            "%s",
            "%.2f",
            "%PATH%",
            "<b>",
            "&nbsp;",
            "`rm -r build`",
            "snake_case",
            "f.read()",
        ),
        *(
            "https://a.example/x_(y)?q=1&r=2",
            "www.example.com",
            "example.org",
            "jo.b+c@example.org",
        ),
        *("/etc/hosts", "C:\\Users\\jo", "--dry-run", "@someone", "#hashtag", "10.0.0.1:80"),
        *(
            "notes.txt",
            "👨‍👩‍👧",
            "🇩🇪",
            "👍🏽",
            "1️⃣",
            "Győr",
            "Łukasz",
            "Иван Петров",
            "東京",
            "10⁶",
            "½",
        ),
        *("Acme™", "\ufdd1", "\ufffc", "{n, plural, one {a file} other {files}}"),
    ],
)
def test_a_protected_span_survives_inside_a_whole_sentence(span):
    text = f"we saw {span} there, and left."
    assert sentences(text) == ["we saw # there, and left."]
    assert translate(text, change=backwards) == f"LEFT AND THERE {span}, SAW WE."


@pytest.mark.parametrize(
    "text", ["It rose 5% in May.", "Pay $20 and/or leave.", "A well-off co-op."]
)
def test_ordinary_text_is_not_protected(text):
    assert sentences(text) == [text]


def test_kept_terms_match_whole_words_and_the_longest_first():
    keep = ["Apple", "Apple Watch", "C++", " "]
    assert (
        translate("An Apple Watch, Apples and C++.", keep=keep) == "AN Apple Watch, APPLES AND C++."
    )


def test_more_spans_than_placeholders():
    text = " and ".join(f"{{v{i}}}" for i in range(20))
    assert translate(text) == text.replace("and", "AND")


@pytest.mark.parametrize(
    "text", ["", "\n\n", " \t\n", "-- 12 --\n", "♪ ♪\r\n", "http://a.example", "Привет"]
)
def test_nothing_to_translate_never_reaches_the_model(text):
    assert sentences(text) == []
    assert translate(text) == text


def test_decoration_stays_outside_sentences():
    text = "  - We won 🎉 Bring some cake. 🎂  \n[door slams]\n♪ la la ♪"
    assert sentences(text) == ["We won", "Bring some cake.", "door slams", "la la"]
    assert translate(text) == text.upper()


def test_a_tab_parts_cells_but_not_a_sentence():
    assert sentences("Name\tHome town\nPay it\ttoday.") == ["Name", "Home town", "Pay it today."]
    assert translate("Name\t\tAge\nPay it\ttoday.") == "NAME\t\tAGE\nPAY IT\tTODAY."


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


def test_repetition_in_the_source_is_no_loop():
    backend = Backend()
    assert translate("No, no, no, no!", backend=backend) == "NO, NO, NO, NO!"
    assert len(backend.seen) == 1


def test_paragraphs_are_joined_and_wrapped_again():
    text = "Title\r\n=====\r\n\r\n  The mill is a well-\r\n  known sight. It is\r\n  old.\r\n"
    text += "\r\n- one item\r\n- two\r\n"
    assert sentences(text, "paragraphs") == [
        *("Title", "The mill is a well-known sight.", "It is old.", "one item", "two")
    ]
    assert translate(text, "paragraphs") == (
        "TITLE\r\n=====\r\n\r\n  THE MILL IS A\r\n  WELL-KNOWN SIGHT.\r\n  IT IS OLD.\r\n"
        "\r\n- ONE ITEM\r\n- TWO\r\n"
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


SPANS = [
    "{a}",
    "%1$s",
    "https://x.example/q",
    "`x y`",
    "me@x.example",
    "Łódź",
    "🎉",
    "${b}",
    "<",
    "½",
]


@given(st.permutations(SPANS), st.lists(st.sampled_from(["go", "We", "on,", "it."]), min_size=10))
def test_protected_spans_appear_exactly_once(spans, words):
    text = " ".join(f"{word} {span}" for word, span in zip(words, spans, strict=False))
    result = translate(text, change=backwards)
    assert [result.count(span) for span in SPANS] == [1] * len(SPANS)


def test_a_tab_stays_beside_its_protected_span():
    longer = lambda text: text.replace("Pay", "Bezahlen Sie doch")  # noqa: E731
    assert translate("Pay {sum}\ttoday.", change=longer) == "Bezahlen Sie doch {sum}\ttoday."


def test_terminal_colours_survive():
    assert translate("\x1b[1;32mAll done\x1b[0m now") == "\x1b[1;32mALL DONE\x1b[0m NOW"


def test_a_word_with_a_separate_accent_is_translated():
    assert sentences("The cafe\u0301 in Gyo\u030br.") == ["The cafe\u0301 in #."]


def test_typographic_apostrophes_come_back():
    text = "It’s ‘fine’, O’Neil."
    assert sentences(text) == ["It's 'fine', O'Neil."]
    assert translate(text, change=str) == text
    assert translate("Ask O’Neil now.") == "ASK O’NEIL NOW."


def test_a_loop_of_every_beam_is_tried_greedily():
    backend = Backend()
    backend.translate = lambda texts, beam, *_: [["nein " * (9 if beam > 1 else 1)] for _ in texts]
    assert translate("Not today.", backend=backend) == "nein"
