"""A prepared model, whose graphs become sessions as they are needed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from anaphor.engine.base import Floats
from anaphor.engine.onnx.cache import load_prepared
from anaphor.engine.onnx.padding import Padding, bias, buckets
from anaphor.engine.onnx.session import make_session
from anaphor.engine.search import Ints
from anaphor.engine.workers import release_freed_memory
from anaphor.model.inputs import Tokens, by_length
from anaphor.model.stored import StoredModel
from anaphor.model.tensors import Array

_ENCODED = 512  # tokens at a time, so that the widest rows stay in the processor's cache


@dataclass(frozen=True)
class Source:
    """An encoded batch. `real` and `mentions` are padded: [batch, length]."""

    padding: Padding
    states: Floats  # [rows, width]
    real: NDArray[np.bool_]
    mentions: NDArray[np.bool_]  # what the mention block may attend to
    mention_logits: Floats  # [rows]

    def masks(self) -> dict[str, Array]:
        """For each sentence. One with no mention reads any token, and is then ignored."""
        return {
            "source_bias": bias(self.real[:, None]),
            "mention_bias": bias(self.mentions[:, None]),
            "any_mention": self.mentions.sum(1, keepdims=True) > 0,
        }


class Network:
    def __init__(self, model: StoredModel, common: Ints, precision: str) -> None:
        self.config, self.shape, self.tagger = model.config, model.config.architecture, model.tagger
        self._prepared = prepared = load_prepared(model, common, precision)
        release_freed_memory()  # of preparing
        self._sessions: dict[tuple[str, int], tuple[InferenceSession, list[str], list[str]]] = {}
        self._lock = Lock()
        self.input_rows = prepared["input_rows"]
        self.output_rows = prepared.get("output_rows", self.input_rows)
        self.output_bias = prepared.get("output.bias", np.zeros(len(self.input_rows), np.float32))

    def session(self, graph: str, threads: int) -> tuple[InferenceSession, list[str], list[str]]:
        """With the names of its inputs and outputs. It may be shared between threads."""
        with self._lock:
            if (graph, threads) not in self._sessions:
                needs = json.loads(self._prepared[f"{graph}.needs"].tobytes())
                weights = {name: self._prepared[name] for name in needs}
                session = make_session(self._prepared[f"{graph}.graph"].tobytes(), weights, threads)
                ends = (session.get_inputs(), session.get_outputs())
                inputs, outputs = ([value.name for value in end] for end in ends)
                self._sessions[graph, threads] = session, inputs, outputs
            return self._sessions[graph, threads]

    def close_sessions(self, threads: int) -> None:
        """A search that is using one keeps it."""
        with self._lock:
            self._sessions = {key: own for key, own in self._sessions.items() if key[1] != threads}

    def run(self, graph: str, feeds: Mapping[str, Array], threads: int = 1) -> dict[str, Array]:
        """`feeds` may hold more than the graph takes."""
        session, inputs, outputs = self.session(graph, threads)
        results = session.run(outputs, {name: feeds[name] for name in inputs})
        return dict(zip(outputs, results, strict=True))

    def embed(self, ids: Ints, positions: Ints) -> Floats:
        """Both [rows], to [rows, width]."""
        x, width = self.input_rows[ids].astype(np.float32), self.shape.width
        x *= self.shape.input_scale
        if self.shape.family != "t5":  # all sines before all cosines, as Marian has them
            angles = positions[:, None] * 10_000 ** (-np.arange(0, width, 2) / width)
            x += np.concatenate([np.sin(angles), np.cos(angles)], 1)
        return x

    def encode(self, sources: Sequence[Tokens], threads: int = 1) -> Source:
        lengths = list(map(len, sources))
        padding, starts = Padding.of(lengths), np.cumsum([0, *lengths])
        ids = joined([source.ids for source in sources])
        states = np.empty((len(ids), self.shape.width), np.float32)
        logits = np.zeros(len(ids), np.float32)
        for part in by_length(lengths, _ENCODED):
            own = Padding.of([lengths[i] for i in part])
            rows = starts[part][own.sentences] + own.places
            places, real = np.arange(own.length), own.pad(np.ones(len(rows), bool))
            feeds, offsets = own.feeds("source", self.shape.heads), places - places[:, None]
            feeds["x"] = self.embed(ids[rows], own.places)
            feeds["buckets"] = buckets(offsets, real[:, None], self.shape, causal=False)
            encoded = self.run("encoder", feeds, threads)
            states[rows] = encoded["states"]
            if self.config.mentions:
                logits[rows] = encoded["mention_logits"][:, 0]
        real, tags = padding.pad(np.ones(len(ids), bool)), logits > 0
        if self.tagger is not None:
            tags = joined([source.tags(self.tagger(source.text)) for source in sources])
        mentions = padding.pad(joined([source.words for source in sources]) & tags)
        is_masked = not self.config.mentions or self.config.mentions.mask
        return Source(padding, states, real, mentions if is_masked else real, logits)


def joined(rows: Sequence[Sequence[int]]) -> Array:
    return np.array(list(chain.from_iterable(rows)))
