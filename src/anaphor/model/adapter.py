"""Low-rank updates to a frozen baseline (Hu et al., 2021)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.model.layers import Linear
from anaphor.model.transformer import Transformer

_DOWN, _UP = ".update_down", ".update_up"


class LowRank(nn.Module):
    """A linear layer whose weight is `weight + update_up @ update_down`."""

    def __init__(self, layer: Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        down = torch.randn(rank, layer.in_features) * layer.in_features**-0.5
        self.update_down = nn.Parameter(down)
        self.update_up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, x: Tensor) -> Tensor:
        flat = x.reshape(-1, x.shape[-1])
        y = F.linear(flat, self.weight, self.bias)
        # In place: a separate sum would cost another pass over the widest tensors of the model.
        y.addmm_(F.linear(flat, self.update_down), self.update_up.T.to(y.dtype))
        return y.view(*x.shape[:-1], -1)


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
