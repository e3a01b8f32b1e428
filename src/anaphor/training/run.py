"""`anaphor.train`: from a recipe to a model folder."""

import hashlib
import logging
import os
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from anaphor.engine.devices import choose_device, choose_precision
from anaphor.errors import AnaphorError, require
from anaphor.files import StrPath, fingerprint, remove_partial
from anaphor.model.catalogue import MANIFEST
from anaphor.progress import Progress, silent
from anaphor.training.data.corpus import corpus_files
from anaphor.training.memory import keep_freed_memory
from anaphor.training.recipe import Recipe, load_recipe

if TYPE_CHECKING:
    from accelerate import Accelerator

    from anaphor.model.tensors import Array
    from anaphor.network.bundle import Model

log = logging.getLogger(__name__)


def train(
    recipe: StrPath,
    output: StrPath,
    *,
    overrides: Sequence[str] = (),
    precision: str = "auto",
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = silent,
) -> Path:
    """Train by a TOML recipe and leave the best model in `output`. Called again, it resumes.

    `overrides` are `key=value` settings that replace the recipe's.
    """
    settings = load_recipe(Path(recipe), overrides)
    for corpus in (*settings.data.train, *settings.data.dev):
        corpus_files(corpus, settings.data)
    require("train", "torch", "accelerate", "tensorboard")
    if precision == "int8" and not settings.model.rank:
        raise AnaphorError("int8 is for frozen weights; without model.rank, train in fp32 or bf16")
    accelerator = make_accelerator(precision, device, threads)
    try:
        _run(settings, Path(output), accelerator, precision, progress)
    finally:
        accelerator.end_training()
    return Path(output)


def make_accelerator(precision: str, device: str, threads: int | None) -> "Accelerator":
    import torch
    from accelerate import Accelerator, InitProcessGroupKwargs
    from accelerate.state import AcceleratorState

    from anaphor.engine.pytorch.hardware import has_fast_bf16, set_threads

    chosen = torch.device(choose_device(device))
    choose_precision(precision, chosen.type)  # refuses what this device lacks
    if chosen.type == "cuda" and chosen.index is not None and "LOCAL_RANK" not in os.environ:
        torch.cuda.set_device(chosen)
    bf16 = precision == "bf16" or (precision != "fp32" and has_fast_bf16(chosen))
    AcceleratorState._reset_state(True)  # or a second run in one process keeps the first's settings
    accelerator = Accelerator(
        cpu=chosen.type == "cpu",
        mixed_precision="bf16" if bf16 else "no",
        # The other processes wait while the first tags the corpus, which can take hours.
        kwargs_handlers=[InitProcessGroupKwargs(timeout=timedelta(days=2))],
    )
    set_threads(threads)
    if chosen.type == "cpu":
        keep_freed_memory()
    return accelerator


def _run(
    recipe: Recipe, output: Path, accelerator: "Accelerator", precision: str, progress: Progress
) -> None:
    from anaphor.engine.pytorch.hardware import has_amx
    from anaphor.model.inputs import Inputs
    from anaphor.training.checkpoint import CHECKPOINT, State, load_checkpoint
    from anaphor.training.data.prepare import data_key, prepare
    from anaphor.training.data.tags import Tagger
    from anaphor.training.loop import Loop
    from anaphor.training.start import starting_model
    from anaphor.training.trainer import Trainer

    mentions = recipe.mentions
    with accelerator.main_process_first():
        _check_output(output)
        pipelines = (mentions.source_pipeline, mentions.target_pipeline) if mentions.enabled else ()
        taggers = [Tagger(pipeline) for pipeline in pipelines]
        key = data_key(recipe.data.train, recipe.data)
        model = starting_model(recipe, key)
        inputs = Inputs(model.config, model.vocabulary)
        dev = prepare(recipe, inputs, taggers, progress, training=False)
        corpus = prepare(recipe, inputs, taggers, progress, training=True)
    model.shortlist = _shortlist(model, corpus.target_pieces.tolist())
    state = State(fingerprint(key, data_key(recipe.data.dev, recipe.data)), _origin(model, recipe))
    prefers_bf16 = precision == "auto" and has_amx(accelerator.device)
    int8 = choose_precision(precision, accelerator.device.type) == "int8" and not prefers_bf16
    trainer = Trainer(model, recipe, accelerator, int8=int8)
    if (path := output / CHECKPOINT).is_file():
        state = load_checkpoint(path, recipe, state, model.network, trainer.optimizer)
        log.info("resuming after step %d", state.step)
    if accelerator.is_main_process:
        remove_partial(output)
    Loop(trainer, model, state, output, dev).run(corpus, progress)
    log.info(
        "%s holds step %d of %d, development perplexity %.3f",
        *(output, state.best_step, state.step, state.best_perplexity),
    )


def _check_output(output: Path) -> None:
    # A run makes its tensorboard folder before it saves anything.
    ours = (output / "tensorboard").is_dir() or (output / "checkpoint.safetensors").is_file()
    if not ours and ((output / MANIFEST).is_file() or (output / "config.json").is_file()):
        raise AnaphorError(f"{output}: holds a model but no run to resume; name another folder")
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AnaphorError(f"{output}: can't write: {error.strerror}") from error


def _origin(model: "Model", recipe: Recipe) -> str:
    """Tells baselines apart by their weights, wherever they lie."""
    if not recipe.model.baseline:
        return ""
    return hashlib.sha256(model.network.embedding.weight.detach().numpy().data).hexdigest()


def _shortlist(model: "Model", counts: Sequence[int]) -> "Array | None":
    """The target pieces of the corpus, if it is large enough to have shown those that matter."""
    import numpy as np

    seen = np.array(counts)
    # Good-Turing: pieces seen once estimate how often new text needs one that was never seen.
    if (seen == 1).sum() > 0.001 * seen.sum() or seen.sum() < 100_000:
        return model.shortlist
    if model.shortlist is not None:
        seen[model.shortlist] += 1
    return np.flatnonzero(seen)
