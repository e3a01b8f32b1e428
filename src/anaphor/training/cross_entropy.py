"""The output layer and its loss in one pass, a few tokens at a time.

The logits are the largest tensor of a step, and `F.cross_entropy` makes four more of their size.
Here they become their own gradient, in buffers that last from step to step.

In bf16 on a CPU, the gradient skips the pieces that no token of a chunk finds likely (Wijmans et
al., 2025). That is most of them, and what they hold together is about what bf16 rounds away.
"""

import math
from typing import Any

import torch
from torch import Tensor

from anaphor.network.embeddings import Embedding
from anaphor.network.layers import compute_type
from anaphor.network.rows import fill_up

_CPU_TOKENS, _GPU_TOKENS = 192, 4096
_LOG2_E = math.log2(math.e)
_NEGLIGIBLE = 2**-14  # of the probability of a token's best piece


class CrossEntropy:
    def __init__(self, embedding: Embedding) -> None:
        self.embedding = embedding
        self.weight = self.logits = self.scores = torch.empty(0)

    def __call__(
        self, states: Tensor, targets: Tensor, smoothing: float, shares: Tensor | None = None
    ) -> Tensor:
        """Summed over tokens, each by its share. `states`: [tokens, width]; others: [tokens]."""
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
        shares = torch.ones_like(targets, dtype=torch.float32) if shares is None else shares
        settings = (self, targets, shares, smoothing, torch.is_grad_enabled())
        return _Fused.apply(states, rows, added, embedding.bias, settings)


def _likely(scores: Tensor, wanted: Tensor) -> Tensor:
    """The pieces that matter, in order. `scores`: [tokens, pieces], each token's best being 1."""
    best = scores.amax(0).index_fill_(0, wanted[:, 0], 1.0)
    count = int((best > _NEGLIGIBLE).sum())
    # Few sizes, so that oneDNN's kernels are used again.
    return best.topk(min(count + -count % 512, len(best)), sorted=False).indices.sort().values


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        states: Tensor,
        rows: Tensor,
        added: Tensor,
        bias: Tensor | None,
        settings: tuple[CrossEntropy, Tensor, Tensor, float, bool],
    ) -> Tensor:
        buffers, targets, shares, smoothing, learning = settings
        weight, size, pieces = buffers.weight, len(rows), len(buffers.weight)
        first = 0 if ctx.needs_input_grad[1] else size  # of the output rows that learn
        by_states = torch.zeros_like(states)
        by_weight = rows.new_zeros(pieces - first, rows.shape[1])
        by_bias, loss = rows.new_zeros(pieces), rows.new_zeros(())
        # Smoothing gives every piece a gradient.
        skipping = weight.dtype == torch.bfloat16 and weight.is_cpu and not smoothing
        for start in range(0, len(states), step := len(buffers.scores)):
            wanted, share = (x[start : start + step, None] for x in (targets, shares))
            x, count = fill_up(states[start : start + step]).to(weight.dtype), len(wanted)
            logits = torch.mm(x, weight.T, out=buffers.logits[: len(x)])
            scores = buffers.scores[:count].copy_(logits[:count])
            if bias is not None:
                scores[:, :size] += bias
            scores.sub_(scores.amax(1, keepdim=True))
            gain = (1 - smoothing) * scores.gather(1, wanted)
            if smoothing:
                gain += smoothing * scores.mean(1, keepdim=True)
            # exp2 is three times as fast as exp, and both are slow where their result is denormal.
            total = scores.mul_(_LOG2_E).clamp_(min=-80).exp2_().sum(1, keepdim=True)
            loss += (share * (total.log() - gain)).sum()
            if not learning:
                continue
            if skipping:
                kept = _likely(scores, wanted)
                gradient = scores.index_select(1, kept).mul_(share / total)
                gradient.scatter_add_(1, torch.searchsorted(kept, wanted), -share)
                by_bias.index_add_(0, kept, gradient.sum(0))
                gradient = fill_up(gradient.to(weight.dtype))
                by_states[start : start + step] = (gradient @ weight.index_select(0, kept))[:count]
                frozen = int(torch.searchsorted(kept, first))
                by_kept = gradient.T[frozen:] @ x
                by_weight.index_add_(0, kept[frozen:] - first, by_kept.float())
                continue
            gradient = scores.mul_(share / total)
            if smoothing:
                gradient.sub_(share * smoothing / pieces)
            gradient.scatter_add_(1, wanted, share * (smoothing - 1))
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
