"""Linear layers in bf16. Everything between them stays in fp32."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class FloatLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, precision: str) -> None:
        super().__init__()
        dtype = torch.bfloat16 if precision == "bf16" else torch.float32
        self.weight = weight.detach().to(dtype)
        self.bias = None if bias is None else bias.detach().to(dtype)

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x.to(self.weight.dtype), self.weight, self.bias).float()


def set_precision(network: nn.Module, precision: str) -> None:
    """Replace the network's linear layers in place. The classifiers, which are small, stay."""
    for parent_name, parent in list(network.named_modules()):
        for name, layer in list(parent.named_children()):
            if isinstance(layer, nn.Linear) and not parent_name.endswith("classifier"):
                setattr(parent, name, FloatLinear(layer.weight, layer.bias, precision))
