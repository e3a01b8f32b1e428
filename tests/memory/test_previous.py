"""A second version keeps what a person did to the first, and `align` pairs two files."""

import json
import random

import office_files as office
import pytest
from fakes import HintedEngine, as_engines
from rounds import LANGUAGES, Recording, cipher, previous, run, text_of

from anaphor import Translator
from anaphor.memory.pairing import File, pair_files
from anaphor.memory.previous import parse_previous


def second(format, old, corrected, new, **options):
    return text_of(new, format, Recording(), previous=previous(old, corrected, format), **options)


@pytest.mark.parametrize(
    ("format", "old", "corrected", "new", "wanted"),
    [
        (
            "html",
            '<p>Read <a href="/en">this</a>. It is short.</p>',
            '<p>Lies&nbsp;<em>bitte</em> <a href="/de">das</a>. Es ist kurz.</p>',
            '<p>Read <a href="/en">this</a>. It is long.</p>',
            '<p>Lies&nbsp;<em>bitte</em> <a href="/de">das</a>. IT IS LONG.</p>',
        ),
        (
            "markdown",
            "See [the map](a) now.",
            "Sieh *nun* [die Karte](a).",
            "See [the map](b) now.",
            "Sieh *nun* [die Karte](b).",
        ),
        ("markdown", "Be **very** quick.", "Sei flink.", "Be **very** quick.", "Sei flink."),
        ("markdown", "Ask Anna now.", "Frag nun Anna.", "Ask **Anna** now.", "Frag nun **Anna**."),
        ("lines", "We sell 40 pumps.", "40 Pumpen.", "We sell 55 pumps.", "55 Pumpen."),
        (
            "lines",
            "1,500\nYes.\nYes.",
            "1 500\nJa.\nDoch.",
            "1,500\nNo.\nYes.\nYes.",
            "1 500\nNO.\nJa.\nDoch.",
        ),
        (
            "yaml",
            "en:\n  a: Open\n  b: Open\n",
            "de:\n  b: Offen\n  a: Öffnen\n",
            "en:\n  b: Open\n  a: Open\n",
            "de:\n  b: Offen\n  a: Öffnen\n",
        ),
    ],
)
def test_a_persons_wording_and_markup_stay(format, old, corrected, new, wanted):
    assert second(format, old, corrected, new) == wanted


def test_a_key_whose_source_changed_is_translated_anew_in_a_merged_file():
    old, corrected = {"a": "Buy", "b": "Pay", "c": "Go"}, {"a": "Kaufen", "b": "Zahlen", "c": "Los"}
    new, existing = {"a": "Buy", "b": "Order", "c": "Stop"}, corrected | {"c": "Halt"}
    result = second("json", *map(json.dumps, (old, corrected, new)), existing=json.dumps(existing))
    assert json.loads(result) == {"a": "Kaufen", "b": "ORDER", "c": "Halt"}


def test_the_last_version_shows_where_a_merged_list_has_gained_an_item():
    old, corrected = {"a": ["Buy it", "Go home"]}, {"a": ["Kauf es", "Geh heim"]}
    texts = map(json.dumps, (old, corrected, {"a": ["Buy it", "Sit down", "Go home"]}))
    result = second("json", *texts, existing=json.dumps(corrected))
    assert json.loads(result) == {"a": ["Kauf es", "SIT DOWN", "Geh heim"]}


def cues(*texts, shift=0):
    timing = "{0}\n00:00:{1:02},000 --> 00:00:{1:02},900\n{2}\n".format
    return "\n".join(timing(n, n + shift, text) for n, text in enumerate(texts, 1))


def test_cues_keep_their_lines_and_dots_wherever_the_translations_sentences_end():
    source = ("I promise you, Timo...", "...it is.", "When it rains", "we stay.")
    corrected = ("Timo, ich\nverspreche dir...", "...so ist es.", "Es regnet.", "Wir bleiben.")
    result = second("srt", cues(*source), cues(*corrected), cues(*source, shift=7))
    assert result == cues(*corrected, shift=7)


