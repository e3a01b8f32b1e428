"""A training recipe: one TOML file, parsed into typed values. recipes/template.toml explains it."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from anaphor.errors import AnaphorError
from anaphor.languages import load_language
from anaphor.settings import bounded, parse
from anaphor.text.decoding import read_text
from anaphor.text.lines import split_lines, strip_end

FORMAT_VERSION = 5


@dataclass(frozen=True)
class Corpus:
    """Either `source` and `target` (line files or SGM), or `path` (TSV, JSON Lines or XML)."""

    source: str = ""
    target: str = ""
    docids: str = ""
    path: str = ""
    encoding: str = ""
    sample: float = bounded(1.0, 0.0, 1000.0)
    pronouns: float = bounded(0.0, 0.0, 1000.0)
    agreeing: float = bounded(0.0, 0.0, 1000.0)
    hinted: float = bounded(0.0, 0.0, 1000.0)
    rare: float = bounded(0.0, 0.0, 1000.0)
    screen: bool = False
    limit: int = bounded(0, 0)
    beside_recipe: bool = False

    @property
    def name(self) -> str:
        return self.path or self.source

    @property
    def teaches_pronouns(self) -> bool:
        return bool(self.pronouns or self.agreeing)

    @property
    def teaches_hints(self) -> bool:
        return bool(self.hinted or self.rare)


@dataclass(frozen=True)
class Data:
    train: tuple[Corpus, ...]
    dev: tuple[Corpus, ...]
    folder: str = "."
    source_language: str = "en"
    target_language: str = "de"
    max_length: int = bounded(256, 2)
    recipe_folder: str = ""  # of the corpora that are `beside_recipe`; by default the recipe's own


@dataclass(frozen=True)
class ModelSettings:
    baseline: str = ""
    prefix: str | None = None
    rank: int = bounded(0, 0)
    updates: str = ""
    # The rest shapes a model trained from scratch; the defaults are transformer_base.
    width: int = bounded(512, 2)
    heads: int = bounded(8, 1)
    feed_forward: int = bounded(2048, 1)
    encoder_layers: int = bounded(6, 1)
    decoder_layers: int = bounded(6, 1)


@dataclass(frozen=True)
class VocabularySettings:
    size: int = bounded(32_000, 16)
    min_character_count: int = bounded(500, 1)
    character_examples: int = bounded(1000, 0)
    character_repeats: int = bounded(1, 1)


@dataclass(frozen=True)
class MentionSettings:
    enabled: bool = False
    source_pipeline: str = "en_core_web_sm"
    target_pipeline: str = "de_core_news_sm"
    feed_forward: int = bounded(0, 0)
    classifier_width: int = bounded(256, 1)
    mask: bool = True
    gate: bool = False


@dataclass(frozen=True)
class ContextSettings:
    sentences: int = bounded(0, 0, 8)
    tokens: int = bounded(64, 1)
    share: float = bounded(0.5, 0.0, 1.0)


@dataclass(frozen=True)
class PronounSettings:
    plurals: float = bounded(1.0, 0.0, 1000.0)
    swapped: int = bounded(0, 0)
    empty: int = bounded(0, 0)
    neutral_margin: float = bounded(0.0, 0.0, 20.0)
    personal: int = bounded(0, 0)
    threshold: float = bounded(90.0, 50.0, 100.0)
    within: int = bounded(0, 0)


@dataclass(frozen=True)
class HintSettings:
    """For each kind, the share of the pairs that could have such a hint which get it."""

    address: float = bounded(0.0, 0.0, 1.0)
    term: float = bounded(0.0, 0.0, 1.0)
    name: float = bounded(0.0, 0.0, 1.0)
    value: float = bounded(0.0, 0.0, 1.0)
    gender: float = bounded(0.0, 0.0, 1.0)
    invented: float = bounded(0.5, 0.0, 1.0)
    label: float = bounded(0.0, 0.0, 1.0)

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(kind for kind, share in vars(self).items() if share and kind != "invented")


@dataclass(frozen=True)
class Augment:
    placeholders: float = bounded(0.0, 0.0, 1.0)
    fragments: float = bounded(0.0, 0.0, 1.0)


@dataclass(frozen=True)
class LossSettings:
    translation: float = bounded(10.0, 0.0)
    source_tags: float = bounded(1.0, 0.0)
    target_tags: float = bounded(1.0, 0.0)
    label_smoothing: float = bounded(0.1, 0.0, 0.99)
    antecedents: float = bounded(0.0, 0.0)
    pronoun_weight: float = bounded(1.0, 0.0)


@dataclass(frozen=True)
class Training:
    batch_tokens: int = bounded(4000, 1)
    accumulate: int = bounded(1, 1)
    learning_rate: float = bounded(5e-4, 0.0)
    new_learning_rate: float | None = None
    warmup_steps: int = bounded(4000, 1)
    clip_norm: float = bounded(0.0, 0.0)
    dropout: float = bounded(0.1, 0.0, 0.99)
    max_epochs: int = bounded(20, 0)
    max_steps: int = bounded(0, 0)
    max_tokens: int = bounded(0, 0)
    validate_every: int = bounded(1000, 1)
    save_every: int = bounded(200, 1)
    cooldown: float = bounded(0.0, 0.0, 1.0)
    relative_steps: float = bounded(0.0, 0.0)


@dataclass(frozen=True)
class Recipe:
    data: Data
    format_version: int = bounded(FORMAT_VERSION, 1)
    seed: int = bounded(1, 0)
    model: ModelSettings = field(default_factory=ModelSettings)
    vocabulary: VocabularySettings = field(default_factory=VocabularySettings)
    mentions: MentionSettings = field(default_factory=MentionSettings)
    augment: Augment = field(default_factory=Augment)
    loss: LossSettings = field(default_factory=LossSettings)
    training: Training = field(default_factory=Training)
    context: ContextSettings = field(default_factory=ContextSettings)
    pronouns: PronounSettings = field(default_factory=PronounSettings)
    hints: HintSettings = field(default_factory=HintSettings)


def load_recipe(path: Path, overrides: Sequence[str] = ()) -> Recipe:
    """`overrides` are `key=value`, such as `training.max_steps=10` or `data.train.0.sample=2`."""
    try:
        table = tomllib.loads("\n".join(map(strip_end, split_lines(read_text(path)))))
        for override in overrides:
            _override(table, override)
        version = table.get("format_version", FORMAT_VERSION)
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ValueError(f"recipe format {version} is newer than this Anaphor; upgrade it")
        recipe = parse(Recipe, table)
        _check(recipe)
    except ValueError as error:
        raise AnaphorError(f"{path}: {error}") from None
    data = recipe.data
    if data.recipe_folder or not any(corpus.beside_recipe for corpus in (*data.train, *data.dev)):
        return recipe
    return replace(recipe, data=replace(data, recipe_folder=str(path.parent)))


def _override(table: dict[str, Any], override: str) -> None:
    key, equals, text = override.partition("=")
    if not equals:
        raise ValueError(f"--set {override}: expected key=value")
    *parents, last = key.strip().split(".")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text  # a path or a name needs no quotes
    if last in ("folder", "baseline", "updates") and not isinstance(value, str):
        value = text  # nor does one such as 2017
    try:
        node: Any = table
        for part in parents:
            node = node[int(part)] if isinstance(node, list) else node.setdefault(part, {})
        node[int(last) if isinstance(node, list) else last] = value
    except (ValueError, IndexError, TypeError, AttributeError):
        raise ValueError(f"--set {override}: unknown key {key}") from None


def _check(recipe: Recipe) -> None:
    model, training = recipe.model, recipe.training
    for part, corpora in (("train", recipe.data.train), ("dev", recipe.data.dev)):
        if not corpora:
            raise ValueError(f"data.{part} lists no corpus")
        for i, corpus in enumerate(corpora):
            if not bool(corpus.source) == bool(corpus.target) != bool(corpus.path):
                raise ValueError(f"data.{part}.{i} needs either source and target, or path")
    for code in (recipe.data.source_language, recipe.data.target_language):
        if recipe.context.sentences and not load_language(code).grammar.forms:
            raise ValueError(f"context.sentences needs a [grammar] table in languages/{code}.toml")
    teaching = any(corpus.teaches_pronouns for corpus in recipe.data.train)
    made = recipe.pronouns.swapped + recipe.pronouns.empty + recipe.pronouns.within
    if (made or recipe.loss.antecedents) and not teaching:
        raise ValueError(
            "pronouns.swapped, pronouns.within, pronouns.empty and loss.antecedents need a corpus "
            "whose `pronouns` or `agreeing` is above 0"
        )
    if bool(recipe.hints.kinds) != any(corpus.teaches_hints for corpus in recipe.data.train):
        raise ValueError("[hints] and a corpus whose `hinted` is above 0 need each other")
    code = recipe.data.target_language
    if recipe.hints.address and not load_language(code).address.pronouns:
        raise ValueError(f"hints.address needs an [address] table in languages/{code}.toml")
    if model.rank and not model.baseline:
        raise ValueError("model.rank needs a model.baseline to update")
    if model.updates and not model.rank:
        raise ValueError("model.updates needs the model.rank that they have")
    if not model.baseline and (model.width % model.heads or model.width % 2):
        raise ValueError("model.width must be even and a multiple of model.heads")
    if not (training.max_epochs or training.max_steps or training.max_tokens):
        raise ValueError("set one of training.max_epochs, max_steps and max_tokens")
    if training.new_learning_rate is not None and not training.new_learning_rate >= 0:
        raise ValueError("training.new_learning_rate must be at least 0")
