"""Beam search over any back end's decoder. The bookkeeping, which is small, is in NumPy.

A step has a fixed cost, so the batch is kept full: sentences join it as others finish. A back end
for which that does not pay gives no more sources than the batch takes at once.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from anaphor.model.config import ModelConfig
from anaphor.model.inputs import Inputs, Tokens, by_length

Ints = NDArray[np.int64]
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
    # And one that ends like a better one: in three tokens, or in one if it is this far behind it.
    recombining: float = math.inf
    batch: int = 2560  # source tokens being translated at once


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # without the end token
    score: float
    ended: bool  # False if it ran into the length limit


Finished = dict[int, list[Hypothesis]]  # for each index of a source, best first


class Decoder(Protocol):
    """Runs a model one token at a time, with a row for each hypothesis."""

    inputs: Inputs

    def admit(self, sources: Sequence[Tokens]) -> None:
        """Add these to the live sentences, with a row each."""

    def step(self, tokens: Ints, sentences: Ints, count: int) -> tuple[NDArray[np.float32], Ints]:
        """Extend each row by its token; `sentences` has its place among the live ones.

        Gives the log-probabilities and ids of its best next pieces, [rows, count] or fewer.
        """

    def keep(self, rows: Ints, sentences: Ints) -> None:
        """Go on with these rows, each as often as it is named, and these live sentences."""


def beam_search(decoder: Decoder, sources: Sequence[Tokens], search: Search) -> Iterator[Finished]:
    """After each step, the sources that it finished."""
    lengths = np.array([max(len(source), _SHORTEST) for source in sources])
    waiting = deque(by_length(lengths.tolist(), search.batch // _GROUPS))
    beams = _Beams(decoder, sources, search)
    while waiting or len(beams.live):
        # Long ones first, so that the last to finish are short.
        while waiting and (
            not len(beams.live)
            or lengths[beams.live].sum() + lengths[waiting[-1]].sum() <= search.batch
        ):
            beams.admit(waiting.pop())
        yield beams.step()


def length_limit(source: Tokens, config: ModelConfig) -> int:
    return min(3 * sum(source.words) + source.hinted + 12, config.architecture.max_length - 1)


class _Beams:
    def __init__(self, decoder: Decoder, sources: Sequence[Tokens], search: Search) -> None:
        self.decoder, self.sources, self.search = decoder, sources, search
        self.specials = decoder.inputs.vocabulary.specials
        self.limits = np.array([length_limit(s, decoder.inputs.config) for s in sources])
        self.finished: Finished = {}
        # Scores of the finished; `worst` once there are as many as the beam holds.
        self.best, self.worst = np.full((2, len(sources)), -np.inf)
        self.live: Ints = np.empty(0, np.int64)  # the sources in the batch
        # One row for each live hypothesis: its place in `live`, its rank there, score and tokens.
        self.sentences = self.ranks = self.live
        self.scores = np.empty(0, np.float32)
        self.tokens: Ints = np.empty((0, 0), np.int64)  # filled up on the left with -1

    def admit(self, group: list[int]) -> None:
        size = len(group)
        self.decoder.admit([self.sources[i] for i in group])
        self.sentences = np.append(self.sentences, len(self.live) + np.arange(size))
        self.live = np.append(self.live, group)
        self.ranks = np.append(self.ranks, np.zeros(size, np.int64))
        self.scores = np.append(self.scores, np.zeros(size, np.float32))
        start = np.full((size, 1), self.specials.start)
        self.tokens = append_rows(self.tokens, start)

    def step(self) -> Finished:
        search, live, size, beam = self.search, self.live, len(self.live), self.search.beam
        # One more than the beam, since one of them may be the end token.
        gains, ids = self.decoder.step(self.tokens[:, -1].copy(), self.sentences, beam + 1)

        table = np.full((size, beam, ids.shape[1]), -np.inf, np.float32)
        table[self.sentences, self.ranks] = self.scores[:, None] + gains
        row_of = np.zeros((size, beam), np.int64)
        row_of[self.sentences, self.ranks] = np.arange(len(self.sentences))
        order = np.argsort(-table.reshape(size, -1), 1, kind="stable")[:, : 2 * beam]
        totals = np.take_along_axis(table.reshape(size, -1), order, 1)  # [size, candidates]
        rows = np.take_along_axis(row_of, order // ids.shape[1], 1)
        pieces = ids[rows, order % ids.shape[1]]
        lengths = (self.tokens[row_of[:, 0]] >= 0).sum(1)

        alive = np.isfinite(totals) & (totals >= totals[:, :1] - search.margin)
        ends = pieces == self.specials.end
        stops = ends | (lengths >= self.limits[live])[:, None]
        for i, j in zip(*np.nonzero((alive & stops)[:, :beam]), strict=True):
            written = self.tokens[rows[i, j], -lengths[i] :][1:].tolist()
            if not ends[i, j]:
                written.append(int(pieces[i, j]))
            score = float(totals[i, j] / lengths[i])
            self._finish(int(live[i]), Hypothesis(written, score, bool(ends[i, j])))

        alive &= ~stops
        alive &= (np.where(alive, totals, -np.inf).max(1) / lengths > self.worst[live])[:, None]
        if search.free_tokens < math.inf:
            alive &= totals / (lengths + search.free_tokens)[:, None] > self.best[live, None]
        alive &= alive.cumsum(1) <= beam
        if search.recombining < math.inf:
            alive &= ~self._repeat_a_better(alive, totals, rows, pieces)
        places = alive.cumsum(1) - 1
        staying = alive.any(1)
        self.live, self.sentences = live[staying], np.nonzero(alive[staying])[0]
        self.ranks, self.scores = places[alive], totals[alive]
        self.tokens = np.column_stack([take_rows(self.tokens, rows[alive]), pieces[alive]])
        self.decoder.keep(rows[alive], np.flatnonzero(staying))
        return {i: self.finished.pop(i, []) for i in live[~staying].tolist()}

    def _repeat_a_better(
        self, alive: NDArray[np.bool_], totals: NDArray[np.float32], rows: Ints, pieces: Ints
    ) -> NDArray[np.bool_]:
        """All [size, candidates], best first. Those that end alike mostly go on alike."""
        totals, before = np.where(alive, totals, 0), self.tokens[rows, -2:]
        is_behind = totals[:, None] - totals[:, :, None] > self.search.recombining
        is_alike = (before[:, None] == before[:, :, None]).all(3) | is_behind
        is_alike &= pieces[:, None] == pieces[:, :, None]
        return (is_alike & alive[:, None] & np.tri(alive.shape[1], k=-1, dtype=bool)).any(2)

    def _finish(self, source: int, hypothesis: Hypothesis) -> None:
        found = self.finished.setdefault(source, [])
        found.append(hypothesis)
        found.sort(key=lambda other: -other.score)
        del found[self.search.beam :]
        self.best[source] = found[0].score
        if len(found) == self.search.beam:
            self.worst[source] = found[-1].score


def append_rows(table: Ints, rows: Ints) -> Ints:
    """Both are filled up on the left with -1."""
    joined = np.full((len(table) + len(rows), max(table.shape[1], rows.shape[1])), -1)
    joined[: len(table), joined.shape[1] - table.shape[1] :] = table
    joined[len(table) :, joined.shape[1] - rows.shape[1] :] = rows
    return joined


def take_rows(table: Ints, rows: Ints) -> Ints:
    """Without the columns that only fill them up."""
    taken = table[rows]
    return taken[:, (taken >= 0).any(0)]
