"""Tokens as padded tensors."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from anaphor.model.inputs import Tokens
from anaphor.network.bundle import Model
from anaphor.network.transformer import Source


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
