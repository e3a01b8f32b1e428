"""JSON and YAML locale files."""

import json

import pytest
import yaml
from catalogues import HOSTILE, MESSAGES, hostile, plain, translate
from fakes import FakeEngine, with_es
from hypothesis import given
from hypothesis import strategies as st

from anaphor.errors import AnaphorError
from anaphor.formats.document import ReadOptions
from anaphor.formats.locale import json_file, yaml_file


def test_json_changes_only_in_its_strings():
    text = """{ // a "comment"
    "Play" : "%s", /* "no": "text" */
    "menu": {"n": 3, "on": true, "list": ["%s", null, "%s",], "empty": ""},
    "url": "https://a.example/b", "dir": "ltr", "date": "MMM d, yyyy", "_comment": "Keep me",\r
}"""
    source = text % ("Play", r"Say \"caf\u00e9\"", r"Go \ud800 now")
    assert translate(json_file, source) == text % ("PLAY", "SAY „CAFÉ“", r"GO \ud800 NOW")


@pytest.mark.parametrize(
    ("module", "text"),
    [
        (json_file, '{"menu": {\n"items": [1, "Open",\n{"k": "Close"}]}}'),
        (yaml_file, "menu:\n  items: [1, Open,\n    {k: Close}]"),
    ],
)
def test_passages_know_their_keys_and_lines(module, text):
    found = [(p.id, p.line, p.is_separate) for p in module.read(text, ReadOptions()).passages]
    assert found == [("menu.items.1", 2, True), ("menu.items.2.k", 3, True)]


def test_an_entry_lends_antecedents_only_to_itself():
    engine = FakeEngine(with_es)
    translate(json_file, '["A door.", "A key. Take it."]', engine=engine)
    assert engine.contexts["Take it."] == [("A key.", "A KEY.")]


@pytest.mark.parametrize(
    "text",
    [
        '{"hi": {"message": "%s", "description": "Hi", "placeholders": {"a": {"example": "Jo"}}}}',
        '{"hi": {"defaultMessage": "%s", "description": "Greets"}}',
        '{"hi": "%s", "@hi": {"description": "Greets", "placeholders": {"a": {"type": "int"}}}}',
    ],
)
def test_notes_for_translators_stay(text):
    assert translate(json_file, text % "Hello") == text % "HELLO"


def test_the_name_of_the_language_is_set():
    arb = '{"@@locale": "en_GB", "a": "Go"}'
    assert translate(json_file, arb) == '{"@@locale": "de", "a": "GO"}'
    assert translate(yaml_file, "en-GB:\n  en: Go\n") == "de:\n  en: GO\n"
    assert translate(yaml_file, "ui:\n  go: Go\n") == "ui:\n  go: GO\n"


def test_yaml_keeps_styles_comments_and_what_is_no_text():
    text = """%YAML 1.1
---
# a comment
plain: &a {0} # why
quoted: '{1}''{2}'
double: "{0}\\n{0}"
alias: *a
symbol: :year
"yes": {3}
others: [true, 3, null, 2027-01-02, !ruby/regexp /one two/, !!str {0}]
? [a key]
: {0}
literal: |+ # kept

    {0}
      {0}

folded: >-
  {0}

  {0}
"""
    text = text.replace("\n", "\r\n")
    result = translate(yaml_file, text.format("Go on", "It", "s so", "Yes"))
    assert result == text.format("GO ON", "IT", "S SO", "YES").replace(": YES", ': "YES"')


@pytest.mark.parametrize(
    ("module", "text", "cause"),
    [
        (json_file, '{\n"a": "b"\n"c": "d"}', "file:3: not valid JSON: Expecting ','"),
        (json_file, '{"a": "b', "file:1: not valid JSON: Unterminated string$"),
        (json_file, '["a"] /* b', "file:1: not valid JSON"),
        (json_file, "[" * 300 + "]" * 300, "nested"),
        (json_file, "[" * 100_000, "nested"),
        (json_file, '{"en": {"a": "b"},\n"es": {"a": "c"}}', "file:2: .* several languages"),
        (yaml_file, "a: b\nc: d: e\n", "file:2: not valid YAML: mapping values"),
        (yaml_file, "a: b\nc: \x01\n", "file:2: not valid YAML"),
        (yaml_file, "- " * 300, "nested"),
        (yaml_file, "fr:\n  a: Bonjour\n", "file:1: the file's source language is 'fr'"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_refusals(module, text, cause):
    with pytest.raises(AnaphorError, match=cause):
        translate(module, text)


TREES = st.dictionaries(
    st.sampled_from(["one", "two: x", "three"]),
    st.one_of(MESSAGES, st.lists(st.one_of(MESSAGES, st.integers(0, 9), st.none()), max_size=2)),
)
STYLES = st.sampled_from([None, "'", '"', "|", ">"])


def lowered(tree):
    """Without the differences that capitals and a choice's new shape make."""
    if isinstance(tree, dict):
        return {key: lowered(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return list(map(lowered, tree))
    return ("plural" in tree or plain(tree)) if isinstance(tree, str) else tree


@given(TREES, st.booleans())
def test_json_reads_back_as_the_same_tree(tree, is_ascii):
    text = json.dumps(tree, indent=1, ensure_ascii=is_ascii)
    assert translate(json_file, text, str) == text
    assert lowered(json.loads(translate(json_file, text))) == lowered(tree)


@given(TREES, STYLES, st.booleans(), st.sampled_from(["\n", "\r\n"]))
def test_yaml_reads_back_as_the_same_tree(tree, style, is_flow, newline):
    layout = {"default_style": style, "default_flow_style": is_flow, "line_break": newline}
    text = yaml.safe_dump(tree, allow_unicode=True, width=20, **layout)
    assert translate(yaml_file, text, str) == text
    assert lowered(yaml.safe_load(translate(yaml_file, text))) == lowered(tree)


@given(HOSTILE, STYLES, st.booleans())
def test_what_the_model_writes_stays_text(signs, style, is_flow):
    tree, written = {"key": "a sentence of some length"}, hostile(signs)
    text = yaml.safe_dump(tree, default_style=style, default_flow_style=is_flow)
    as_yaml = yaml.safe_load(translate(yaml_file, text, lambda _: written))
    as_json = json.loads(translate(json_file, json.dumps(tree), lambda _: written))
    assert as_yaml == as_json
    assert as_json["key"].replace("‹", "<") == written
