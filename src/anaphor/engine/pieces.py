"""Which pieces a search may write."""

from collections.abc import Sequence

import numpy as np

from anaphor.engine.search import Ints
from anaphor.model.vocabulary import Vocabulary
from anaphor.text.marks import PLACEHOLDERS, SEPARATOR


class OpenPieces:
    """Some are open to every sentence. Each also has its source's own, to copy any name."""

    def __init__(self, vocabulary: Vocabulary, shortlist: Ints | None) -> None:
        writable = np.ones(len(vocabulary), bool)
        writable[vocabulary.unwritable()] = False
        # A baseline needs its unknown token for the letters that it lacks; ours have learnt them.
        writable[vocabulary.specials.unknown] = not vocabulary.added
        common = writable.copy()
        if shortlist is not None:
            common &= np.bincount(shortlist, minlength=len(vocabulary)) > 0
            common[vocabulary.specials.end] = True
        marks = [vocabulary.ids[m] for m in (SEPARATOR, *PLACEHOLDERS) if m in vocabulary.ids]
        common[marks] = False
        self.common, self._rare = np.flatnonzero(common), writable & ~common

    def own(self, sources: Sequence[Sequence[int]]) -> Ints:
        """[sources, pieces], filled up with -1."""
        rows = [sorted({i for i in ids if self._rare[i]}) for ids in sources]
        width = max([1, *map(len, rows)])
        return np.array([row + [-1] * (width - len(row)) for row in rows], np.int64)
