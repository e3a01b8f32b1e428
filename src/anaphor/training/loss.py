"""The joint loss: translation, source tags, target tags and antecedents."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.network.attention import RecordingMemory
from anaphor.network.batches import shift_right
from anaphor.network.rows import fill_up
from anaphor.network.transformer import Transformer
from anaphor.training.batches import Batch
from anaphor.training.cross_entropy import CrossEntropy
from anaphor.training.data.example import LINKS, STRESSED
from anaphor.training.frozen import LikelyCrossEntropy

LOSSES = ("translation", "source_tag", "target_tag", "antecedent")


class Objective(nn.Module):
    """The network with its losses, as one module for data-parallel training to wrap."""

    def __init__(
        self, network: Transformer, start: int, smoothing: float, pronoun_weight: float = 1.0
    ) -> None:
        super().__init__()
        self.network = network
        self.start = start
        self.smoothing = smoothing
        self.pronoun_weight = pronoun_weight
        self.cross_entropy = CrossEntropy(network.embedding)
        self.shortcut: LikelyCrossEntropy | None = None  # takes its place in training, if set

    def twin(self) -> "Objective":
        """The same, with buffers of its own, for another thread."""
        twin = Objective(self.network, self.start, self.smoothing, self.pronoun_weight)
        twin.shortcut = self.shortcut
        return twin

    def forward(self, batch: Batch) -> Tensor:
        """The `LOSSES`, each summed over its tokens. The target's context is read, not learnt.

        Training masks with spaCy's tags and smooths the labels. Validation does as translating
        does: it masks with the classifier's predictions, and gives true log-probabilities.
        """
        network, (source, target) = self.network, batch
        tags = source.mentions if self.training else None
        encoded = network.encode(source.ids, source.real, source.words, tags)
        ids = shift_right(target.ids, self.start)
        reads = [RecordingMemory(memory) for memory in network.memories(encoded, ids)]
        before, after = network.decode(ids, reads, encoded.mentions)
        smoothing = self.smoothing if self.training else 0.0
        wanted = target.ids[target.own]
        weights = torch.where(target.bits[target.own] & STRESSED > 0, self.pronoun_weight, 1.0)
        if self.shortcut and self.training:
            translation = self.shortcut(after[target.own], wanted, weights)
        else:
            translation = self.cross_entropy(after[target.own], wanted, smoothing, weights)
        if network.mention is None or encoded.mention_logits is None:
            return F.pad(translation[None], (0, len(LOSSES) - 1))
        predicted = network.mention.target_classifier(fill_up(before[target.own]))[: len(wanted)]
        source_tags = _tag_loss(encoded.mention_logits[source.words], source.mentions[source.words])
        target_tags = _tag_loss(predicted, target.mentions[target.own])
        antecedents = _antecedent_loss(reads[-1], _antecedents(batch))
        return torch.stack([translation, source_tags, target_tags, antecedents])


def _tag_loss(logits: Tensor, tags: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits.float(), tags.float(), reduction="sum")


def _antecedents(batch: Batch) -> Tensor:
    """Which source tokens each target token may point at: [batch, target, source]."""
    return batch.target.bits[:, :, None] & batch.source.bits[:, None] & sum(LINKS) > 0


def _antecedent_loss(mention_attention: RecordingMemory, allowed: Tensor) -> Tensor:
    """Agreement may leave several candidates. Their sum counts, so the model picks among them."""
    if not allowed.any():
        return torch.zeros((), device=allowed.device)
    hit = (mention_attention.weights() * allowed).sum(2)[allowed.any(2)]
    return -(hit + 1e-6).log().sum()


def token_counts(batch: Batch) -> Tensor:
    """What each of the losses is a mean over."""
    targets, pointing = batch.target.own.sum(), _antecedents(batch).any(2).sum()
    return torch.stack([targets, batch.source.words.sum(), targets, pointing])
