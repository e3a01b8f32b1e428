"""The strings of all localisation files: arguments, markup and plural forms."""

import json

import pytest
from catalogues import sentences, translate
from fakes import backwards, upper

from anaphor.formats.locale import json_file


def message(text, change=upper):
    return json.loads(translate(json_file, json.dumps([text]), change))[0]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("  Name:  \n", "  NAME:  \n"),
        ("See <link>these steps</link> now", "NOW <link>STEPS THESE</link> SEE"),
        ("See <0>this</0> and <1/> now", "NOW <1/> AND <0>THIS</0> SEE"),
        ('Read <a href="/a b" title=">">it</a> well', 'WELL <a href="/a b" title=">">IT</a> READ'),
        ("Read **this** or [that](/x) now", "NOW [THAT](/x) OR **THIS** READ"),
        ("Run <code>make all</code> on <file>", "<file> ON <code>make all</code> RUN"),
        ("<p>Red cat</p><p>Old dog</p>", "<p>CAT RED</p><p>DOG OLD</p>"),
        ("no apples | {n} red apples", "APPLES NO | APPLES RED {n}"),
        ("{0} No cats|[1,*] Many cats", "{0} CATS NO|[1,*] CATS MANY"),
        ("Dear {{ name | upper }} hello", "HELLO {{ name | upper }} DEAR"),
        ("Copy %s to %d disks", "DISKS %2$d TO %1$s COPY"),
        ("Copy {} to {:>3} disks", "DISKS {1:>3} TO {0} COPY"),
        ("Copy %<a>s to %{b} and $1", "$1 AND %{b} TO %<a>s COPY"),
        ("Since %d %B at noon", "NOON AT %B %d SINCE"),
        ("Get %s at https://a.example/a%20file", "https://a.example/a%20file AT %s GET"),
    ],
)
def test_markup_and_arguments_follow_their_words(source, expected):
    assert message(source, backwards) == expected


def test_arguments_that_keep_their_order_get_no_numbers():
    assert (
        message('<a href="%s">Set %dpx</a> of {} or {}') == '<a href="%s">SET %dPX</a> OF {} OR {}'
    )


def test_a_wrapped_sentence_is_translated_whole():
    text = json.dumps(["Close the\nwindow.\n\nthen go"])
    assert sentences(json_file, text) == ["Close the window.", "then go"]


def test_a_choice_over_several_lines():
    source = "Sold {n, plural,\n  one {a <b>red</b> hat}\n  other {# hats}\n} today."
    expected = "{n, plural,\n  one {SOLD A <b>RED</b> HAT TODAY.}\n  other {SOLD # HATS TODAY.}\n}"
    assert message(source) == expected


@pytest.mark.parametrize(
    ("source", "signs", "expected"),
    [
        ("Saved now", "{a} <b> | 5% < #", "(a) ‹b> ¦ 5% < # now"),
        ("Saved %d", "5%", "5%% %d"),
        ("{n, plural, other {Saved #}}", "No #}", "{n, plural, other {No ＃) #}}"),
        ("{n, plural, other {now Saved}}", "Hans'", "{n, plural, other {now Hans’}}"),
    ],
)
def test_the_model_adds_no_syntax(source, signs, expected):
    assert message(source, lambda text: text.replace("Saved", signs)) == expected


def test_an_elision_does_not_quote_an_argument():
    assert message("Ask the{name}", lambda text: text.replace("the", "l'")) == "Ask l’{name}"
    assert message("Ask '{name}'") == "ASK '{name}'"
