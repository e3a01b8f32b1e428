"""`check` gives segments, and a fix reaches a file only through its format."""

import json

import pytest
from cues import srt
from fakes import as_engines
from reviewing import AgreeingEngine, findings, review

from anaphor.text.codes import plain_text

SOURCE, WRONG = "Here is the hat. I like it.", "Hier ist der Hut. Ich mag es."
PLURALS = """msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "Wait 5 days for one file."
msgid_plural "Wait 5 days for all files."
msgstr[0] "Warte 5 Tage auf eine Datei."
msgstr[1] ""
"Warte "
"6 Tage auf alle Dateien."

msgid "Quit"
msgstr ""

msgid "Page 6"
msgstr "Seite 6"
"""


@pytest.fixture(autouse=True)
def engine(monkeypatch):
    engines = as_engines(AgreeingEngine())
    monkeypatch.setattr("anaphor.translator.Engines", lambda *_: engines)


def rows(result):
    return [
        (plain_text(s.source), s.target and plain_text(s.target), [f.rule for f in s.findings])
        for s in result.segments
    ]


def test_each_segment_has_its_findings_and_a_fix_as_its_alternative():
    result = review([SOURCE, "", "Take 2.", "Bye."], [WRONG, "", "Nimm 3.", ""], "all")
    assert rows(result) == [
        (SOURCE, WRONG, ["pronouns"]),
        ("Take 2.", "Nimm 3.", ["values"]),
        ("Bye.", None, ["untranslated"]),
    ]
    assert [(s.id, s.state) for s in result.segments[1:]] == [(3, "draft"), (4, "untranslated")]
    assert result.segments[0].alternatives[0].text == WRONG.replace(" es", " ihn")


def test_findings_in_a_catalogue_stand_at_their_own_entry_and_form():
    result = review(PLURALS, None, "all", "po")
    assert [found for *_, found in rows(result)] == [[], ["values"], ["untranslated"], []]
    assert [(f.line, f.column) for f in result.findings] == [(9, 2), (11, 1)]


def test_a_missing_key_and_cues_that_are_cut_differently_have_segments():
    result = review('{"a": "Go", "b": "Stay"}', '{"b": "Bleib"}', "all", "json")
    assert rows(result) == [("Go", None, ["untranslated"]), ("Stay", "Bleib", [])]
    assert result.findings[0].id == "a"
    source = srt((1, 2, "We sail."), (2, 4, "Take 2."))
    result = review(source, srt((1, 4, "Wir segeln, nimm 3.")), "all", "srt")
    assert rows(result) == [("We sail. Take 2.", "Wir segeln, nimm 3.", ["values"])]


def test_spans_count_in_the_files_whatever_their_escapes():
    source, target = (json.dumps({"es": f"Café. {text}"}) for text in (SOURCE, WRONG))
    (found,) = review(source, target, format="json").flagged
    assert found.span == (len(target) - 5, len(target) - 3)
    assert found.source_span == (len(source) - 5, len(source) - 3)
    text = f'#. it\nmsgctxt "it"\nmsgid "{SOURCE}"\nmsgstr "{WRONG}"\n'
    (found,) = review(text, None, format="po").flagged
    assert (found.source_span[0], found.span[0]) == (text.index('it."'), text.index('es."'))


@pytest.mark.parametrize(
    ("name", "frame", "codec"),
    [
        ("txt", "Café.\r\n  {} \r\n", "cp1252"),
        ("md", "Café  *x*\n\n> {}\n> \\- a&amp;b\n", "utf-8-sig"),
        ("html", '<html lang="xx"><p>Caf&eacute;  é\n  {}&nbsp;</p>', "utf-16"),
        ("json", '{{"a" : "Caf\\u00e9\\/ é. {}"}}', "utf-8-sig"),
        ("yaml", "a:   'Café. {}'  # es\n", "utf-8"),
        ("srt", "1\r\n00:00:01,000 --> 00:00:09,000\r\nCafé.\r\n{}\r\n", "cp1252"),
    ],
)
def test_a_fix_keeps_every_other_byte(cli, tmp_path, name, frame, codec):
    source, target, fixed = (tmp_path / f"{side}.{name}" for side in ("en", "de", "fixed"))
    source.write_bytes(frame.replace("xx", "en").format(SOURCE).encode(codec))
    target.write_bytes(frame.replace("xx", "de").format(WRONG).encode(codec))
    cli("check", source, target, "--fix", fixed)
    right = frame.replace("xx", "de").format(WRONG.replace(" es", " ihn"))
    assert fixed.read_bytes() == right.encode(codec)


