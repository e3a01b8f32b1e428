"""The network's passes, in ONNX Runtime."""

import math
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from anaphor.engine.base import Floats, NetworkEngine, TokenPair
from anaphor.engine.constrained import run_search
from anaphor.engine.onnx.decoder import OnnxDecoder
from anaphor.engine.onnx.network import Network
from anaphor.engine.onnx.reading import context_bias, losses, target_feeds
from anaphor.engine.scoring import ScoringRow
from anaphor.engine.search import Finished, Search
from anaphor.engine.workers import MAX_WORKERS, release_freed_memory, run_together, share_out
from anaphor.model.inputs import Constraints, Tokens
from anaphor.model.stored import StoredModel
from anaphor.model.tensors import Array
from anaphor.text.marks import SEPARATOR

# Source tokens for each worker, at a beam of 4 with pruning. More cost memory and save little.
_BATCH = 812
_SHORTEST = 20  # tokens that a sentence counts for: memory also grows with the number of rows
_BUSY_SECONDS = 60  # after the start of a long search


class OnnxEngine(NetworkEngine):
    def __init__(self, model: StoredModel, precision: str, threads: int) -> None:
        super().__init__(model, precision, workers=min(threads, MAX_WORKERS))
        self.network = Network(model, self.pieces.common, precision)
        self._last_long = -math.inf

    def search(
        self, sources: Sequence[Tokens], constraints: Sequence[Constraints | None], search: Search
    ) -> Iterator[Finished]:
        rows = search.beam if search.margin == math.inf else search.beam / 2  # for each sentence
        lengths = [max(len(source), _SHORTEST) for source in sources]
        batches = share_out(lengths, int(_BATCH * 2 / max(rows, 2)), self.workers)
        threads, whole = self._threads(batches, sum(lengths)), replace(search, batch=sys.maxsize)

        def job(batch: list[int]) -> Iterator[Finished]:
            decoder = OnnxDecoder(self.network, self.inputs, self.pieces, threads)
            own = [sources[i] for i in batch], [constraints[i] for i in batch]
            for done in run_search(decoder, *own, whole):
                yield {batch[i]: hypotheses for i, hypotheses in done.items()}

        yield from run_together(list(map(job, batches)), self.workers)
        if sum(lengths) > _BATCH:
            release_freed_memory()

    def _threads(self, batches: Sequence[list[int]], tokens: int) -> int:
        """For each batch. All cores can work on a lone one, but that takes a second copy of the
        weights. A long job, whose retries are lone batches, needs the memory more."""
        if tokens > _BATCH and self.workers > 1:
            self._last_long = time.monotonic()
            self.network.close_sessions(self.workers)
        is_busy = time.monotonic() < self._last_long + _BUSY_SECONDS
        return 1 if batches[1:] or is_busy else self.workers

    def read(self, rows: Sequence[ScoringRow]) -> Sequence[tuple[Floats, Floats | None]]:
        network, ids, sources = self.network, [r.ids for r in rows], [r.source for r in rows]
        source, tree = (
            network.encode(sources),
            ([r.positions for r in rows], [r.branches for r in rows]),
        )
        feeds = target_feeds(network, source, ids, *tree)
        if self.config.context:
            feeds["source_bias"] = context_bias(
                source, sources, ids, self.vocabulary.ids[SEPARATOR]
            )
        found, starts = network.run("decoder", feeds), np.cumsum([0, *map(len, ids)])
        scored = [(starts[i] + at, piece) for i, row in enumerate(rows) for at, piece in row.scored]
        parts = _split(losses(network, found["final"], np.array(scored)), [r.scored for r in rows])
        if self.config.mentions is None:
            return [(part, None) for part in parts]
        weights = found["attention"] * source.mentions[:, None]
        return [(parts[i], weights[i, row.focus]) for i, row in enumerate(rows)]

    def attend(self, pairs: Sequence[TokenPair]) -> Sequence[Floats]:
        source = self.network.encode([source for source, _ in pairs])
        feeds = target_feeds(self.network, source, self._shifted(pairs))
        return list(self.network.run("alignment", feeds)["attention"])

    def classify(self, pairs: Sequence[TokenPair], *, targets: bool) -> Sequence[list[Floats]]:
        source, ids = self.network.encode([source for source, _ in pairs]), self._shifted(pairs)
        sides = [_split(source.mention_logits, [source.ids for source, _ in pairs])]
        if targets:
            found = self.network.run("decoder", target_feeds(self.network, source, ids))
            sides.append(_split(found["mention_logits"][:, 0], ids))
        return list(map(list, zip(*sides, strict=True)))

    def _shifted(self, pairs: Sequence[TokenPair]) -> list[list[int]]:
        return [[self.vocabulary.specials.start, *target.ids[:-1]] for _, target in pairs]


def _split(values: Array, like: Sequence[Sequence[object]]) -> list[Array]:
    return np.split(values, np.cumsum([len(row) for row in like[:-1]], dtype=int))
