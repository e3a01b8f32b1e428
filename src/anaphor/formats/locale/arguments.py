"""Arguments that a program fills in by position (`%s`, `{}`), and that word order can swap.

They are numbered for the translation, and lose their numbers again if they are still in order.
"""

import re
from itertools import count

import regex

from anaphor.text import icu
from anaphor.text.protection import PRINTF
from anaphor.text.spans import patch

_ESCAPE_IN_URL = r"(?<=://\S{0,300}%)[\dA-F]{2}"
_DIRECTIVE = regex.compile(rf"%%|(?<!\d)%(?!{_ESCAPE_IN_URL})(?P<rest>{PRINTF})")
_NUMBERED = re.compile(rf"%%|%(?P<number>\d+)\$(?P<rest>{PRINTF})")
_NAMED = re.compile(rf"%\(\w+\){PRINTF}")
_STRFTIME = re.compile(r"%-?[aAbBHIMSyY](?![a-z])")
_FIELD = re.compile(r"(?<![{$#%])\{(?=(?:[:!][^{}]{1,20})?\})")
_NUMBERED_FIELD = re.compile(r"(?<![{$#%])\{(?P<number>\d+)(?P<rest>(?:[:!][^{}]{1,20})?\})")
_MAX_NUMBER = 99


class Arguments:
    def __init__(self, source: str) -> None:
        self.numbered = source
        self._directives = self._fields = 0
        directives = [m for m in _DIRECTIVE.finditer(source) if m["rest"]]
        has_numbers = any(m["number"] for m in _NUMBERED.finditer(source))
        self.is_printf = bool(directives or has_numbers or _NAMED.search(source) or "%%" in source)
        # A star takes an argument of its own, which would need a number too.
        self._has_star = any("*" in m[0] for m in directives)
        if not (has_numbers or _STRFTIME.search(source) or len(directives) > _MAX_NUMBER):
            numbers = ((m.start(), m.start() + 1, f"%{n}$") for n, m in enumerate(directives, 1))
            self.numbered, self._directives = patch(source, numbers), len(directives)
        if not (_NUMBERED_FIELD.search(source) or icu.parse(source).choices):
            counter = count()
            self.numbered, self._fields = _FIELD.subn(lambda _: f"{{{next(counter)}", self.numbered)

    def restore(self, translation: str, *, can_number: bool = True) -> str | None:
        """None if printf arguments have changed places, and the program would take no numbers."""
        if self._fields and _in_order(_NUMBERED_FIELD, translation):
            translation = _NUMBERED_FIELD.sub(r"{\g<rest>", translation)
        if not self._directives:
            return translation
        if _in_order(_NUMBERED, translation):
            return _NUMBERED.sub(lambda m: f"%{m['rest'] or '%'}", translation)
        return translation if can_number and not self._has_star else None


def _in_order(pattern: re.Pattern[str], text: str) -> bool:
    numbers = [int(match["number"]) for match in pattern.finditer(text) if match["number"]]
    return numbers == sorted(numbers)
