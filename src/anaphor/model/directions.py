"""Which languages a model translates between, and the prefix that picks one of several."""

import logging
import re
from collections.abc import Mapping
from typing import NamedTuple

from anaphor.errors import AnaphorError

log = logging.getLogger(__name__)
UNKNOWN_LANGUAGE = "und"


class Direction(NamedTuple):
    """What a user asks for. None leaves a side to the model."""

    source: str | None = None
    target: str | None = None


ANY = Direction()


def parse_direction(source: str | None, target: str | None) -> Direction:
    """From codes such as "de", "DE", "fr-CA" or "fra"."""
    for code in (source, target):
        if code is not None and not re.fullmatch(r"[A-Za-z]{2,3}(?:[-_][A-Za-z\d]{1,8})*", code):
            raise AnaphorError(f"unknown language {code!r:.30}; give a code such as en or fr-CA")
    return Direction(*(code and short_code(code) for code in (source, target)))


def short_code(code: str) -> str:
    language = re.split("[-_]", code.lower())[0]
    if len(language) != 3:
        return language
    from babel.core import get_global

    alias = get_global("language_aliases").get(language, "")
    return alias if len(alias) == 2 else language


def fit(
    name: str, wanted: Direction, source: str, prefixes: Mapping[str, str], default: str | None
) -> tuple[str, str, str]:
    """The source, the target and its prefix. `prefixes` has one for each target of the model."""
    if wanted.source and wanted.source != source and not _may_be_any(source):
        raise AnaphorError(f"{name} translates from {source}, not from {wanted.source}")
    source, target = wanted.source or source, wanted.target or default
    if target is None:
        log.warning("%s has several target languages; name one with --to", name)
        return source, UNKNOWN_LANGUAGE, ""
    if target not in prefixes and list(prefixes) != [UNKNOWN_LANGUAGE]:
        known = ", ".join(sorted(prefixes)[:20]) + (" and more" if len(prefixes) > 20 else "")
        raise AnaphorError(f"{name} translates into {known}, not into {target}")
    return source, target, prefixes.get(target, prefixes.get(UNKNOWN_LANGUAGE, ""))


def _may_be_any(code: str) -> bool:
    """An unknown language, or a group of them such as "mul" or "roa"."""
    return len(code) != 2