def test_formatting_that_a_person_gave_a_word_or_a_paragraph_stays_and_a_comment_is_no_harm():
    old = office.docx(office.paragraph("Go home now."), office.paragraph("Sit down."))
    first = office.paragraph("Geh ", office.run("jetzt", "<w:b/>"), " heim.")
    comment = f'<w:comment w:id="1">{office.paragraph("Setz dich?")}</w:comment>'
    corrected = office.docx(
        first, office.paragraph(office.run("Platz.", "<w:i/>")), comments=comment
    )
    result = run(old, "docx", previous=previous(old, corrected, "docx")).write()
    runs = office.tree(result, "word/document.xml").iterfind(".//{*}r")
    looks = {
        "".join(own.itertext()): [tag for tag in "bi" if own.findall(f"{{*}}rPr/{{*}}{tag}")]
        for own in runs
    }
    assert looks == {"Geh ": [], "jetzt": ["b"], " heim.": [], "Platz.": ["i"]}


def test_a_changed_sentence_is_drafted_in_the_context_of_the_rest():
    class Listening(Recording):
        def draft(self, runs, monitor):
            self.context = [request.given for request in runs[0].requests]
            return super().draft(runs, monitor)

    model, last = (
        Listening(),
        previous("I have a lamp. It is red.", "Ich habe eine Lampe. Sie ist rot.", "lines"),
    )
    run("I have a lamp. It is blue.", back_end=model, previous=last)
    assert model.context == ["Ich habe eine Lampe.", None]


@pytest.mark.parametrize("gap", [range(0), range(100, 180)])
def test_align_passes_over_what_either_side_lacks(gap):
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijkl", k=6)) for _ in range(300)]
    texts = [" ".join(chance.choices(words, k=chance.randint(3, 40))) + "." for _ in range(300)]
    texts = [f"{text} {1000 + n}" if n % 10 == 0 else text for n, text in enumerate(texts)]
    sources = [text for text in texts if chance.random() > 0.05]
    targets = [cipher(t) for n, t in enumerate(texts) if chance.random() > 0.05 and n not in gap]
    files = (File("a.md", "\n\n".join(side).encode()) for side in (sources, targets))
    pairing = pair_files(*files, LANGUAGES)
    right = sum(cipher(source.text) == target.text for source, target, *_ in pairing.pairs)
    assert right >= 0.98 * len(pairing.pairs) and right >= 0.9 * len(
        {*map(cipher, sources)} & {*targets}
    )
    assert pairing.unpaired_sources > len(gap) * 0.8


