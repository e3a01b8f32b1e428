"""Products with frozen weights in int8, forwards and backwards (Wortsman et al., 2023).

They are most of a low-rank step's work. All that learns keeps its precision.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from anaphor.decoding.precision import Int8Linear
from anaphor.model.adapter import LowRank


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, there: Int8Linear, back: Int8Linear, x: Tensor) -> Tensor:
        ctx.back = back
        return there(x).detach()  # no longer a view, so that the update may be added in place

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, None, Tensor]:
        return None, None, ctx.back(gradient)


def freeze_in_int8(network: nn.Module) -> None:
    for layer in network.modules():
        if isinstance(layer, LowRank):
            back = Int8Linear(layer.weight.T.contiguous(), None)
            layer.product = partial(_Product.apply, Int8Linear(layer.weight, layer.bias), back)
