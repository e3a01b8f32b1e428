"""Model folders: what is refused, and what must open for ever."""

import json
import shutil
from pathlib import Path

import huggingface_hub
import pytest
from checkpoints import SOURCES, TARGETS
from conftest import ROOT

import anaphor
from anaphor import Translator
from anaphor.network.folder import load_model

FIXTURES = ROOT / "tests" / "fixtures"
VERSIONS = pytest.mark.parametrize("version", sorted(path.name for path in FIXTURES.glob("v*")))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty hub cache, and no way to fill it."""

    def offline(*arguments, **options):
        raise ConnectionError("no network")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


@pytest.fixture
def released(version, tmp_path, monkeypatch, hub):
    """A copy of what a released version wrote, as the working directory."""
    shutil.copytree(FIXTURES / version, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("scores.json").read_text("utf-8"))


def rescore(folder, released):
    contexts = {key: released[key] for key in released if key.endswith("_context")}
    return Translator.load(folder).score(released["sources"], released["targets"], **contexts)


@VERSIONS
@pytest.mark.parametrize("folder", ["whole", "delta"])
def test_released_models_give_the_scores_they_gave(released, folder):
    scores = rescore(folder, released)
    assert scores == pytest.approx(released[folder], rel=1e-4)


@VERSIONS
def test_a_released_recipe_resumes_its_released_checkpoint(released, caplog):
    import toy

    toy.write_tagger(Path("tagger"))
    caplog.set_level("INFO", "anaphor")
    anaphor.train("recipe.toml", "whole", overrides=["training.max_steps=4"], precision="fp32")
    assert "resuming after step 2" in caplog.text
    scores = rescore("whole", released)
    assert scores == pytest.approx(released["resumed"], rel=1e-3)


@pytest.mark.parametrize("version", ["v4"])
def test_a_run_starts_from_the_updates_of_a_released_model(released, refusal):
    import toy

    toy.write_tagger(Path("tagger"))
    rank = load_model("delta").config.training["recipe"]["model"]["rank"]
    settings = ["model.updates=delta", f"model.rank={rank}", "training.learning_rate=0"]
    anaphor.train("recipe.toml", "second", overrides=[*settings, "hints.label=1"], precision="fp32")
    assert rescore("second", released) == pytest.approx(released["delta"], rel=1e-4)
    assert load_model("second").config.hints == ("address", "label")
    assert not Path("second/source.spm").exists()  # it still holds only what differs
    for wrong in (f"model.rank={rank + 1}", "model.updates=whole"):
        options = [f"--set={setting}" for setting in (*settings, wrong)]
        assert "holds no updates of rank" in refusal("train", "recipe.toml", "-o", "x", *options)


@VERSIONS
def test_a_downloaded_folder_needs_no_baseline(released, cli, refusal, hub):
    assert cli("download", "delta", "-o", "carried").status == 0
    assert "already exists" in refusal("download", "delta", "-o", "carried")
    next(hub.rglob("model.safetensors")).write_bytes(b"something else")
    error = refusal("translate", "--model=delta", stdin=b"the lamp\n")
    assert "not the example/tiny-t5 that delta was trained on; `anaphor download delta`" in error
    shutil.rmtree(hub)
    scores = rescore("carried", released)
    assert scores == pytest.approx(released["delta"], rel=1e-4)


@pytest.mark.parametrize("name", ["en-de-small", "google-t5/t5-small"])
def test_a_baseline_that_cannot_be_downloaded(refusal, hub, name):
    error = refusal("translate", "--model", name, stdin=b"Hello.\n")
    assert "can't download google-t5/t5-small" in error
    assert "anaphor download -o" in error


@pytest.mark.parametrize("pattern", ["anaphor.json", "weights-*", "source.spm", "vocabulary.json"])
@pytest.mark.parametrize("kept", [0.5, 0, None])
def test_a_damaged_folder_is_refused(refusal, toy_model, tmp_path, pattern, kept):
    folder = shutil.copytree(toy_model, tmp_path / "model")
    (path,) = folder.glob(pattern)
    data = path.read_bytes()
    path.unlink()
    if kept is not None:
        path.write_bytes(data[: int(kept * len(data))])
    error = refusal("translate", "--model", folder, stdin=b"the lamp is old.\n")
    assert f"{folder}: damaged model" in error or f"{folder}: not a model folder" in error


def test_a_newer_format_is_refused(refusal, tmp_path):
    (tmp_path / "anaphor.json").write_text('{"format_version": 99, "novel": true}')
    assert "model format 99 is newer" in refusal("translate", "--model", tmp_path)


def test_a_folder_moves_without_its_checkpoint(toy_model, tmp_path):
    ignored = shutil.ignore_patterns("checkpoint.*", "tensorboard")
    folder = shutil.copytree(toy_model, tmp_path / "model", ignore=ignored)
    assert Translator.load(folder).translate(SOURCES) == TARGETS
