"""ICU's plural and select branches in plain text."""

import re

import pytest
from fakes import backwards, sentences, translate
from hypothesis import given
from hypothesis import strategies as st


def test_each_branch_is_a_sentence():
    text = (
        "{n, plural, offset:1 =0 {Nobody came} one{You have # guest} other {{host} has # guests}}"
    )
    assert sentences(text) == ["Nobody came", "You have # guest", "# has # guests"]
    assert translate(text, change=backwards) == (
        "{n, plural, offset:1 =0 {CAME NOBODY} one{GUEST # HAVE YOU} other {GUESTS # HAS {host}}}"
    )


def test_the_sentence_around_a_choice_moves_into_its_branches():
    text = "Look. {name} sold {n, plural, one {a book} other {# books}} today. Well done!"
    assert translate(text) == (
        "LOOK. {n, plural, one {{name} SOLD A BOOK TODAY.} other {{name} SOLD # BOOKS TODAY.}}"
        " WELL DONE!"
    )
    assert sentences("Open the file{n, plural, one {} other {s}}") == [
        "Open the file",
        "Open the files",
    ]


def test_nested_choices():
    text = "{g, select, female {She} other {They}} left. {g, select, other {We saw {n, plural, "
    text += "one {it} other {all #}}.}}"
    assert sentences(text) == ["She left.", "They left.", "We saw it.", "We saw all #."]


@pytest.mark.parametrize(
    "text",
    [
        "Found {a, plural, one {# file} other {# files}} in {b, plural, other {# folders}}.",
        "Ask %s about {n, plural, one {this} other {these}}.",
        "Room # has {n, plural, one {a bed} other {# beds}}.",
    ],
)
def test_what_cannot_be_repeated_stays_outside(text):
    kept = r"\{\w, plural, \w+|other|%s"
    assert translate(text) == re.sub(rf"({kept})|\w+", lambda m: m[1] or m[0].upper(), text)


def test_quoted_syntax_is_text():
    text = "{n, plural, other {Don''t type '{' or '#' here}}"
    assert sentences(text) == ["Don't type # or # here"]
    assert translate(text) == "{n, plural, other {DON'T TYPE '{' OR '#' HERE}}"


def test_markup_stays_around_a_choice_and_inside_a_branch():
    page = "<p><b>{n, plural, one {one <i>red</i> hat} other {many hats}}</b></p>"
    assert translate(page, "html", backwards) == (
        "<p><b>{n, plural, one {HAT <i>RED</i> ONE} other {HATS MANY}}</b></p>"
    )


@pytest.mark.parametrize("span", ["{n, plural, one {a} other}", "`{n, plural, other {files}}`"])
def test_a_malformed_choice_and_code_are_kept_whole(span):
    assert translate(f"we saw {span} there") == f"WE SAW {span} THERE"


WORDS = st.lists(st.sampled_from(["we ", "go", " on", ". ", "#", "{x}", "it''s", "?"]), max_size=4)
MESSAGES = st.recursive(
    WORDS.map("".join),
    lambda inner: st.tuples(inner, inner, inner, inner).map(
        lambda parts: "{}{{n, plural, one {{{}}} other {{{}}}}}{}".format(*parts)
    ),
    max_leaves=8,
)


def formatted(message, form):
    """What a program shows when every choice takes this form."""
    message = message.replace("{x}", "X").replace("''", "'")
    innermost = r"\{n, plural, one \{(?P<one>[^{}]*)\} other \{(?P<other>[^{}]*)\}\}"
    while re.search(innermost, message):
        message = re.sub(innermost, rf"\g<{form}>", message)
    return message


@given(MESSAGES.filter(lambda message: "plural" in message and not re.search(r"#[\w{]", message)))
def test_a_program_shows_the_same_words_in_every_form(message):
    assert translate(message, change=str) == message
    result = translate(message)
    for form in ("one", "other"):
        assert formatted(result, form).upper().split() == formatted(message, form).upper().split()
    assert not re.search(r"\b(?:we|go|on)\b", result)
