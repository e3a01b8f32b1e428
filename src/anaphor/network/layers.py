"""The Transformer's parts.

Layers project; where keys and values are kept, and how they are read, is up to the caller. So
training (a row a token) and beam search (a row a hypothesis) run the very same layers.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.model.config import Architecture

Attend = Callable[[Tensor], Tensor]  # projected queries (keys and values too) to what they read
# Threads that train side by side each set their own; otherwise it is PyTorch's.
DROPOUT_GENERATOR: ContextVar[torch.Generator | None] = ContextVar("dropout", default=None)

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu_,
    "gelu": F.gelu,
    "gelu_new": partial(F.gelu, approximate="tanh"),
    "silu": F.silu,
}


def compute_type(x: Tensor) -> torch.dtype:
    """The type in which a product with `x` is taken: mixed precision may lower it."""
    device = x.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else x.dtype


class Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Left undone, which saves a second at start-up: weights are nearly always loaded."""


class RMSNorm(nn.Module):
    def __init__(self, width: int, epsilon: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))
        self.epsilon = epsilon

    def forward(self, x: Tensor) -> Tensor:
        # Fewer passes over x than F.rms_norm makes on a CPU.
        norm = torch.linalg.vector_norm(x, dim=-1, keepdim=True, dtype=torch.float32)
        return x * torch.rsqrt(norm.square() / x.shape[-1] + self.epsilon) * self.weight


class Dropout(nn.Module):
    """On a CPU one 64-bit draw decides four values, where PyTorch's own takes a draw for each."""

    def __init__(self) -> None:
        super().__init__()
        self.rate = 0.0

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return x
        if x.device.type != "cpu":
            return F.dropout(x, self.rate)
        draws = torch.empty(-(-x.numel() // 4), dtype=torch.int64)
        draws.random_(-(2**63), None, generator=DROPOUT_GENERATOR.get())
        bits = draws.view(torch.int16)[: x.numel()].view(x.shape)
        kept = bits.ge_(round(self.rate * 2**16) - 2**15)
        return x * kept.to(x.dtype).div_(1 - self.rate)


def make_norm(shape: Architecture) -> nn.Module:
    if shape.family == "t5":
        return RMSNorm(shape.width, shape.norm_epsilon)
    return nn.LayerNorm(shape.width, shape.norm_epsilon)


class Sublayer(nn.Module):
    """A residual connection with its norm, before the work or after it."""

    def __init__(self, shape: Architecture, pre_norm: bool | None = None) -> None:
        super().__init__()
        self.pre_norm = shape.family == "t5" if pre_norm is None else pre_norm
        self.has_bias = shape.family != "t5"
        self.norm = make_norm(shape)
        self.dropout = Dropout()

    def enter(self, x: Tensor) -> Tensor:
        return self.norm(x) if self.pre_norm else x

    def leave(self, x: Tensor, change: Tensor) -> Tensor:
        x = x + self.dropout(change)
        return x if self.pre_norm else self.norm(x)


class SelfAttention(Sublayer):
    def __init__(self, shape: Architecture) -> None:
        super().__init__(shape)
        inner = shape.heads * shape.head_width
        self.qkv = Linear(shape.width, 3 * inner, self.has_bias)
        self.out = Linear(inner, shape.width, self.has_bias)

    def forward(self, x: Tensor, attend: Attend) -> Tensor:
        return self.leave(x, self.out(attend(self.qkv(self.enter(x)))))


class CrossAttention(Sublayer):
    """Attention over the source. The caller applies `kv` to the encoder's states, once."""

    def __init__(self, shape: Architecture, pre_norm: bool | None = None) -> None:
        super().__init__(shape, pre_norm)
        inner = shape.heads * shape.head_width
        self.q = Linear(shape.width, inner, self.has_bias)
        self.kv = Linear(shape.width, 2 * inner, self.has_bias)
        self.out = Linear(inner, shape.width, self.has_bias)

    def forward(self, x: Tensor, read: Attend) -> Tensor:
        return self.leave(x, self.out(read(self.q(self.enter(x)))))


class FeedForward(Sublayer):
    def __init__(self, shape: Architecture, hidden: int, pre_norm: bool | None = None) -> None:
        super().__init__(shape, pre_norm)
        self.gated = shape.gated
        self.activation = ACTIVATIONS[shape.activation]
        self.up = Linear(shape.width, hidden * (2 if shape.gated else 1), self.has_bias)
        self.down = Linear(hidden, shape.width, self.has_bias)
        self.product: Callable[[Tensor], Tensor] | None = None  # a faster way through both layers

    def forward(self, x: Tensor) -> Tensor:
        if self.product is not None:
            return self.leave(x, self.product(self.enter(x)))
        hidden = self.up(self.enter(x))
        if self.gated:
            gate, value = hidden.chunk(2, -1)
            hidden = self.activation(gate.clone()) * value  # the activation may work in place
        else:
            hidden = self.activation(hidden)
        return self.leave(x, self.down(hidden))


class EncoderLayer(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.attention = SelfAttention(shape)
        self.feed_forward = FeedForward(shape, shape.feed_forward)

    def forward(self, x: Tensor, attend: Attend) -> Tensor:
        return self.feed_forward(self.attention(x, attend))


class DecoderLayer(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.attention = SelfAttention(shape)
        self.cross = CrossAttention(shape)
        self.feed_forward = FeedForward(shape, shape.feed_forward)

    def forward(self, x: Tensor, attend: Attend, read: Attend) -> Tensor:
        return self.feed_forward(self.cross(self.attention(x, attend), read))
