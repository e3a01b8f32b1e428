"""A search whose results must hold some strings, not match a pattern, or have a given start.

The beam is shared out by how many of the strings a hypothesis has (Post and Vilar, 2018), so one
that has paid for a string is not pushed out by those that have yet to. Strings are looked for in
the text, not among tokens, so the model chooses how to spell and inflect them.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from anaphor.engine.search import Decoder, Finished, Hypothesis, Search, beam_search, length_limit
from anaphor.model.inputs import Constraints, Tokens, by_length
from anaphor.text.folding import fold, is_present

_CANDIDATES = 48  # next pieces tried for each hypothesis
_BEGUN = 3  # letters of a string that count as its start
# Nats that obeying may cost, for each string and for the pattern. A dearer result has the string
# stuck on where it makes no sense, which is worse than reporting that it is missing.
_PRICE = 11.0
_MARGIN = 3.0  # with only a start to obey, hypotheses further behind the best are dropped


class _Partial(NamedTuple):
    score: float
    ids: tuple[int, ...] = ()
    text: str = ""
    row: int = 0  # of its parent
    progress: int = 0  # 2 for each string that it has, and 1 if it has begun another


class _Beam:
    def __init__(
        self, decoder: Decoder, source: Tokens, constraints: Constraints, size: int
    ) -> None:
        self.vocabulary, self.size = decoder.inputs.vocabulary, size
        self.limit = length_limit(source, decoder.inputs.config)
        self.required, self.barred = constraints.required, re.compile(constraints.barred or "(?!)")
        self.starts = [
            tuple(
                {s[:n] for s in stems for n in range(_BEGUN, len(s))} | {f" {s[:2]}" for s in stems}
            )
            for stems in self.required
        ]
        self.price = _PRICE * (len(self.required) + bool(constraints.barred)) or _MARGIN
        self.start = self.vocabulary.encode(constraints.start, "target")[0]
        self.live, self.free_score = [_Partial(0.0)], -math.inf  # of the best that broke a rule
        self.finished: list[Hypothesis] = []

    def advance(self, candidates: Iterator[tuple[int, _Partial, float, int]]) -> None:
        """Each is a row, its hypothesis, and a next piece with its log-probability."""
        if len(self.live[0].ids) < len(self.start):
            row, parent, *_ = next(candidates)
            piece = self.start[len(parent.ids)]
            text = parent.text + self.vocabulary.surface(piece)
            self.live = [_Partial(0.0, (*parent.ids, piece), text, row, self._progress(text))]
            return
        banks: dict[int, list[_Partial]] = defaultdict(list)
        ranked = sorted(candidates, key=lambda c: -(c[1].score + c[2]))
        floor = max(ranked[0][1].score + ranked[0][2], self.free_score) - self.price
        for rank, (row, parent, gain, piece) in enumerate(ranked):
            score = parent.score + gain
            if score < floor:
                break
            if piece == self.vocabulary.specials.end:
                self._end(parent, score, is_likely=gain > -2 or rank < self.size)
                continue
            text = parent.text + self.vocabulary.surface(piece)
            # The last word may yet go on: "du" is the start of "durch".
            if not (found := self.barred.search(text)) or found.end() == len(text):
                partial = _Partial(score, (*parent.ids, piece), text, row, self._progress(text))
                banks[partial.progress].append(partial)
        in_turn = chain(*zip_longest(*(banks[level] for level in sorted(banks, reverse=True))))
        best = max((h.score for h in self.finished), default=-math.inf)
        hopeful = (p for p in in_turn if p and p.score / (len(p.ids) + 3) > best)
        self.live = [p for p in islice(hopeful, self.size) if len(p.ids) < self.limit]

    def _end(self, partial: _Partial, score: float, *, is_likely: bool) -> None:
        if partial.progress < 2 * len(self.required) or self.barred.search(partial.text):
            self.free_score = max(self.free_score, score)
        elif is_likely:
            self.finished.append(
                Hypothesis(list(partial.ids), score / (len(partial.ids) + 1), True)
            )

    def _progress(self, text: str) -> int:
        if not self.required:
            return 0
        folded = fold(text)
        missing = [i for i, stems in enumerate(self.required) if not is_present(stems, folded)]
        has_begun = any(folded[:-1].endswith(self.starts[i]) for i in missing)
        return 2 * (len(self.required) - len(missing)) + has_begun

    def results(self) -> list[Hypothesis]:
        floor = self.free_score - self.price
        cheap = [h for h in self.finished if h.score * (len(h.ids) + 1) >= floor]
        return sorted(cheap, key=lambda hypothesis: -hypothesis.score)[: self.size]


def run_search(
    decoder: Decoder,
    sources: Sequence[Tokens],
    constraints: Sequence[Constraints | None],
    search: Search,
) -> Iterator[Finished]:
    """Each source by the search that it needs. After each step, the sources that it finished."""
    free = [i for i, own in enumerate(constraints) if own is None]
    for done in beam_search(decoder, [sources[i] for i in free], search) if free else ():
        yield {free[i]: hypotheses for i, hypotheses in done.items()}
    bound = [(i, own) for i, own in enumerate(constraints) if own is not None]
    for batch in by_length([len(sources[i]) for i, _ in bound], search.batch // 2):
        indices, own = zip(*(bound[k] for k in batch), strict=True)
        for done in _search(decoder, [sources[i] for i in indices], own, search.beam):
            yield {indices[k]: hypotheses for k, hypotheses in done.items()}


def _search(
    decoder: Decoder, sources: Sequence[Tokens], constraints: Sequence[Constraints], size: int
) -> Iterator[Finished]:
    beams = {
        i: _Beam(decoder, *item, size)
        for i, item in enumerate(zip(sources, constraints, strict=True))
    }
    start = decoder.inputs.vocabulary.specials.start
    decoder.admit(sources)
    while beams:
        rows = [(place, p) for place, beam in enumerate(beams.values()) for p in beam.live]
        tokens = np.array([partial.ids[-1] if partial.ids else start for _, partial in rows])
        gains, pieces = decoder.step(tokens, np.array([place for place, _ in rows]), _CANDIDATES)
        first = 0
        for beam in beams.values():
            own = list(enumerate(beam.live, first))
            first += len(own)
            beam.advance(
                (row, partial, gain, piece)
                for row, partial in own
                for gain, piece in zip(gains[row].tolist(), pieces[row].tolist(), strict=True)
            )
        kept = [partial.row for beam in beams.values() for partial in beam.live]
        places = [place for place, beam in enumerate(beams.values()) if beam.live]
        decoder.keep(np.array(kept, np.int64), np.array(places, np.int64))
        yield {i: beams.pop(i).results() for i in [i for i, beam in beams.items() if not beam.live]}
