"""HTML as a list of tokens with their places in the text, from the standard library's parser."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from typing import Literal, NamedTuple

from anaphor.text.spans import Span

Kind = Literal["text", "start", "end", "other", "kept"]
_Pairs = Sequence[tuple[str, str | None]]
VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
    | {"source", "track", "wbr"}
)
_ATTRIBUTE = re.compile(r"""([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")


class Token(NamedTuple):
    kind: Kind
    start: int
    end: int
    line: int
    name: str
    attributes: dict[str, str]
    closed: bool  # as in <br/>


class _Parser(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.tokens: list[Token] = []

    def position(self) -> int:
        line, column = self.getpos()
        return self.line_starts[line - 1] + column

    def _add(self, kind: Kind, name: str = "", attrs: _Pairs = (), closed: bool = False) -> None:
        if kind != "text" or not self.tokens or self.tokens[-1].kind != "text":
            line, attributes = self.getpos()[0], {key: value or "" for key, value in attrs}
            self.tokens.append(Token(kind, self.position(), 0, line, name, attributes, closed))

    def handle_starttag(self, tag: str, attrs: _Pairs) -> None:
        self._add("start", tag, attrs)

    def handle_startendtag(self, tag: str, attrs: _Pairs) -> None:
        self._add("start", tag, attrs, closed=True)

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        return self.parse_bogus_comment(i)  # as browsers do; the parser's own can raise


def tokenize(text: str) -> Iterator[Token]:
    """Tokens that cover the text, up to a tag or comment that never ends.

    The parser is not closed: on such a remainder, some versions of it take quadratic time.
    """
    fed = text + "\n"  # the line end tells the parser that no entity is cut short
    parser = _Parser(fed)
    parser.feed(fed)
    ends = [token.start for token in parser.tokens[1:]] + [parser.position()]
    for token, end in zip(parser.tokens, ends, strict=False):
        if token.start < len(text):
            yield token._replace(end=min(end, len(text)))


def attribute_values(text: str, tag: Token) -> Iterator[tuple[str, Span, str]]:
    """Each attribute of a start tag that has a value: its name, its place and its quote mark."""
    for match in _ATTRIBUTE.finditer(text, tag.start + 1 + len(tag.name), tag.end):
        if match.lastindex and match.lastindex > 1:
            yield match[1].lower(), match.span(match.lastindex), ('"', "'", "")[match.lastindex - 2]
