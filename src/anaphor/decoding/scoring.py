"""Given translations: their scores, and where the model looks while it reads them."""

from collections.abc import Sequence

import torch
from torch import Tensor

from anaphor.documents.passage import Links
from anaphor.errors import AnaphorError
from anaphor.model.attention import Memory
from anaphor.model.bundle import Model
from anaphor.model.inputs import Inputs, Tokens, by_length, encode, pad, shift_right
from anaphor.progress import Progress, silent

_BATCH_TOKENS = 1024
MAX_TOKENS = 2048  # attention's memory grows with the square of the length


def _require_fit(model: Model, sides: Sequence[Tokens], side: str) -> None:
    shape = model.config.architecture
    limit = MAX_TOKENS if shape.family == "t5" else shape.max_length
    for number, tokens in enumerate(sides, 1):
        if len(tokens) > limit:
            raise AnaphorError(
                f"{side} line {number} has {len(tokens)} tokens; the model takes {limit}"
            )


def _targets(model: Model, targets: Sequence[Tokens]) -> tuple[Tensor, Tensor, Tensor]:
    """The decoder's inputs, the tokens to predict, and which are not padding."""
    ids = pad([target.ids for target in targets], -1, model.network.device)
    wanted = ids.clamp(min=0)
    return shift_right(wanted, model.vocabulary.specials.start), wanted, ids >= 0


@torch.inference_mode()
def score(
    model: Model, sources: Sequence[str], targets: Sequence[str], progress: Progress = silent
) -> list[float]:
    """Summed negative log-probabilities. A source is encoded once for all its targets."""
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    source_tokens = {text: inputs.source(text) for text in dict.fromkeys(sources)}
    target_tokens = [inputs.target(text) for text in targets]
    _require_fit(model, [source_tokens[text] for text in sources], "source")
    _require_fit(model, target_tokens, "target")
    # Equal pairs are scored once, so that they tie exactly.
    variants: dict[str, dict[tuple[int, ...], Tokens]] = {}
    for text, target in zip(sources, target_tokens, strict=True):
        variants.setdefault(text, {})[tuple(target.ids)] = target
    texts = list(variants)
    lengths = [max(len(source_tokens[t]), *map(len, variants[t])) for t in texts]
    scores: dict[tuple[str, tuple[int, ...]], float] = {}
    total = sum(map(len, variants.values()))
    for batch in by_length(lengths, _BATCH_TOKENS):
        source = encode(model, [source_tokens[texts[i]] for i in batch])
        memories = network.memories(source)
        pairs = [(row, t) for row, i in enumerate(batch) for t in variants[texts[i]].values()]
        for part in by_length([len(target) for _, target in pairs], _BATCH_TOKENS // 2):
            rows = torch.tensor([pairs[i][0] for i in part], device=network.device)
            ids, wanted, real = _targets(model, [pairs[i][1] for i in part])
            reads = [memory.select(rows) for memory in memories]
            _, states = network.decode(ids, reads, source.mentions[rows])
            logits = network.embedding.logits(states[real])
            losses = torch.zeros_like(real, dtype=torch.float32)
            losses[real] = torch.nn.functional.cross_entropy(logits, wanted[real], reduction="none")
            for i, loss in zip(part, losses.sum(1).tolist(), strict=True):
                row, target = pairs[i]
                scores[texts[batch[row]], tuple(target.ids)] = loss
            progress("Scoring", len(scores), total)
    return [scores[text, tuple(t.ids)] for text, t in zip(sources, target_tokens, strict=True)]


class _Watched:
    """A memory that remembers where it was read, averaged over heads."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def __call__(self, query: Tensor) -> Tensor:
        self.weights = self.memory.weights(query).mean(1)
        return self.memory(query)


@torch.inference_mode()
def link(model: Model, pairs: Sequence[tuple[str, str]]) -> list[Links]:
    """Which source tokens each target token translates, read from the decoder's attention."""
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    tokens = [(inputs.source(source), inputs.target(target)) for source, target in pairs]
    links: dict[int, Links] = {}
    for batch in by_length([max(map(len, pair)) for pair in tokens], _BATCH_TOKENS):
        source = encode(model, [tokens[i][0] for i in batch])
        reads = [_Watched(memory) for memory in network.memories(source)]
        network.decode(_targets(model, [tokens[i][1] for i in batch])[0], reads, source.mentions)
        layers = torch.stack([read.weights for read in reads[: len(network.decoder.layers)]])
        weights = _combine(layers).cpu().numpy()
        for row, i in enumerate(batch):
            here, there = tokens[i]
            words = [j for j, word in enumerate(here.words) if word]
            spans = [here.spans[j] for j in words]
            links[i] = Links(spans, there.spans[:-1], weights[row, : len(there) - 1][:, words])
    return [links[i] for i in range(len(pairs))]


def _combine(layers: Tensor) -> Tensor:
    """[layers, batch, target, source] to [batch, target - 1, source].

    The lowest layers, as they read a token, look at its source word far more surely than any
    layer does while it writes that token. Squaring takes out the haze over the other words.
    """
    return layers[: max(1, len(layers) // 3), :, 1:].mean(0).square()
