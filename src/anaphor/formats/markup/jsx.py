"""Finds the JavaScript in MDX: imports and exports, JSX tags, and expressions in braces."""

import re

from anaphor.errors import AnaphorError
from anaphor.formats.markup.html_elements import BLOCK, UNTRANSLATED
from anaphor.formats.markup.html_tokens import VOID
from anaphor.formats.markup.masking import Code, Role

OPENER = r"(?<![^\r\n\ufeff])(?:import|export)(?=[ {*])|[<{]"
_BLANK_LINE = r"(?:\r\n|\n|\r(?!\n))[ \t]*[\r\n]"
# Brackets, and what may hide one. An apostrophe in JSX's text, or a URL's slashes, hide none.
_SCRIPT = re.compile(
    r""""(?:[^"\\\r\n]|\\.){0,2000}+"|(?<!\w)'(?:[^'\\\r\n]|\\.){0,2000}+'|`(?:[^`\\]|\\.)*+`"""
    rf"|/\*.*?(?:\*/|\Z)|(?<![:\w])//[^\r\n]*|(?P<bracket>[(\[{{}}\])])|(?P<blank>{_BLANK_LINE})",
    re.S,
)
_NAME = re.compile(r"<(/?)([A-Za-z_$][\w$.-]*+(?=[\s/>])|(?=>))")
_ATTRIBUTES = re.compile(r"""(?:[\w\s$:=/.-]|"[^"]*+"|'[^']*+')*+""")
_HEADING_ID = re.compile(r"\{#[^{}\r\n]{1,200}\}")
_REFUSAL = re.compile(r"""\stranslate=["']no|notranslate""")


class Jsx:
    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        self._unclosed: set[str] = set()  # end tags that need not be looked for again

    def at(self, start: int) -> Code | None:
        if self.text[start] == "<":
            return self._element(start)
        if self.text[start] != "{":
            return self._module(start)
        if _HEADING_ID.match(self.text, start):
            return None
        is_comment = self.text.startswith("{/*", start)
        return Code(start, self._expression_end(start), Role.COMMENT if is_comment else Role.VALUE)

    def _module(self, start: int) -> Code | None:
        """It ends at the first blank line outside its brackets."""
        before = self.text[max(0, start - 200) : start].splitlines()
        if before and before[-1].rstrip()[-1:].isalpha() and not before[-1].startswith("#"):
            return None  # a wrapped sentence
        depth = 0
        for match in _SCRIPT.finditer(self.text, start):
            if match["bracket"]:
                depth += 1 if match[0] in "([{" else -1
            elif match["blank"] and depth <= 0:
                return Code(start, match.start(), Role.STATEMENT)
        if depth > 0:
            raise self._never_ends(start, "this import or export never ends")
        return Code(start, len(self.text), Role.STATEMENT)

    def _expression_end(self, start: int) -> int:
        depth = 0
        for match in _SCRIPT.finditer(self.text, start):
            depth += (match[0] == "{") - (match[0] == "}")
            if not depth:
                return match.end()
        raise self._never_ends(start, "this { is never closed; write \\{ for a brace in the text")

    def _never_ends(self, start: int, cause: str) -> AnaphorError:
        return AnaphorError(f"{self.name}:{len(self.text[: start + 1].splitlines())}: {cause}")

    def _element(self, start: int) -> Code | None:
        if self.text.startswith("<!--", start):
            end = self._after("-->", start + 2)
            return Code(start, end, Role.COMMENT) if end else None
        tag = _NAME.match(self.text, start)
        if not tag or not (end := self._tag_end(tag.end())):
            return None
        name, is_empty = tag[2], self.text[end - 2] == "/" and not tag[1]
        is_kept = name in UNTRANSLATED or _REFUSAL.search(self.text, start, end)
        if is_kept and not is_empty and not tag[1] and (closed := self._after(f"</{name}>", end)):
            return Code(start, closed, Role.STATEMENT if name in BLOCK else Role.VALUE)
        if name in BLOCK:
            return Code(start, end, Role.STATEMENT)
        if is_empty or name in VOID:
            return Code(start, end, Role.BREAK if name == "br" else Role.VALUE)
        return Code(start, end, Role.CLOSE if tag[1] else Role.OPEN)

    def _tag_end(self, at: int) -> int | None:
        while attributes := _ATTRIBUTES.match(self.text, at):
            at = attributes.end()
            if not self.text.startswith("{", at):
                break
            at = self._expression_end(at)
        return at + 1 if self.text.startswith(">", at) else None

    def _after(self, closer: str, start: int) -> int | None:
        if closer not in self._unclosed and (found := self.text.find(closer, start)) >= 0:
            return found + len(closer)
        self._unclosed.add(closer)
        return None
