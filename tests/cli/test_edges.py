"""Streams, names and files at the edges: a result, or one line with the cause."""

import gzip
import io
import subprocess
import sys
from pathlib import Path

import pytest

from anaphor.cli import main
from anaphor.errors import first_line

ENGLISH, GERMAN = "the lamp is old.", "die Lampe ist alt."
CUE = "1\n00:00:01,000 --> 00:00:02,000\n{}\n"


@pytest.fixture
def model(toy_model):
    return f"--model={toy_model}"


@pytest.fixture
def source(tmp_path):
    (tmp_path / "a.txt").write_text(f"{ENGLISH}\n" * 2)
    return tmp_path / "a.txt"


class SmallDisk(io.RawIOBase):
    """Like a file with no buffer: it takes what fits, and then fails."""

    def __init__(self, room):
        self.room, self.data = room, b""

    def writable(self):
        return True

    def write(self, data):
        if not (part := bytes(data[: min(5, self.room - len(self.data))])):
            raise OSError(28, "No space left on device")
        self.data += part
        return len(part)


@pytest.mark.parametrize(("room", "status"), [(100, 0), (10, 2)])
def test_output_is_whole_or_the_run_fails(model, source, monkeypatch, capsys, room, status):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(disk := SmallDisk(room)))
    with pytest.raises(SystemExit) as stopped:
        main(["translate", str(source), model])
    assert (stopped.value.code, disk.data.decode()) == (status, (f"{GERMAN}\n" * 2)[:room])
    assert capsys.readouterr().err == (
        "error: <stdout>: No space left on device\n" if status else ""
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_not_taken_for_a_finding(tmp_path):
    (tmp_path / "a.en").write_text("Bring thirty of them.\n")
    (tmp_path / "a.de").write_text("Bring dreizehn davon.\n")
    command = [sys.executable, "-m", "anaphor", "check", "a.en", "a.de", "--rules=values"]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (2, b"error: <stdout>: No space left on device\n")


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_a_closed_stream(model, source, monkeypatch, capsys, stream):
    monkeypatch.setattr(sys, stream, None)
    with pytest.raises(SystemExit) as stopped:
        main(["translate", "-" if stream == "stdin" else str(source), model])
    assert stopped.value.code == 2
    assert capsys.readouterr().err == f"error: <{stream}>: the stream is closed\n"


def test_an_overlong_name(refusal, model, source):
    name = "x" * 300
    for arguments in ([name, model], [source, "-o", name, model], [source, f"--model={name}"]):
        assert "too long" in refusal("translate", *arguments)


def test_a_final_slash_names_a_folder(cli, model, source, tmp_path):
    assert cli("translate", source, "-o", f"{tmp_path}/out/", model).status == 0
    assert (tmp_path / "out" / "a.txt").read_text() == f"{GERMAN}\n" * 2


def test_gzip_is_read_in_a_folder_and_written_by_name(cli, model, source, tmp_path):
    assert cli("translate", source, "-o", tmp_path / "x.gz", model).status == 0
    assert gzip.decompress((tmp_path / "x.gz").read_bytes()).decode() == f"{GERMAN}\n" * 2
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "x.srt.gz").write_bytes(gzip.compress(CUE.format(ENGLISH).encode()))
    assert cli("translate", tmp_path / "in", "-o", tmp_path / "out", model) == (0, "", "")
    assert (tmp_path / "out" / "x.srt").read_text() == CUE.format(GERMAN)


@pytest.mark.parametrize(("text_end", "ids_end"), [("", "\n"), ("\n", ""), ("\n", "\n \n")])
def test_blank_last_lines_beside_document_ids(cli, model, source, tmp_path, text_end, ids_end):
    source.write_text(source.read_text() + text_end)
    (ids := tmp_path / "ids").write_text(f"a\nb\n{ids_end}")
    result = cli("translate", source, "--docids", ids, model)
    assert result == (0, f"{GERMAN}\n" * 2 + text_end, "")
    (translation := tmp_path / "a.de").write_text(result.out)
    assert cli("check", source, translation, "--docids", ids, "--rules=values").status == 0


def test_a_long_file_whose_lines_end_in_cr(cli, model, source):
    line = "{}" + " " * 1000 + "\r"
    source.write_text(line.format(ENGLISH) * 110, newline="")
    assert cli("translate", source, model) == (0, line.format(GERMAN) * 110, "")


def test_a_huge_line_is_refused_before_its_end_is_read(refusal, model, tmp_path):
    packed = gzip.compress(b"word " * 400_000)
    (tmp_path / "a.txt.gz").write_bytes(packed + b"damage that is never reached")
    assert "a line of over 100,000" in refusal("translate", tmp_path / "a.txt.gz", model)


def test_a_long_cause_is_cut_between_words():
    assert first_line(OSError("unreachable " * 40)).endswith(" unreachable …")


def test_training_takes_a_numbered_cpu(cli, toy, tmp_path):
    result = cli("train", toy, "-o", tmp_path, "--device=cpu:0", "--set=training.max_steps=1")
    assert result.status == 0 and (tmp_path / "anaphor.json").is_file()
