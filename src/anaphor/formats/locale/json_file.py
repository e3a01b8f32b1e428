"""JSON locale files, also with comments and trailing commas: every value that is a string."""

import json
import re
from functools import partial

from anaphor.errors import AnaphorError
from anaphor.formats.document import Document, ReadOptions, check_nesting
from anaphor.formats.locale import values
from anaphor.formats.locale.values import Value
from anaphor.text.spans import Edit, Span

_STRING = r'"(?:[^"\\]++|\\.?)*+"?'  # an unclosed one too, so that the search stays linear
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?(?:\*/|(\Z))|^\ufeff", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
_TOKEN = re.compile(rf"({_STRING})(\s*+:)?|[\[\]{{}},]", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False, parse_int=str)


def read(text: str, options: ReadOptions) -> Document[str]:
    plain = _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))
    if "\n" not in plain:
        plain = plain.replace("\r", "\n")
    _validate(plain, options)
    strings: list[Value] = []
    roots: list[Value] = []
    path: list[str | int] = []
    line, counted = 1, 0
    for token in _TOKEN.finditer(plain):
        line += plain.count("\n", counted, token.start())
        counted = token.start()
        if token[1]:
            string, edit = _DECODER.decode(token[1]), partial(_edit, token.span(1))
            if token[2]:
                path[-1] = string
            value = Value(tuple(map(str, path)), string, line, edit)
            if not token[2]:
                strings.append(value)
            elif len(path) == 1:
                roots.append(value)
        elif token[0] in "[{":
            path.append(0 if token[0] == "[" else "")
            check_nesting(len(path), options, line)
        elif token[0] in "]}":
            path.pop()
        elif isinstance(path[-1], int):
            path[-1] += 1
    return values.document(text, strings, roots, options)


def _blank(match: re.Match[str]) -> str:
    """Spaces for what strict JSON lacks. Strings stay, and so does a comment that never ends."""
    return match[0] if match.lastindex else re.sub(r"[^\r\n]", " ", match[0])


def _validate(text: str, options: ReadOptions) -> None:
    try:
        if text.strip():
            _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise AnaphorError(f"{options.name}:{error.lineno}: not valid JSON: {cause}") from None
    except RecursionError:
        raise AnaphorError(f"{options.name}:1: JSON that is nested too deep") from None


def _edit(span: Span, new: str) -> Edit:
    quoted = json.dumps(new, ensure_ascii=False)
    return *span, _SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", quoted)
