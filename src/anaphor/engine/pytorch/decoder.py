"""The decoder that beam search drives: the cache, then the output layer."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from anaphor.engine.pieces import OpenPieces
from anaphor.engine.pytorch.cache import Cache
from anaphor.engine.pytorch.output import Output
from anaphor.engine.search import Ints, append_rows
from anaphor.model.inputs import Inputs, Tokens
from anaphor.network.batches import encode
from anaphor.network.bundle import Model


class PyTorchDecoder:
    @torch.inference_mode()
    def __init__(self, model: Model, output: Output, pieces: OpenPieces, slots: int) -> None:
        self.model, self.inputs = model, Inputs(model.config, model.vocabulary)
        self.cache, self.output, self.pieces = Cache(model.network, slots), output, pieces
        self.own: Ints = np.empty((0, 0), np.int64)  # the pieces of each live sentence

    @torch.inference_mode()
    def admit(self, sources: Sequence[Tokens]) -> None:
        self.cache.admit(encode(self.model, sources))
        self.own = append_rows(self.own, self.pieces.own([source.ids for source in sources]))

    @torch.inference_mode()
    def step(self, tokens: Ints, sentences: Ints, count: int) -> tuple[NDArray[np.float32], Ints]:
        return self.output.best(self.cache.step(tokens), self.own[sentences], count)

    def keep(self, rows: Ints, sentences: Ints) -> None:
        self.cache.keep(rows)
        self.own = self.own[sentences]
