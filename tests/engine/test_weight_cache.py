"""Prepared weights on disk."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from checkpoints import SOURCES, TARGETS, random_model, stored

from anaphor.engine.onnx import cache
from anaphor.engine.onnx.engine import OnnxEngine
from anaphor.engine.scoring import score_pairs


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ANAPHOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "weights"


@pytest.fixture(scope="module")
def model():
    return stored(random_model())


def scores(model):
    return score_pairs(OnnxEngine(model, "int8", 1), SOURCES, TARGETS)


def test_a_second_start_reads_no_weight_of_the_model(folder, model):
    assert scores(model) == scores(replace(model, open_weights=None))


def test_other_weights_are_prepared_anew(folder, model):
    other = random_model()
    other.network.decoder.norm.weight.data *= 2
    assert scores(model) != scores(stored(other))
    assert len(list(folder.iterdir())) == 2


@pytest.mark.parametrize("share", [0, 0.001, 0.01, 0.3, 0.6, 0.999])
@pytest.mark.parametrize("damage", ["cut", "flipped"])
def test_a_damaged_file_is_written_again(folder, model, share, damage):
    expected = scores(model)
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    at = int(share * len(whole))
    rest = b"" if damage == "cut" else bytes([whole[at] ^ 1]) + whole[at + 1 :]
    path.unlink()
    path.write_bytes(whole[:at] + rest)
    assert scores(model) == expected
    assert path.read_bytes() == whole


def test_it_works_where_nothing_can_be_written(folder, model, tmp_path, monkeypatch):
    expected = scores(model)
    (tmp_path / "file").touch()
    monkeypatch.setenv("ANAPHOR_CACHE", str(tmp_path / "file" / "cache"))
    assert scores(model) == expected


def test_several_fill_it_at_once_after_one_was_killed(folder, model):
    expected = scores(model)
    (path,) = folder.iterdir()
    path.rename(folder / f".{path.name}.1.partial")
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(scores, [model] * 3)) == [expected] * 3
    assert scores(model) == expected
    assert list(folder.iterdir()) == [path]


def test_only_the_last_used_files_are_kept(folder, model, monkeypatch):
    monkeypatch.setattr(cache, "_KEPT", 2)
    folder.mkdir(parents=True)
    for age in (1, 2):
        (folder / f"{age}.safetensors").touch()
        os.utime(folder / f"{age}.safetensors", (1000 - age, 1000 - age))
    scores(model)
    assert (folder / "1.safetensors").exists() and not (folder / "2.safetensors").exists()
