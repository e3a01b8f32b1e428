"""APT, the accuracy of pronoun translation (Miculicich Werlen and Popescu-Belis, 2017).

This is the part that the original tool's behaviour and our corrected one share.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anaphor.errors import AnaphorError

Alignment = set[tuple[int, int]]
OTHER, NONE = "OTHER", "NONE"  # aligned to no listed pronoun; aligned to nothing
CASES = {
    1: "identical",
    2: "equivalent",
    3: "different",
    4: "missing_in_candidate",
    5: "missing_in_reference",
    6: "missing_in_both",
}
WEIGHTS = {1: 1.0, 2: 0.5, 3: 0.0, 4: 0.0, 5: 0.0, 6: 0.0}
_REACH = 2  # of the repair window, in tokens on each side


class Side(NamedTuple):
    """What translates a pronoun. No positions means that it is missing."""

    positions: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


class Instance(NamedTuple):
    sentence: int
    position: int
    pronoun: str
    reference: Side
    candidate: Side
    case: int


@dataclass(frozen=True)
class Groups:
    equal: Sequence[Sequence[str]] = ()
    similar: Sequence[Sequence[str]] = ()
    other_is_equal: bool = False

    def canonical(self, word: str) -> str:
        return next((group[0] for group in self.equal if word in group), word)

    def case(self, reference: Side, candidate: Side) -> int:
        if not reference.positions or not candidate.positions:
            return 4 if reference.positions else 5 if candidate.positions else 6
        wanted, written = (set(map(self.canonical, side.words)) for side in (reference, candidate))
        if wanted & written - (set() if self.other_is_equal else {OTHER}):
            return 1
        groups = (set(map(self.canonical, group)) for group in self.similar)
        return 2 if any(group & wanted and group & written for group in groups) else 3


def repair(around: Collection[int], length: int, qualifies: Callable[[int], bool]) -> int | None:
    """The qualifying token nearest the middle of a window `around` some positions."""
    low, high = max(min(around) - _REACH, 0), min(max(around) + _REACH, length - 1)
    # Doubled distances. The middle two of an even window tie, and the middle three of an odd one.
    ranked = sorted(range(low, high + 1), key=lambda i: (max(abs(2 * i - low - high), 2), i))
    return next(filter(qualifies, ranked), None)


def parse_alignments(
    lines: Iterable[str],
    name: str,
    sources: Sequence[Sequence[str]],
    targets: Sequence[Sequence[str]],
) -> list[Alignment]:
    """Lines of 0-based `source-target` pairs, checked against the sentences' tokens."""
    alignments = []
    for number, (line, source, target) in enumerate(zip(lines, sources, targets, strict=True), 1):
        links = set()
        for link in line.split():
            match = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", link)
            if not match:
                raise AnaphorError(f"{name}:{number}: {link!r} is not a link such as 3-4")
            i, j = int(match[1]), int(match[2])
            if i >= len(source) or j >= len(target):
                raise AnaphorError(
                    f"{name}:{number}: link {link} is out of range: the sentences have "
                    f"{len(source)} and {len(target)} tokens, counted from 0"
                )
            links.add((i, j))
        alignments.append(links)
    return alignments
