"""`anaphor evaluate`."""

import json
import re
from html.parser import HTMLParser

import numpy as np
import pytest
import sacrebleu

import anaphor
from anaphor.evaluation.aligner import Aligner
from anaphor.evaluation.apt import Side
from anaphor.evaluation.pronouns import Tables
from anaphor.evaluation.significance import bootstrap

SOURCE = ["It is old .", "We like it .", "It rains .", "They came late .", "No pronoun here ."]
REFERENCE = ["Sie ist alt .", "Wir mögen es .", "Es regnet .", "Sie kamen spät .", "Hier keines ."]
SYSTEM = ["Er ist alt .", "Wir mögen das .", "Es regnet .", "Kamen spät .", "Hier auch keines ."]
LINKS = ["0-0 1-1 2-2", "0-0 1-1 2-2", "0-0 1-1", "0-0 1-1 2-2", ""]
SYSTEM_LINKS = [*LINKS[:3], "1-0 2-1", ""]


@pytest.fixture
def command(tmp_path):
    """The arguments for one system, with our own alignments. Any file can be replaced."""

    def make(**changed):
        texts = {"src": SOURCE, "ref": REFERENCE, "sys": SYSTEM, "a": LINKS, "b": SYSTEM_LINKS}
        for name, lines in (texts | changed).items():
            data = lines if isinstance(lines, bytes) else "".join(f"{x}\n" for x in lines).encode()
            (tmp_path / name).write_bytes(data)
        flags = {"source": "src", "reference": "ref", "reference-alignment": "a", "alignment": "b"}
        options = [f"--{flag}={tmp_path / name}" for flag, name in flags.items()]
        return ["evaluate", tmp_path / "sys", *options]

    return make


def test_scores_cases_and_signature(cli, command):
    result = json.loads(cli(*command(), "--json").out)
    (system,) = result["systems"]
    assert system["bleu"] == pytest.approx(sacrebleu.corpus_bleu(SYSTEM, [REFERENCE]).score)
    assert system["chrf"] == pytest.approx(sacrebleu.corpus_chrf(SYSTEM, [REFERENCE]).score)
    assert (system["apt"], system["apt_ambiguous"]) == (100 * 2.5 / 5, 100 * 1.5 / 4)
    assert list(system["cases"].values()) == [2, 1, 1, 1, 0, 0]
    assert {word: own["apt"] for word, own in system["by_pronoun"].items()} == {
        "it": 50,
        "we": 100,
        "they": 0,
    }
    assert "align:given" in result["signature"]["apt"]
    table = cli(*command()).out
    assert "37.50 [" in table
    assert "wrong" not in table


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace(" ", "  ").encode(),
        lambda text: text.replace(" ", "\u2028").encode(),
    ],
)
def test_how_files_are_saved_changes_no_score(cli, command, save):
    expected = cli(*command(), "--json")
    texts = {"src": SOURCE, "ref": REFERENCE, "sys": SYSTEM}
    assert cli(*command(**{k: save("\n".join(v)) for k, v in texts.items()}), "--json") == expected


def test_bad_input(refusal, command, tmp_path):
    assert re.search(r"src has 5, \S+sys has 4", refusal(*command(sys=SYSTEM[1:])))
    assert "b:3: link 0-3 is out of range" in refusal(*command(b=["", "", "0-3", "", ""]))
    assert "b:1: '0:1' is not a link" in refusal(*command(b=["0:1"] * 5))
    assert "no text" in refusal(*command(src=[], ref=[], sys=[]))
    assert "no pronoun table for 'xx'" in refusal(*command(), "--target-language=xx")
    assert "would overwrite" in refusal(*command(), "--html", tmp_path / "ref")


def test_a_text_with_no_pronoun_says_so(cli, command):
    arguments = command(src=["The IT staff came ."] * 5)
    result = cli(*arguments, "--json")
    assert json.loads(result.out)["systems"][0]["apt"] is None
    assert "holds none of the pronouns" in result.err
    assert "no pronouns" in cli(*arguments).out


