"""Spans of a text, and edits to them."""

from collections.abc import Iterable

Span = tuple[int, int]
Edit = tuple[int, int, str]


def between(spans: Iterable[Span], start: int, end: int) -> list[Span]:
    """What sorted spans leave of the range, empty parts included."""
    edges = [start, *(at for span in spans for at in span), end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def patch(text: str, edits: Iterable[Edit]) -> str:
    """Replace spans of the text. An edit that lies inside another is left out."""
    parts, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= done:
            parts += [text[done:start], new]
            done = end
    return "".join(parts) + text[done:]
