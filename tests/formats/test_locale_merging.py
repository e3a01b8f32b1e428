"""Translating a localisation file onto an output that holds translations already."""

import json
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import pytest
import yaml
from catalogues import PO_HEADER, compiled, needs_gettext, po_entry, read, run, xliff_1, xliff_2
from hypothesis import given, settings
from hypothesis import strategies as st

from anaphor.errors import AnaphorError
from anaphor.text.codes import plain_text
from anaphor.text.passage import Passage


def source_tree(random, depth=0):
    word = "go " + "".join(random.choices("abcdefghik", k=8))
    kind = random.choice(["mapping", "list", "leaf", "leaf"]) if depth else "mapping"
    if kind == "leaf" or depth > 2:
        return random.choice([word, word, f"so: {word}.\nNext\n", 3])
    keys = random.sample(["k1", "k2", "k: 3", "k4"], random.randint(1, 3))
    tree = {key: source_tree(random, depth + 1) for key in keys}
    return tree if kind == "mapping" else list(tree.values())


def partly_translated(tree, random):
    if isinstance(tree, dict):
        kept = [(key, own) for key, own in tree.items() if random.random() < 0.7]
        kept += [("extra", "Nur hier")] * (random.random() < 0.3)
        random.shuffle(kept)
        return {k: own if k == "extra" else partly_translated(own, random) for k, own in kept}
    if isinstance(tree, list):
        return [partly_translated(own, random) for own in random.choice([tree, tree, []])]
    return random.choice(["Von Hand", "Zwei\nZeilen\n", "", None]) if tree != 3 else 4


def merged(source, old):
    if isinstance(source, dict):
        return {**(old or {}), **{k: merged(own, (old or {}).get(k)) for k, own in source.items()}}
    if isinstance(source, list):
        return [merged(a, b) for a, b in zip(source, [*(old or []), *[None] * 3], strict=False)]
    return old or (source.upper() if isinstance(source, str) else source)


class Blocks(yaml.SafeDumper):
    """Writes a text of several lines as a block scalar."""

    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def dump(format, tree, random):
    if format != "yaml":
        return json.dumps(tree, indent=random.choice([None, 2, "\t"]))
    layout = {"default_flow_style": random.choice([False, False, None, True]), "sort_keys": False}
    layout |= {"indent": random.choice([2, 4]), "line_break": random.choice(["\n", "\r\n"])}
    return yaml.dump(tree, Dumper=random.choice([yaml.SafeDumper, Blocks]), **layout)


@pytest.mark.parametrize("format", ["json", "arb", "yaml"])
def test_a_merge_keeps_every_translation_and_adds_the_rest(format):
    parse = yaml.safe_load if format == "yaml" else json.loads
    for random in map(Random, range(60 if format == "yaml" else 15)):
        old = partly_translated(source := source_tree(random), random)
        text, existing = (dump(format, tree, random) for tree in (source, old))
        document = read(format, text, existing=existing)
        news = [None if p.target else replace(p, text=p.text.upper()) for p in document.passages]
        result = document.write(news)
        assert parse(result) == merged(source, old), (text, existing)
        again = read(format, text, existing=result)
        assert again.write([None] * len(again.passages)) == result


def test_comments_and_order_stay():
    existing = '{\n\t"c": "Drei", // checked\n\t"a": "Eins" // last\n}\n'
    expected = '{\n\t"c": "Drei", // checked\n\t"a": "Eins", // last\n\t"b": "TWO"\n}\n'
    assert run("json", '{"a": "One", "b": "Two", "c": "Three"}', existing=existing) == expected
    existing = "# ours\nfr:\n    a: Un # checked\n\n    z: Fin\nde:\n    a: Eins\n"
    source = "en:\n  a: One\n  n:\n    one: cat\n    other: cats\n"
    added = "    n:\n      one: CAT\n      many: CATS\n      other: CATS\n"
    expected = existing.replace("checked\n", f"checked\n{added}")
    assert run("yaml", source, language="fr", existing=existing) == expected


