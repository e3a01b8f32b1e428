"""Two files side by side: the whole lines, or cues, that belong together."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from anaphor.checking.pairing import Pairing
from anaphor.checking.text import Text
from anaphor.text.excerpt import Excerpt
from anaphor.text.spans import Span

_LINE = re.compile(r"[^\r\n]+")
_PARAGRAPH = re.compile(r"[^\r\n]+(?:(?:\r\n|\r(?!\n)|\n)(?![ \t]*(?:[\r\n]|$))[^\r\n]+)*")


class Row(NamedTuple):
    """None where one side has no counterpart."""

    source: Span | None
    target: Span | None


def side_by_side(pairing: Pairing) -> list[Row]:
    """What holds no text to translate is in no row."""
    widen_source, widen_target = _widening(pairing.source), _widening(pairing.target)
    rows: list[Row] = []
    for block in pairing.blocks:
        row = Row(widen_source(block.source), widen_target(block.target))
        while rows and any(map(_overlap, rows[-1], row)):
            row = Row(*map(_union, rows.pop(), row))
        if any(row):
            rows.append(row)
    return rows


def _widening(text: Text) -> Callable[[Excerpt], Span | None]:
    units = [m.span() for m in (_PARAGRAPH if text.format.in_blocks else _LINE).finditer(text.text)]
    starts = [start for start, _ in units]

    def widen(excerpt: Excerpt) -> Span | None:
        if not excerpt.text.strip():
            return None
        ends = (min(excerpt.offsets), max(excerpt.offsets))
        first, last = (units[max(bisect_right(starts, at) - 1, 0)] for at in ends)
        return first[0], last[1]

    return widen


def _overlap(a: Span | None, b: Span | None) -> bool:
    return a is not None and b is not None and a[0] < b[1] and b[0] < a[1]


def _union(a: Span | None, b: Span | None) -> Span | None:
    return (min(a[0], b[0]), max(a[1], b[1])) if a and b else a or b
