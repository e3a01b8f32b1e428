"""The joint loss: translation, source tags and target tags."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.model.inputs import shift_right
from anaphor.model.rows import fill_up
from anaphor.model.transformer import Transformer
from anaphor.training.batches import Batch
from anaphor.training.cross_entropy import CrossEntropy


class Objective(nn.Module):
    """The network with its losses, as one module for data-parallel training to wrap."""

    def __init__(self, network: Transformer, start: int, smoothing: float) -> None:
        super().__init__()
        self.network = network
        self.start = start
        self.smoothing = smoothing
        self.cross_entropy = CrossEntropy(network.embedding)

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
        smoothing = self.smoothing if self.training else 0.0
        wanted = target.ids[target.real]  # no logits for padding
        translation = self.cross_entropy(after[target.real], wanted, smoothing)
        if network.mention is None or encoded.mention_logits is None:
            return F.pad(translation[None], (0, 2))
        predicted = network.mention.target_classifier(fill_up(before[target.real]))[: len(wanted)]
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
