"""Fast linear layers for running a model. Everything between them stays in fp32."""

import time
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.engine.pytorch.hardware import cpu_has, has_fast_bf16
from anaphor.errors import AnaphorError
from anaphor.network.layers import FeedForward
from anaphor.network.rows import fill_up, height

PRECISIONS = ("auto", "fp32", "bf16", "int8")


class FloatLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = weight.detach().to(dtype)
        self.bias = None if bias is None else bias.detach().to(dtype)

    def forward(self, x: Tensor) -> Tensor:
        if self.weight.dtype == x.dtype:
            return F.linear(x, self.weight, self.bias)
        rows = x.flatten(0, -2)
        y = F.linear(fill_up(rows.to(self.weight.dtype)), self.weight, self.bias)
        return y[: len(rows)].float().unflatten(0, x.shape[:-1])


class PackedLinear(nn.Module):
    """fp32 through oneDNN. PyTorch's default, MKL, takes twice as long on AMD's AVX-512."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), 256)
        self.bias = None if bias is None else bias.detach().clone()

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        padded = fill_up(rows)
        y = torch.ops.mkldnn._linear_pointwise(padded, self.packed, self.bias, "none", [], "")
        return y[: len(rows)].unflatten(0, x.shape[:-1])


class Int8Linear(nn.Module):
    """oneDNN's int8 product, with a scale for each output and for each row of the input.

    One scale for the whole input would be cheaper, but T5's outliers make it coarse, and a
    sentence's translation would depend on the rest of its batch.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, *, positive: bool = False) -> None:
        """`positive`: the input is never negative, so it needs no bit for the sign."""
        super().__init__()
        weight = weight.detach()
        size = weight.abs()
        if not cpu_has("avx512_vnni", "avx_vnni", "amx_int8", "neon"):
            # Without VNNI, neighbouring products are summed in 16 bits, which must not overflow.
            size = F.pad(size, (0, size.shape[1] % 2))
            size = size[:, 0::2] + size[:, 1::2]
        self.scales = size.amax(1).clamp(min=1e-20) / 127
        rounded = (weight / self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(1, dtype=torch.int64)
        self.bias = None if bias is None else bias.detach().clone()
        self.positive = positive
        self.zero = 0 if positive else 128
        # A half more, as the conversion rounds down; a whole row, as a scalar is not vectorised.
        self.offset = torch.full(weight.shape[1:], self.zero + 0.5)
        self.top = torch.tensor(255.0 if positive else 127.0)

    def forward(self, x: Tensor) -> Tensor:
        """[rows, inputs] to [rows, outputs]."""
        rows, inputs = x.shape
        peak = x.amax(1, keepdim=True)
        if not self.positive:
            peak = peak.maximum(x.amin(1, keepdim=True).neg_())  # `abs` would copy all of x
        scale = self.top / peak.clamp_(min=1e-20)
        levels = torch.empty(height(rows), inputs, dtype=torch.uint8)
        levels[:rows] = torch.addcmul(self.offset, x, scale).to(torch.int16)
        y = torch.ops.onednn.qlinear_pointwise.default(
            *(levels, 1.0, self.zero, self.packed, self.scales, self.zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        )[:rows].mul_(scale.reciprocal_())
        return y if self.bias is None else y.add_(self.bias)


def make_linear(weight: Tensor, bias: Tensor | None, precision: str) -> nn.Module:
    if precision == "int8":
        return Int8Linear(weight, bias)
    if precision == "fp32" and weight.is_cpu and cpu_has("avx512_f") and kernel_works(PackedLinear):
        return PackedLinear(weight, bias)
    return FloatLinear(weight, bias, torch.bfloat16 if precision == "bf16" else torch.float32)


def set_precision(network: nn.Module, precision: str) -> None:
    """Replace the network's linear layers in place. The classifiers, which are small, stay."""
    for parent_name, parent in list(network.named_modules()):
        after_relu = isinstance(parent, FeedForward) and parent.activation is F.relu_
        for name, layer in list(parent.named_children()):
            if not isinstance(layer, nn.Linear) or parent_name.endswith("classifier"):
                continue
            if precision == "int8" and name == "down" and after_relu and not parent.gated:
                setattr(parent, name, Int8Linear(layer.weight, layer.bias, positive=True))
            else:
                setattr(parent, name, make_linear(layer.weight, layer.bias, precision))
    for parameter in network.parameters():
        parameter.data = parameter.data.clone()  # lets go of the mapped fp32 file


def choose_precision(name: str, device: torch.device, *, scoring: bool = False) -> str:
    """Resolve `auto`. Scores are compared to small margins, so they stay fp32 unless asked."""
    if name not in PRECISIONS:
        raise AnaphorError(f"unknown precision {name!r}; use one of {', '.join(PRECISIONS)}")
    if name == "int8" and not (device.type == "cpu" and kernel_works(Int8Linear)):
        raise AnaphorError(f"PyTorch has no int8 kernel for this {device.type}; use fp32 or bf16")
    if name != "auto":
        return name
    if scoring:
        return "fp32"
    if device.type == "cpu" and kernel_works(Int8Linear) and (cpu_has("avx2") or _int8_is_faster()):
        return "int8"
    return "bf16" if has_fast_bf16(device) else "fp32"


def _sample() -> tuple[Tensor, Tensor]:
    random = torch.Generator().manual_seed(0)
    return torch.randn(64, 512, generator=random), torch.randn(512, 512, generator=random)


@cache
def kernel_works(kind: Callable[[Tensor, None], nn.Module]) -> bool:
    """Builds of PyTorch differ in which oneDNN kernels they have, so try this one."""
    x, weight = _sample()
    try:
        error = kind(weight, None)(x) - x @ weight.T
    except (AttributeError, RuntimeError):
        return False
    return bool(error.norm() < 0.05 * (x @ weight.T).norm())


@cache
def _int8_is_faster() -> bool:
    """Off x86, oneDNN may fall back to a reference kernel that is far slower than fp32."""
    x, weight = _sample()

    def seconds(layer: Callable[[Tensor], Tensor]) -> float:
        started = time.perf_counter()
        layer(x)
        return time.perf_counter() - started

    layers = (make_linear(weight, None, "int8"), make_linear(weight, None, "fp32"))
    int8, fp32 = (min(seconds(layer) for _ in range(10)) for layer in layers)
    return int8 < fp32
