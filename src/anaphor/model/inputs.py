"""The one place where the prefix, context, sentences and placeholders become ids and tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from anaphor.documents.marks import SEPARATOR
from anaphor.model.bundle import Model
from anaphor.model.config import ModelConfig
from anaphor.model.transformer import Source
from anaphor.model.vocabulary import Side, Span, Vocabulary


@dataclass(frozen=True)
class Tokens:
    """A sentence as the model takes it, after its context if it has one.

    Spans count characters through all the sentences, with one more between each two. The prefix,
    separators and the end token have an empty span.
    """

    ids: list[int]
    spans: list[Span]
    start: int = 0  # the first token after the prefix and the context
    text: str = ""  # what the spans count

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def words(self) -> list[bool]:
        """Which tokens come from the text; only they can be mentions."""
        return [start < end for start, end in self.spans]

    def tags(self, marked: Sequence[int]) -> list[bool]:
        """Which tokens overlap a marked character."""
        return [any(marked[start:end]) for start, end in self.spans]

    def bits(self, marked: Sequence[int]) -> list[int]:
        """For each token, the bits of all its characters."""
        return [reduce(or_, marked[start:end], 0) for start, end in self.spans]


class Inputs:
    def __init__(self, config: ModelConfig, vocabulary: Vocabulary) -> None:
        self.config, self.vocabulary = config, vocabulary
        prefix = config.prefix.strip()
        if prefix in vocabulary.ids and prefix.startswith(">>"):  # Marian's choice of language
            self.prefix = [vocabulary.ids[prefix]]
        else:
            self.prefix = vocabulary.encode(prefix, "source")[0]

    def source(self, text: str, context: Sequence[str] = ()) -> Tokens:
        return self._join(self.prefix, [*context, text], "source")

    def target(self, text: str, context: Sequence[str] = ()) -> Tokens:
        return self._join([], [*context, text], "target")

    def reach(self, sources: Sequence[str], targets: Sequence[str] = ()) -> int:
        """How many of these earlier sentences, counted from the last, the model takes.

        A long way back is costly and seldom needed, so they share a budget of tokens. The nearest
        may exceed it, up to what is translated whole. A translation may be twice as long.
        """
        config, encode = self.config, self.vocabulary.encode
        nearest = config.architecture.max_length // 4
        here = there = 0
        most = min(config.context, len(sources), len(targets or sources))
        for count in range(most):
            here += len(encode(sources[-1 - count], "source")[0]) + 1
            there += len(encode(targets[-1 - count], "target")[0]) + 1 if targets else 0
            budget = min(config.context_tokens, nearest) if count else nearest + 1
            if here > budget or there > min(2 * budget, 3 * nearest // 2):
                return count
        return most

    def _join(self, prefix: list[int], texts: Sequence[str], side: Side) -> Tokens:
        ids, spans, offset, first = list(prefix), [(0, 0)] * len(prefix), 0, 0
        for number, text in enumerate(texts):
            if number:
                ids.append(self.vocabulary.ids[SEPARATOR])
                spans.append((0, 0))
            first = len(ids)
            pieces, covered = self.vocabulary.encode(text, side)
            ids += pieces
            for start, end in covered:
                start = end - len(text[start:end].lstrip())
                # A piece that is only a space belongs to the word that it opens.
                spans.append((offset + start, offset + min(max(end, start + 1), len(text))))
            offset += len(text) + 1
        return Tokens(
            [*ids, self.vocabulary.specials.end], [*spans, (0, 0)], first, " ".join(texts)
        )


def pad(rows: Sequence[ArrayLike], value: int, device: torch.device | str = "cpu") -> Tensor:
    """[rows, longest] of int64."""
    arrays = [np.asarray(row) for row in rows]
    padded = np.full((len(arrays), max(map(len, arrays))), value, dtype=np.int64)
    for i, array in enumerate(arrays):
        padded[i, : len(array)] = array
    return torch.from_numpy(padded).to(device)


def shift_right(ids: Tensor, start: int) -> Tensor:
    """What the decoder reads while it produces `ids`, [batch, length]."""
    return torch.nn.functional.pad(ids[:, :-1], (1, 0), value=start)


def encode(model: Model, sources: Sequence[Tokens]) -> Source:
    """Run the encoder; the source classifier finds the mentions."""
    device = model.network.device
    ids = pad([source.ids for source in sources], -1, device)
    words = pad([source.words for source in sources], 0, device).bool()
    tags = None
    if model.tagger is not None:
        tags = pad([source.tags(model.tagger(source.text)) for source in sources], 0, device).bool()
    return model.network.encode(ids.clamp(min=0), ids >= 0, words, tags)


def by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices in batches of like length, each at most `tokens` with its padding, or one item."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[i] > tokens:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
