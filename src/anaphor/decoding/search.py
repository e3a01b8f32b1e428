"""Beam search. The model runs on the device; the bookkeeping, which is small, is in NumPy.

A step has a fixed cost, so the batch is kept full: sentences join it as others finish.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from anaphor.decoding.cache import Cache, append_rows, take_rows
from anaphor.decoding.output import BatchOutput, Output
from anaphor.decoding.readers import Ints
from anaphor.model.bundle import Model
from anaphor.model.inputs import Tokens, by_length, encode

_GROUPS = 6  # a batch is refilled by a sixth at a time; the encoder is slow on less
_SHORTEST = 28  # tokens that a sentence counts for: memory also grows with the number of rows


@dataclass(frozen=True)
class Search:
    """With the defaults, this is the search of `transformers`: scores are means over tokens."""

    beam: int = 4
    # A hypothesis this many nats behind its sentence's best is dropped.
    margin: float = math.inf
    # So is one that would lose to a finished one even if this many more tokens cost it nothing.
    free_tokens: float = math.inf
    batch: int = 2560  # source tokens being translated at once


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # without the end token
    score: float
    ended: bool  # False if it ran into the length limit


Finished = dict[int, list[Hypothesis]]  # for each index of a source, best first


def beam_search(
    model: Model, output: Output, sources: Sequence[Tokens], search: Search
) -> Iterator[Finished]:
    """After each step, the sources that it finished."""
    lengths = np.array([max(len(source), _SHORTEST) for source in sources])
    waiting = deque(by_length(lengths.tolist(), search.batch // _GROUPS))
    beams = _Beams(model, output, sources, search)
    while waiting or len(beams.live):
        # Long ones first, so that the last to finish are short.
        while waiting and (
            not len(beams.live)
            or lengths[beams.live].sum() + lengths[waiting[-1]].sum() <= search.batch
        ):
            beams.admit(waiting.pop())
        yield beams.step()


class _Beams:
    @torch.inference_mode()
    def __init__(
        self, model: Model, output: Output, sources: Sequence[Tokens], search: Search
    ) -> None:
        self.model, self.sources, self.search = model, sources, search
        self.cache = Cache(model.network, min(search.batch, sum(map(len, sources))))
        self.common = output
        limits = np.array([3 * sum(source.words) + 12 for source in sources])
        self.limits = limits.clip(max=model.config.architecture.max_length - 1)
        self.finished: Finished = {}
        # Scores of the finished; `worst` once there are as many as the beam holds.
        self.best, self.worst = np.full((2, len(sources)), -np.inf)
        self.live: Ints = np.empty(0, np.int64)  # the sources in the batch
        # One row for each live hypothesis: its place in `live`, its rank there, score and tokens.
        self.seats = self.ranks = self.live
        self.scores = np.empty(0, np.float32)
        self.tokens: Ints = np.empty((0, 0), np.int64)  # filled up on the left with -1

    @torch.inference_mode()
    def admit(self, group: list[int]) -> None:
        size = len(group)
        self.cache.admit(encode(self.model, [self.sources[i] for i in group]))
        self.seats = np.append(self.seats, len(self.live) + np.arange(size))
        self.live = np.append(self.live, group)
        self.ranks = np.append(self.ranks, np.zeros(size, np.int64))
        self.scores = np.append(self.scores, np.zeros(size, np.float32))
        start = np.full((size, 1), self.model.vocabulary.specials.start)
        self.tokens = append_rows(self.tokens, start)
        self.output = BatchOutput(self.common, [self.sources[i].ids for i in self.live.tolist()])

    @torch.inference_mode()
    def step(self) -> Finished:
        search, live, size, beam = self.search, self.live, len(self.live), self.search.beam
        states = self.cache.step(self.tokens[:, -1].copy())
        # One more than the beam, since one of them may be the end token.
        gains, ids = self.output.best(states, self.seats, beam + 1)

        table = np.full((size, beam, ids.shape[1]), -np.inf, np.float32)
        table[self.seats, self.ranks] = self.scores[:, None] + gains
        row_of = np.zeros((size, beam), np.int64)
        row_of[self.seats, self.ranks] = np.arange(len(self.seats))
        order = np.argsort(-table.reshape(size, -1), 1, kind="stable")[:, : 2 * beam]
        totals = np.take_along_axis(table.reshape(size, -1), order, 1)  # [size, candidates]
        rows = np.take_along_axis(row_of, order // ids.shape[1], 1)
        pieces = ids[rows, order % ids.shape[1]]
        lengths = (self.tokens[row_of[:, 0]] >= 0).sum(1)

        alive = np.isfinite(totals) & (totals >= totals[:, :1] - search.margin)
        ends = pieces == self.model.vocabulary.specials.end
        stops = ends | (lengths >= self.limits[live])[:, None]
        for i, j in zip(*np.nonzero((alive & stops)[:, :beam]), strict=True):
            written = self.tokens[rows[i, j], -lengths[i] :][1:].tolist()
            written += [int(pieces[i, j])] * (not ends[i, j])
            score = float(totals[i, j] / lengths[i])
            self._finish(int(live[i]), Hypothesis(written, score, bool(ends[i, j])))

        alive &= ~stops
        alive &= (np.where(alive, totals, -np.inf).max(1) / lengths > self.worst[live])[:, None]
        if search.free_tokens < math.inf:
            alive &= totals / (lengths + search.free_tokens)[:, None] > self.best[live, None]
        places = alive.cumsum(1) - 1
        alive &= places < beam
        staying = alive.any(1)
        self.live, self.seats = live[staying], np.nonzero(alive[staying])[0]
        self.ranks, self.scores = places[alive], totals[alive]
        self.tokens = np.column_stack([take_rows(self.tokens, rows[alive]), pieces[alive]])
        self.cache.keep(rows[alive])
        self.output.keep(np.flatnonzero(staying))
        return {i: self.finished.pop(i, []) for i in live[~staying].tolist()}

    def _finish(self, source: int, hypothesis: Hypothesis) -> None:
        found = self.finished.setdefault(source, [])
        found.append(hypothesis)
        found.sort(key=lambda other: -other.score)
        del found[self.search.beam :]
        self.best[source] = found[0].score
        if len(found) == self.search.beam:
            self.worst[source] = found[-1].score
