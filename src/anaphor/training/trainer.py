"""One optimiser step and one validation, on one process or many."""

import math
from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor

from anaphor.engine.pytorch.hardware import has_amx
from anaphor.engine.workers import MAX_WORKERS
from anaphor.errors import AnaphorError
from anaphor.network.bundle import Model
from anaphor.training.batches import Batch, Indices, Position, collate, epoch_batches
from anaphor.training.data.prepare import Prepared
from anaphor.training.frozen import LikelyCrossEntropy, freeze_in_bf16, freeze_in_int8
from anaphor.training.gradients import backward_together
from anaphor.training.loss import Objective, token_counts
from anaphor.training.optimizer import make_optimizer
from anaphor.training.recipe import Recipe


def rate_factor(step: int, warmup: int) -> float:
    """Linear warm-up, then decay with the inverse square root. Steps count from 1."""
    return min(step / warmup, math.sqrt(warmup / step))


def _seed(seed: int, position: Position) -> int:
    return int(np.random.SeedSequence((seed, position.epoch, position.batch)).generate_state(1)[0])


class Trainer:
    def __init__(
        self, model: Model, recipe: Recipe, accelerator: Accelerator, *, int8: bool = False
    ) -> None:
        """`int8`: take the products with frozen weights in int8."""
        self.recipe = recipe
        self.accelerator = accelerator
        loss = recipe.loss
        self.network = model.network.to(accelerator.device)
        start = model.vocabulary.specials.start
        self.local = Objective(self.network, start, loss.label_smoothing, loss.pronoun_weight)
        if int8:
            freeze_in_int8(self.network)
            frozen = not self.network.embedding.weight.requires_grad
            # In bf16, the loss over all pieces is as quick as the search for the likely ones.
            if frozen and not loss.label_smoothing and accelerator.mixed_precision == "no":
                self.local.shortcut = LikelyCrossEntropy(self.network.embedding)
        elif accelerator.mixed_precision == "bf16" and has_amx(accelerator.device):
            freeze_in_bf16(self.network)
        self.workers: list[Objective] = []
        self.optimizer = make_optimizer(self.network, recipe)
        self.objective, self.stepper = accelerator.prepare(self.local, self.optimizer)
        weights = [loss.translation, loss.source_tags, loss.target_tags, loss.antecedents]
        self.weights = torch.tensor(weights, device=accelerator.device)

    def step(
        self,
        number: int,
        corpus: Prepared,
        plan: Sequence[tuple[Position, Indices]],
        cooling: float = 1.0,
    ) -> tuple[Tensor, int]:
        """Train on the batches of all processes; give the mean losses and the target tokens.

        Each loss is divided by the tokens of the whole step. So the result is that of one joined
        batch, however the tokens are spread over batches and processes. `cooling` scales the
        learning rate.
        """
        accelerator, training = self.accelerator, self.recipe.training
        mine = plan[accelerator.process_index :: accelerator.num_processes]
        # In a short last step a process may have no batch, yet it must join in the exchange.
        share, mine = (1.0, mine) if mine else (0.0, plan[:1])
        batches = [collate(corpus, indices, accelerator.device) for _, indices in mine]
        counts = self._total(torch.stack([token_counts(b) for b in batches]).sum(0) * share)
        # The exchange averages gradients, and we want their sum.
        scale = self.weights / counts.clamp(min=1) * share * accelerator.num_processes
        seeds = [_seed(self.recipe.seed, position) for position, _ in mine]
        sums = self._backward(list(zip(seeds, batches, strict=True)), scale) * share
        means = self._total(sums) / counts.clamp(min=1)
        if not means.isfinite().all():
            raise AnaphorError(
                f"the loss is not finite at step {number}; lower training.learning_rate"
            )
        if training.clip_norm:
            accelerator.clip_grad_norm_(self.objective.parameters(), training.clip_norm)
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate_factor(number, training.warmup_steps) * cooling
        self.stepper.step()
        self.stepper.zero_grad()
        return means, int(counts[0])

    def _backward(self, batches: Sequence[tuple[int, Batch]], scale: Tensor) -> Tensor:
        """The summed losses of batches, each with its seed."""
        accelerator = self.accelerator
        workers = min(torch.get_num_threads(), len(batches), MAX_WORKERS)
        if workers > 1 and accelerator.device.type == "cpu" and accelerator.num_processes == 1:
            self.workers += [self.local.twin() for _ in range(workers - len(self.workers))]
            bf16 = accelerator.mixed_precision == "bf16"
            return backward_together(self.workers[:workers], batches, scale, bf16=bf16)
        sums = torch.zeros_like(self.weights)
        self.objective.train()
        for seed, batch in batches:
            torch.manual_seed(seed)
            last = batch is batches[-1][1]
            with nullcontext() if last else accelerator.no_sync(self.objective):
                losses = self.objective(batch)
                accelerator.backward((losses * scale).sum())
            sums += losses.detach()
        return sums

    @torch.no_grad()
    def validate(self, corpus: Prepared) -> Tensor:
        """The mean losses; the first is the log of the perplexity."""
        accelerator = self.accelerator
        plan = epoch_batches(corpus.lengths, self.recipe.training.batch_tokens, (0,))
        totals = torch.zeros(2, len(self.weights), device=accelerator.device)
        self.local.eval()
        for indices in plan[accelerator.process_index :: accelerator.num_processes]:
            batch: Batch = collate(corpus, indices, accelerator.device)
            totals += torch.stack([self.local(batch), token_counts(batch)])
        sums, counts = self._total(totals)
        return sums / counts.clamp(min=1)

    def _total(self, values: Tensor) -> Tensor:
        return self.accelerator.reduce(values, "sum")
