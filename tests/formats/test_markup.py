"""HTML and Markdown."""

from collections import Counter
from xml.etree import ElementTree

import pytest
from fakes import backwards, sentences, translate
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from anaphor import AnaphorError

MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 200}).enable(["table", "strikethrough"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<p>Turn the <b>red\nvalve</b> off.</p>", "<p>OFF <b>VALVE RED</b> THE TURN.</p>"),
        ("<p><a href=x>Red <i>blue</i></a> pink</p>", "<p>PINK <a href=x><i>BLUE</i> RED</a></p>"),
        ("<p>\n  <b>Go on. Stay here.</b>\n</p>", "<p>\n  <b>ON GO. HERE STAY.</b>\n</p>"),
        ("<p>Run <code>a <b>b</b></code> now</p>", "<p>NOW <code>a <b>b</b></code> RUN</p>"),
        ("<p>Buy <i translate=no>Big Jo</i> now", "<p>NOW <i translate=no>Big Jo</i> BUY"),
        ("<p translate=no>Big Jo<p>Go on", "<p translate=no>Big Jo<p>ON GO"),
        (
            "<div translate=no>Jo <p translate=yes>Go on</p></div>",
            "<div translate=no>Jo <p translate=yes>ON GO</p></div>",
        ),
        ('<p lang="fr">Bon jour</p>', '<p lang="fr">Bon jour</p>'),
        ("<p>See <img alt='a cat'> here</p>", "<p>HERE <img alt='CAT A'> SEE</p>"),
        ('<p>See <a title="go on">this</a></p>', '<p><a title="ON GO">THIS</a> SEE</p>'),
        ("<input placeholder=Name value=Keep>", '<input placeholder="NAME" value=Keep>'),
        ("<p>Main Street<br>\n  New Town</p>", "<p>STREET MAIN<br>\n  TOWN NEW</p>"),
        ("<a>Our home</a> | <a>About us</a>", "<a>HOME OUR</a> | <a>US ABOUT</a>"),
        ("<p>Go<!-- no way --> on</p>", "<p>ON<!-- no way --> GO</p>"),
        (
            "<pre>go on</pre><script>'<p>go on'</script>",
            "<pre>go on</pre><script>'<p>go on'</script>",
        ),
        ("<p>Salt &amp; pepper</p><![odd[ x ]]><p", "<p>PEPPER &amp; SALT</p><![odd[ x ]]><p"),
        (
            '<html lang="en-GB"><meta charset=latin1><title>Go on</title>',
            '<html lang="de"><meta charset=utf-8><title>ON GO</title>',
        ),
    ],
)
def test_html(before, after):
    assert translate(before, "html", backwards) == after


def test_html_sentences_come_in_document_order():
    page = "<h1>First</h1><img alt=Second><ul><li>Third<li title=Fourth>Fifth</ul>"
    assert sentences(page, "html") == ["First", "Second", "Third", "Fourth", "Fifth"]


def test_many_unclosed_paragraphs_are_not_nesting():
    assert translate("<p>go on" * 500, "html") == "<p>GO ON" * 500


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\ntitle: go on\n---\n# Go on #\n", "---\ntitle: go on\n---\n# ON GO #\n"),
        ("Go on\r\n=====\r\n", "ON GO\r\n=====\r\n"),
        ("It is **very\nheavy** now.\n", "NOW **HEAVY VERY** IS IT.\n"),
        ('See [the list](a_b.md "go on") now', 'NOW [LIST THE](a_b.md "go on") SEE'),
        ("See [notes] now\n\n[notes]: a.md\n", "NOW [NOTES][notes] SEE\n\n[notes]: a.md\n"),
        ("> - [x] Run `` a`b `` now\n", "> - [x] NOW `` a`b `` RUN\n"),
        ("> Go on  \n> Stay here\n", "> ON GO  \n> HERE STAY\n"),
        ("```\ngo on\n```\n\n    go on\n", "```\ngo on\n```\n\n    go on\n"),
        (
            "| go on | go on `a\\|b` |\n|---|:-:|\n| 1 | to \\| do |\n",
            "| ON GO | `a\\|b` ON GO |\n|---|:-:|\n| 1 | TO \\| DO |\n",
        ),
        ("![a cat](c.png)\n", "![CAT A](c.png)\n"),
        ("[![big cat](c.png)](x) sits here", "HERE SITS [![CAT BIG](c.png)](x)"),
        ("Mail <jo@x.example> now", "NOW <jo@x.example> MAIL"),
        ("Press <kbd>Ctrl</kbd> <b>now</b>", "<b>NOW</b> <kbd>Ctrl</kbd> PRESS"),
        ("Let $a_i$ grow[^1]\n\n[^1]: Go on now\n", "GROW $a_i$ LET[^1]\n\n[^1]: NOW ON GO\n"),
        ("## Go on {#go}\n", "## ON GO {#go}\n"),
        ("> [!NOTE]\n> Go on\n", "> [!NOTE]\n> ON GO\n"),
        ('<p align="center">Go on</p>\n', '<p align="center">ON GO</p>\n'),
    ],
)
def test_markdown(before, after):
    assert translate(before, "markdown", backwards) == after


