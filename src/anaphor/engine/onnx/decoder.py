"""The decoder that beam search drives. Its sentences start together, and leave as they finish."""

from collections.abc import Sequence

import numpy as np

from anaphor.engine.base import Floats
from anaphor.engine.onnx.network import Network
from anaphor.engine.onnx.padding import BLOCK, Padding, bias, buckets
from anaphor.engine.onnx.past import Past
from anaphor.engine.pieces import OpenPieces
from anaphor.engine.search import Ints, length_limit
from anaphor.model.inputs import Inputs, Tokens
from anaphor.model.tensors import Array

_SPARE = 1  # pieces rescored beyond those asked for
_RESULTS = ("ids", "rough", "gains", "exact", "own")


class OnnxDecoder:
    def __init__(
        self, network: Network, inputs: Inputs, pieces: OpenPieces, beam: int, threads: int
    ) -> None:
        self.network, self.inputs, self.pieces = network, inputs, pieces
        self.beam, self.threads = beam, threads
        self.slots: Ints = np.empty(0, np.int64)  # where each live sentence lies in `sources`

    def admit(self, sources: Sequence[Tokens]) -> None:
        assert not len(self.slots), "all rows must have the same number of tokens"
        network, shape = self.network, self.network.shape
        source, own = (
            network.encode(sources, self.threads),
            self.pieces.own([s.ids for s in sources]),
        )
        feeds = source.padding.feeds("source", shape.heads) | {"states": source.states}
        # Each array has a slot for each sentence. Those that are live come first.
        self.sources = network.run("memories", feeds, self.threads) | {
            "source_bias": bias(source.real[:, None]),
            "mention_bias": source.mention_bias,
            "any_mention": source.mentions.any(1, keepdims=True),
            "own_ids": own.clip(min=0),
            "own_rows": network.output_rows[own],
            "own_bias": np.where(own < 0, -np.inf, network.output_bias[own]),
        }
        self.slots = np.arange(len(sources))
        columns = max(length_limit(source, network.config) for source in sources)
        self.past = Past(shape, len(sources), self.beam, columns)
        self.buckets = buckets(np.arange(1 - columns, 1), True, shape, causal=True)[None, None]
        self.session, self.names, _ = network.session("step", self.threads)
        self.binding, self.bound = self.session.io_binding(), (0, 0)
        self._bind("output_rows", network.output_rows)

    def step(self, tokens: Ints, sentences: Ints, count: int) -> tuple[Floats, Ints]:
        past, slots = self.past, self.slots[sentences]
        places = Padding.grouped(sentences, len(self.slots)).places
        columns = -(-len(self.pieces.common) // BLOCK) * BLOCK
        feeds = Padding(slots, places, len(self.slots)).feeds(
            "target", self.network.shape.heads
        ) | {
            "x": self.network.embed(tokens, np.full(len(tokens), past.length)),
            "buckets": self.buckets[..., -1 - past.length :],
            "length": np.array([past.length], np.int32),
            "rows": np.array([len(tokens)], np.int32),
            "ancestors": past.ancestors[None],
            "has_mentions": self.sources["any_mention"][slots],
            "count": np.array([min(count + _SPARE, columns)]),
        }
        ids, rough, gains, exact, own = self._run(feeds, len(tokens))
        ids = np.concatenate([ids, self.sources["own_ids"][slots]], 1)
        logits = np.concatenate([exact, own[slots, places] + self.sources["own_bias"][slots]], 1)
        # Relative to the rough total, in which the best pieces' shares are then replaced.
        logits = logits.astype(np.float64) - rough[:, :1] + gains[:, :1]
        rest = (1 - np.exp(gains, dtype=np.float64).sum(1, keepdims=True)).clip(min=0)
        logits -= np.log(rest + np.exp(logits).sum(1, keepdims=True))
        best = np.arange(len(ids))[:, None], np.argsort(-logits, 1, kind="stable")[:, :count]
        return logits[best].astype(np.float32), ids[best]

    def _run(self, feeds: dict[str, Array], rows: int) -> list[Array]:
        binding = self.binding
        for name in _RESULTS:  # anew, as their shapes change
            binding.bind_output(name)
        if rows != self.bound[0]:
            for i, cache in enumerate(self.past.caches[:, :rows]):
                self._bind(f"past.{i}", cache)
                binding.bind_output(
                    f"present.{i}", "cpu", 0, np.float32, cache.shape, cache.ctypes.data
                )
        if len(self.slots) != self.bound[1]:
            feeds = feeds | {name: x[: len(self.slots)] for name, x in self.sources.items()}
        self.bound = rows, len(self.slots)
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
                for array in self.sources.values():
                    array[hole] = array[self.slots[mover]]
                self.slots[mover] = hole
