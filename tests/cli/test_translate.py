"""`anaphor translate` and `anaphor tag`, on files, folders and pipes."""

import json
import os
import subprocess
import sys

import pytest

ENGLISH, GERMAN = "the lamp is old.", "die Lampe ist alt."
CUE = "1\r\n00:00:01,000 --> 00:00:02,000\r\n{}\r\n"


@pytest.fixture
def model(toy_model):
    return f"--model={toy_model}"


def test_standard_input_keeps_its_lines_and_their_ends(cli, model):
    text = "{0}\r\n\r\n  {0}\n42\n{0}"
    result = cli("translate", model, "--context=2", stdin=text.format(ENGLISH).encode("utf-16"))
    assert result == (0, text.format(GERMAN), "")


@pytest.mark.parametrize("option", ["--about", "--font"])
def test_an_option_that_nothing_reads_is_named(cli, model, option):
    result = cli("translate", model, option, __file__, stdin=ENGLISH.encode())
    assert (result.status, result.out) == (0, GERMAN)
    assert f"{option} is ignored" in result.err and result.err.count("\n") == 1


def test_standard_input_streams(model):
    command = [sys.executable, "-m", "anaphor", "translate", model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for _ in range(2):
            process.stdin.write(f"{ENGLISH}\n".encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == f"{GERMAN}\n"
    assert process.returncode == 0


def test_slow_work_reports_progress_on_standard_error(cli, model, monkeypatch):
    monkeypatch.setattr("anaphor.cli.terminal.LOG_SECONDS", -1)
    result = cli("translate", model, stdin=ENGLISH.encode())
    assert (result.status, result.out) == (0, GERMAN)
    assert result.err.startswith("Translating: ")


def test_one_bad_file_does_not_stop_a_folder(cli, model, tmp_path):
    source, output = tmp_path / "in", tmp_path / "out"
    (source / "season").mkdir(parents=True)
    (source / "a.txt").write_bytes(b"text\0\0\0\1\2")
    (source / "b.md").write_text(f"# {ENGLISH}\n")
    (source / "cover.png").write_bytes(b"\x89PNG")
    (source / "season" / "ONE.SRT").write_bytes(CUE.format(ENGLISH).encode("utf-8-sig"))
    result = cli("translate", source, "-o", output, model)
    assert result.status == 2
    assert "a.txt:1: binary data, not text" in result.err
    assert "passed over cover.png" in result.err
    assert sorted(path.name for path in output.rglob("*")) == ["ONE.SRT", "b.md", "season"]
    assert (output / "b.md").read_text() == f"# {GERMAN}\n"
    assert (output / "season" / "ONE.SRT").read_bytes() == CUE.format(GERMAN).encode()


def test_output_never_replaces_input_nor_appears_half_written(refusal, model, tmp_path):
    source, link, old = tmp_path / "a.txt", tmp_path / "link.txt", tmp_path / "old.txt"
    source.write_text(ENGLISH)
    link.symlink_to(source)
    for output in (source, link, tmp_path):
        assert "would overwrite an input" in refusal("translate", source, "-o", output, model)
    old.write_text("earlier work")
    assert "binary" in refusal(
        "translate", "-o", old, "--overwrite", model, stdin=(b"ok".ljust(99) + b"\n") * 5000 + b"\0"
    )
    assert (source.read_text(), old.read_text()) == (ENGLISH, "earlier work")
    assert len(os.listdir(tmp_path)) == 3


def test_two_files_of_one_name_are_refused(refusal, model, tmp_path):
    files = [tmp_path / name / "a.txt" for name in "xy"]
    for path in files:
        path.parent.mkdir()
        path.write_text(ENGLISH)
    assert "would both become" in refusal("translate", *files, "-o", tmp_path / "out", model)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--format=tex", "unknown format 'tex'"),
        ("--encoding=klingon", "unknown encoding 'klingon'"),
        ("--precision=int4", "unknown precision 'int4'"),
        ("--device=cuda:99", "no cuda:99 device"),
        ("--beam=1000", "beam must be between"),
        ("--keep=none.txt", "none.txt: can't read"),
        (f"--docids={os.devnull}", "has 1, the document ids has 0"),
    ],
)
def test_a_bad_option_gets_one_line(refusal, model, tmp_path, option, message):
    (tmp_path / "a.txt").write_text(ENGLISH)
    assert message in refusal("translate", tmp_path / "a.txt", model, option)


def test_torchrun_shares_files_out_and_skips_those_done(torchrun, model, tmp_path):
    source, output = tmp_path / "in", tmp_path / "out"
    for folder in (source, output):
        folder.mkdir()
    for i in range(5):
        (source / f"{i}.txt").write_text(f"{ENGLISH}\n" * (i + 1))
    (output / "2.txt").write_text("done before")
    result = torchrun("translate", source, "-o", output, model)
    assert result.returncode == 0, result.stderr
    expected = ["done before" if i == 2 else f"{GERMAN}\n" * (i + 1) for i in range(5)]
    assert [(output / f"{i}.txt").read_text() for i in range(5)] == expected


def test_tag(cli, refusal, model, toy):
    text = b"the lamp is old but it is red.\n\n"
    for option in (model, f"--spacy={toy.parent}/tagger"):
        assert cli("tag", option, stdin=text).out == "the [lamp] is old but [it] is red.\n\n"
        found = [json.loads(x) for x in cli("tag", option, "--json", stdin=text).out.splitlines()]
        assert [line["mentions"] for line in found] == [[[4, 8], [20, 22]], []]
    assert "python -m spacy download xx_none" in refusal("tag", "--spacy=xx_none")


def imported_by(*arguments):
    script = "import sys, anaphor.cli\ntry: anaphor.cli.main()\nfinally: print(*sys.modules)"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return set(
        subprocess.run(command, input=ENGLISH + "\n", capture_output=True, text=True).stdout.split()
    )


def test_help_and_input_errors_do_not_wait_for_pytorch(tmp_path):
    (tmp_path / "a.srt").write_bytes(b"\x89PNG\0\0")
    for arguments in (["--help"], ["translate", "none.txt"], ["translate", tmp_path / "a.srt"]):
        modules = imported_by(*arguments)
        assert "anaphor.cli" in modules
        assert "torch" not in modules


def test_translating_needs_no_extra(model):
    modules = imported_by("translate", model)
    assert "Lampe" in modules  # the translation comes out on the same stream
    assert not modules & {"spacy", "transformers", "accelerate", "sacrebleu"}
