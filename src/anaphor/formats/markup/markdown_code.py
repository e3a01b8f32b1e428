"""Finds what a Markdown page embeds: templates or JSX, displayed formulas and pictures' data."""

import re
from collections.abc import Iterator

from anaphor.formats.markup import jsx, templates
from anaphor.formats.markup.masking import Code, Role

_LINE_START = r"(?<![^\r\n])"
_MARGIN = r"[ \t>]{0,100}+"
_IN_PARAGRAPH = r"(?!\n[ \t>\r]*\n)"
_LINE_END = r"(?=[ \t]*(?:[\r\n]|\Z))"
INLINE_MATH = r"\$(?![\s{$])[^$\n]{1,300}(?<!\s)\$(?!\d)"
# Code shows these languages without being in them, so it is passed over.
_LITERAL = (
    rf"{_LINE_START}{_MARGIN}(?:(?:[-+*]|\d+[.)]) +)?"
    r"(?P<fence>`{3,}+(?![^\r\n]*`)|~{3,}+).*?"
    rf"(?:[\r\n]{_MARGIN}(?P=fence)[`~]*{_LINE_END}|\Z)"
    rf"|(?P<ticks>`++)(?:(?:{_IN_PARAGRAPH}.){{1,2000}}?(?<!`)(?P=ticks)(?!`))?"
)
_FORMULA = (
    r"\$\$(?:(?!\$\$|```).){1,20000}+\$\$"
    r"|\\\[(?=[ \t]*[\r\n])(?:(?!\\\[[ \t]*[\r\n]|\\\]).){1,20000}+\\\]"
    r"|\\begin\{(?P<environment>[\w*]+)\}(?:(?!\\begin\{(?P=environment)\}).){1,20000}?"
    r"\\end\{(?P=environment)\}"
)
_SHARED = (
    rf"{_LINE_START}{_MARGIN}(?P<display>{_FORMULA})(?=[ \t]*(?:[\r\n{{(]|\Z))"
    rf"|{_LITERAL}|(?P<value>\$\$(?:{_IN_PARAGRAPH}[^$`]){{1,2000}}+\$\$"
    r"|\bdata:[\w/+.-]{1,100};base64,[\w+/=%]++)"
)
_MARKDOWN = re.compile(rf"{_SHARED}|(?P<opener>{templates.OPENER})", re.S)
_MDX = re.compile(rf"{_SHARED}|\\[^\r\n]|{INLINE_MATH}|(?P<opener>{jsx.OPENER})", re.S)


def find_code(text: str, start: int, name: str, *, is_mdx: bool) -> Iterator[Code]:
    pattern = _MDX if is_mdx else _MARKDOWN
    language = jsx.Jsx(text, name) if is_mdx else templates.Templates(text)
    while found := pattern.search(text, start):
        code = None
        if found["display"]:
            code = Code(*found.span("display"), Role.STATEMENT)
        elif found["value"]:
            code = Code(*found.span(), Role.VALUE)
        elif found["opener"]:
            code = language.at(found.start())
        if code:
            yield code
        start = code.end if code else found.start() + 1 if found["opener"] else found.end()
