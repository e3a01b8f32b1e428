"""`anaphor apt`, the stand-in for the original tool."""

import shutil

import pytest

CONFIG = """[lang]
source: en
target: fr
target_word_separator: -
[files]
source: src
reference: ref
target: sys
alignment_source_reference: ref.align
alignment_source_target: sys.align
list_source_pronouns: en.list
input_type: word
list_target_pronouns: fr.list
[dictionary]
similar: similar
source_pronouns: en.list
target_pronouns: fr.list
[cases]
cases_to_use: 1,2,3,4,5,6
weigths_per_case: 1,0.5,0,0,0,0
[output]
output_file: out
"""
FILES = {
    "config": CONFIG,
    "src": "is it here\nit is late\nit works\nit is it\n",
    "ref": "est-il ici\nil est tard\nelle marche\nvoilà\n",
    "sys": "il est ici\nce fut tard\nil marche\nvoilà\n",
    "ref.align": "1-0\n0-0\n0-0\n0-0\n",
    "sys.align": "1-1\n0-0\n0-0\n\n",
    "en.list": "it\n",
    "fr.list": "il\nelle\nce\n",
    "similar": "il,ce\n",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_cases_repair_and_both_files(cli, folder):
    assert cli("apt", "config").out == (folder / "out.score").read_text()
    score = (folder / "out.score").read_text().splitlines()
    assert (score[0], score[3]) == ("Score: 0.3000", "Findings per case: 1,1,1,1,0,1")
    detail = (folder / "out.detail").read_text().splitlines()
    assert [line[-1] for line in detail[1:]] == list("12346")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("sys", "il\n", "src has 4, sys has 1"),
        ("sys.align", "1-9\n\n\n\n", "sys.align:1: link 1-9 is out of range"),
        ("en.list", "they\n", "holds no pronoun of en.list"),
        ("config", CONFIG.replace("1,0.5,0,", "1,"), "6 cases_to_use, but 4 weigths_per_case"),
        ("config", CONFIG.replace("\ntarget: sys", ""), "[files] needs target"),
    ],
)
def test_bad_input_writes_nothing(refusal, folder, name, text, message):
    (folder / name).write_text(text)
    assert message in refusal("apt", "config")
    assert not list(folder.glob("out.*"))


@pytest.mark.parametrize("pair", ["data_es-en", "data_en-de"])
@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_originals_own_output(cli, data, tmp_path, monkeypatch, pair, number):
    ignored = shutil.ignore_patterns("output*")
    shutil.copytree(data / "apt" / pair, tmp_path / pair, ignore=ignored)
    (tmp_path / pair).chmod(0o755)
    monkeypatch.chdir(tmp_path)
    assert cli("apt", f"{pair}/config_{number}").status == 0
    ours, theirs = (root / pair / f"output{number}" for root in (tmp_path, data / "apt"))
    assert ours.with_suffix(".detail").read_bytes() == theirs.with_suffix(".detail").read_bytes()
    found, expected = (
        path.with_suffix(".score").read_text().split("\n") for path in (ours, theirs)
    )
    assert found[:5] == expected[:5]
