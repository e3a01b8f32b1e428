"""A model, whole."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from anaphor.model.config import Baseline, ModelConfig
from anaphor.model.vocabulary import Vocabulary
from anaphor.network.transformer import Transformer


@dataclass
class Model:
    config: ModelConfig
    network: Transformer
    vocabulary: Vocabulary
    shortlist: Tensor | None = None  # the pieces seen on the target side of the training data
    hub: Baseline | None = None  # set if this is a hub checkpoint, unchanged
    card: Path | None = None
    # For experiments: marks a source's mentions, a byte a character, in place of the classifier.
    tagger: Callable[[str], bytes] | None = None


def build_network(config: ModelConfig, weights: dict[str, Tensor]) -> Transformer:
    network = Transformer(config)
    network.load_state_dict({name: value.float() for name, value in weights.items()}, assign=True)
    return network.eval()
