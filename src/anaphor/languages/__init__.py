"""What Anaphor knows of each language. It is all data: one TOML file a language."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from anaphor.settings import parse

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Pronouns:
    """All in lower case."""

    source: tuple[str, ...] = ()  # those scored when this is the source language
    ambiguous: tuple[str, ...] = ()  # those among them whose translation needs the antecedent
    target: tuple[str, ...] = ()  # what can translate a pronoun when this is the target language
    doubtful: tuple[str, ...] = ()  # those among them that are more often something else
    equal: tuple[tuple[str, ...], ...] = ()
    similar: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Language:
    titles: tuple[str, ...] = ()  # abbreviations that never end a sentence
    abbreviations: tuple[str, ...] = ()  # those that end one only before a sentence opener
    openers: tuple[str, ...] = ()
    conjunctions: tuple[str, ...] = ()  # a long sentence may be split before these
    capitals: tuple[str, ...] = ()  # words that are capitalised wherever they stand
    leaning: tuple[str, ...] = ()  # lower case; a cue or its line should not end in one
    pronouns: Pronouns = field(default_factory=Pronouns)


def known_languages() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def load_language(code: str) -> Language:
    """Empty tables for a language with no file: translating needs none of them."""
    if code not in known_languages():
        return Language()
    return parse(Language, tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8")))
