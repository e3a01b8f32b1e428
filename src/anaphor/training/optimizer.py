"""Adam, with a learning rate for each kind of weight."""

import torch
from torch import Tensor, nn

from anaphor.network.adapter import LowRank
from anaphor.network.transformer import Transformer
from anaphor.training.recipe import Recipe

# The block's output projections write straight into the output layer, which magnifies their noise.
_BLOCK_OUTPUT = 0.1


def make_optimizer(network: Transformer, recipe: Recipe) -> torch.optim.Adam:
    """Adam, with each group's peak learning rate under "peak"."""
    training = recipe.training
    rate, new = training.learning_rate, training.new_learning_rate
    new = rate if new is None else new
    rates = {"": rate, "mention.": new}
    if recipe.model.baseline:
        # Adam's steps have a fixed size, and T5's embeddings are hundreds of times Marian's.
        size = float(network.embedding.weight.detach().std())
        rates["embedding.added"] = max(20 * size * new, new)
    groups: dict[str, list[nn.Parameter]] = {prefix: [] for prefix in rates}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            groups[max((p for p in rates if name.startswith(p)), key=len)].append(parameter)
    optimizer = torch.optim.Adam(
        [{"params": group, "peak": rates[prefix]} for prefix, group in groups.items() if group],
        betas=(0.9, 0.98),
        fused=True,
    )
    if training.relative_steps:
        _scale_steps(optimizer, _step_sizes(network, training.relative_steps))
    return optimizer


def _step_sizes(network: Transformer, factor: float) -> dict[Tensor, Tensor]:
    """How far each row moves, [rows, 1], as a multiple of Adam's step.

    T5's queries are a tenth the size of its other weights. A step that suits the others drowns
    them in noise, so a row's steps follow its size, as they did when T5 was trained.
    """
    sizes: dict[Tensor, Tensor] = {}
    for stack in (network.encoder, network.decoder):
        for layer in stack.modules():
            if isinstance(layer, LowRank | nn.Linear):
                learnt = layer.update_up if isinstance(layer, LowRank) else layer.weight
                sizes[learnt] = layer.weight.detach().square().mean(1, keepdim=True).sqrt()
    mean = torch.cat(list(sizes.values())).mean()
    sizes = {weight: size * factor / mean for weight, size in sizes.items()}
    if block := network.mention:
        for weight in (block.attention.out.weight, block.feed_forward.down.weight):
            sizes[weight] = weight.new_full((1, 1), _BLOCK_OUTPUT)
    return sizes


def _scale_steps(optimizer: torch.optim.Optimizer, sizes: dict[Tensor, Tensor]) -> None:
    """Adam has no rate for a row. But its step does not depend on the weight, so we take it from
    zero, scale it, and add it."""
    kept = {weight: torch.empty_like(weight) for weight in sizes}

    def before(*_: object) -> None:
        for weight, spare in kept.items():
            kept[weight], weight.data = weight.data, spare.zero_()

    def after(*_: object) -> None:
        for weight, values in kept.items():
            kept[weight], weight.data = weight.data, values.addcmul_(weight.data, sizes[weight])

    optimizer.register_step_pre_hook(before)
    optimizer.register_step_post_hook(after)
