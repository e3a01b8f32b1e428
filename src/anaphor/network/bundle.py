"""A model, whole."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from anaphor.model.config import Baseline, ModelConfig
from anaphor.model.tensors import Array
from anaphor.model.vocabulary import Vocabulary
from anaphor.network.transformer import Transformer


@dataclass
class Model:
    """With its network built. `StoredModel` explains the other fields."""

    config: ModelConfig
    network: Transformer
    vocabulary: Vocabulary
    shortlist: Array | None = None
    hub: Baseline | None = None
    tagger: Callable[[str], bytes] | None = None


def build_network(config: ModelConfig, weights: dict[str, Tensor]) -> Transformer:
    network = Transformer(config)
    network.load_state_dict({name: value.float() for name, value in weights.items()}, assign=True)
    return network.eval()
