"""Beam search. The model runs on the device; the bookkeeping, which is small, is in NumPy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np
import torch

from anaphor.decoding.cache import Cache
from anaphor.decoding.output import BatchOutput, Output
from anaphor.model.bundle import Model
from anaphor.model.inputs import Tokens, encode


@dataclass(frozen=True)
class Search:
    """With the defaults, this is the search of `transformers`: scores are means over tokens."""

    beam: int = 4
    # A hypothesis this many nats behind its sentence's best is dropped.
    margin: float = math.inf
    # So is one that would lose to a finished one even if this many more tokens cost it nothing.
    free_tokens: float = math.inf


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # without the end token
    score: float
    ended: bool  # False if it ran into the length limit


@torch.inference_mode()
def beam_search(
    model: Model,
    output: Output,
    sources: Sequence[Tokens],
    search: Search,
    cancelled: Event | None = None,
) -> list[list[Hypothesis]]:
    """For each source, its finished hypotheses, best first."""
    size, beam, specials = len(sources), search.beam, model.vocabulary.specials
    limits = np.array([3 * sum(source.words) + 12 for source in sources])
    limits = limits.clip(max=model.config.architecture.max_length - 1)
    cache = Cache(model.network, encode(model, sources), int(limits.max()))
    next_pieces = BatchOutput(output, [source.ids for source in sources])
    finished: list[list[Hypothesis]] = [[] for _ in sources]
    best, worst = np.full((2, size), -np.inf)  # of the finished; `worst` once there are `beam`

    # One row for each live hypothesis: its sentence, its rank there, its score and its tokens.
    sentences = parents = np.arange(size)
    ranks = np.zeros(size, np.int64)
    scores = np.zeros(size, np.float32)
    tokens = np.full((size, 1), specials.start)
    while len(sentences) and not (cancelled and cancelled.is_set()):
        length = tokens.shape[1]
        states = cache.step(tokens[:, -1].copy(), parents, sentences)
        # One more than the beam, since one of them may be the end token.
        gains, ids = next_pieces.best(states, sentences, beam + 1)

        table = np.full((size, beam, ids.shape[1]), -np.inf, np.float32)
        table[sentences, ranks] = scores[:, None] + gains
        row_of = np.zeros((size, beam), np.int64)
        row_of[sentences, ranks] = np.arange(len(sentences))
        order = np.argsort(-table.reshape(size, -1), 1, kind="stable")[:, : 2 * beam]
        totals = np.take_along_axis(table.reshape(size, -1), order, 1)  # [size, candidates]
        rows = np.take_along_axis(row_of, order // ids.shape[1], 1)
        pieces = ids[rows, order % ids.shape[1]]

        alive = np.isfinite(totals) & (totals >= totals[:, :1] - search.margin)
        ends = pieces == specials.end
        stops = ends | (length >= limits)[:, None]
        for i, j in zip(*np.nonzero((alive & stops)[:, :beam]), strict=True):
            written = tokens[rows[i, j], 1:].tolist() + [int(pieces[i, j])] * (not ends[i, j])
            found = finished[i]
            found.append(Hypothesis(written, float(totals[i, j]) / length, bool(ends[i, j])))
            found.sort(key=lambda hypothesis: -hypothesis.score)
            del found[beam:]
            best[i], worst[i] = found[0].score, found[-1].score if len(found) == beam else -np.inf

        alive &= ~stops
        alive &= (np.where(alive, totals, -np.inf).max(1) / length > worst)[:, None]
        if search.free_tokens < math.inf:
            alive &= totals / (length + search.free_tokens) > best[:, None]
        places = alive.cumsum(1) - 1
        alive &= places < beam
        sentences, ranks = np.nonzero(alive)[0], places[alive]
        scores, parents = totals[alive], rows[alive]
        tokens = np.column_stack([tokens[parents], pieces[alive]])
    return finished
