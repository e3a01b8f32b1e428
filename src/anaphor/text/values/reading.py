"""The values of a text, as its own language writes them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal

from anaphor.text.spans import Span
from anaphor.text.values.conventions import Conventions, load_conventions
from anaphor.text.values.number_words import NumberWords, alternation

_SPACE = "[ \u00a0\u202f\u2009]"
_LONGEST = 15  # digits of a number; a longer run is an id
Clock = tuple[int, int]


@dataclass(frozen=True)
class Value:
    """A `code` stays as it is: a version, a score, an id. A `label` may be a code or a number."""

    span: Span
    kind: Literal["number", "words", "label", "code", "time", "date"]
    digits: Span = (0, 0)  # of the number itself, without its sign, scale and unit
    amount: Decimal = Decimal(0)  # before its scale
    scale: int = 1
    unit: str = ""
    clocks: tuple[Clock, ...] = ()  # one if the half of the day is known, or else two
    days: tuple[date, ...] = ()  # two if day and month could be swapped; the day-first one leads

    @property
    def total(self) -> Decimal:
        return self.amount * self.scale


class ValueReader:
    def __init__(self, conventions: Conventions) -> None:
        self.conventions, tables = conventions, conventions.tables
        self.words = words = NumberWords(tables)
        group, point = re.escape(conventions.group), re.escape(conventions.decimal)
        if conventions.decimal == ",":  # such a language also groups by spaces
            group = f"(?:{group}|{_SPACE})"
        number = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?!\d)(?:{point}\d+)?|\d+(?:{point}\d+)?"
        signs = alternation(u for u in conventions.units if not u.isalpha() or u in tables.codes)
        self._amount = re.compile(
            rf"(?:(?<![^\W\d_])(?P<sign>(?!%)(?:{signs})){_SPACE}?)?"
            rf"(?:(?P<digits>{number})(?![.,]?\d)|\b(?P<words>{words.pattern})\b)"
            rf"(?:(?P<gap>{_SPACE}|-)?(?P<scale>{alternation(conventions.scales)})(?!\w)\.??)?"
            rf"(?:\.?(?:{_SPACE}|-)?(?P<unit>{alternation(conventions.units)})(?![^\W\d]))?",
            re.IGNORECASE,
        )
        hour = rf"\d{{1,2}}|{words.pattern}"
        self._times = [
            (
                re.compile(
                    rf"(?<![\w.,:])(?:{pattern.replace('HOUR', hour)})(?![\w]|[.,:]\d)", re.I
                ),
                shift,
            )
            for pattern, shift in tables.times.items()
        ]
        self._date = re.compile(
            r"(?<![\w./-])(\d{1,2})(/|\. ?|-)(\d{1,2})\2(\d{4}|(?<=/)\d\d)(?![./-]?\d)"
        )
        self._before_code = re.compile(rf"(?i)\b(?:{alternation(tables.before_codes)})\.? ?$")
        self.read = lru_cache(maxsize=4096)(self._read)  # a source is read for each of its drafts

    def _read(self, text: str) -> tuple[Value, ...]:
        found: list[Value] = []
        for find in (self._dates, self._clock_times, self._amounts, self._codes):
            for value in find(text):
                found.append(value)
                start, end = value.span
                text = text[:start] + "\0" * (end - start) + text[end:]
        return tuple(sorted(found, key=lambda value: value.span))

    def _dates(self, text: str) -> Iterator[Value]:
        for match in self._date.finditer(text):
            first, second, year = map(int, match.group(1, 3, 4))
            days = []
            for day, month in ((first, second), (second, first)):
                with suppress(ValueError):
                    days.append(date(year if len(match[4]) == 4 else 2000 + year, month, day))
            if days:  # with dots, the day comes first everywhere
                readings = days[:1] if "." in match[2] else dict.fromkeys(days)
                yield Value(match.span(), "date", days=tuple(readings))

    def _clock_times(self, text: str) -> Iterator[Value]:
        taken: list[Span] = []
        for pattern, shift in self._times:
            for match in pattern.finditer(text):
                parts = {name: part for name, part in match.groupdict().items() if part}
                hour, minute = self._integer(parts["hour"]), self._integer(parts.get("minute", "0"))
                is_free = all(end <= match.start() or match.end() <= start for start, end in taken)
                if is_free and hour <= 24 and minute < 60:
                    taken.append(match.span())
                    yield Value(match.span(), "time", clocks=_clocks(hour, minute, shift, parts))

    def _integer(self, text: str) -> int:
        return int(text) if text.isdigit() else self.words.read(text)

    def _amounts(self, text: str) -> Iterator[Value]:
        conventions = self.conventions
        for match in self._amount.finditer(text):
            span = match.span("digits") if match["digits"] else match.span("words")
            if re.search(r"\d[.,:]?$", text[max(0, span[0] - 2) : span[0]]) or re.match(
                r":\d", text[span[1] :][:2]
            ):
                continue  # a part of something longer
            scale, unit = ((match[name] or "").lower() for name in ("scale", "unit"))
            if scale in conventions.units and not match["sign"]:  # "5m" has metres, "$5m" millions
                scale, unit = "", scale
            elif len(scale) == 1 and match["gap"]:
                scale = ""
            end = match.end() if unit else match.end("scale") if scale else span[1]
            value = Value(
                (match.start(), end),
                "number" if match["digits"] else "words",
                span,
                scale=conventions.scales.get(scale, 1),
                unit=conventions.units.get((match["sign"] or unit).lower(), ""),
            )
            if not match["digits"]:
                yield replace(value, amount=Decimal(self.words.read(match["words"])))
            elif (
                len(digits := re.sub(rf"[^\d{conventions.decimal}]", "", match["digits"]))
                <= _LONGEST
            ):
                amount = Decimal(digits.replace(conventions.decimal, "."))
                yield self._in_place(replace(value, amount=amount), text)

    def _in_place(self, value: Value, text: str) -> Value:
        """What stands before a decimal may show that it is none: "version 3.10"."""
        (start, end), point = value.digits, self.conventions.decimal
        before = text[max(0, start - 24) : start]
        if value.unit or value.scale > 1 or not re.fullmatch(rf"\d+[{point}]\d+", text[start:end]):
            return value
        if self._before_code.search(before) or before[-1:].isalpha():
            return replace(value, kind="code")
        is_heading = not before and text[end : end + 2].istitle()
        is_named = re.search(r"\w.* \w*[A-Z]\w* $|^[a-z]*[A-Z]\w*[A-Z]\w* $", before)
        return replace(value, kind="label") if is_heading or is_named else value

    def _codes(self, text: str) -> Iterator[Value]:
        for match in re.finditer(r"\d+(?:[.,:]\d+)*", text):
            yield Value(match.span(), "code", match.span())


def _clocks(hour: int, minute: int, shift: int, parts: dict[str, str]) -> tuple[Clock, ...]:
    """`shift` is in minutes; if it is 1 or -1, the minutes count forward or back."""
    minutes = minute * shift if abs(shift) == 1 else minute + shift
    if hour > 12 or not hour:
        hours = [hour]
    else:
        hours = [hour % 12 + 12 * half for half, name in enumerate(("am", "pm")) if name in parts]
        if "until" in parts and hour % 12 > int(parts["until"]) % 12:  # "9 to 5 p.m."
            hours = [h + 12 for h in hours]
    return tuple(divmod((60 * h + minutes) % 1440, 60) for h in hours or (hour, hour + 12))


@cache
def value_reader(code: str) -> ValueReader | None:
    conventions = load_conventions(code)
    return ValueReader(conventions) if conventions else None
