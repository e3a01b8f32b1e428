"""Text reduced to what counts when one looks for a word in it."""

from collections.abc import Iterable

import regex

# A number keeps its separators, as "1.5" is not "1,5".
_OTHER = regex.compile(r"(?:(?!(?<=\d)[.,:/])[^\w\p{Sc}%])+")


def fold(text: str) -> str:
    """In lower case, with one space before each word and after the last."""
    return _OTHER.sub(" ", f" {text.casefold()} ")


def is_present(stems: Iterable[str], folded: str) -> bool:
    return any(stem in folded for stem in stems)
