"""A step's batches side by side, a share of the cores each.

Products of a few hundred rows share badly between threads, and what lies between them not at all.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from anaphor.engine.workers import run_together
from anaphor.network.layers import DROPOUT_GENERATOR
from anaphor.training.batches import Batch
from anaphor.training.loss import Objective


def backward_together(
    objectives: Sequence[Objective],
    batches: Sequence[tuple[int, Batch]],
    scale: Tensor,
    *,
    bf16: bool,
) -> Tensor:
    """Set the gradients of the losses, each times its `scale`, and give the summed losses.

    `objectives` has one for each worker, all of the same network. A batch comes with its seed.
    """
    weights = [weight for weight in objectives[0].parameters() if weight.requires_grad]
    threads = torch.get_num_threads()

    def work(number: int) -> Iterator[tuple[int, list[Tensor]]]:
        torch.get_num_threads()  # PyTorch sets a thread up on first use, which would undo the next
        torch.set_num_threads(max(1, threads // len(objectives)))
        total: list[Tensor] = []
        for seed, batch in batches[number :: len(objectives)]:
            DROPOUT_GENERATOR.set(torch.Generator().manual_seed(seed))
            with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
                losses = objectives[number].train()(batch)
            gradients = torch.autograd.grad(losses @ scale, weights, materialize_grads=True)
            total = _add(total, [losses.detach(), *gradients])
        yield number, total

    try:
        done = dict(run_together(list(map(work, range(len(objectives)))), len(objectives)))
    finally:
        torch.set_num_threads(threads)
    total: list[Tensor] = []
    for number in sorted(done):  # always in this order, so that a run repeats exactly
        total = _add(total, done.pop(number))
    for weight, gradient in zip(weights, total[1:], strict=True):
        weight.grad = gradient.contiguous()
    return total[0]


def _add(total: list[Tensor], more: list[Tensor]) -> list[Tensor]:
    return [a.add_(b) for a, b in zip(total, more, strict=True)] if total else more