def test_sentences_and_names_in_the_report_stay_text():
    hostile = "<script>alert(1)</script> <img src=x> &amp;"
    source, system = ([f"{line} {hostile}" for line in lines] for lines in (SOURCE, SYSTEM))
    page = anaphor.evaluate(
        source, REFERENCE, {"<script>": system}, reference_alignment=LINKS, alignments=[LINKS]
    ).to_html()
    tags, text, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.handle_data = text.append
    parser.feed(page)
    assert not tags & {"script", "img", "link"}
    assert f"Er ist alt . {hostile}" in "".join(text)
    assert "<mark>Er</mark> ist alt" in page


@pytest.mark.parametrize(
    ("target", "links", "expected"),
    [
        ("Dann ist Er alt", {(0, 0), (2, 1), (3, 3)}, Side((2,), ("er",))),  # unaligned, capital
        ("Dann ist er alt", {(1, 1)}, Side((2,), ("er",))),  # aligned to the word beside it
        ("Dann er sie es", {(1, 1), (1, 2), (1, 3)}, Side((1,), ("er",))),  # only one counts
        ("Dann ist Holz alt", {(1, 2)}, Side((2,), ("OTHER",))),
        ("Dann ist Holz alt", {(0, 0)}, Side()),
    ],
)
def test_the_corrected_behaviour(target, links, expected):
    source = ["Then", "it", "is", "old"]
    assert Tables.load("en", "de").sides(source, target.split(), links) == {1: expected}


def test_the_paired_test_sees_a_small_steady_loss_and_not_noise():
    random = np.random.default_rng(0)
    base = (random.random(600) < 0.5).astype(float)
    worse = base * (random.random(600) > 0.06)
    systems = [np.stack([x, np.ones(600)], 1) for x in (base, worse, base, base[::-1])]
    first, lower, same, shuffled = bootstrap(systems, lambda s: 100 * s[0] / s[1], 1000, 1)
    assert first.interval == pytest.approx((first.value - 4, first.value + 4), abs=0.5)
    assert lower.interval[1] > first.value  # intervals alone would not tell
    assert lower.p < 0.01
    assert same.p == shuffled.p == 1


def test_the_built_in_aligner(monkeypatch):
    source = ["Yesterday it was closed, and they couldn't open it.", "Fine.", "It's here."]
    reference = [
        "Gestern war sie geschlossen, und sie konnten sie nicht öffnen.",
        "Gut.",
        "Es ist hier.",
    ]
    system = ["Gestern war er geschlossen, und sie konnten ihn nicht öffnen.", "Gut.", ""]
    embedded, embed = [], Aligner._embed
    monkeypatch.setattr(Aligner, "_embed", lambda s, x: embedded.append(len(x)) or embed(s, x))
    same, other = anaphor.evaluate(source, reference, {"a": reference, "b": system}).systems
    assert same.apt == 100
    assert [i.candidate.words for i in other.instances] == [("er",), ("sie",), ("ihn",), ()]
    assert embedded == [2] * 4  # each text once, and only its sentences with a pronoun


def test_a_reference_in_another_language_is_warned_of(caplog):
    french = ["Elle est sur la table de la cuisine."]
    links = {"reference_alignment": ["0-0"], "alignments": [["0-0"]]}
    anaphor.evaluate(["It is on the table in the kitchen."], french, {"a": french}, **links)
    assert "the reference seems to be in French, not German" in caplog.text


def test_french_tables():
    result = anaphor.evaluate(
        ["Is it here ?", "It is fine ."],
        ["Est-elle là ?", "C'est bien ."],
        {"a": ["Est-il là ?", "Ce sera bien ."]},
        target_language="fr",
        reference_alignment=["1-0", "0-0"],
        alignments=[["1-0", "0-0"]],
    )
    assert [instance.case for instance in result.systems[0].instances] == [3, 1]
