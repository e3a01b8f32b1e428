"""The paper's additions: mention attention, its feed-forward layer and the two classifiers."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from anaphor.model.config import Architecture, Mentions
from anaphor.network.layers import Attend, CrossAttention, FeedForward, Linear


class Classifier(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.up = Linear(width, hidden)
        self.down = Linear(hidden, 1)

    def forward(self, states: Tensor) -> Tensor:
        """[..., width] to one logit each, [...]; above zero means a mention."""
        states = F.layer_norm(states, states.shape[-1:])  # baselines differ widely in scale
        return self.down(F.relu(self.up(states))).squeeze(-1)


class MentionBlock(nn.Module):
    """Sits on the decoder's final states.

    It is pre-norm in every family: a norm after it would change the baseline's logits even
    while the block adds nothing.
    """

    def __init__(self, shape: Architecture, config: Mentions) -> None:
        super().__init__()
        self.config = config
        self.attention = CrossAttention(shape, pre_norm=True)
        self.feed_forward = FeedForward(shape, config.feed_forward, pre_norm=True)
        self.source_classifier = Classifier(shape.width, config.classifier_width)
        self.target_classifier = Classifier(shape.width, config.classifier_width)

    def forward(self, states: Tensor, read: Attend, active: Tensor) -> Tensor:
        """`states`: [..., width]. `active`: [..., 1]; False where a source has no mention."""
        result = self.feed_forward(self.attention(states, read))
        if self.config.gate:
            gate = self.target_classifier(states).sigmoid()[..., None]
            result = states + gate * (result - states)
        return torch.where(active, result, states)

    def zero_outputs(self) -> None:
        """Zero both output projections, so that the block starts as the identity."""
        for parameter in (*self.attention.out.parameters(), *self.feed_forward.down.parameters()):
            nn.init.zeros_(parameter)
