"""Products with frozen weights, forwards and backwards: in int8 (Wortsman et al., 2023), or in bf16
with the weights laid out for oneDNN once.

They are most of a low-rank step's work. All that learns keeps its precision.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.network.adapter import LowRank
from anaphor.network.embeddings import Embedding
from anaphor.network.layers import FeedForward, compute_type
from anaphor.training.int8 import Int8Linear
from anaphor.training.sparse import SparseFeedForward

_NATS = 10.0  # behind a token's best piece; all that lie further back hold under 1% together


class _Product(torch.autograd.Function):
    """A layer with its update. By hand, since autograd would sum the input's two gradients in a
    pass of their own. Mixed precision applies to the update's products that read a wide tensor."""

    @staticmethod
    def forward(
        ctx: Any, forwards: Int8Linear, backwards: Int8Linear, down: Tensor, up: Tensor, x: Tensor
    ) -> Tensor:
        low = x.to(compute_type(x))
        with torch.autocast("cpu", enabled=False):
            narrow = low @ down.to(low.dtype).T
            ctx.backwards = backwards
            ctx.save_for_backward(down, up, low, narrow)
            # No longer a view, so that an activation may work on it in place.
            return forwards(x.float()).addmm_(narrow.float(), up.T).detach()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        down, up, x, narrow = ctx.saved_tensors
        low, by_x = gradient.to(x.dtype), None
        by_narrow = low @ up.to(x.dtype)
        if ctx.needs_input_grad[4]:
            by_x = ctx.backwards(gradient).addmm_(by_narrow.float(), down)
        return None, None, by_narrow.T @ x, (narrow.T @ low).T.contiguous(), by_x


def freeze_in_int8(network: nn.Module) -> None:
    for block in network.modules():
        layers = [layer for layer in block.children() if isinstance(layer, LowRank)]
        if layers and isinstance(block, FeedForward) and _is_sparse(block):
            block.product = SparseFeedForward(*layers)
            continue
        for layer in layers:
            forwards = Int8Linear(layer.weight, layer.bias)
            backwards = Int8Linear(layer.weight.T.contiguous(), None)
            layer.product = partial(
                _Product.apply, forwards, backwards, layer.update_down, layer.update_up
            )


def _is_sparse(block: FeedForward) -> bool:
    """As in the first T5, whose sparseness has been measured."""
    return block.activation is F.relu_ and not block.gated and not block.has_bias


class _PackedProduct(torch.autograd.Function):
    """A layer with its update, all in bf16."""

    @staticmethod
    def forward(
        ctx: Any, forwards: Tensor, backwards: Tensor, down: Tensor, up: Tensor, x: Tensor
    ) -> Tensor:
        x, down, up = x.bfloat16(), down.bfloat16(), up.bfloat16()
        narrow = x @ down.T
        ctx.backwards = backwards
        ctx.save_for_backward(down, up, x, narrow)
        return _multiply(x, forwards).addmm_(narrow, up.T).detach()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        down, up, x, narrow = ctx.saved_tensors
        by_narrow, by_x = gradient @ up, None
        if ctx.needs_input_grad[4]:
            by_x = _multiply(gradient.contiguous(), ctx.backwards).addmm_(by_narrow, down)
        return None, None, by_narrow.T @ x, (narrow.T @ gradient).T.contiguous(), by_x


def _multiply(x: Tensor, packed: Tensor) -> Tensor:
    product: Tensor = torch.ops.mkldnn._linear_pointwise(x, packed, None, "none", [], "")
    return product


def freeze_in_bf16(network: nn.Module) -> None:
    """For a processor with AMX, where int8 loses more in converting than it gains in products."""
    for layer in network.modules():
        if isinstance(layer, LowRank) and layer.bias is None:
            weight = layer.weight.detach().bfloat16()
            packed = (
                torch.ops.mkldnn._reorder_linear_weight(own.contiguous(), 256)
                for own in (weight, weight.T)
            )
            layer.product = partial(
                _PackedProduct.apply, *packed, layer.update_down, layer.update_up
            )


class LikelyCrossEntropy:
    """The loss over only the pieces that an int8 pass finds likely for some token of the batch.

    That is about a tenth of them. Their logits are then taken exactly. It can't smooth labels.
    """

    def __init__(self, embedding: Embedding) -> None:
        self.embedding = embedding
        self.rough = Int8Linear(embedding.output_rows()[0], embedding.bias)

    def __call__(self, states: Tensor, targets: Tensor, shares: Tensor) -> Tensor:
        """Summed over tokens, each by its share. `states`: [tokens, width]; others: [tokens]."""
        (rows, added), bias = self.embedding.output_rows(), self.embedding.bias
        with torch.autocast("cpu", enabled=False):
            states = states.float() * self.embedding.shape.output_scale
            rough = self.rough(states.detach())
            likely = rough.sub_(rough.amax(1, keepdim=True)).amax(0) > -_NATS
            likely = F.pad(likely, (0, len(added)), value=True).index_fill_(0, targets, True)
            own = likely[: len(rows)].nonzero().flatten()
            weight = rows.index_select(0, own)
            logits = F.linear(states, weight, None if bias is None else bias[own])
            logits = torch.cat([logits, states @ added.T], 1)
            losses = F.cross_entropy(logits, likely.cumsum(0)[targets] - 1, reduction="none")
            return (losses * shares).sum()
