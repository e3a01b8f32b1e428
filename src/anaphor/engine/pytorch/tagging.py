"""Runs the two mention classifiers."""

from collections.abc import Sequence

import torch

from anaphor.engine.mentions import marked_words
from anaphor.engine.protocol import BATCH_TOKENS
from anaphor.model.inputs import Inputs, by_length
from anaphor.network.batches import encode, pad, shift_right
from anaphor.network.bundle import Model
from anaphor.text.spans import Span


@torch.inference_mode()
def tag_mentions(
    model: Model, sources: Sequence[str], targets: Sequence[str] | None
) -> list[tuple[list[Span], list[Span]]]:
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    tokens = list(map(inputs.pair, sources, targets or [""] * len(sources)))
    lengths = [max(map(len, pair)) for pair in tokens]
    mentions: list[tuple[list[Span], list[Span]]] = [([], []) for _ in sources]
    for batch in by_length(lengths, BATCH_TOKENS):
        if network.mention is None or lengths[batch[-1]] > network.shape.max_length:
            break
        source = encode(model, [tokens[i][0] for i in batch])
        assert source.mention_logits is not None
        for i, logits in zip(batch, source.mention_logits.tolist(), strict=True):
            mentions[i][0].extend(marked_words(sources[i], tokens[i][0], logits))
        if targets:
            ids = pad([tokens[i][1].ids for i in batch], 0, network.device)
            ids = shift_right(ids, model.vocabulary.specials.start)
            states, _ = network.decode(ids, network.memories(source), source.mentions)
            rows = network.mention.target_classifier(states).tolist()
            for i, logits in zip(batch, rows, strict=True):
                mentions[i][1].extend(marked_words(targets[i], tokens[i][1], logits))
    return mentions
