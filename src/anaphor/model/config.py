"""What a model is, apart from its weights."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Architecture:
    """`t5`: pre-norm, RMS norm, relative positions. `marian`: post-norm, sinusoidal positions."""

    family: Literal["t5", "marian"]
    vocabulary_size: int  # without added pieces
    width: int
    heads: int
    head_width: int
    feed_forward: int
    encoder_layers: int
    decoder_layers: int
    activation: Literal["relu", "gelu", "gelu_new", "silu"] = "relu"
    gated: bool = False
    tied: bool = True
    input_scale: float = 1.0
    output_scale: float = 1.0
    norm_epsilon: float = 1e-5
    position_buckets: int = 32
    position_distance: int = 128
    max_length: int = 512


@dataclass(frozen=True)
class Mentions:
    feed_forward: int
    classifier_width: int
    mask: bool = True  # False lets the block attend to every token: a control for experiments
    gate: bool = False  # True scales the block by the target classifier's prediction
    points: bool = False  # whether its attention was taught to find antecedents


@dataclass(frozen=True)
class Baseline:
    """A checkpoint on the Hugging Face hub, pinned."""

    id: str
    revision: str
    sha256: str


@dataclass(frozen=True)
class ModelConfig:
    architecture: Architecture
    source_language: str
    target_language: str
    prefix: str = ""
    context: int = 0  # earlier sentences that the model was trained with
    mentions: Mentions | None = None
    added: tuple[str, ...] = ()  # characters appended to the vocabulary
    spellings: tuple[str, ...] = ()  # how the corpus goes on after each added letter
    placeholders: bool = False  # whether the model has learnt to copy them
    training: dict[str, Any] = field(default_factory=dict)
    context_tokens: int = 64  # source tokens of the earlier sentences together, if more than one
    neutral_margin: float = 0.0  # nats; undoes the training data's lean towards gendered pronouns
    hints: tuple[str, ...] = ()  # the kinds that it has learnt: "address", "label", and `Hint`'s
    threshold: float = 90.0  # the confidence, up to 100, at which `check` flags a pronoun
