"""Markdown: CommonMark with GitHub's tables and strikethrough, and front matter."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from markdown_it.token import Token

from anaphor.errors import AnaphorError
from anaphor.formats.document import Document, ReadOptions, check_length, check_nesting
from anaphor.formats.markup import html
from anaphor.formats.markup.markdown_inline import make_parser, read_inline
from anaphor.text.passage import Passage
from anaphor.text.spans import Edit, Span, patch

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n]+[^\s].*?[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.S
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")  # as the parser counts them
# Extensions that open or close a block's text, and that CommonMark would take for words.
_LEAD = re.compile(r"\[[ xX]\]\s+|\[\^[^\]\s]+\]:\s*|\[![A-Za-z]+\]\s*|(?::::+|!!!)[^\n]*\n")
_TRAIL = re.compile(r"\s*\{[#.:][^{}\n]*\}$|\n:::+$")


def read(text: str, options: ReadOptions) -> Document[str]:
    front = _FRONT_MATTER.match(text)
    skipped = front.end() if front else 0
    visible = re.sub(r"[^\r\n]", " ", text[:skipped]) + text[skipped:]
    lines = _LINE.findall(visible)
    starts = [0, *accumulate(map(len, lines))]
    parser = make_parser()
    references: dict[str, object] = {}
    tokens = parser.parse(visible, references)
    parts: list[tuple[Span, Document[str]]] = []
    cursor = 0  # cells of one row are told apart by their order
    for before, token in zip([None, *tokens], tokens, strict=False):
        first, stop = token.map or (0, 0)
        check_nesting(token.level + 1, options, first + 1)
        if token.type == "html_block" and token.level == 0:
            span = (starts[first], starts[stop])
            part = html.read(text[span[0] : span[1]], options)
            for passage in part.passages:
                passage.line += first
        elif token.type == "inline" and before and token.content.strip():
            check_length(len(token.content), options, first + 1)
            in_table = before.type in ("th_open", "td_open")
            span = _locate(token, visible, starts, cursor if in_table else None, options)
            cursor = span[1]
            content = token.content.strip()
            if content.startswith("$$"):
                continue
            lead, trail = _LEAD.match(content), _TRAIL.search(content)
            kept = content[lead.end() if lead else 0 : trail.start() if trail else None].strip()
            if not kept:
                continue
            if lead or trail:
                span = _narrow(visible, span, kept)
            margin = _margin(visible, span)
            part = read_inline(parser, kept, references, first + 1, margin, in_table, options)
        else:
            continue
        parts.append((span, part))

    def edits(translations: Sequence[Passage | None]) -> Iterator[Edit]:
        done = 0
        for (start, end), part in parts:
            own = translations[done : done + len(part.passages)]
            done += len(own)
            if any(own):
                yield start, end, part.write(own)

    passages = [passage for _, part in parts for passage in part.passages]
    return Document(passages, lambda translations: patch(text, edits(translations)))


def _locate(
    token: Token, text: str, starts: list[int], cursor: int | None, options: ReadOptions
) -> Span:
    """Where a block's text lies. The parser gives only its lines, stripped of their markers."""
    first, stop = token.map or (0, 0)
    content = token.content.strip().split("\n")
    head, tail = content[0].strip(), content[-1].strip()
    if cursor is not None:
        head = head.replace("|", "\\|")
        start = text.find(head, max(cursor, starts[first]), starts[stop])
        end = start + len(head)
    else:
        last = first + len(content) - 1
        start = text.rfind(head, starts[first], starts[first + 1])
        end = text.rfind(tail, starts[last], starts[last + 1])
        start, end = min(start, end), end + len(tail)
    if start < 0:
        raise AnaphorError(f"{options.name}:{first + 1}: can't read this Markdown block")
    return start, end


def _narrow(text: str, span: Span, content: str) -> Span:
    head, tail = (content.split("\n")[i].strip() for i in (0, -1))
    lead = _LEAD.match(text, *span)
    start = text.find(head, lead.end() if lead else span[0], span[1])
    return start, text.rfind(tail, *span) + len(tail)


def _margin(text: str, span: Span) -> str:
    """The line end and the markers that start the block's second line."""
    found = re.compile(r"(?:\r\n|\r|\n)[ \t>]*").search(text, *span)
    return found[0] if found else "\n"
