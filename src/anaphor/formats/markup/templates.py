"""Finds the tags of Jinja, Django, Liquid, Hugo, Go, Handlebars, ERB, EJS and PHP templates."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from anaphor.formats.markup.masking import Code, Role

OPENER = r"\{[{%#]|<%|<\?(?:php\b|=)"
_STRING = r""""(?:[^"\\\r\n]|\\.){0,2000}+"|(?<!\w)'[^'\r\n]{0,2000}+'|(?<==)`[^`]{0,2000}+`"""
# Outside a string, any of these shows that the opening braces were only text.
_STRAY = r"\{[{%]|</[A-Za-z]|<[A-Za-z]\w*+(?:/?>|\s+[\w:-]+=)"
_BLANK_LINE = r"\n[ \t\r]*\n"


def _tag(opener: str, closer: str, stray: str) -> str:
    return rf"{opener}(?:{_STRING}|(?!{closer}|{stray}).){{0,5000}}+{closer}"


_TAG = re.compile(
    "|".join(
        (
            r"\{\{!--(?:(?!\{\{!--).)*?--\}\}|\{\{[<%-]? ?/\*(?:(?!\{\{).)*?\*/ ?[>%-]?\}\}",
            _tag(r"\{\{[<%]/?", r"[>%]\}\}", _STRAY),
            _tag(r"\{\{\{", r"\}\}\}", _STRAY),
            _tag(r"\{\{", r"\}\}", f"{_STRAY}|{_BLANK_LINE}"),
            _tag(r"\{%", r"%\}", _STRAY),
            r"\{#(?![\w-]+[^{}#\r\n]{0,200}\})(?:(?!\{#).)*?#\}",  # but not a heading's {#id}
            r"<%(?:(?!<%).)*?%>",
            r"<\?(?:php\b|=).*?(?:\?>|\Z)",
        )
    ),
    re.S,
)
_COMMENT = re.compile(r"\{#|<%#|\{\{!|\{\{-? ?/\*|\{%-?\s*#")
_SHORTCODE = re.compile(r"\{\{[<%]\s*(/?)\s*([\w./-]*\w)")
_KEYWORD = re.compile(r"(?:\{[{%]|<%|<\?php)[-+~_]?\s*(\w*)")
_END = re.compile(r"\{%[-+]?\s*end(\w+)\s*[-+]?%\}|\{\{[<%]\s*/\s*([\w./-]+)\s*[>%]\}\}")
# Tags that print a word, though they are written like those that steer the template.
_PRINTING = {"url", "static", "trans", "translate", "now", "cycle", "firstof", "widthratio", "echo"}
_PRINTING |= {"link", "post_url", "t", "print", "increment", "decrement"}
_STEERING = {"if", "else", "elsif", "end", "unless", "case", "when", "range", "with", "define"}
_STEERING |= {"block", "for", "while"}
# What these enclose is not prose.
_VERBATIM = {"comment", "highlight", "code", "codeblock", "mermaid", "math", "katex", "schema"}
_VERBATIM |= {"javascript", "stylesheet", "style", "script"}


class Templates:
    def __init__(self, text: str) -> None:
        self.text = text
        self._ends: dict[str, list[tuple[int, int]]] = defaultdict(list)  # end tags, by name
        for match in _END.finditer(text):
            self._ends[match[1] or match[2]].append(match.span())

    def at(self, start: int) -> Code | None:
        """The tag that starts here, with all that it encloses if that is code too."""
        tag = _TAG.match(self.text, start)
        if not tag:
            return None
        if _COMMENT.match(tag[0]):
            return Code(start, tag.end(), Role.COMMENT)
        shortcode, keyword = _SHORTCODE.match(tag[0]), _KEYWORD.match(tag[0])
        if shortcode and shortcode[1]:
            return Code(start, tag.end(), Role.CLOSE)
        name = shortcode[2] if shortcode else keyword[1] if keyword else ""
        may_enclose = tag[0].startswith("{%") or (shortcode and tag[0][-4] != "/")
        ends = self._ends.get(name, []) if may_enclose else []
        following = bisect_left(ends, (start, start))
        if following == len(ends):
            return Code(start, tag.end(), Role.VALUE if shortcode else _role(tag[0], name))
        if name in _VERBATIM:
            end = ends[following][1]
            is_inline = name != "comment" and "\n" not in self.text[start:end]
            return Code(start, end, Role.VALUE if is_inline else Role.STATEMENT)
        return Code(start, tag.end(), Role.OPEN if shortcode else Role.STATEMENT)

    def find(self, start: int) -> Iterator[Code]:
        opener = re.compile(OPENER)
        while found := opener.search(self.text, start):
            code = self.at(found.start())
            start = code.end if code else found.start() + 1
            if code:
                yield code


def _role(tag: str, keyword: str) -> Role:
    if tag.startswith("{{"):
        prints = keyword not in _STEERING and not re.match(r"\{\{~?[#/^]", tag)
    elif tag.startswith("<%-"):  # in EJS it prints, and in ERB it trims
        prints = bool(keyword) and keyword not in _STEERING
    else:
        prints = keyword in _PRINTING or tag.startswith(("<%=", "<?="))
    return Role.VALUE if prints else Role.STATEMENT
