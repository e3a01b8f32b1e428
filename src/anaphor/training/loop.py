"""The training loop: limits, validation, the best model, checkpoints and curves."""

import logging
import math
import time
from dataclasses import asdict, replace
from pathlib import Path

from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from anaphor.network.bundle import Model
from anaphor.network.folder import save_model
from anaphor.progress import Progress
from anaphor.training.batches import steps
from anaphor.training.checkpoint import CHECKPOINT, State, save_checkpoint
from anaphor.training.data.prepare import Prepared
from anaphor.training.loss import LOSSES
from anaphor.training.trainer import Trainer

log = logging.getLogger(__name__)


class Loop:
    def __init__(
        self, trainer: Trainer, model: Model, state: State, output: Path, dev: Prepared
    ) -> None:
        self.trainer, self.model, self.state = trainer, model, state
        self.output, self.dev = output, dev
        self.recipe = trainer.recipe
        self.curves: SummaryWriter | None = None

    def run(self, corpus: Prepared, progress: Progress) -> None:
        if self.trainer.accelerator.is_main_process:
            self.curves = SummaryWriter(self.output / "tensorboard", purge_step=self.state.step + 1)
        try:
            self._train(corpus, progress)
            if self.state.validated_step != self.state.step:
                self._validate()
                self._save()
        finally:
            if self.curves:
                self.curves.close()

    def _train(self, corpus: Prepared, progress: Progress) -> None:
        state, training = self.state, self.recipe.training
        size = training.accumulate * self.trainer.accelerator.num_processes
        epoch_tokens, seed, speed = corpus.target_tokens, self.recipe.seed, 0.0
        tokens_a_batch, epochs = training.batch_tokens, training.max_epochs
        for plan, after in steps(corpus, tokens_a_batch, size, seed, state.position, epochs):
            if self._fraction_done(0) >= 1:
                break
            started = time.perf_counter()
            left = 1 - self._fraction_done(epoch_tokens)
            cooling = min(max(left, 0) / training.cooldown, 1) if training.cooldown else 1
            losses, tokens = self.trainer.step(state.step + 1, corpus, plan, cooling)
            now = tokens / (time.perf_counter() - started)
            speed = 0.9 * speed + 0.1 * now if speed else now
            state.step += 1
            state.target_tokens += tokens
            state.position = after
            rate = self.trainer.optimizer.param_groups[0]["lr"]
            self._plot("train", losses, tokens_a_second=now, learning_rate=rate)
            total = round(state.target_tokens / self._fraction_done(epoch_tokens))
            note = f"step {state.step}, loss {losses[0]:.2f}, {speed:,.0f} tokens/s"
            progress("Training", state.target_tokens, max(total, state.target_tokens), note)
            if state.step % training.validate_every == 0:
                self._validate()
            if state.step % training.save_every == 0 or state.validated_step == state.step:
                self._save()

    def _fraction_done(self, epoch_tokens: int) -> float:
        """Of the nearest limit. Epochs count only if `epoch_tokens` is given."""
        state, training = self.state, self.recipe.training
        limits = (
            (state.step, training.max_steps),
            (state.target_tokens, training.max_tokens),
            (state.target_tokens, training.max_epochs * epoch_tokens),
        )
        return max((done / limit for done, limit in limits if limit), default=0.0)

    def _validate(self) -> None:
        state = self.state
        losses = self.trainer.validate(self.dev)
        perplexity = math.exp(min(float(losses[0]), 100))
        self._plot("dev", losses, perplexity=perplexity)
        state.validated_step = state.step
        best = state.best_perplexity is None or perplexity < state.best_perplexity
        note = " (best)" if best else ""
        log.info("step %d: development perplexity %.3f%s", state.step, perplexity, note)
        if best:
            state.best_step, state.best_perplexity = state.step, perplexity
            # Before the checkpoint: a run killed between the two repeats this step and saves again.
            if self.trainer.accelerator.is_main_process:
                self._export()

    def _export(self) -> None:
        recipe, state = asdict(self.recipe), self.state
        # These say nothing to those whom the model is given to.
        del recipe["data"]["folder"], recipe["data"]["recipe_folder"]
        training = {
            "steps": state.step,
            "target_tokens": state.target_tokens,
            "dev_perplexity": state.best_perplexity,
            "recipe": recipe,
        }
        model = replace(self.model, config=replace(self.model.config, training=training))
        # Only a hub checkpoint is sure to be found again; any other baseline is copied in.
        save_model(model, self.output, baseline=model.hub if self.recipe.model.rank else None)

    def _save(self) -> None:
        trainer = self.trainer
        if trainer.accelerator.is_main_process:
            path = self.output / CHECKPOINT
            save_checkpoint(path, self.recipe, self.state, trainer.network, trainer.optimizer)

    def _plot(self, part: str, losses: Tensor, **others: float) -> None:
        if self.curves:
            mentions = self.model.config.mentions
            shown = [f"{name}_loss" for name in LOSSES[: 3 + mentions.points if mentions else 1]]
            for name, value in (dict(zip(shown, losses.tolist(), strict=False)) | others).items():
                self.curves.add_scalar(f"{part}/{name}", value, self.state.step)
