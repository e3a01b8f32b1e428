"""The decoder that beam search drives. Its sentences start together, and leave as they finish."""

from collections.abc import Sequence

import numpy as np

from anaphor.engine.base import Floats
from anaphor.engine.onnx.network import Network
from anaphor.engine.onnx.padding import BLOCK, Padding
from anaphor.engine.onnx.past import Past
from anaphor.engine.pieces import OpenPieces
from anaphor.engine.search import Ints
from anaphor.model.inputs import Inputs, Tokens
from anaphor.model.tensors import Array

_SPARE = 1  # pieces rescored beyond those asked for
_RESULTS = ("ids", "rough", "gains", "exact", "own")


class OnnxDecoder:
    def __init__(self, network: Network, inputs: Inputs, pieces: OpenPieces, threads: int) -> None:
        self.network, self.inputs, self.pieces = network, inputs, pieces
        self.threads = threads
        self.slots: Ints = np.empty(0, np.int64)  # where each live sentence lies in `sources`

    def admit(self, sources: Sequence[Tokens]) -> None:
        assert not len(self.slots), "all rows must have the same number of tokens"
        network, shape = self.network, self.network.shape
        source = network.encode(sources, self.threads)
        own = self.pieces.own([tokens.ids for tokens in sources])
        feeds = source.padding.feeds("source", shape.heads) | {"states": source.states}
        # Each array has a slot for each sentence. Those that are live come first.
        self.sources: dict[str, Array] = {
            **network.run("memories", feeds, self.threads),
            **source.masks(),
            "own_ids": own.clip(min=0),
            "own_rows": network.output_rows[own].astype(np.float32),
            "own_bias": np.where(own < 0, -np.inf, network.output_bias[own]),
        }
        self.slots = np.arange(len(sources))
        self.past = Past(shape, len(sources))
        self.session, self.names, _ = network.session("step", self.threads)
        self.binding, self.bound = self.session.io_binding(), (0, 0)
        self._bind("output_rows", network.output_rows)

    def step(self, tokens: Ints, sentences: Ints, count: int) -> tuple[Floats, Ints]:
        network, slots = self.network, self.slots[sentences]
        places = Padding.grouped(sentences, len(self.slots)).places
        rows, positions = Padding(slots, places, len(self.slots)), self.past.columns.shape[1]
        feeds = {
            **rows.feeds("target", network.shape.heads),
            **self.past.extend(rows),
            "x": network.embed(tokens, np.full(len(tokens), positions)),
            "has_mentions": self.sources["any_mention"][slots],
            "count": np.array([min(count + _SPARE, -(-len(self.pieces.common) // BLOCK) * BLOCK)]),
        }
        ids, rough, gains, exact, own = self._run(feeds)
        ids = np.concatenate([ids, self.sources["own_ids"][slots]], 1)
        logits = np.concatenate([exact, own[slots, places] + self.sources["own_bias"][slots]], 1)
        # Relative to the rough total, in which the best pieces' shares are then replaced.
        logits = logits.astype(np.float64) - rough[:, :1] + gains[:, :1]
        rest = (1 - np.exp(gains, dtype=np.float64).sum(1, keepdims=True)).clip(min=0)
        logits -= np.log(rest + np.exp(logits).sum(1, keepdims=True))
        best = np.arange(len(ids))[:, None], np.argsort(-logits, 1, kind="stable")[:, :count]
        return logits[best].astype(np.float32), ids[best]

    def _run(self, feeds: dict[str, Array]) -> list[Array]:
        binding, live = self.binding, len(self.slots)
        for name in _RESULTS:  # anew, as their shapes change
            binding.bind_output(name)
        if self.bound != (sizes := (live, self.past.caches[0].shape[2])):
            self.bound, feeds = sizes, feeds | {name: x[:live] for name, x in self.sources.items()}
            for i, cache in enumerate(whole[:live] for whole in self.past.caches):
                feeds[f"past.{i}"], place = cache, (cache.shape, cache.ctypes.data)
                binding.bind_output(f"present.{i}", "cpu", 0, np.float32, *place)
        for name, array in feeds.items():
            self._bind(name, array)
        self.session.run_with_iobinding(binding)
        return [value.numpy() for value in binding.get_outputs()[: len(_RESULTS)]]

    def _bind(self, name: str, array: Array) -> None:
        if name in self.names:
            self.binding.bind_cpu_input(name, array)

    def keep(self, rows: Ints, sentences: Ints) -> None:
        self.past.keep(rows)
        if len(sentences) < len(self.slots):  # the last sentences take the slots of the finished
            self.slots = self.slots[sentences]
            movers = np.flatnonzero(self.slots >= len(sentences))
            holes = np.flatnonzero(np.bincount(self.slots, minlength=len(sentences)) == 0)
            for mover, hole in zip(movers, holes, strict=False):
                for array in (*self.sources.values(), *self.past.caches):
                    array[hole] = array[self.slots[mover]]
                self.slots[mover] = hole