def test_a_deep_list_loses_nothing():
    text = "".join(f"{'  ' * depth}- go on\n" for depth in range(30))
    assert translate(text, "markdown") == text.upper()


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("html", "<div>" * 300 + "go on"),
        ("markdown", ">" * 300 + " go on"),
        ("markdown", "*a " * 300 + "b* " * 300),
    ],
)
def test_too_deep_is_refused(format, text):
    with pytest.raises(AnaphorError, match="file:1: markup nested over 200 deep"):
        translate(text, format)


HOSTILE = st.lists(
    st.sampled_from([*"<>&*_`[]()!#|~\\-+=\"'$ ", "<b>", "&amp;", "1.", "-->", "](x)", "ab"]),
    max_size=8,
    unique=True,  # the guard would take repeats for a loop
).map(lambda signs: " ".join(("".join(signs) + " word").split()))


@given(HOSTILE)
def test_the_model_cannot_write_html(hostile):
    page = ElementTree.fromstring(
        translate('<p title="Some words.">Some words.</p>', "html", lambda _: hostile)
    )
    assert (page.text, page.attrib, len(page)) == (hostile, {"title": hostile}, 0)


@given(HOSTILE, st.sampled_from(["{}", "# {}", "- {}", "| {} |\n|---|"]))
def test_the_model_cannot_write_markdown(hostile, block):
    text = block.format("Some words.")
    before, after = (
        MARKDOWN.parse(x) for x in (text, translate(text, "markdown", lambda _: hostile))
    )
    assert [token.type for token in after] == [token.type for token in before]
    (inline,) = (token for token in after if token.type == "inline")
    assert [(child.type, child.content) for child in inline.children] == [("text", hostile)]


def inline(wrappers, atoms):
    leaf = st.sampled_from(["we", "Go home", "now.", "red, blue", "(so)", *atoms])
    wrapper = st.sampled_from(wrappers)
    return st.recursive(
        leaf,
        lambda inner: st.builds(
            str.format, wrapper, st.lists(inner, min_size=1, max_size=3).map(" ".join)
        ),
        max_leaves=8,
    )


PAGES = st.lists(
    st.builds(
        str.format,
        st.sampled_from(["<p>{}</p>", "<li>\r\n {} </li>", "<td>{}<hr/></td>"]),
        inline(
            ["{}", "<b>{}</b>", '<a href="x">{}</a>', "<button>{}</button>", "<p>{}</p>"],
            [
                "<code>x</code>",
                "<br/>",
                "&lt;",
                "<i></i>",
                "🎉",
                "<i> </i>",
                "<hr/>",
                "<![CDATA[>]]>",
            ],
        ),
    ),
    max_size=3,
).map(lambda blocks: f"<div>{''.join(blocks)}</div>")
PHRASES = inline(["{}"], ["`x`", "\\*", "🎉"])
STYLED = st.builds(
    str.format, st.sampled_from(["{}", "**{}**", "_{}_", "[{}](x)", "[*{}* up](x)"]), PHRASES
)
GUIDES = st.lists(
    st.builds(
        str.format,
        st.sampled_from(["{}\n", "## {}\n", "> 1. {}\r\n", "| {} |\n|---|\n"]),
        st.lists(STYLED, min_size=1, max_size=4).map(" ".join),
    ),
    max_size=3,
).map("\n".join)


@given(PAGES, GUIDES, st.text('<>/&;!-[]()*`|#\n\r\t "=pab'))
def test_a_translator_that_changes_nothing_changes_nothing(page, guide, noise):
    for format, text in (("html", page), ("markdown", guide), ("html", noise), ("markdown", noise)):
        assert translate(text, format, str) == text


@given(PAGES)
def test_html_keeps_its_elements_well_nested(page):
    def elements(text):
        return Counter((e.tag, *e.attrib.items()) for e in ElementTree.fromstring(text).iter())

    assert elements(translate(page, "html", backwards)) == elements(page)


@given(GUIDES)
def test_markdown_keeps_its_structure(guide):
    def structure(text):
        blocks = MARKDOWN.parse(text)
        inside = (child.type for block in blocks for child in block.children or ())
        return [block.type for block in blocks], Counter(kind for kind in inside if kind != "text")

    assert structure(translate(guide, "markdown", backwards)) == structure(guide)


def test_emphasis_that_would_not_parse_in_its_new_place_becomes_html():
    result = translate(
        "Ask _{name}_'s dog.", "markdown", lambda text: text.upper().replace("'", "")
    )
    assert result == "ASK <em>{name}</em>S DOG."
