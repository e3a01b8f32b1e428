"""A frozen feed-forward layer that skips the hidden units that ReLU turns off.

In a trained T5 those are over 95% (Li et al., 2023). Of the four products of a forward and a
backward pass, only the first then needs all units.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from anaphor.network.adapter import LowRank
from anaphor.training.int8 import Int8Linear


def _mix(table: Tensor, units: Tensor, starts: Tensor, values: Tensor) -> Tensor:
    """For each token, the sum of its `units`' rows of the `table`, weighted by their `values`."""
    return F.embedding_bag(units, table, starts, mode="sum", per_sample_weights=values)


class _ActiveUnits(torch.autograd.Function):
    """The first layer with its update: the positive values, their units, and each token's start."""

    @staticmethod
    def forward(
        ctx: Any, dense: Int8Linear, weight: Tensor, down: Tensor, up: Tensor, x: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        narrow = x @ down.T
        hidden = dense(x).addmm_(narrow, up.T).numpy()
        places = np.flatnonzero(hidden > 0)  # several times as fast as PyTorch's
        tokens, units = map(torch.from_numpy, np.divmod(places, len(weight)))
        starts = torch.searchsorted(tokens, torch.arange(len(x)))
        ctx.save_for_backward(weight, down, up, x, narrow, tokens, units, starts)
        ctx.mark_non_differentiable(units, starts)
        return torch.from_numpy(hidden.take(places)), units, starts

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        weight, down, up, x, narrow, tokens, units, starts = ctx.saved_tensors
        by_narrow = _mix(up, units, starts, gradient)
        by_x = _mix(weight, units, starts, gradient).addmm_(by_narrow, down)
        by_up = torch.zeros_like(up).scatter_add_(
            0,
            units[:, None].expand(-1, up.shape[1]),
            narrow.index_select(0, tokens).mul_(gradient[:, None]),
        )
        return None, None, by_narrow.T @ x, by_up, by_x


class SparseFeedForward:
    """Both layers, without biases, and the ReLU between them."""

    def __init__(self, up: LowRank, down: LowRank) -> None:
        self.up, self.down = up, down
        self.dense = Int8Linear(up.weight, None)
        self.outputs = down.weight.detach().T.contiguous()  # a row for each unit

    def __call__(self, x: Tensor) -> Tensor:
        """[rows, width] to the same."""
        up, down = self.up, self.down
        with torch.autocast("cpu", enabled=False):
            values, units, starts = _ActiveUnits.apply(
                self.dense, up.weight, up.update_down, up.update_up, x.float()
            )
            narrow = _mix(down.update_down.T.contiguous(), units, starts, values)
            return _mix(self.outputs, units, starts, values).addmm(narrow, down.update_up.T)
