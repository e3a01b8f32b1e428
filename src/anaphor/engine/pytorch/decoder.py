"""The decoder that beam search drives: the cache, then the output layer."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from anaphor.engine.pytorch.cache import Cache
from anaphor.engine.pytorch.output import BatchOutput, Output
from anaphor.engine.search import Ints
from anaphor.model.inputs import Inputs, Tokens
from anaphor.network.batches import encode
from anaphor.network.bundle import Model


class PyTorchDecoder:
    @torch.inference_mode()
    def __init__(self, model: Model, output: Output, slots: int) -> None:
        self.model, self.inputs = model, Inputs(model.config, model.vocabulary)
        self.cache, self.common = Cache(model.network, slots), output
        self.live: list[Tokens] = []

    @torch.inference_mode()
    def admit(self, sources: Sequence[Tokens]) -> None:
        self.cache.admit(encode(self.model, sources))
        self.live += sources
        self.output = BatchOutput(self.common, [source.ids for source in self.live])

    @torch.inference_mode()
    def step(self, tokens: Ints, sentences: Ints, count: int) -> tuple[NDArray[np.float32], Ints]:
        return self.output.best(self.cache.step(tokens), sentences, count)

    @torch.inference_mode()
    def keep(self, rows: Ints, sentences: Ints) -> None:
        self.cache.keep(rows)
        self.output.keep(sentences)
        self.live = [self.live[i] for i in sentences.tolist()]
