"""Low-rank updates to a frozen baseline (Hu et al., 2021)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.network.layers import Linear, compute_type
from anaphor.network.transformer import Transformer

_DOWN, _UP = ".update_down", ".update_up"


class LowRank(nn.Module):
    """A linear layer whose weight is `weight + update_up @ update_down`."""

    def __init__(self, layer: Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        down = torch.randn(rank, layer.in_features) * layer.in_features**-0.5
        self.update_down = nn.Parameter(down)
        self.update_up = nn.Parameter(torch.zeros(layer.out_features, rank))
        self._frozen = self.weight.detach()
        self.product: Callable[[Tensor], Tensor] | None = None  # a faster way to the same result

    def forward(self, x: Tensor) -> Tensor:
        """[rows, inputs] to [rows, outputs]."""
        if self.product is not None:
            return self.product(x)
        x = x.to(compute_type(x))
        if (self._frozen.dtype, self._frozen.device) != (x.dtype, x.device):
            self._frozen = self.weight.detach().to(x)  # autocast would convert it at every call
        y = F.linear(x, self._frozen, self.bias)
        # In place: a separate sum would cost another pass over the widest tensors of the model.
        return y.addmm_(F.linear(x, self.update_down), self.update_up.T.to(y.dtype))


def add_updates(network: Transformer, rank: int) -> None:
    """Freeze the baseline and give each of its linear layers an update that starts at zero."""
    for name, parameter in network.embedding.named_parameters():
        parameter.requires_grad_(name.startswith("added"))
    for stack in (network.encoder, network.decoder):
        stack.requires_grad_(False)
        for name, layer in list(stack.named_modules()):
            if isinstance(layer, Linear):
                stack.set_submodule(name, LowRank(layer, rank))


def merge_updates(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Fold the updates into their weights, so that translating pays nothing for them."""
    merged = {name: value for name, value in weights.items() if not name.endswith((_DOWN, _UP))}
    for layer in (name.removesuffix(_UP) for name in weights if name.endswith(_UP)):
        up, down = weights[layer + _UP].float(), weights[layer + _DOWN].float()
        merged[f"{layer}.weight"] = torch.addmm(weights[f"{layer}.weight"], up, down)
    return merged
