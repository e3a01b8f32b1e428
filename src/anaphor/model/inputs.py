"""The one place where the prefix, sentences and placeholders become ids and tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from anaphor.model.bundle import Model
from anaphor.model.config import ModelConfig
from anaphor.model.transformer import Source
from anaphor.model.vocabulary import Span, Vocabulary


@dataclass(frozen=True)
class Tokens:
    """A sentence as the model takes it. The prefix and the end token have an empty span."""

    ids: list[int]
    spans: list[Span]

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def words(self) -> list[bool]:
        """Which tokens come from the text; only they can be mentions."""
        return [start < end for start, end in self.spans]

    def tags(self, marked: Sequence[int]) -> list[bool]:
        """Which tokens overlap a marked character."""
        return [any(marked[start:end]) for start, end in self.spans]


class Inputs:
    def __init__(self, config: ModelConfig, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        prefix = config.prefix.strip()
        if prefix in vocabulary.ids and prefix.startswith(">>"):  # Marian's choice of language
            self.prefix = [vocabulary.ids[prefix]]
        else:
            self.prefix = vocabulary.encode(prefix, "source")[0]

    def source(self, text: str) -> Tokens:
        return self._finish(self.prefix, text, *self.vocabulary.encode(text, "source"))

    def target(self, text: str) -> Tokens:
        return self._finish([], text, *self.vocabulary.encode(text, "target"))

    def _finish(self, prefix: list[int], text: str, ids: list[int], spans: list[Span]) -> Tokens:
        trimmed = [(0, 0)] * len(prefix)
        for start, end in spans:
            start = end - len(text[start:end].lstrip())
            # A piece that is only a space belongs to the word that it opens.
            trimmed.append((start, min(max(end, start + 1), len(text))))
        return Tokens([*prefix, *ids, self.vocabulary.specials.end], [*trimmed, (0, 0)])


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
    return model.network.encode(ids.clamp(min=0), ids >= 0, words)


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
