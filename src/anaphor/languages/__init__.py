"""What Anaphor knows of each language. It is all data: one TOML file a language."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from anaphor.errors import AnaphorError
from anaphor.settings import parse

FOLDER = Path(__file__).parent
PLURAL, POSSESSIVE = "Plur", "possessive"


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
class Forms:
    """A third-person pronoun in one case, for each kind of noun that it can stand for."""

    case: str  # subject, object, indirect or possessive
    by_gender: dict[str, str]  # Masc, Fem and Neut in the singular, and Plur
    roles: tuple[str, ...] = ()  # the parser's labels for a noun in this case
    endings: tuple[str, ...] = ("",)  # any of them may follow the form


@dataclass(frozen=True)
class Grammar:
    """How pronouns agree with nouns. Words are in lower case; roles are spaCy's labels."""

    forms: tuple[Forms, ...] = ()
    neutral: tuple[str, ...] = ()  # pronouns that can stand for no noun, the personal one first
    polite: tuple[str, ...] = ()  # forms that address someone if they are capitalised
    addressing: tuple[str, ...] = ()  # forms that address someone, however they are written
    relatives: tuple[str, ...] = ()  # pronouns that open a clause, and agree with what it is about
    personal: tuple[str, ...] = ()  # pronouns for people that share forms with those for things
    demonstratives: tuple[str, ...] = ()  # other words that a neutral pronoun translates
    # The rest serves to make training examples.
    definite: tuple[str, ...] = ()  # determiners of a phrase that a pronoun can replace
    indefinite: tuple[str, ...] = ()  # those that it can replace too, but not after a light verb
    light_verbs: tuple[str, ...] = ()  # lemmas, as in "take a walk"
    contractions: dict[str, str] = field(default_factory=dict)  # of what follows a pronoun
    # The ending of a possessive that replaces an article: by "article Gender", or by the article.
    article_endings: dict[str, str] = field(default_factory=dict)
    owner_roles: tuple[str, ...] = ()  # of the car in "the roof of the car"
    modifier_roles: tuple[str, ...] = ()  # of the first noun in "kitchen table"
    clause_roles: tuple[str, ...] = ()  # of clauses, and of what else a pronoun can't swallow
    complement_roles: tuple[str, ...] = ()  # of "to go" in "it is hard to go"
    predicate_roles: tuple[str, ...] = ()  # of "late" in "it is late"
    particle_roles: tuple[str, ...] = ()  # of "off" in "turn off", which follows a pronoun
    empty_roles: tuple[str, ...] = ()  # of a pronoun that refers to nothing
    empty_subject: tuple[str, ...] = ()  # lemmas of predicates whose subject pronoun is no thing
    impersonal: tuple[str, ...] = ()  # more of them, for the weather and the hour
    empty_object: tuple[str, ...] = ()  # and of verbs whose object pronoun is none
    not_things: tuple[str, ...] = ()  # lemmas of nouns that "it" seldom stands for
    pronouns_lead: bool = False  # whether a pronoun moves forward, over adverbs, to the verb

    @property
    def words(self) -> list[str]:
        """Every form, with every ending."""
        found = (s + end for f in self.forms for s in f.by_gender.values() for end in f.endings)
        return list(dict.fromkeys(found))

    def genders(self, word: str) -> dict[str, set[str]]:
        """For each case that the word can be a pronoun in, the genders that it stands for."""
        found: dict[str, set[str]] = {}
        for forms in self.forms:
            for gender, stem in forms.by_gender.items():
                if word.startswith(stem) and word[len(stem) :] in forms.endings:
                    found.setdefault(forms.case, set()).add(gender)
        return found

    def in_case(self, case: str) -> Forms:
        return next(forms for forms in self.forms if forms.case == case)


@dataclass(frozen=True)
class Language:
    name: str = ""  # in English
    titles: tuple[str, ...] = ()  # abbreviations that never end a sentence
    abbreviations: tuple[str, ...] = ()  # those that end one only before a sentence opener
    openers: tuple[str, ...] = ()
    conjunctions: tuple[str, ...] = ()  # a long sentence may be split before these
    capitals: tuple[str, ...] = ()  # words that are capitalised wherever they stand
    no_break_after: tuple[str, ...] = ()  # lower case; a cue or its line should not end in one
    pronouns: Pronouns = field(default_factory=Pronouns)
    grammar: Grammar = field(default_factory=Grammar)


def known_languages() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def load_language(code: str) -> Language:
    """Empty tables for a language with no file: translating needs none of them."""
    if code not in known_languages():
        return Language()
    return parse(Language, tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8")))


def load_grammar(code: str, purpose: str) -> Grammar:
    if not (grammar := load_language(code).grammar).forms:
        raise AnaphorError(f"{purpose} needs a [grammar] table in languages/{code}.toml")
    return grammar
