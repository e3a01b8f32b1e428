"""Breaking a translation into lines."""

import re
from itertools import accumulate

from anaphor.languages import load_language
from anaphor.text.passage import ATOM, Passage


def _words(passage: Passage) -> tuple[list[int], list[int]]:
    """The spaces where a line may break, and the width of what lies between them."""
    text, fixed = passage.text, {at for at, _, _ in passage.breaks} | set(passage.raw)
    spaces = [m.start() for m in re.finditer(r"(?<=\S) (?=\S)", text) if m.start() not in fixed]
    widths = [
        sum(len(passage.raw[i]) if text[i] == ATOM else 1 for i in range(start + 1, end))
        for start, end in zip([-1, *spaces], [*spaces, len(text)], strict=True)
    ]
    return spaces, widths


def _fill(widths: list[int], width: int, indent: int) -> list[int]:
    """The words after which full lines end."""
    ends, used = [], indent - 1
    for i, word in enumerate(widths):
        used += 1 + word
        if used > width and i:
            ends.append(i - 1)
            used = word
    return ends


def wrap(passage: Passage, width: int, newline: str) -> None:
    """Break into lines that are as full as they can be."""
    spaces, widths = _words(passage)
    passage.raw.update({spaces[i]: newline for i in _fill(widths, width, 0)})


def pause(text: str, at: int, language: str) -> int:
    """How well the space at `at` suits a break: 1 after punctuation, -1 after an article."""
    word = text[max(0, at - 16) : at].rpartition(" ")[2].lower()
    return word.endswith(tuple(",.;:!?")) - (word in load_language(language).no_break_after)


def balance(passage: Passage, width: int, newline: str, language: str, indent: int = 0) -> None:
    """Break into as few lines as fit, of like length, at a pause where one is near.

    `indent` is the width of what precedes the first line, such as a speaker's dash.
    """
    spaces, widths = _words(passage)
    ends = _fill(widths, width, indent)
    offsets = [0, *(indent + end for end in accumulate(word + 1 for word in widths))]
    # Full lines push each break as far right as it can go. From the last one back, move it left
    # to even out the line after it, for as long as that line still fits.
    stop = len(widths)
    for line in reversed(range(len(ends))):
        ideal = offsets[stop] * (line + 1) / (line + 2)
        choices = [ends[line]]
        while choices[-1] > line and offsets[stop] - offsets[choices[-1]] - 1 <= width:
            choices.append(choices[-1] - 1)
        _, end = min(
            (abs(offsets[i + 1] - ideal) - width / 6 * pause(passage.text, spaces[i], language), i)
            for i in choices
        )
        passage.raw[spaces[end]] = newline
        stop = end + 1
        for earlier in reversed(range(line)):  # keep the earlier breaks in order
            if ends[earlier] < end - (line - 1 - earlier):
                break
            ends[earlier] = end - (line - earlier)
