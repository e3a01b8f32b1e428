"""HTML as a list of tokens with their places in the text, from the standard library's parser."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from typing import Literal, NamedTuple

from anaphor.formats.markup.masking import MASK, Masked, Role
from anaphor.text.spans import Span

Kind = Literal["text", "start", "end", "other", "kept", "code"]
_Pairs = Sequence[tuple[str, str | None]]
VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
    | {"source", "track", "wbr"}
)
_ATTRIBUTE = re.compile(r"""([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")
_COMMENT = re.compile(r"<!--(?:-?>|.*?--!?>)", re.S)
_INTERNAL_SUBSET = re.compile(r"<!DOCTYPE[^<>\[]*\[\s*<[^\]]{0,20000}\]\s*>")


class Token(NamedTuple):
    kind: Kind
    start: int
    end: int
    name: str  # of a tag; for code, its role
    attributes: dict[str, str]
    closed: bool = False  # as in <br/>


class _Parser(HTMLParser):
    """Comments and declarations end where browsers end them, in every version of Python."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.last_section_end = text.rfind("]]>")
        self.tokens: list[Token] = []

    def position(self) -> int:
        line, column = self.getpos()
        return self.line_starts[line - 1] + column

    def _add(self, kind: Kind, name: str = "", attrs: _Pairs = (), closed: bool = False) -> None:
        if kind != "text" or not self.tokens or self.tokens[-1].kind != "text":
            attributes = {key: value or "" for key, value in attrs}
            self.tokens.append(Token(kind, self.position(), 0, name, attributes, closed))

    def handle_starttag(self, tag: str, attrs: _Pairs) -> None:
        self._add("start", tag, attrs)

    def handle_startendtag(self, tag: str, attrs: _Pairs) -> None:
        self._add("start", tag, attrs, closed=True)

    def handle_endtag(self, tag: str) -> None:
        last = self.tokens[-1] if self.tokens else None
        if not (last and tag in VOID and (last.kind, last.name) == ("start", tag)):
            self._add("end", tag)  # but XML's <br></br> is one token

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    handle_pi = handle_comment

    def parse_comment(self, i: int, report: bool = True) -> int:
        comment = _COMMENT.match(self.rawdata, i)
        return self._other(comment.end() if comment else -1)

    def parse_html_declaration(self, i: int) -> int:
        text = self.rawdata
        if text.startswith("<![CDATA[", i) and i < self.last_section_end:
            return self._other(text.index("]]>", i) + 3)
        subset = _INTERNAL_SUBSET.match(text, i)
        return self._other(subset.end() if subset else text.find(">", i) + 1 or -1)

    def _other(self, end: int) -> int:
        if end >= 0:
            self._add("other")
        return end


def _plain(visible: str) -> str:
    """Inside a tag, a template's value is part of a name, and a statement parts attributes."""
    return MASK.sub(lambda mask: ("x" if mask[0][0] == Role.VALUE else " ") * len(mask[0]), visible)


def tokenize(visible: str, offset: int) -> Iterator[Token]:
    """Tokens that cover masked text, up to a tag or comment that never ends.

    The parser is not closed: on such a remainder, some versions of it take quadratic time.
    """
    fed = _plain(visible) + "\n"  # the line end tells the parser that no entity is cut short
    parser = _Parser(fed)
    parser.feed(fed)
    ends = [token.start for token in parser.tokens[1:]] + [parser.position()]
    for token, end in zip(parser.tokens, ends, strict=False):
        start, end = token.start, min(end, len(visible))
        for mask in MASK.finditer(visible, start, end) if token.kind == "text" else ():
            if start < mask.start():
                yield token._replace(start=offset + start, end=offset + mask.start())
            yield Token("code", offset + mask.start(), offset + mask.end(), mask[0][0], {})
            start = mask.end()
        if start < end:
            yield token._replace(start=offset + start, end=offset + end)


def attribute_values(page: Masked, tag: Token) -> Iterator[tuple[str, Span, str]]:
    """Each attribute of a start tag that has a value: its name, its place and its quote mark."""
    for match in _ATTRIBUTE.finditer(_plain(page.visible[tag.start : tag.end]), 1 + len(tag.name)):
        if match.lastindex and match.lastindex > 1:
            start, end = (tag.start + at for at in match.span(match.lastindex))
            yield match[1].lower(), (start, end), ('"', "'", "")[match.lastindex - 2]
