"""Which words of a translation stand for which words of its source."""

from collections.abc import Sequence

import torch
from torch import Tensor

from anaphor.documents.passage import Links
from anaphor.model.attention import Watched
from anaphor.model.bundle import Model
from anaphor.model.inputs import Inputs, by_length, encode, pad, shift_right

_BATCH_TOKENS = 1024


@torch.inference_mode()
def link(model: Model, pairs: Sequence[tuple[str, str]]) -> list[Links]:
    """Which source tokens each target token translates, read from the decoder's attention."""
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    tokens = [(inputs.source(source), inputs.target(target)) for source, target in pairs]
    links: dict[int, Links] = {}
    depth = max(1, len(network.decoder.layers) // 3)
    for batch in by_length([max(map(len, pair)) for pair in tokens], _BATCH_TOKENS):
        source = encode(model, [tokens[i][0] for i in batch])
        reads = [Watched(memory) for memory in network.memories(source, depth=depth)]
        ids = pad([tokens[i][1].ids for i in batch], 0, network.device)
        network.decode(shift_right(ids, model.vocabulary.specials.start), reads, source.mentions)
        weights = _combine(torch.stack([read.weights() for read in reads])).cpu().numpy()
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
    return layers[:, :, 1:].mean(0).square()
