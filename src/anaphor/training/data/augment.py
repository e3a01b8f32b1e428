"""Variants of training pairs that teach what real files need: placeholders and fragments."""

import re
from random import Random

from anaphor.text.marks import PLACEHOLDERS
from anaphor.text.protection import PRINTF
from anaphor.training.data.example import Tagged
from anaphor.training.recipe import Augment

# What a translation tends to copy: capitalised names, numbers and symbols.
_COPIED = re.compile(r"(?<![\w'’-])(?:[A-Z]\w+(?: [A-Z]\w+)*|\d+(?:[.,:]\d+)*)(?![\w'’])|[&%€$+=/]")
# What a program fills in. Translating always hides it behind a placeholder.
_VARIABLE = re.compile(rf"(?<!\d)%(?:\d\$|\(\w+\))?{PRINTF}|\{{\w*\}}|</?\w+>")
_FRAGMENT_WORDS = 8


def augment(
    source: Tagged, target: Tagged, settings: Augment, random: Random
) -> tuple[Tagged, Tagged]:
    if random.random() < settings.fragments:
        source, target = _as_fragment(source, target)
    if settings.placeholders and _VARIABLE.search(source.text):
        return _without_variables(source, target)
    if random.random() < settings.placeholders:
        source, target = _with_placeholders(source, target, random)
    return source, target


def _without_variables(source: Tagged, target: Tagged) -> tuple[Tagged, Tagged]:
    """Put a placeholder for each variable that both sides have."""
    for mark, variable in zip(PLACEHOLDERS, _VARIABLE.findall(source.text), strict=False):
        starts = source.text.find(variable), target.text.find(variable)
        if min(starts) >= 0:
            source, target = (
                side.put(start, start + len(variable), mark)
                for side, start in zip((source, target), starts, strict=True)
            )
    return source, target


def in_sentence_case(source: Tagged, target: Tagged) -> Tagged:
    """Lower the capitals of a label's later words, but for those that its translation copies."""
    copied = set(re.findall(r"\w+", target.text))
    text = re.sub(
        r"(?<= )[A-Z][a-z]+\b", lambda m: m[0] if m[0] in copied else m[0].lower(), source.text
    )
    return source._replace(text=text)


def _as_fragment(source: Tagged, target: Tagged) -> tuple[Tagged, Tagged]:
    """Headings, labels and cues have no full stop, and the model must stop without one."""
    short = source.text.count(" ") < _FRAGMENT_WORDS
    if short and all(re.search(r"\w[.!]$", side.text) for side in (source, target)):
        source, target = (s.put(len(s.text) - 1, len(s.text), "") for s in (source, target))
    return source, target


def _with_placeholders(source: Tagged, target: Tagged, random: Random) -> tuple[Tagged, Tagged]:
    """Replace what both sides share, and now and then add a span at an edge, as an emoji is."""
    # Translating numbers placeholders from the first; other starts give the last ones practice.
    first = random.choice([0, random.randrange(len(PLACEHOLDERS))])
    marks = list(PLACEHOLDERS[first:] + PLACEHOLDERS[:first])
    before = marks.pop(0) if random.random() < 0.05 else ""
    replaced = False
    for text in _COPIED.findall(source.text):
        alone = re.compile(
            rf"(?<!\w){re.escape(text)}(?!\w)" if text[0].isalnum() else re.escape(text)
        )
        in_source, in_target = (list(alone.finditer(side.text)) for side in (source, target))
        if len(in_source) == len(in_target) == 1 and len(marks) > 1 and random.random() < 0.85:
            mark, replaced = marks.pop(0), True
            source, target = (
                source.put(*in_source[0].span(), mark),
                target.put(*in_target[0].span(), mark),
            )
    if before:
        source, target = source.put(0, 0, f"{before} "), target.put(0, 0, f"{before} ")
    if random.random() < (0.05 if replaced else 0.2):
        bare = random.random() < 0.5  # an emoji often stands in for the full stop

        def append(side: Tagged) -> Tagged:
            end = len(side.text)
            return side.put(end - (bare and side.text.endswith(".")), end, f" {marks[0]}")

        source, target = append(source), append(target)
    return source, target
