"""Faults to plant in a German translation. None of this reads the rules' own tables."""

import re
from collections.abc import Callable
from random import Random

# Given a source and its translation: both with the fault, or None where it can't be planted.
Fault = Callable[[str, str, Random], tuple[str, str] | None]
GLOSSARY = {
    "government": "Regierung",
    "police": "Polizei",
    "money": "Geld",
    "city": "Stadt",
    "water": "Wasser",
    "school": "Schule",
    "door": "Tür",
    "family": "Familie",
    "question": "Frage",
    "week": "Woche",
}
_NUMBERS = ["zwei", "drei", "vier", "fünf", "sechs", "sieben", "neun", "zehn", "zwölf", "dreißig"]
_UNITS = {"Dollar": "Euro", "Euro": "Dollar", "Pfund": "Euro", "Meilen": "Kilometer"}
_UNITS |= {"Millionen": "Milliarden", "Milliarden": "Millionen", "Fuß": "Meter", "Meter": "Fuß"}
_CODE = ["{count}", "%s", "{{user}}", "${total}", "https://example.org/a/12", "`make test`"]


def _replacing(pattern: str, change: Callable[[str, Random], str]) -> Fault:
    def plant(source: str, target: str, random: Random) -> tuple[str, str] | None:
        if not (found := list(re.finditer(pattern, target))):
            return None
        match = random.choice(found)
        return source, target[: match.start()] + change(match[0], random) + target[match.end() :]

    return plant


def _other_digit(number: str, random: Random) -> str:
    at = random.randrange(len(number))
    return (
        number[:at] + random.choice([d for d in "123456789" if d != number[at]]) + number[at + 1 :]
    )


def _other_number(word: str, random: Random) -> str:
    return random.choice([other for other in _NUMBERS if other != word])


def _lose_name(source: str, target: str, random: Random) -> tuple[str, str] | None:
    shared = [w for w in re.findall(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b", source) if w in target]
    return (source, target.replace(random.choice(shared), "Kuchen")) if shared else None


def _lose_titled_name(source: str, target: str, random: Random) -> tuple[str, str] | None:
    names = re.findall(r"\b(?:Mr|Mrs|Ms|Dr)\.? ([A-Z][a-z]+)", source)
    shared = [name for name in names if name in target]
    return (source, target.replace(random.choice(shared), "Kuchen")) if shared else None


def _lose_term(source: str, target: str, random: Random) -> tuple[str, str] | None:
    held = [t for s, t in GLOSSARY.items() if re.search(rf"\b{s}\b", source) and t in target]
    return (source, re.sub(f"(?i){random.choice(held)}", "Sache", target)) if held else None


def _break_code(source: str, target: str, random: Random) -> tuple[str, str] | None:
    code = random.choice(_CODE)
    broken = random.choice(["", code.upper(), code[:-1]])
    if " " not in source or " " not in target:
        return None
    return source.replace(" ", f" {code} ", 1), target.replace(" ", f" {broken} ", 1)


def _leave_half(source: str, target: str, random: Random) -> tuple[str, str] | None:
    words, own = source.split(), target.split()
    mixed = [*own[: len(own) // 2], *words[len(words) // 2 :]]
    return (source, " ".join(mixed)) if len(words) >= 8 else None


def _drop_clause(source: str, target: str, random: Random) -> tuple[str, str] | None:
    kept, _, clause = target.rpartition(", ")
    return (source, kept + ".") if kept and len(clause.split()) >= 4 else None


_NUMBER = r"(?<![\w.,:/@#-])\d+(?:[.,:]\d+)*(?![\w/-])"
FAULTS: dict[str, dict[str, Fault]] = {
    "values": {
        "a digit changed": _replacing(r"(?<![\w/@#])\d+", _other_digit),
        "a number lost": _replacing(_NUMBER + " ?", lambda *_: ""),
        "a number added": _replacing(r"(?<=[a-z]) (?=[A-Z])", lambda _, r: f" {r.randint(2, 99)} "),
        "a number word changed": _replacing(rf"\b(?:{'|'.join(_NUMBERS)})\b", _other_number),
        "a unit or scale changed": _replacing(
            rf"(?<=\d )(?:{'|'.join(_UNITS)})\b", lambda unit, _: _UNITS[unit]
        ),
    },
    "terms": {
        "a glossary's term replaced": _lose_term,
        "a placeholder broken": _break_code,
        "a name after a title replaced": _lose_titled_name,
        "any proper noun replaced": _lose_name,
    },
    "untranslated": {
        "a line left in English": lambda source, target, _: (source, source),
        "half a line left in English": _leave_half,
        "the last clause dropped": _drop_clause,
    },
}
