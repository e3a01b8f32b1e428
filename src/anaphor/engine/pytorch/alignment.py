"""Which words of a translation stand for which words of its source."""

from collections.abc import Sequence

import torch
from torch import Tensor

from anaphor.engine.protocol import BATCH_TOKENS
from anaphor.model.inputs import Inputs, by_length
from anaphor.network.attention import RecordingMemory
from anaphor.network.batches import encode, pad, shift_right
from anaphor.network.bundle import Model
from anaphor.text.pairs import SentencePair, SoftAlignment


@torch.inference_mode()
def align_by_attention(model: Model, pairs: Sequence[SentencePair]) -> list[SoftAlignment]:
    """Which source tokens each target token translates, read from the decoder's attention."""
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    tokens = [inputs.pair(*pair) for pair in pairs]
    alignments: dict[int, SoftAlignment] = {}
    depth = max(1, len(network.decoder.layers) // 3)
    for batch in by_length([max(map(len, pair)) for pair in tokens], BATCH_TOKENS):
        source = encode(model, [tokens[i][0] for i in batch])
        reads = [RecordingMemory(memory) for memory in network.memories(source, depth=depth)]
        ids = pad([tokens[i][1].ids for i in batch], 0, network.device)
        network.decode(shift_right(ids, model.vocabulary.specials.start), reads, source.mentions)
        weights = _combine(torch.stack([read.weights() for read in reads])).cpu().numpy()
        for row, i in enumerate(batch):
            source_tokens, target_tokens = tokens[i]
            words = [j for j, word in enumerate(source_tokens.words) if word]
            spans = [source_tokens.spans[j] for j in words]
            own = weights[row, : len(target_tokens) - 1][:, words]
            alignments[i] = SoftAlignment(spans, target_tokens.spans[:-1], own)
    return [alignments[i] for i in range(len(pairs))]


def _combine(layers: Tensor) -> Tensor:
    """[layers, batch, target, source] to [batch, target - 1, source].

    The lowest layers, as they read a token, look at its source word far more surely than any
    layer does while it writes that token. Squaring takes out the haze over the other words.
    """
    return layers[:, :, 1:].mean(0).square()
