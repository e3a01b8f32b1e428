"""The joint loss: translation, source tags and target tags."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.model.inputs import shift_right
from anaphor.model.transformer import Transformer
from anaphor.training.batches import Batch


class SmoothedCrossEntropy(torch.autograd.Function):
    """Summed over tokens. It uses up its logits, [tokens, pieces], turning them into the gradient.

    They are the largest tensor of a step, and F.cross_entropy makes four more of that size.
    """

    @staticmethod
    def forward(ctx: Any, logits: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        logits = logits.detach().float()
        logits.sub_(logits.amax(1, keepdim=True))
        chosen = logits.gather(1, targets[:, None]).sum()
        mean = logits.mean(1).sum() if smoothing else 0.0
        total = logits.exp_().sum(1, keepdim=True)
        ctx.kept = (logits, total, targets, smoothing)
        return total.log().sum() - (1 - smoothing) * chosen - smoothing * mean

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor, None, None]:
        gradient, total, targets, smoothing = ctx.kept
        del ctx.kept
        gradient.mul_(scale / total)
        if smoothing:
            gradient.sub_(scale * smoothing / gradient.shape[1])
        gradient[torch.arange(len(targets), device=targets.device), targets] -= scale * (
            1 - smoothing
        )
        return gradient, None, None


class Objective(nn.Module):
    """The network with its losses, as one module for data-parallel training to wrap."""

    def __init__(self, network: Transformer, start: int, smoothing: float) -> None:
        super().__init__()
        self.network = network
        self.start = start
        self.smoothing = smoothing

    def forward(self, batch: Batch) -> Tensor:
        """The three losses, each summed over its tokens.

        Training masks with spaCy's tags and smooths the labels. Validation does as translating
        does: it masks with the classifier's predictions, and gives true log-probabilities.
        """
        network, (source, target) = self.network, batch
        tags = source.mentions if self.training else None
        encoded = network.encode(source.ids, source.real, source.words, tags)
        ids = shift_right(target.ids, self.start)
        before, after = network.decode(ids, network.memories(encoded), encoded.mentions)
        logits = network.embedding.logits(after[target.real])  # none for padding
        smoothing = self.smoothing if self.training else 0.0
        translation = SmoothedCrossEntropy.apply(logits, target.ids[target.real], smoothing)
        if network.mention is None or encoded.mention_logits is None:
            return F.pad(translation[None], (0, 2))
        predicted = network.mention.target_classifier(before[target.real])
        return torch.stack(
            [
                translation,
                _tag_loss(encoded.mention_logits[source.words], source.mentions[source.words]),
                _tag_loss(predicted, target.mentions[target.real]),
            ]
        )


def _tag_loss(logits: Tensor, tags: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits.float(), tags.float(), reduction="sum")


def token_counts(batch: Batch) -> Tensor:
    """What each of the three losses is a mean over."""
    targets = batch.target.real.sum()
    return torch.stack([targets, batch.source.words.sum(), targets])
