"""One Transformer for T5, Marian and the paper's transformer_base, with optional mention parts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from anaphor.model.config import Architecture, ModelConfig
from anaphor.network.attention import Memory, mask_bias, self_attend
from anaphor.network.embeddings import Embedding, RelativePositions, sinusoids
from anaphor.network.layers import Attend, DecoderLayer, Dropout, EncoderLayer, make_norm
from anaphor.network.mentions import MentionBlock
from anaphor.network.rows import Rows
from anaphor.text.marks import SEPARATOR


@dataclass(frozen=True)
class Source:
    """An encoded batch. `states`: [batch, length, width]; the others: [batch, length]."""

    states: Tensor
    real: Tensor  # not padding
    mentions: Tensor  # what the mention block may attend to
    mention_logits: Tensor | None
    # Which sentence each token is of, from 0; -1 for the prefix and the end. None with no context.
    sentences: Tensor | None = None


@dataclass(frozen=True)
class Tree:
    """Several targets in one row, with their common start written once. Both [batch, length]."""

    positions: Tensor  # of each token in its own target
    branches: Tensor  # 0 for the common start, which all see; else which target a token is of


class Stack(nn.Module):
    def __init__(self, shape: Architecture, *, causal: bool) -> None:
        super().__init__()
        t5 = shape.family == "t5"
        layer = DecoderLayer if causal else EncoderLayer
        count = shape.decoder_layers if causal else shape.encoder_layers
        self.layers = nn.ModuleList(layer(shape) for _ in range(count))
        self.positions = RelativePositions(shape, causal=causal) if t5 else None
        self.norm = make_norm(shape) if t5 else nn.Identity()
        self.dropout = Dropout()

    def position_bias(self, offsets: Tensor) -> Tensor:
        """Key position less query position, [...], to [heads or 1, ...]."""
        if self.positions is None:
            return torch.zeros(1, *offsets.shape, device=offsets.device)
        return self.positions(offsets)

    def place(self, x: Tensor, positions: Tensor) -> Tensor:
        if self.positions is None:
            x = x + sinusoids(positions, x.shape[-1])
        return self.dropout(x)


class Transformer(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.shape = shape = config.architecture
        self.embedding = Embedding(shape, len(config.added))
        self.encoder = Stack(shape, causal=False)
        self.decoder = Stack(shape, causal=True)
        self.mention = MentionBlock(shape, config.mentions) if config.mentions else None
        added = config.added
        self.separator = shape.vocabulary_size + added.index(SEPARATOR) if config.context else -1

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def encode(
        self, ids: Tensor, real: Tensor, words: Tensor, tags: Tensor | None = None
    ) -> Source:
        """All [batch, length]. Only `words` can be mentions: those in `tags`, or else predicted."""
        positions = torch.arange(ids.shape[1], device=ids.device)
        bias = self.encoder.position_bias(positions - positions[:, None]) + mask_bias(real)
        rows = Rows(*ids.shape)
        attend = rows.around(partial(self_attend, shape=self.shape, bias=bias))
        x = rows.flat(self.encoder.place(self.embedding(ids), positions))
        for layer in self.encoder.layers:
            x = layer(x, attend)
        x = self.encoder.norm(x)
        states, ends = rows.batch(x), ids == self.separator
        sentences = None
        if self.separator >= 0 and ends.any():
            sentences = torch.where(words | ends, ends.cumsum(1) - ends.long(), -1)
        if self.mention is None:
            return Source(states, real, torch.zeros_like(real), None, sentences)
        logits = rows.batch(self.mention.source_classifier(x))
        mentions = words & (logits > 0 if tags is None else tags)
        allowed = mentions if self.mention.config.mask else real
        return Source(states, real, allowed, logits, sentences)

    def memories(
        self, source: Source, ids: Tensor | None = None, *, depth: int | None = None
    ) -> list[Memory]:
        """What each decoder layer reads of the source, and last what the mention block reads.

        A layer reads only the sentence that it is translating, as its baseline did. The mention
        block reads the mentions of them all. `ids`, [batch, length], are the decoder's inputs,
        which are needed if there is a context. With `depth`, only so many of the lowest layers get
        a memory, and `decode` stops after them.
        """
        bias, rows = mask_bias(source.real), Rows(*source.real.shape)
        if source.sentences is not None and ids is not None:
            keys, queries = source.sentences[:, None], (ids == self.separator).cumsum(1)[..., None]
            seen = source.real[:, None] & ((keys == queries) | (keys < 0))
            bias = torch.where(seen, 0.0, -math.inf)[:, None]
        states = rows.flat(source.states)
        memories = [
            Memory(self.shape, rows.batch(layer.cross.kv(states)), bias)
            for layer in list(self.decoder.layers)[:depth]
            if isinstance(layer, DecoderLayer)
        ]
        if self.mention is not None and depth is None:
            # A softmax over nothing is NaN. Such a source reads any token, and is then ignored.
            allowed = torch.where(source.mentions.any(1, True), source.mentions, source.real)
            kv = rows.batch(self.mention.attention.kv(states))
            memories.append(Memory(self.shape, kv, mask_bias(allowed)))
        return memories

    def run_decoder(
        self,
        ids: Tensor,
        positions: Tensor,
        attends: Sequence[Attend],
        reads: Sequence[Attend],
        has_mentions: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """States, [rows, width], before the mention block and after it. `ids`: [rows]."""
        x = self.decoder.place(self.embedding(ids), positions)
        for layer, attend, read in zip(self.decoder.layers, attends, reads, strict=False):
            x = layer(x, attend, read)
        x = self.decoder.norm(x)
        if self.mention is None or len(reads) <= len(self.decoder.layers):
            return x, x
        return x, self.mention(x, reads[-1], has_mentions)

    def decode(
        self, ids: Tensor, reads: Sequence[Attend], mentions: Tensor, *, tree: Tree | None = None
    ) -> tuple[Tensor, Tensor]:
        """`run_decoder` on whole targets. `ids`: [batch, length], shifted right, padded right."""
        places = torch.arange(ids.shape[1], device=ids.device)
        positions = places[None] if tree is None else tree.positions
        hidden = (places > places[:, None])[None]
        if tree is not None:
            keys, queries = tree.branches[:, None], tree.branches[..., None]
            hidden = hidden | ((keys != queries) & (keys != 0))
        bias = self.decoder.position_bias(positions[:, None] - positions[..., None]).transpose(0, 1)
        bias = bias.masked_fill(hidden[:, None], -math.inf)
        rows = Rows(*ids.shape)
        attend = rows.around(partial(self_attend, shape=self.shape, bias=bias))
        before, after = self.run_decoder(
            rows.flat(ids),
            rows.flat(positions.expand_as(ids)),
            [attend] * len(self.decoder.layers),
            [rows.around(read) for read in reads],
            rows.flat(mentions.any(1, True).expand_as(ids))[:, None],
        )
        return rows.batch(before), rows.batch(after)

    def forward(self, source: Source, ids: Tensor) -> Tensor:
        """Logits of each next token: [batch, length, pieces]."""
        _, states = self.decode(ids, self.memories(source, ids), source.mentions)
        return self.embedding.logits(states)
