"""Spans that must survive exactly."""

import pytest
from fakes import backwards, sentences, translate
from hypothesis import given
from hypothesis import strategies as st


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
        *("Acme™", "\ufdd1", "\ufffc"),
        *("%zu", "%.*s", "%1$@", "%<count>d", "%#@files@", "%Y", "%L1", "%%", "$NAME$", "[X6X]"),
        *("$t(menu.close)", "@:menu.close", "@.lower:(menu.close)", "{n, number, ::percent}"),
        *('{{ join "}" . }}', '{% if a == "{" %}', "<%= a > b ? 'x y' : '' %>"),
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


def test_terminal_colours_survive():
    assert translate("\x1b[1;32mAll done\x1b[0m now") == "\x1b[1;32mALL DONE\x1b[0m NOW"


def test_a_word_with_a_separate_accent_is_translated():
    assert sentences("The cafe\u0301 in Gyo\u030br.") == ["The cafe\u0301 in #."]


def test_a_line_break_from_subtitle_edit_is_a_space_to_the_model():
    text = "I forgot to tell<br />Maria about it."
    assert sentences(text) == ["I forgot to tell Maria about it."]
    assert translate(text) == "I FORGOT TO TELL<br />MARIA ABOUT IT."
    assert sentences("Kind regards<br>The team") == ["Kind regards", "The team"]
    assert translate("<br/>- Hello. <BR><br> - Bye.<br>") == "<br/>- HELLO. <BR><br> - BYE.<br>"


def test_marks_from_weblate_follow_their_words():
    text = "Click [X6X]here[X22X] to see [X40X] files."
    assert sentences(text) == ["Click here to see # files."]
    assert translate(text, change=backwards) == "FILES [X40X] SEE TO [X6X]HERE[X22X] CLICK."


@pytest.mark.parametrize(
    ("term", "typed"),
    [
        ("Jo's Diner", "Jo’s\u00a0Diner"),
        ("Jo’s  Diner", "Jo's   Diner"),
        ("Café Olé", "Cafe\u0301 Ole\u0301"),
        ("Cafe\u0301 Ole\u0301", "Café Olé"),
    ],
)
def test_a_kept_term_matches_however_it_is_typed(term, typed):
    assert translate(f"Eat  at {typed} now.", keep=(term,)) == f"EAT AT {typed} NOW."
