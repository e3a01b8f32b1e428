"""Training from end to end, on a toy task."""

import json
import os
import signal
import subprocess
import sys

import pytest
import torch
import toy as task
from checkpoints import SOURCES, TARGETS, write_t5
from safetensors import safe_open
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import anaphor
from anaphor import Translator
from anaphor.network.folder import load_model

MENTIONS = "mentions.enabled=true"


def checkpoint(folder):
    return load_file(folder / "checkpoint.safetensors")


def training_record(folder):
    return json.loads((folder / "anaphor.json").read_text())["model"]["training"]


def test_a_tiny_model_learns_the_toy_task(toy_model):
    sources, targets = zip(*task.pairs()[1], strict=True)
    translator = Translator.load(toy_model)
    assert translator.translate(sources) == list(targets)
    text = "the lamp is old but it is red."
    assert [text[a:b] for a, b in translator.mentions([text])[0]] == ["lamp", "it"]


def test_curves_are_written_and_the_best_step_is_kept(toy_model):
    curves = EventAccumulator(str(toy_model / "tensorboard")).Reload()
    assert len(curves.Scalars("train/tokens_a_second")) == 500
    rates = [event.value for event in curves.Scalars("train/learning_rate")]
    assert [rates[i - 1] for i in (20, 40, 160)] == pytest.approx([5e-3, 1e-2, 5e-3])
    assert curves.Scalars("dev/target_tag_loss")[-1].value < 0.1
    best = min(curves.Scalars("dev/perplexity"), key=lambda event: event.value)
    assert training_record(toy_model)["steps"] == best.step


def test_both_of_the_papers_stages(toy, tmp_path):
    first = anaphor.train(toy, tmp_path / "first")
    second = anaphor.train(
        toy, tmp_path / "second", overrides=[f"model.baseline={first}", MENTIONS]
    )
    before, after = (load_model(folder).network for folder in (first, second))
    assert before.mention is None
    assert after.mention.attention.out.weight.any()
    changed = after.state_dict()
    assert not any(torch.equal(changed[name], value) for name, value in before.state_dict().items())


def test_low_rank_training_changes_a_baseline_by_that_rank_only(toy, tmp_path):
    write_t5(tmp_path / "base")
    overrides = [f"model.baseline={tmp_path}/base", "model.rank=2", MENTIONS]
    trained = load_model(anaphor.train(toy, tmp_path / "out", overrides=overrides))
    changed = trained.network.state_dict()
    for name, value in load_model(tmp_path / "base").network.state_dict().items():
        if "layers" in name and value.dim() == 2:
            assert torch.linalg.matrix_rank(changed[name] - value, atol=1e-5) == 2
        elif value.numel():
            assert torch.equal(changed[name], value)


def test_a_frequent_missing_letter_is_added(toy, tmp_path):
    write_t5(tmp_path / "base")
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("the oil\tdas Öl\n" * 5 + "the tea\tder Çay\n", "utf-8")
    overrides = [
        f"model.baseline={tmp_path}/base",
        f"data.train=[{{path='{pairs}'}}]",
        "vocabulary.min_character_count=5",
    ]
    config = load_model(anaphor.train(toy, tmp_path / "out", overrides=overrides)).config
    assert [letter for letter in config.added if letter.isalpha()] == ["Ö"]
    assert config.spellings == ("Öl",)


def test_limits_by_epochs_and_tokens(toy, tmp_path):
    def tokens(name, *limits):
        overrides = ["training.max_steps=0", *limits]
        return training_record(anaphor.train(toy, tmp_path / name, overrides=overrides))[
            "target_tokens"
        ]

    assert tokens("two", "training.max_epochs=2") == 2 * tokens("one", "training.max_epochs=1")
    assert 1000 <= tokens("some", "training.max_tokens=1000") < 1300


def test_mixed_precision_keeps_fp32_weights(toy, tmp_path):
    scores = {}
    for name in ("bf16", "fp32"):
        folder = anaphor.train(toy, tmp_path / name, overrides=[MENTIONS], precision=name)
        assert {value.dtype for value in checkpoint(folder).values()} == {torch.float32}
        scores[name] = Translator.load(folder).score(SOURCES, TARGETS)
    assert scores["bf16"] != scores["fp32"]
    assert scores["bf16"] == pytest.approx(scores["fp32"], rel=0.1)