@pytest.fixture
def loads(tmp_path, monkeypatch):
    """Works in a folder with two versions of a site, and lists each model that is loaded."""
    loaded, engines = [], as_engines(HintedEngine(lambda sentence: [sentence.text.upper()]))
    monkeypatch.setattr(
        "anaphor.translator.Engines", lambda *given: loaded.append(given) or engines
    )
    monkeypatch.chdir(tmp_path)
    files = {
        "v1/a/one.md": "The ferry is late. We wait for three hours.\n\nGo home.\n",
        "de/a/one.md": "Die Fähre ist spät. Wir warten drei Stunden.\n\nAb nach Hause.\n",
        "v2/a/one.md": "The ferry is late. We wait for many hours.\n\nGo home.\n",
        "v2/two.md": "Sit down.\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    return loaded


def test_a_folders_report_lists_just_what_changed(cli, loads, tmp_path):
    result = cli("translate", "v2", "-o", "out", "--previous", "v1", "de", "--report", "r.json")
    assert "segments: 1 kept, 0 matched, 2 translated (1 of them only in part)" in result.err
    one = (tmp_path / "out/a/one.md").read_text("utf-8")
    assert one == "Die Fähre ist spät. WE WAIT FOR MANY HOURS.\n\nAb nach Hause.\n"
    first, new = json.loads((tmp_path / "r.json").read_text("utf-8"))["changes"]
    assert (first["source"], new["source"]) == ("We wait for many hours.", "Sit down.")
    assert first["matches"][0]["target"] == "Wir warten drei Stunden."


@pytest.mark.parametrize("model", [[], ["--server", "http://127.0.0.1:9/v1"]])
def test_with_nothing_changed_no_model_is_loaded(cli, loads, tmp_path, monkeypatch, model):
    monkeypatch.setattr(
        "anaphor.backends.chat.back_end.connect", lambda *given: loads.append(given)
    )
    assert cli("translate", "v1", "-o", "out", "--previous", "v1", "de", *model).status == 0
    assert (tmp_path / "out/a/one.md").read_bytes() == (tmp_path / "de/a/one.md").read_bytes()
    assert not loads


def test_align_makes_a_memory_and_the_xliff_makes_the_final_file(cli, loads, tmp_path):
    assert "pairs of passages: 2" in cli("align", "v1", "de", "-o", "m.tmx").err
    common = "translate", "v2/a/one.md", "-o", "one.md", "--memory"
    assert cli(*common, "m.tmx", "--xliff", "j.xlf").status == 0
    job = tmp_path / "j.xlf"
    job.write_text(
        job.read_text("utf-8").replace("WE WAIT FOR MANY HOURS", "Sechs Stunden"), "utf-8"
    )
    assert "not as Anaphor wrote it" in cli(*common, "m.tmx", "--xliff", "j.xlf").err
    assert cli(*common, "j.xlf").status == 0 and len(loads) == 1
    assert (tmp_path / "one.md").read_text("utf-8").startswith("Die Fähre ist spät. Sechs Stunden.")


def test_the_library_takes_files(loads):
    translator, last = Translator.load(), ("v1/a/one.md", "de/a/one.md")
    assert translator.translate("Go home.", previous=last) == "Ab nach Hause."
    written = translator.translate_file("v2/a/one.md", "out.md", previous=last)
    assert written.read_text("utf-8").endswith("HOURS.\n\nAb nach Hause.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("v2 -o out --previous v1 de/a/one.md", "must both be files, or both be folders"),
        ("v2 -o out --previous v1/a/one.md de/a/one.md", "takes two folders"),
        ("v2/two.md --previous v1 de", "hold none of the files"),
        ("v2/two.md --previous v1/a/one.md none.md", "none.md: no such file"),
        ("v2/a/one.md -o de/a/one.md --previous v1/a/one.md de/a/one.md", "overwrite an input"),
        ("v2/two.md -o a.xlf --xliff a.xlf", "a file of its own"),
        ("v2/two.md --memory v1/a/one.md", "not a TMX, XLIFF or PO file"),
    ],
)
def test_bad_files_are_refused_before_a_model_is_loaded(refusal, loads, arguments, cause):
    assert cause in refusal("translate", *arguments.split()) and not loads


def test_many_equal_paragraphs_each_keep_their_own_translation():
    source, corrected = (
        "Yes, sir.\n" * 300,
        "".join(f"Ja, {'x' * (n % 3)}Herr.\n" for n in range(300)),
    )
    assert second("lines", source, corrected, source) == corrected


def test_a_paragraph_that_a_person_removed_or_added_shifts_no_other():
    old = ["Order 17 was late by a week.", "Sorry.", "Call Anna on line 4471 about it.", "Thanks."]
    corrected = ["Auftrag 17 kam eine Woche zu spät.", "Ruf dazu Anna unter 4471 an.", "Danke."]
    result = second("markdown", *("\n\n".join(own) for own in (old, corrected, old[::-1])))
    assert result.split("\n\n")[:2] == corrected[:0:-1]


def test_sentences_are_joined_as_the_translations_script_does():
    chinese = "en", "zh"
    files = (
        ("a.txt", b"It rains today. We stay at home."),
        ("b.txt", "今天下雨。我们待在家里。".encode()),
    )
    model, last = Recording(lambda text: "天黑了。", chinese), parse_previous(*files, chinese)
    result = text_of("It rains today. It is dark. We stay at home.", back_end=model, previous=last)
    assert result == "今天下雨。天黑了。我们待在家里。"
