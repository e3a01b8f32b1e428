"""A document's last sentences, which are the context of the next."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.model.config import ModelConfig
from anaphor.text.lines import count_to_last_filled
from anaphor.text.pairs import SentencePair


@dataclass(eq=False)
class Entry:
    """A sentence as the model reads it, with a translation that may still be revised."""

    source: str
    target: str
    context: Sequence["Entry"] = ()  # oldest first

    @property
    def pair(self) -> SentencePair:
        return SentencePair(self.source, self.target)


class History:
    """It lasts from one part of a stream to the next, and starts afresh with each document."""

    def __init__(self, size: int) -> None:
        self.size, self._document = size, 0
        self._recent: deque[Entry] = deque(maxlen=size)

    def add(self, source: str, target: str, document: int = 0) -> Entry:
        if document != self._document:
            self._document = document
            self._recent.clear()
        entry = Entry(source, target, tuple(self._recent))
        self._recent.append(entry)
        return entry

    def clear(self) -> None:
        self._recent.clear()

    def settle(self) -> None:
        """All entries are final: let go of those that no later sentence can read."""
        for entry in self._recent:
            entry.context = ()


def context_size(wanted: int | None, config: ModelConfig) -> int:
    """By default the model's own, which is also the most."""
    if wanted is not None and wanted < 0:
        raise AnaphorError(f"context must be at least 0, not {wanted}")
    return config.context if wanted is None else min(wanted, config.context)


def number_documents(ids: Iterable[str]) -> Iterator[int]:
    """The same number for each run of equal ids, from 0."""
    return (number for number, (_, run) in enumerate(groupby(ids)) for _ in run)


def check_ids(ids: Sequence[str], name: str, lines: int, filled: int) -> None:
    """Each of a text's `lines` needs one, but blank lines at the end of either shift nothing.

    `filled` counts its lines up to the last that is not blank.
    """
    if filled > len(ids) or count_to_last_filled(ids) > lines:
        require_equal_lengths({name: range(lines), "the document ids": ids})