@pytest.mark.parametrize("option", ["--fix", "--html"])
def test_an_output_that_a_person_edited_is_not_replaced(cli, refusal, tmp_path, option):
    source, target, out = (tmp_path / name for name in ("en.txt", "de.txt", "out.txt"))
    source.write_text(SOURCE), target.write_text(WRONG)
    assert [cli("check", source, target, option, out).status for _ in range(2)] == [1, 1]
    out.write_text("Mine.")
    assert "--overwrite" in refusal("check", source, target, option, out)
    cli("check", source, target, option, out, "--overwrite")
    assert "Ich mag" in out.read_text("utf-8")


@pytest.mark.parametrize(
    ("languages", "texts", "rule"),
    [
        (["--to=ja"], ("Open it at {path}.", "開いてください。"), "terms"),
        (["--from=de", "--to=en"], ("Es hat 12 Teile.", "It has 13 parts."), "values"),
        (["--from=fr", "--to=de"], ("Il a 12 ans.", "Er ist 13."), "values"),
        ([], ("Take 2.", "Nimm 3."), "values"),
    ],
)
def test_no_model_is_loaded_with_no_pronoun_to_weigh(
    cli, tmp_path, monkeypatch, languages, texts, rule
):
    monkeypatch.setattr("anaphor.translator.Translator.load", None)
    for name, text in zip("ab", texts, strict=True):
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    result = cli("check", tmp_path / "a.txt", tmp_path / "b.txt", *languages, "--json")
    assert [found["rule"] for found in json.loads(result.out)["findings"]] == [rule]
    assert "warning" not in result.err


@pytest.mark.parametrize(
    ("source", "target", "format", "count"),
    [
        ('Say "no".', "Sag &quot;nein&quot;.", "lines", 1),
        ("Say no.", "Sag <g1>nein</g1>.<|im_end|>", "lines", 2),
        ("Say no.", "Sag **nein** & amp; geh.", "lines", 2),
        ("Say <b>no</b> &amp; go.", "Sag <b>&quot;nein&quot;</b> und geh.", "lines", 0),
        ("Copy <file> if a < b.", "Kopiere <Datei>, wenn a < b > c; R&D; so.", "lines", 0),
        ("<p>Tea &amp; jam</p>", "<p>Tee &amp;amp; <i>Mus</i></p>", "html", 1),
        ('{"a": "Say no."}', '{"a": "Sag nein.</b>"}', "json", 1),
    ],
)
def test_stray_markup(source, target, format, count):
    assert len(findings(source, target, "markup", format)) == count


@pytest.mark.parametrize(
    ("source", "first", "second", "is_flagged"),
    [
        ("Close the main valve.", "Hauptventil schließen.", "Absperrhahn schließen.", True),
        ("It is badly broken.", "Er ist ganz kaputt.", "Sie ist ganz kaputt.", False),
        ("The doctor is late.", "Der Arzt kommt spät.", "Die Ärztin kommt spät.", False),
        ("Take your red coat.", "Nimm deinen Mantel.", "Nehmen Sie Ihren Mantel.", False),
        ("Come on.", "Los.", "Ach was.", False),
    ],
)
def test_one_source_translated_in_two_ways(source, first, second, is_flagged):
    found = findings([source, "So.", source], [first, "So.", second], "consistency")
    assert [line for _, line, _ in found] == [3] * is_flagged
    assert not findings([source] * 2, [first, second], "consistency", docids="ab")
