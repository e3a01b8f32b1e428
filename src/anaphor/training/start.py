"""The model that a run starts from."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from anaphor.errors import AnaphorError
from anaphor.model.config import Architecture, Mentions, ModelConfig
from anaphor.model.stored import StoredModel, open_model
from anaphor.model.vocabulary import Vocabulary
from anaphor.network.adapter import add_updates
from anaphor.network.bundle import Model
from anaphor.network.folder import load_model
from anaphor.network.layers import Dropout, Linear
from anaphor.network.transformer import Transformer
from anaphor.text.marks import ADDRESS, CLOSE, COPY, GENDER, INFLECT, OPEN, PLACEHOLDERS
from anaphor.training.pieces import extend, find_spellings, learn_bpe
from anaphor.training.recipe import Recipe

# A baseline already copies lone capitals, so each placeholder starts out near one of them.
_TWINS = dict(zip(PLACEHOLDERS, "XYZQKWVJ", strict=True))
# And each mark of a hint near the sign that a person might write for it.
_TWINS |= {OPEN: "▁[", CLOSE: "]", INFLECT: "▁=", COPY: "▁=", GENDER: ",", ADDRESS: ":"}


def starting_model(recipe: Recipe, data_key: str) -> Model:
    base = load_model(recipe.model.baseline) if recipe.model.baseline else None
    torch.manual_seed(recipe.seed)
    earlier = open_model(recipe.model.updates) if recipe.model.updates else None
    known = earlier or base
    vocabulary = known.vocabulary if known else learn_bpe(recipe, data_key)
    vocabulary = extend(vocabulary, recipe, data_key)
    config = _config(recipe, known, vocabulary)
    spellings = {*config.spellings, *find_spellings(vocabulary, recipe, data_key)}
    config = replace(config, spellings=tuple(sorted(spellings)))
    network = Transformer(config)
    if base is None:
        _initialise(network)
        for rows in (network.embedding.weight, network.embedding.added):
            nn.init.normal_(rows, std=config.architecture.width**-0.5)
    else:
        if network.mention is not None:
            _initialise(network.mention)
            if config.architecture.family == "t5":  # its attention does not scale the scores
                network.mention.attention.q.weight.data *= config.architecture.head_width**-0.5
            network.mention.zero_outputs()
        weights = base.network.state_dict()
        for new, old in (("added", "weight"), ("added_output", "output")):
            if (name := f"embedding.{new}") in weights:
                weights[name] = _added_rows(weights[f"embedding.{old}"], weights[name], vocabulary)
        network.load_state_dict(network.state_dict() | weights)
    if recipe.model.rank:
        add_updates(network, recipe.model.rank)
    if earlier:
        _take_over(network, earlier, recipe)
    for module in network.modules():
        if isinstance(module, Dropout):
            module.rate = recipe.training.dropout
    shortlist = known.shortlist if known else None
    return Model(config, network, vocabulary, shortlist, hub=base.hub if base else None)


@torch.no_grad()
def _take_over(network: Transformer, earlier: StoredModel, recipe: Recipe) -> None:
    """Give the weights that learn the values that they have in an earlier low-rank model."""
    with earlier.open_weights() as stored:
        for name, weight in network.named_parameters():
            if not weight.requires_grad:
                continue
            old = torch.tensor(stored[name]) if name in stored else None
            own = weight[: len(old)] if old is not None and "embedding" in name else weight
            if old is None or old.shape != own.shape:
                raise AnaphorError(
                    f"{recipe.model.updates}: holds no updates of rank {recipe.model.rank} "
                    f"to {recipe.model.baseline}"
                )
            own.copy_(old)


def _config(
    recipe: Recipe, base: Model | StoredModel | None, vocabulary: Vocabulary
) -> ModelConfig:
    wanted, data = recipe.model, recipe.data
    languages = (data.source_language, data.target_language)
    if base is None:
        shape = Architecture(
            family="marian",
            vocabulary_size=len(vocabulary.own_pieces),
            width=wanted.width,
            heads=wanted.heads,
            head_width=wanted.width // wanted.heads,
            feed_forward=wanted.feed_forward,
            encoder_layers=wanted.encoder_layers,
            decoder_layers=wanted.decoder_layers,
            input_scale=wanted.width**0.5,
        )
        config = ModelConfig(shape, *languages)
    else:
        config = base.config
        own = (config.source_language, config.target_language)
        if config.prefix and own != languages and wanted.prefix is None:
            raise AnaphorError(
                f"{wanted.baseline} is prompted with {config.prefix!r}; "
                f"set model.prefix for {'-'.join(languages)}"
            )
    mentions, settings = config.mentions, recipe.mentions
    if mentions and not settings.enabled:
        raise AnaphorError(f"{wanted.baseline} has mention parts; set mentions.enabled = true")
    if settings.enabled:
        hidden = settings.feed_forward or config.architecture.feed_forward
        mentions = mentions or Mentions(hidden, settings.classifier_width)
        points = mentions.points or recipe.loss.antecedents > 0
        mentions = replace(mentions, mask=settings.mask, gate=settings.gate, points=points)
    return replace(
        config,
        source_language=data.source_language,
        target_language=data.target_language,
        prefix=config.prefix if wanted.prefix is None else wanted.prefix,
        context=recipe.context.sentences,
        context_tokens=recipe.context.tokens,
        neutral_margin=recipe.pronouns.neutral_margin,
        threshold=recipe.pronouns.threshold,
        mentions=mentions,
        added=vocabulary.added,
        placeholders=config.placeholders or recipe.augment.placeholders > 0,
        hints=tuple(dict.fromkeys((*config.hints, *recipe.hints.kinds))),
    )


def _initialise(module: nn.Module) -> None:
    for layer in module.modules():
        if isinstance(layer, Linear):
            nn.init.xavier_uniform_(layer.weight)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)


def _added_rows(rows: Tensor, learnt: Tensor, vocabulary: Vocabulary) -> Tensor:
    """Rows for all added characters, after those that the baseline has `learnt`.

    A baseline writes its unknown token where a missing letter belongs, so that is where the
    letter starts. Its other case, if known, says what may follow it: without that, Ä and Ö stay
    so alike that "Äffnen" is written. Noise tells the rest apart.
    """
    known, ids = torch.cat([rows, learnt]), vocabulary.ids
    new = []
    for character in vocabulary.added[len(learnt) :]:
        row = known[ids.get(_TWINS.get(character, ""), vocabulary.specials.unknown)]
        if (other := ids.get(character.swapcase(), len(known))) < len(known):
            row = row + 0.4 * (known[other] - rows.mean(0))
        spread = 0.5 if character in _TWINS else 0.1
        new.append(row + torch.randn_like(row) * rows.std(0) * spread)
    return torch.vstack([learnt, *new])
