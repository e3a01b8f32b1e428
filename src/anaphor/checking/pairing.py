"""A source and its translation as pairs of sentences, each character traced to its file."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anaphor.discourse.history import number_documents
from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.formats.document import Document, ReadOptions, Utterance
from anaphor.formats.table import CHECKED_NAMES, Format
from anaphor.text.excerpt import Excerpt
from anaphor.text.lines import locate_lines
from anaphor.text.passage import Passage
from anaphor.text.sentences import split_sentences
from anaphor.text.spans import Span

_MERGES = {(1, 1): 0.0, (1, 2): 0.3, (2, 1): 0.3, (1, 3): 0.6, (3, 1): 0.6}  # and their costs
_BAND = 10  # sentences that one side may be ahead of its share


class Text(NamedTuple):
    text: str
    name: str
    format: Format

    def read(self) -> Document[str]:
        return self.format.read_text(self.text, ReadOptions(self.name))


class Pair(NamedTuple):
    source: Excerpt
    target: Excerpt
    document: int


def pair_up(
    source: Text, target: Text, docids: Sequence[str] | None, languages: tuple[str, str] = ("", "")
) -> list[Pair]:
    for _, name, format in (source, target):
        if not format.paired_by:
            cause = f"can't check {format.name}; the formats are {CHECKED_NAMES}"
            raise AnaphorError(f"{name}: {cause}")
    if source.format.paired_by != target.format.paired_by:
        raise AnaphorError(f"{source.name} and {target.name} must both be subtitles, or neither")
    if source.format.paired_by == "line":
        blocks = list(_by_line(source, target, docids))
    elif docids is None:
        blocks = list(_by_time(source, target))
    else:
        raise AnaphorError(f"{source.name}: document ids go with the lines format only")
    return [
        Pair(block.source.cut(*a), block.target.cut(*b), block.document)
        for block in blocks
        for a, b in _match(*map(_sentences, block[:2], languages))
    ]


def _by_line(source: Text, target: Text, docids: Sequence[str] | None) -> Iterator[Pair]:
    for text in (source, target):
        text.read()  # for its limits
    sources, targets = (
        [Excerpt(line.text, range(line.start, line.end)) for line in locate_lines(text.text)]
        for text in (source, target)
    )
    for lines, other in ((sources, targets), (targets, sources)):
        while len(lines) > len(other) and not lines[-1].text.strip():
            lines.pop()  # an editor's blank lines at the end shift nothing
    require_equal_lengths({source.name: sources, target.name: targets})
    ids = [""] * len(sources) if docids is None else docids
    require_equal_lengths({source.name: sources, "the document ids": ids})
    return map(Pair, sources, targets, number_documents(ids))


def _by_time(source: Text, target: Text) -> Iterator[Pair]:
    """What is said at the same time belongs together, however each file cuts its cues."""
    sides = [text.read().utterances() for text in (source, target)]
    blocks: list[tuple[list[Utterance], list[Utterance]]] = []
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
    for sources, targets in matched:
        if len(sources) == len(targets):  # speakers' turns need not end in full stops
            for a, b in zip(sources, targets, strict=True):
                yield Pair(a.excerpt, b.excerpt, 0)
        else:
            whole = [Excerpt.join([item.excerpt for item in side]) for side in (sources, targets)]
            yield Pair(whole[0], whole[1], 0)


def _sentences(excerpt: Excerpt, language: str) -> list[Span]:
    return split_sentences(Passage(excerpt.text), language)


def _match(sources: list[Span], targets: list[Span]) -> list[tuple[Span, Span]]:
    """One to one if both have as many sentences, or else so that their lengths fit best."""
    if not sources or not targets:
        return []
    if len(sources) == len(targets):
        return list(zip(sources, targets, strict=True))
    ratio = (targets[-1][1] - targets[0][0]) / (sources[-1][1] - sources[0][0])
    best: dict[Span, tuple[float, Span]] = {(0, 0): (0.0, (0, 0))}
    for i in range(1, len(sources) + 1):
        middle = i * len(targets) // len(sources)
        for j in range(max(1, middle - _BAND), min(len(targets), middle + _BAND) + 1):
            ways = []
            for (m, n), cost in _MERGES.items():
                if (i - m, j - n) in best:
                    a = sources[i - 1][1] - sources[i - m][0]
                    b = targets[j - 1][1] - targets[j - n][0]
                    misfit = abs(math.log(a * ratio / b))
                    ways.append((best[i - m, j - n][0] + cost + misfit, (i - m, j - n)))
            if ways:
                best[i, j] = min(ways)
    i, j, pairs = len(sources), len(targets), []
    while i or j:
        m, n = best[i, j][1] if (i, j) in best else (0, 0)
        pairs.append(((sources[m][0], sources[i - 1][1]), (targets[n][0], targets[j - 1][1])))
        i, j = m, n
    return pairs[::-1]


def given_texts(
    source: str | Sequence[str], translation: str | Sequence[str], format: Format
) -> tuple[Text, Text]:
    """Of two strings or lists of lines, which have no file to be named after."""

    def text(lines: str | Sequence[str], name: str) -> Text:
        if isinstance(lines, str):
            return Text(lines, name, format)
        for i, line in enumerate(lines, 1):
            if "\n" in line:
                raise AnaphorError(f"item {i} of {name} holds a line break; give one line in each")
        return Text("".join(f"{line}\n" for line in lines), name, format)

    return text(source, "the source"), text(translation, "the translation")
