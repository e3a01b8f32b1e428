"""How a language's pronouns agree with its nouns: the `[grammar]` table of its data file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

SINGULAR, PLURAL, POSSESSIVE = "Sing", "Plur", "possessive"
# A gender and a number, as Universal Dependencies names them: "Fem Sing". One that makes no
# difference is left out, as in German's "Plur".
Features = str


def is_plural(features: Features) -> bool:
    return PLURAL in features.split()


def select(table: Mapping[Features, str], features: Features) -> str:
    """The first entry that asks for no more than these features; empty if none does."""
    own = set(features.split())
    return next((value for key, value in table.items() if own.issuperset(key.split())), "")


@dataclass(frozen=True)
class Forms:
    """A third-person pronoun in one case, for each kind of noun that it can stand for."""

    case: str  # subject, object, indirect, stressed or possessive
    by_features: dict[Features, str]  # of that noun, which for a possessive is the owner
    roles: tuple[str, ...] = ()  # the parser's labels for a noun in this case
    endings: tuple[str, ...] = ("",)  # any of them may follow the form

    def form(self, features: Features) -> str:
        return select(self.by_features, features)


@dataclass(frozen=True)
class Grammar:
    """Words are in lower case, and elided ones have no apostrophe; roles are spaCy's labels."""

    forms: tuple[Forms, ...] = ()  # the first, of the subject, shows all the features
    neutral: tuple[str, ...] = ()  # pronouns that can stand for no noun
    neutral_features: Features = ""  # what those agree with
    expletives: tuple[str, ...] = ()  # other forms that sometimes stand for no noun: "il pleut"
    homographs: tuple[str, ...] = ()  # forms that are more often articles or the like
    polite: tuple[str, ...] = ()  # forms that address someone if they are capitalised
    addressing: tuple[str, ...] = ()  # forms that address someone, however they are written
    relatives: tuple[str, ...] = ()  # pronouns that open a clause, and agree with what it is about
    personal: tuple[str, ...] = ()  # pronouns for people that share forms with those for things
    demonstratives: tuple[str, ...] = ()  # other words that a neutral pronoun translates
    article_genders: dict[str, str] = field(default_factory=dict)  # that a singular after it has
    predicates_agree: bool = False  # whether adjectives and participles follow a pronoun's features
    # A pattern from an object pronoun to the participle that agrees with it, whose group is `stem`.
    participle: str = "(?!)"
    participle_endings: dict[Features, str] = field(default_factory=dict)
    elisions: dict[str, str] = field(default_factory=dict)  # patterns beside a pronoun, rewritten
    complementisers: tuple[str, ...] = ()  # that open the clause in "it seems that"
    # The rest serves mainly to make training examples.
    definite: tuple[str, ...] = ()  # determiners of a phrase that a pronoun can replace
    indefinite: tuple[str, ...] = ()  # those that it can replace too, but not after a light verb
    light_verbs: tuple[str, ...] = ()  # lemmas, as in "take a walk"
    contractions: dict[str, str] = field(default_factory=dict)  # of what follows a pronoun
    # The ending of a possessive that replaces an article: by "article Features", or by the article.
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
    objects_lead: bool = False  # whether an object pronoun stands before its verb
    clitics: tuple[str, ...] = ()  # other pronouns that stand there
    perfect: str = ""  # the auxiliary whose participle does not agree with the subject

    @cached_property
    def classes(self) -> tuple[Features, ...]:
        """The kinds of noun that pronouns tell apart."""
        return tuple(self.forms[0].by_features) if self.forms else ()

    def of_number(self, *, plural: bool) -> list[Features]:
        return [features for features in self.classes if is_plural(features) == plural]

    def noun_class(self, gender: str, number: str) -> Features:
        """Empty if these are not enough to tell."""
        return select({features: features for features in self.classes}, f"{gender} {number}")

    @cached_property
    def _readings(self) -> dict[str, dict[str, set[Features]]]:
        found: dict[str, dict[str, set[Features]]] = {}
        for forms in self.forms:
            for features in self.classes:
                for ending in forms.endings:
                    cases = found.setdefault(forms.form(features) + ending, {})
                    cases.setdefault(forms.case, set()).add(features)
        return found

    @property
    def words(self) -> list[str]:
        """Every form, with every ending."""
        return list(self._readings)

    def readings(self, word: str) -> Mapping[str, set[Features]]:
        """For each case that the word can be a pronoun in, the nouns that it can stand for."""
        return self._readings.get(word, {})

    def is_only_plural(self, word: str) -> bool:
        return all(is_plural(f) for own in self.readings(word).values() for f in own)

    def shows_gender(self, *, plural: bool, possessive: bool = False) -> bool:
        """Whether such a pronoun has more than one form to choose from."""
        own = (forms for forms in self.forms if (forms.case == POSSESSIVE) == possessive)
        return any(len(set(map(forms.form, self.of_number(plural=plural)))) > 1 for forms in own)

    def in_case(self, case: str) -> Forms:
        return next(forms for forms in self.forms if forms.case == case)

    def inflect_participle(self, stem: str, features: Features) -> str:
        ending = select(self.participle_endings, features)
        return stem if stem.endswith(ending) else stem + ending  # "pris" is plural as it is

    def elide(self, text: str, start: int, end: int) -> list[tuple[int, int, str]]:
        """The edits that a new pronoun at text[start:end] needs, from the last to the first."""
        edits = [
            (*found.span(), new.upper() if text.isupper() else new)
            for pattern, new in self.elisions.items()
            for found in re.finditer(pattern, text, re.IGNORECASE)
            if found.start() <= end and found.end() >= start
        ]
        return sorted(edits, reverse=True)
