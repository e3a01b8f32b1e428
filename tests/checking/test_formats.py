"""`check` on markup, catalogues and archives."""

import io

import docx as python_docx
import pytest
from cues import srt
from fakes import as_engines
from office_files import docx, paragraph, run
from reviewing import AgreeingEngine, findings, review

from anaphor import AnaphorError

SOURCE = ("Here is the hat.", "I got it for 12 euros.")
WRONG = ("Hier ist der Hut.", "Ich bekam es für 21 Euro.")
FRAMES = {
    "paragraphs": "{1}\n\n{2}\n",
    "markdown": "# {1}\n\n- *{2}*\n",
    "html": '<html lang="{0}"><h1>{1}</h1>\n\n<p><b>{2}</b></p></html>',
    "json": '{{\n\n"a": "{1} {2}"}}',
    "yaml": "{0}:\n\n  a: {1} {2}\n",
}
XLIFF = (
    '<xliff version="1.2"><file source-language="en" target-language="de"><body>\n'
    '<trans-unit id="a"><source>{}</source>\n<target>{}</target></trans-unit></body></file></xliff>'
)


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    engines = as_engines(AgreeingEngine())
    monkeypatch.setattr("anaphor.translator.Engines", lambda *_: engines)


def assert_found_and_fixed(result, target):
    places = [(f.rule, f.line, f.column) for f in result.findings]
    line = target.splitlines()[2]
    assert places == [("pronouns", 3, line.index(" es ") + 2), ("values", 3, line.index("21") + 1)]
    assert result.fixed == target.replace(" es ", " ihn ")


@pytest.mark.parametrize("format", FRAMES)
def test_two_files(format):
    source, target = FRAMES[format].format("en", *SOURCE), FRAMES[format].format("de", *WRONG)
    assert_found_and_fixed(review(source, target, "all", format), target)


@pytest.mark.parametrize(
    ("format", "frame"), [("xliff", XLIFF), ("po", '#, fuzzy\nmsgid "{}"\nmsgstr "{}"\n')]
)
def test_one_bilingual_file(format, frame):
    text = frame.format(" ".join(SOURCE), " ".join(WRONG))
    assert_found_and_fixed(review(text, None, "all", format), text)


def test_a_catalogue_alone_on_the_command_line(cli, tmp_path):
    path = tmp_path / "de.po"
    path.write_text('msgid "%s of %s"\nmsgstr "%s von"\n\nmsgid "Quit"\nmsgstr ""\n')
    first, second = cli("check", path, "--rules=all").out.splitlines()
    assert first.startswith(f"{path}:") and ": terms: " in first
    assert second.endswith('untranslated: "Quit" has no translation')


def test_entries_pair_up_by_their_keys():
    source, target = (
        '{"a": "2 cats", "b": "3 dogs", "c": "Go"}',
        '{"b": "3 Hunde", "a": "2 Katzen"}',
    )
    found = findings(source, target, "values,untranslated", "json")
    assert found == [("untranslated", 1, '"Go" has no translation')]


def test_code_in_markup_must_stay():
    assert len(findings("Run `make all` now.", "Starte `mach alles`.", "terms", "markdown")) == 1
    assert len(findings("<p>Run <code>ls</code>.</p>", "<p>Starte es.</p>", "terms", "html")) == 1


def test_a_fix_never_lands_in_markup():
    target = '<p>Hier ist der Hut. Ich mag <a class="es">es</a>.</p>'
    result = review("<p>Here is the hat. I like <a>it</a>.</p>", target, format="html")
    assert result.fixed == target.replace(">es<", ">ihn<")
    assert result.flagged[0].span == (target.index(">es<") + 1, target.index("</a>"))


def test_passages_that_differ_in_number(caplog):
    source = "We left.\n\nThe road was long.\n\nIt took 3 hours, or a little more than that.\n"
    target = "Wir gingen. Der Weg war lang.\n\nEs dauerte 3 Stunden, oder auch etwas länger.\n"
    assert not findings(source, target, "values,untranslated", "markdown")
    assert "paired by their lengths" in caplog.text
    with pytest.raises(AnaphorError, match="has 1 passages, and the source has 3"):
        review(source, "Wir gingen.", "values", "markdown")


def test_an_archive_is_mended_with_its_styles(cli, tmp_path):
    source, target, fixed = (tmp_path / f"{name}.docx" for name in ("en", "de", "fixed"))
    source.write_bytes(docx(*map(paragraph, SOURCE)))
    runs = paragraph("Ich bekam es für ", run("21 Euro", "<w:b/>"), ".")
    target.write_bytes(docx(paragraph(WRONG[0]), runs))
    result = cli("check", source, target, "--rules=all", "--fix", fixed)
    assert f'{target}:2:18: values: "12 euros" became "21 Euro"' in result.out
    mended = python_docx.Document(io.BytesIO(fixed.read_bytes())).paragraphs[1]
    assert mended.text == "Ich bekam ihn für 21 Euro."
    assert [own.text for own in mended.runs if own.bold] == ["21 Euro"]


def test_two_subtitle_formats(cli, tmp_path):
    source, target = tmp_path / "en.srt", tmp_path / "de.vtt"
    source.write_text(srt((1, 3, SOURCE[0]), (4, 7, SOURCE[1])))
    cues = f"00:01.000 --> 00:03.000\n{WRONG[0]}\n\n00:04.000 --> 00:07.000\n{WRONG[1]}\n"
    target.write_text(f"WEBVTT\n\n{cues}", "utf-8")
    out = cli("check", source, target, "--rules=all", "--width=20").out
    assert [line.split(": ")[1] for line in out.splitlines()] == ["subtitles", "pronouns", "values"]