# Dies as a file is about to take its place: the moment at which most is half done.
KILLED = """
import os, pathlib, signal, sys
import anaphor

recipe, output, name, count, *overrides = sys.argv[1:]
replace, left = pathlib.Path.replace, int(count)

def dying(self, target):
    global left
    left -= name in target.name
    if not left:
        self.write_bytes(self.read_bytes()[:100])
        os.kill(os.getpid(), signal.SIGKILL)
    return replace(self, target)

pathlib.Path.replace = dying
anaphor.train(recipe, output, overrides=overrides)
"""


def test_a_killed_run_ends_with_the_weights_of_an_unbroken_one(toy, tmp_path):
    limits = {"max_steps": 16, "save_every": 3, "validate_every": 4, "accumulate": 2}
    overrides = [MENTIONS, *(f"training.{key}={value}" for key, value in limits.items())]
    whole, broken = anaphor.train(toy, tmp_path / "whole", overrides=overrides), tmp_path / "broken"
    for name, count in (("checkpoint", "3"), ("anaphor.json", "2"), ("weights", "2")):
        command = [sys.executable, "-c", KILLED, toy, broken, name, count, *overrides]
        assert subprocess.run(command).returncode == -signal.SIGKILL
        load_model(broken)  # the best model so far is always whole
    anaphor.train(toy, broken, overrides=overrides)
    torch.testing.assert_close(checkpoint(broken), checkpoint(whole), rtol=0, atol=0)
    assert (broken / "anaphor.json").read_text() == (whole / "anaphor.json").read_text()
    assert sorted(os.listdir(broken)) == sorted(os.listdir(whole))


def test_two_processes_take_the_steps_of_one_and_resume(toy, tmp_path, torchrun):
    overrides = [MENTIONS, "training.max_epochs=1", "training.batch_tokens=320"]
    overrides += ["training.learning_rate=1e-4"]
    one = [*overrides, "training.accumulate=2", "training.max_steps=0"]
    expected = checkpoint(anaphor.train(toy, tmp_path / "one", overrides=one, precision="fp32"))
    with safe_open(tmp_path / "one" / "checkpoint.safetensors", "pt") as file:
        batches = json.loads(file.metadata()["anaphor"])["state"]["position"]["batch"]
    assert batches % 2 == 1  # so in the last step one process has no tokens at all
    command = ["train", toy, "-o", tmp_path / "two", "--precision=fp32"]
    command += [f"--set={override}" for override in overrides]
    assert torchrun(*command, "--set=training.max_steps=1").returncode == 0
    resumed = torchrun(*command, "--set=training.max_steps=0")
    assert (resumed.returncode, resumed.stderr.count("resuming after step 1")) == (0, 1)
    torch.testing.assert_close(checkpoint(tmp_path / "two"), expected, rtol=1e-3, atol=2e-5)


def test_another_run_is_not_resumed_and_a_model_not_overwritten(toy, tmp_path, refusal, cli):
    folder = anaphor.train(toy, tmp_path / "run")
    before = (folder / "checkpoint.safetensors").read_bytes()
    result = cli("train", toy, "-o", folder, "--set", "training.dropout=0.3")
    assert result.status == 2
    assert "holds a run that differs in training.dropout" in result.err
    assert (folder / "checkpoint.safetensors").read_bytes() == before
    (folder / "checkpoint.safetensors").write_bytes(before[:-9])
    assert "damaged checkpoint" in cli("train", toy, "-o", folder).err
    write_t5(tmp_path / "base")
    assert "no run to resume" in refusal("train", toy, "-o", tmp_path / "base")


def test_skipped_pairs_are_counted(toy, tmp_path, cli):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("the lamp\tdie Lampe\n\tleer\nempty\t \n" + "the door " * 200 + "\tdie Tür\n")
    result = cli("train", toy, "-o", tmp_path / "out", "--set", f"data.train=[{{path='{pairs}'}}]")
    assert result.status == 0
    assert "pairs.tsv: 1 pairs used of 4; skipped 2 empty and 1 overlong" in result.err


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("data.train.0.target=dev.de", "train.en has 130, "),
        ("data.train.0.target=dev.de", "dev.de has 20"),
        ("data.train.0.target=lost.de", "lost.de: no such file"),
        ("training.max_step=3", "unknown key training.max_step (did you mean training.max_steps?)"),
        ("mentions.source_pipeline=xx_none", "run: python -m spacy download xx_none"),
        ("model.baseline=none", "none: no such model"),
    ],
)
def test_bad_input_gets_one_line(toy, tmp_path, refusal, setting, message):
    assert message in refusal("train", toy, "-o", tmp_path, "--set", MENTIONS, "--set", setting)
