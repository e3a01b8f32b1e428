"""HTML and XHTML, plain or as a template."""

import html
from bisect import bisect_left
from collections.abc import Sequence

from anaphor.formats.document import Document, ReadOptions
from anaphor.formats.markup.front_matter import front_matter_end
from anaphor.formats.markup.html_elements import OpenElements, omits_end_tags
from anaphor.formats.markup.html_encoding import Encoding
from anaphor.formats.markup.html_passages import Collector
from anaphor.formats.markup.html_tokens import tokenize
from anaphor.formats.markup.masking import Code, Masked, Role
from anaphor.formats.markup.templates import Templates
from anaphor.text.passage import Passage, render
from anaphor.text.spans import Edit, Span, patch


def read(text: str, options: ReadOptions) -> Document[str]:
    front = front_matter_end(text)
    settings = [Code(0, front, Role.STATEMENT)] if front else []
    page = Masked(text, [*settings, *Templates(text).find(front)])
    tokens = list(tokenize(page.visible, 0))
    elements = OpenElements(page.visible, options, omits_tags=omits_end_tags(tokens))
    collector, encoding = Collector(page, page.visible, 0, elements, options), Encoding(page)
    for token in tokens:
        collector.take(token)
        encoding.take(token)
    passages = _finish(collector)

    def write(translations: Sequence[Passage | None]) -> str:
        if not any(translations):  # the file is written in UTF-8 even so
            return text if text.isascii() else patch(text, encoding.corrections)
        edits = _edits(collector, translations, encoding.corrections)
        if addition := encoding.addition(options.name):
            edits = _insert(edits, *addition)
        return patch(text, edits)

    return Document(passages, write)


def read_part(
    page: Masked, visible: str, start: int, elements: OpenElements, options: ReadOptions
) -> Document[str]:
    """HTML inside another format: `visible`, at `start` in the page. It updates `elements`."""
    collector = Collector(page, visible, start, elements, options)
    for token in tokenize(visible, start):
        collector.take(token)

    def write(translations: Sequence[Passage | None]) -> str:
        edits = ((a - start, b - start, new) for a, b, new in _edits(collector, translations, []))
        return patch(page.text[start : start + len(visible)], edits)

    return Document(_finish(collector), write)


def _insert(edits: list[Edit], at: int, markup: str) -> list[Edit]:
    """Add markup at `at`, or before the passage that starts there or runs across it."""
    for i, (start, end, new) in enumerate(edits):
        if start <= at < end:
            return [*edits[:i], (start, end, markup + new), *edits[i + 1 :]]
    return [*edits, (at, at, markup)]


def _finish(collector: Collector) -> list[Passage]:
    collector.flush()
    collector.found.sort(key=lambda found: found.span)
    return [found.passage for found in collector.found]


def _escape(text: str, *, quote: bool = False) -> str:
    """A brace could open a template's tag."""
    return html.escape(text, quote=quote).replace("{", "&#123;")


def _edits(
    collector: Collector, translations: Sequence[Passage | None], others: list[Edit]
) -> list[Edit]:
    pairs = [(found, new) for found, new in zip(collector.found, translations, strict=True) if new]
    inner = [*others, *collector.languages]
    for (span, _, quote), new in pairs:
        if quote is not None:
            value = render(new, lambda text: _escape(text, quote=True))
            inner.append((*span, value if quote else f'"{value}"'))
    # Tags inside a passage move with it, and take their new attributes along.
    renewed = _renew(collector.page.text, collector.markup, sorted(inner))
    return inner + [
        (*span, render(new, _escape, lambda raw: renewed.get(raw, raw)))
        for (span, _, quote), new in pairs
        if quote is None
    ]


def _renew(text: str, markup: list[Span], edits: list[Edit]) -> dict[str, str]:
    inside: dict[Span, list[Edit]] = {}
    for start, end, new in edits:
        i = bisect_left(markup, (start, start)) - 1
        if i >= 0 and end <= markup[i][1]:
            first = markup[i][0]
            inside.setdefault(markup[i], []).append((start - first, end - first, new))
    return {text[a:b]: patch(text[a:b], found) for (a, b), found in inside.items()}
