"""A source and its translation as pairs of sentences, each character traced to its file."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from anaphor.documents.formats import read_document
from anaphor.documents.layout import locate_lines
from anaphor.documents.passage import Excerpt, Options, Passage, Span, Spoken
from anaphor.documents.sentences import split_sentences
from anaphor.errors import AnaphorError, require_equal_lengths

FORMATS = ("lines", "srt", "vtt", "ass")
_MERGES = {(1, 1): 0.0, (1, 2): 0.3, (2, 1): 0.3, (1, 3): 0.6, (3, 1): 0.6}  # and their costs
_BAND = 10  # sentences that one side may be ahead of its share


class Text(NamedTuple):
    text: str
    name: str
    format: str
    language: str


class Pair(NamedTuple):
    source: Excerpt
    target: Excerpt
    document: int


def pair_up(source: Text, target: Text, docids: Sequence[str] | None) -> list[Pair]:
    for text in (source, target):
        if text.format not in FORMATS:
            raise AnaphorError(
                f"{text.name}: can't check {text.format}; the formats are {', '.join(FORMATS)}"
            )
    if (source.format == "lines") != (target.format == "lines"):
        raise AnaphorError(f"{source.name} and {target.name} must both be subtitles, or neither")
    if source.format == "lines":
        blocks = list(_by_line(source, target, docids))
    elif docids is None:
        blocks = list(_by_time(source, target))
    else:
        raise AnaphorError(f"{source.name}: document ids go with the lines format only")
    return [
        Pair(here.cut(*a), there.cut(*b), document)
        for here, there, document in blocks
        for a, b in _match(_sentences(here, source.language), _sentences(there, target.language))
    ]


def _by_line(source: Text, target: Text, docids: Sequence[str] | None) -> Iterator[Pair]:
    for text in (source, target):
        read_document(text.text, "lines", Options(text.name))  # for its limits
    here, there = (
        [Excerpt(line.text, range(line.start, line.end)) for line in locate_lines(text.text)]
        for text in (source, target)
    )
    for lines, other in ((here, there), (there, here)):
        while len(lines) > len(other) and not lines[-1].text.strip():
            lines.pop()  # an editor's blank lines at the end shift nothing
    require_equal_lengths({source.name: here, target.name: there})
    ids = [""] * len(here) if docids is None else docids
    require_equal_lengths({source.name: here, "the document ids": ids})
    documents = (number for number, (_, run) in enumerate(groupby(ids)) for _ in run)
    return map(Pair, here, there, documents)


def _by_time(source: Text, target: Text) -> Iterator[Pair]:
    """What is said at the same time belongs together, however each file cuts its cues."""
    sides = [read_document(t.text, t.format, Options(t.name)).spoken() for t in (source, target)]
    blocks: list[tuple[list[Spoken], list[Spoken]]] = []
    end = -math.inf
    timed = ((item, side) for side, items in enumerate(sides) for item in items)
    for item, side in sorted(timed, key=lambda pair: pair[0].begins):
        if (item.begins + item.ends) / 2 > end:
            blocks.append(([], []))
        blocks[-1][side].append(item)
        end = max(end, item.ends)
    matched = [block for block in blocks if all(block)]
    if any(sides) and len(matched) < len(blocks) / 2:
        raise AnaphorError(f"{target.name}: its cues are not at the times of {source.name}'s")
    for here, there in matched:
        if len(here) == len(there):  # speakers' turns need not end in full stops
            yield from (Pair(a.excerpt, b.excerpt, 0) for a, b in zip(here, there, strict=True))
        else:
            whole = [Excerpt.join([item.excerpt for item in side]) for side in (here, there)]
            yield Pair(whole[0], whole[1], 0)


def _sentences(excerpt: Excerpt, language: str) -> list[Span]:
    return split_sentences(Passage(excerpt.text), language)


def _match(here: list[Span], there: list[Span]) -> list[tuple[Span, Span]]:
    """One to one if both have as many sentences, or else so that their lengths fit best."""
    if not here or not there:
        return []
    if len(here) == len(there):
        return list(zip(here, there, strict=True))
    ratio = (there[-1][1] - there[0][0]) / (here[-1][1] - here[0][0])
    best: dict[Span, tuple[float, Span]] = {(0, 0): (0.0, (0, 0))}
    for i in range(1, len(here) + 1):
        middle = i * len(there) // len(here)
        for j in range(max(1, middle - _BAND), min(len(there), middle + _BAND) + 1):
            ways = []
            for (m, n), cost in _MERGES.items():
                if (i - m, j - n) in best:
                    a, b = here[i - 1][1] - here[i - m][0], there[j - 1][1] - there[j - n][0]
                    misfit = abs(math.log(a * ratio / b))
                    ways.append((best[i - m, j - n][0] + cost + misfit, (i - m, j - n)))
            if ways:
                best[i, j] = min(ways)
    end, pairs = (len(here), len(there)), []
    while end != (0, 0):
        start = best[end][1] if end in best else (0, 0)
        pairs.append(
            ((here[start[0]][0], here[end[0] - 1][1]), (there[start[1]][0], there[end[1] - 1][1]))
        )
        end = start
    return pairs[::-1]
