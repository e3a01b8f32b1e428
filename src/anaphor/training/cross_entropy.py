"""The output layer and its loss in one pass, a few tokens at a time.

The logits are the largest tensor of a step, and `F.cross_entropy` makes four more of their size.
Here they become their own gradient, in buffers that last from step to step.
"""

from typing import Any

import torch
from torch import Tensor

from anaphor.model.embeddings import Embedding
from anaphor.model.layers import compute_type
from anaphor.model.rows import fill_up

_CPU_TOKENS, _GPU_TOKENS = 192, 4096


class CrossEntropy:
    def __init__(self, embedding: Embedding) -> None:
        self.embedding = embedding
        self.weight = self.logits = self.scores = torch.empty(0)

    def __call__(self, states: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        """Summed over tokens. `states`: [tokens, width]; `targets`: [tokens]."""
        embedding, kind = self.embedding, compute_type(states)
        rows, added = embedding.output_rows()
        with torch.no_grad():
            if not len(self.weight) or self.weight.dtype != kind:
                self.weight = torch.cat([rows, added]).to(kind)
                tokens = _CPU_TOKENS if rows.device.type == "cpu" else _GPU_TOKENS
                self.scores = rows.new_empty(tokens, len(self.weight))
                self.logits = self.scores.to(kind)  # in fp32, the same buffer
            elif rows.requires_grad:
                self.weight[: len(rows)] = rows
            self.weight[len(rows) :] = added
        states = states * embedding.shape.output_scale
        settings = (self, targets, smoothing, torch.is_grad_enabled())
        return _Fused.apply(states, rows, added, embedding.bias, settings)


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        states: Tensor,
        rows: Tensor,
        added: Tensor,
        bias: Tensor | None,
        settings: tuple[CrossEntropy, Tensor, float, bool],
    ) -> Tensor:
        buffers, targets, smoothing, learning = settings
        weight, size, pieces = buffers.weight, len(rows), len(buffers.weight)
        first = 0 if ctx.needs_input_grad[1] else size  # of the output rows that learn
        by_states = torch.zeros_like(states)
        by_weight = rows.new_zeros(pieces - first, rows.shape[1])
        by_bias, loss = rows.new_zeros(pieces), rows.new_zeros(())
        for start in range(0, len(states), step := len(buffers.scores)):
            wanted = targets[start : start + step, None]
            x, count = fill_up(states[start : start + step]).to(weight.dtype), len(wanted)
            logits = torch.mm(x, weight.T, out=buffers.logits[: len(x)])
            scores = buffers.scores[:count].copy_(logits[:count])
            if bias is not None:
                scores[:, :size] += bias
            scores.sub_(scores.amax(1, keepdim=True))
            loss -= (1 - smoothing) * scores.gather(1, wanted).sum()
            if smoothing:
                loss -= smoothing * scores.mean(1).sum()
            # Clamped, because exp is many times slower where its result is denormal.
            total = scores.clamp_(min=-60).exp_().sum(1, keepdim=True)
            loss += total.log().sum()
            if not learning:
                continue
            gradient = scores.mul_(total.reciprocal())
            if smoothing:
                gradient.sub_(smoothing / pieces)
            gradient.scatter_add_(1, wanted, gradient.new_full(wanted.shape, smoothing - 1))
            if ctx.needs_input_grad[3]:
                by_bias += gradient.sum(0)
            logits[:count] = gradient  # the other rows are zeros
            by_states[start : start + step] = (logits @ weight)[:count]
            by_weight += logits[:, first:].T @ x
        by_rows, by_added = by_weight.split([size - first, len(added)])
        ctx.gradients = (by_states, by_rows, by_added, by_bias[:size], None)
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        pairs = zip(ctx.gradients, ctx.needs_input_grad, strict=True)
        return tuple(gradient.mul_(scale) if needed else None for gradient, needed in pairs)