def test_a_copy_of_the_source_holds_no_translation():
    source = json.dumps(["Hi", *(f"Open door {n}" for n in range(5))])
    result = run("json", source, existing=source.replace("Hi", "Hallo"))
    assert result == source.upper().replace("HI", "Hallo")
    kept = '["Hallo", "Acme Cloud Drive"]'
    assert run("json", kept.replace("Hallo", "Hi"), existing=kept) == kept


def test_the_language_is_set_even_if_no_text_changes():
    assert run("yaml", "en:\n  a: OK\n") == "de:\n  a: OK\n"


def test_yaml_anchors_in_a_merge(caplog):
    source = "base: &b\n  a: One\nmore:\n  <<: *b\n  a: Two\nsame: *b\nlate: *b\n"
    existing = "base: &b\n  a: Eins\nmore:\n  <<: *b\n"
    assert run("yaml", source, existing=existing) == existing + "same: *b\nlate: *b\n"
    result = yaml.safe_load(run("yaml", source, existing="base:\n  a: Eins\n"))
    assert result == {"base": {"a": "Eins"}}
    assert "file:6 (same): not added, as the existing output lacks the anchor &b" in caplog.text


def po_of(entries):
    return PO_HEADER + "".join(po_entry(*pair) for pair in entries.values())


def first_of(entries):
    unit = '<trans-unit id="{}"><source>{}</source><target>{}</target></trans-unit>'
    return xliff_1("".join(unit.format(key, *pair) for key, pair in entries.items()))


def second_of(entries):
    unit = '<unit id="{}"><segment><source>{}</source><target>{}</target></segment></unit>'
    units = [unit.format(key, *pair) for key, pair in entries.items()]
    return xliff_2(f'<group id="g">{"".join(units[:2])}</group>{"".join(units[2:])}')


WORDS = st.lists(st.sampled_from(["red", "blue", "old", "new", "big", "far"]), unique=True)


@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize("build", [po_of, first_of, second_of])
@settings(max_examples=12)
@given(old=WORDS, new=WORDS)
def test_entries_keep_their_translations_wherever_they_move(build, counted, old, new):
    format = "po" if build is po_of else "xliff"
    existing = build({n if counted else w: (w, f"{w}-von-Hand") for n, w in enumerate(old)})
    source = build({n if counted else w: (w, "") for n, w in enumerate(new)})
    result = run(format, source, existing=existing)
    found = {p.text: plain_text(p.target) for p in read(format, result, revising=True).passages}
    assert {w: found[w] for w in new} == {
        w: f"{w}-von-Hand" if w in old else w.upper() for w in new
    }
    assert all(f"{word}-von-Hand" in result for word in old)
    assert run(format, source, existing=result) == result


@needs_gettext
def test_a_template_onto_a_reviewed_catalogue():
    plural = 'msgid "Cat"\nmsgid_plural "Cats"\nmsgstr[0] "{}"\nmsgstr[1] "{}"\n'
    existing = PO_HEADER + "# Checked\n" + po_entry("Go", "Los") + po_entry("Cat", "Katze")
    existing += po_entry("Gone", "Weg") + '# Rare\n#~ msgid "Back"\n#~ msgstr "Zurück"\n'
    template = po_entry("Go") + "#: a.c:1\n" + po_entry("New") + po_entry("Back")
    result = run("po", template + plural.format("", ""), existing=existing)
    expected = (
        "# Checked\n" + po_entry("Go", "Los") + "#: a.c:1\n#, fuzzy\n" + po_entry("New", "NEW")
    )
    expected += f"#, fuzzy\n{plural.format('Katze', 'CATS')}\n" + po_entry("Gone", "Weg")
    assert result == f'{PO_HEADER}{expected}# Rare\nmsgid "Back"\nmsgstr "Zurück"\n'
    compiled(result)


