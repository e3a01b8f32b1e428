"""YAML locale files: every value that is a string, written again in its own style."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import yaml

from anaphor.errors import AnaphorError, first_line
from anaphor.formats.document import Document, ReadOptions, check_nesting
from anaphor.formats.locale import values
from anaphor.formats.locale.values import Value
from anaphor.text.spans import Edit

_STRING = "tag:yaml.org,2002:str"
_RESOLVER = yaml.resolver.Resolver()
_LABELS = ("Yes", "No", "On", "Off")  # booleans to YAML 1.1, but meant for buttons
_SYMBOL = re.compile(r":\w[\w.]*")  # Ruby's
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")  # an anchor or a tag
_NEEDS_ESCAPE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_BLOCK = re.compile(r"[^\r\n]*(?P<newline>\r\n?|\n)(?: *(?:\r\n?|\n))*(?P<body> *)")
_BLANK_LINES = re.compile(r"\A(?: *\n)+")
_FOLD = re.compile(r"^[^ \t\n][^\n]*\n(?=\n*[^ \t\n])", re.MULTILINE)


@dataclass
class _Collection:
    is_mapping: bool
    is_flow: bool
    is_key: bool  # or part of one
    key: str = ""
    count: int = 0  # of the nodes in it so far

    @property
    def awaits_key(self) -> bool:
        return self.is_mapping and self.count % 2 == 0


def read(text: str, options: ReadOptions) -> Document[str]:
    strings: list[Value] = []
    roots: list[Value] = []
    stack: list[_Collection] = []
    for event, start, end, line in _events(text, options):
        parent = stack[-1] if stack else _Collection(False, False, False)
        is_key = parent.is_key or parent.awaits_key
        if isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            stack.append(_Collection(is_mapping, bool(event.flow_style), is_key))
            check_nesting(len(stack), options, line)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            stack.pop()
        elif isinstance(event, yaml.ScalarEvent):
            if parent.awaits_key:
                parent.key = event.value
            path = tuple(part.key if part.is_mapping else str(part.count) for part in stack)
            edit = partial(_edit, text, start, end, event, parent.is_flow)
            if is_key and len(stack) == 1:
                roots.append(Value(path, event.value, line, edit))
            elif not is_key and _is_text(event):
                strings.append(Value(path, event.value, line, edit))
        if stack:
            stack[-1].count += 1
    return values.document(text, strings, roots, options)


def _events(text: str, options: ReadOptions) -> Iterator[tuple[yaml.Event, int, int, int]]:
    """Each with its span and its line. No object is built, and no alias is expanded."""
    try:
        for event in yaml.parse(text, yaml.SafeLoader):
            start, end = event.start_mark, event.end_mark
            assert start and end, "the parser marks every event"
            yield event, start.index, end.index, start.line + 1
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise AnaphorError(f"{options.name}:{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # a character or an escape
        line = text.count("\n", 0, getattr(error, "position", 0)) + 1
        raise AnaphorError(f"{options.name}:{line}: not valid YAML: {first_line(error)}") from None


def _is_text(scalar: yaml.ScalarEvent) -> bool:
    if scalar.tag is not None:
        return scalar.tag in ("!", _STRING)
    return bool(scalar.style) or scalar.value in _LABELS or _reads_as_string(scalar.value)


def _reads_as_string(plain: str) -> bool:
    is_string = _RESOLVER.resolve(yaml.ScalarNode, plain, (True, False)) == _STRING
    return is_string and not _SYMBOL.fullmatch(plain)


def _edit(text: str, start: int, end: int, old: yaml.ScalarEvent, is_flow: bool, new: str) -> Edit:
    if properties := _PROPERTIES.match(text, start, end):
        start = properties.end()
    if old.style in ("|", ">") and (block := _BLOCK.match(text, start, end)):
        return _edit_block(block, end, old, new)
    if not _NEEDS_ESCAPE.search(new):
        if old.style == "'":
            return start, end, "'" + new.replace("'", "''") + "'"
        if not old.style and _can_be_plain(new, is_flow):
            return start, end, new
    quoted = json.dumps(new, ensure_ascii=False)
    return start, end, _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _can_be_plain(text: str, is_flow: bool) -> bool:
    has_syntax = re.search(r"^\W|: | #|[:\s]$", text) or (
        is_flow and re.search(r"[,:?\[\]{}]", text)
    )
    return not has_syntax and _reads_as_string(text)


def _edit_block(block: re.Match[str], end: int, old: yaml.ScalarEvent, new: str) -> Edit:
    """Only the lines with text change; the header and the blank lines around them stay."""
    start = block.start("body")
    end = start + len(block.string[start:end].rstrip())
    first = _BLANK_LINES.sub("", old.value)
    indent = block["body"][len(first) - len(first.lstrip(" ")) :]
    new = _BLANK_LINES.sub("", new).rstrip()
    if old.style == ">":  # a single line break would be read as a space
        new = _FOLD.sub(r"\g<0>\n", new)
    lines = re.sub("(^|[\n\u2028\u2029])(?=[^\n\u2028\u2029])", rf"\1{indent}", new)
    return start, end, lines.replace("\n", block["newline"])