def test_a_unit_whose_source_changed_keeps_its_old_translation_aside():
    unit = '<trans-unit id="a"><source>{}</source>{}</trans-unit>'
    old = unit.format("Three days", '<target state="final">Drei Tage</target><note>Ask</note>')
    result = run("xliff", xliff_1(unit.format("Six days", "")), existing=xliff_1(old))
    found = ElementTree.fromstring(result).find(".//trans-unit")
    texts = [found.findtext(path) for path in ("target", "note", "alt-trans/target")]
    assert texts == ["SIX DAYS", "Ask", "Drei Tage"]


@pytest.mark.parametrize(
    ("format", "source", "existing"),
    [
        ("json", '{"a": "Go", "b": "New"}', '{"a": "Los"}'),
        ("yaml", "a: Go\nb: New\n", "a: Los\n"),
        ("po", po_entry("Go") + po_entry("New"), po_of({1: ("Go", "Los")})),
        ("xliff", first_of({1: ("Go", ""), 2: ("New", "")}), first_of({1: ("Go", "Los")})),
    ],
)
def test_what_is_missing_is_always_added_and_a_target_can_be_replaced(format, source, existing):
    document = read(format, source, existing=existing)
    assert [(p.target and p.target.text, p.is_finished) for p in document.passages] == [
        ("Los", True),
        (None, False),
    ]
    assert all(word in document.write([None, None]) for word in ("Los", "New"))
    replaced = document.write([Passage("Geh", is_typed=True), None])
    assert "Geh" in replaced
    assert "Los" not in replaced


FRENCH = {str(n): f"Vous avez {n} nouveaux messages dans votre boîte." for n in range(6)}


@pytest.mark.parametrize(
    ("format", "source", "existing", "cause"),
    [
        ("json", '{"a": "Go"}', '{\n"a": }', "line 2: not valid JSON"),
        ("json", '{"a": "Go"}', '["Los"]', "top level"),
        ("json", json.dumps(dict.fromkeys(FRENCH, "Go")), json.dumps(FRENCH), "in French"),
        ("arb", '{"a": "Go"}', '{"@@locale": "fr", "a": "Va"}', "language is 'fr'"),
        ("yaml", "en:\n  a: Go", "it:\n  a: Vai", "language is 'it'"),
        ("po", po_entry("Go"), "Dear Sir", "not a valid PO file"),
        ("po", po_entry("Go"), PO_HEADER.replace("de_AT", "fr"), "language is 'fr'"),
        ("xliff", xliff_1(""), xliff_2(""), "another version"),
        ("xliff", xliff_1(""), xliff_1("").replace("de-DE", "fr"), "language is 'fr'"),
    ],
    ids=lambda value: value[-12:],
)
def test_refusals(format, source, existing, cause):
    with pytest.raises(AnaphorError, match=f"^file: can't merge .*{cause}.*--overwrite$"):
        read(format, source, existing=existing)


@pytest.mark.parametrize(
    ("format", "source", "existing"),
    [
        ("json", '{"steps": ["Check it", "Open it"]}', '{"steps": ["Auf"]}'),
        ("json", '[{"title": "Open it"}]', '[{"title": "Prüfen"}, {"title": "Auf"}]'),
        ("yaml", "en:\n  steps:\n  - Check it\n  - Open it\n", "de:\n  steps:\n  - Auf\n"),
    ],
)
def test_a_list_of_texts_that_has_changed_its_length_is_refused(format, source, existing):
    with pytest.raises(AnaphorError, match=r"length is \d there and \d in the source"):
        read(format, source, existing=existing)


def test_such_a_list_is_merged_once_its_new_item_has_a_place():
    source = '{"steps": ["Check it", "Open it"], "sizes": [1, 2]}'
    merged = run("json", source, existing='{"steps": ["", "Auf"], "sizes": [1, 2, 3]}')
    assert merged == '{"steps": ["CHECK IT", "Auf"], "sizes": [1, 2, 3]}'
