"""What Anaphor knows of each language. It is all data: one TOML file a language."""

import tomllib
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from anaphor.errors import AnaphorError
from anaphor.languages.grammar import Grammar
from anaphor.languages.tags import likely_subtags, subtags
from anaphor.settings import parse

FOLDER = Path(__file__).parent
Languages = tuple[str, str]  # the source's and the target's


@dataclass(frozen=True)
class Pronouns:
    """All in lower case."""

    source: tuple[str, ...] = ()  # those scored when this is the source language
    ambiguous: tuple[str, ...] = ()  # those among them whose translation needs the antecedent
    target: tuple[str, ...] = ()  # what can translate a pronoun when this is the target language
    doubtful: tuple[str, ...] = ()  # those among them that are more often something else
    equal: tuple[tuple[str, ...], ...] = ()
    similar: tuple[tuple[str, ...], ...] = ()


Words = frozenset[str]  # in lower case; the file has them in one string


@dataclass(frozen=True)
class Address:
    """The levels are formal, informal and group, which is informal towards several people."""

    # As a source: its evidence, in patterns for a sentence.
    cues: dict[str, str] = field(default_factory=dict)
    imperatives: Words = frozenset()  # verbs that often open a command
    greetings: Words = frozenset()
    # As a target. Models have learnt these pronouns as their hints, so they must not change.
    pronouns: dict[str, str] = field(default_factory=dict)
    possessives: dict[str, str] = field(default_factory=dict)  # one form for each level
    informal: Words = frozenset()
    group: Words = frozenset()
    # In place of those two lists, where no capital marks the polite forms: a pattern a level.
    patterns: dict[str, str] = field(default_factory=dict)
    imperative_endings: dict[str, str] = field(default_factory=dict)  # and their level, if any
    infinitive_place: int = 0  # of the word in a command such as "Open file": -1 for the last
    commands: Words = frozenset()  # common informal imperatives: "komm"
    before_commands: Words = frozenset()  # words that may stand before an imperative: "bitte"
    speakers: Words = frozenset()  # pronouns that make the verb before them none: "sage ich"
    commands_have_pronoun: bool = False  # at the formal level: "Kommen Sie"


@dataclass(frozen=True)
class People:
    # Models have learnt these words as their hints for Fem and Masc, so they must not change.
    genders: dict[str, str] = field(default_factory=dict)
    nouns: Words = frozenset()  # that show no gender
    suffixes: tuple[str, ...] = ()  # of more of them
    epithets: Words = frozenset()  # more again: "the singer" is mostly whom the text is about
    female: Words = frozenset()  # nouns and titles
    male: Words = frozenset()
    pronouns: dict[str, str] = field(default_factory=dict)  # each with its gender and case
    copulas: Words = frozenset()  # words after which a noun says what the subject is
    role: str = ""  # the one among them that can follow a thing: "her work as a nurse"
    subordinators: Words = frozenset()  # determiners that more often open a clause before a name
    either: str = ""  # the word in "he or she"
    doubtful: Words = frozenset()  # nouns that are more often things
    contrasts: Words = frozenset()  # modifiers that make "the doctor" another one
    feminine_endings: tuple[str, ...] = ()  # as a target; the first is proof enough
    epicenes: Words = frozenset()  # as a target: nouns that have one gender for anyone


@dataclass(frozen=True)
class Names:
    female: Words = frozenset()  # first names
    male: Words = frozenset()
    either: Words = frozenset()
    surnames: Words = frozenset()  # those that are words too
    titles: Words = frozenset()
    introductions: str = "(?!)"  # a pattern for what stands before a name that is being given
    not_names: Words = frozenset()  # capitalised, or said to someone, and still to be translated
    months: Words = frozenset()
    before_months: Words = frozenset()  # words after which "May" is no name

    @cached_property
    def first_names(self) -> Words:
        return self.female | self.male | self.either


@dataclass(frozen=True)
class WordClasses:
    definite: Words = frozenset()  # determiners
    indefinite: Words = frozenset()
    articles: Words = frozenset()  # those among them that are never anything else
    possessives: Words = frozenset()
    before_verbs: Words = frozenset()  # words that a noun can't follow
    infinitive: str = ""  # what a dictionary may put before a verb
    prepositions: Words = frozenset()
    particles: Words = frozenset()  # that can stand apart from their verb
    auxiliaries: Words = frozenset()
    others: Words = frozenset()  # the other function words
    verb_endings: tuple[str, ...] = ()  # of a dictionary form
    verb_lookalikes: str = ""  # a pattern for the words with such an ending that may be nouns
    past_endings: tuple[str, ...] = ()
    capitalises_nouns: bool = False

    @cached_property
    def determiners(self) -> Words:
        return self.definite | self.indefinite

    @cached_property
    def function_words(self) -> Words:
        return self.determiners | self.prepositions | self.auxiliaries | self.others


@dataclass(frozen=True)
class Inflection:
    irregular: Words = frozenset()  # each a dictionary form and its other stems: "go:went:gone"
    plurals: Words = frozenset()  # the same for nouns; as a target, ends that change
    # As a source: for plural, verb and adjective, each ending with what it replaces.
    suffixes: dict[str, list[list[str]]] = field(default_factory=dict)
    # As a target: a dictionary form's endings that inflection replaces, and its vowels' changes.
    endings: tuple[str, ...] = ()
    noun_endings: tuple[tuple[str, ...], ...] = ()
    vowels: dict[str, str] = field(default_factory=dict)
    adjective_endings: dict[str, str] = field(default_factory=dict)  # before a noun, by gender
    infixes: tuple[str, ...] = ()  # before a verb's stem, and after its particle
    eliding: str = ""  # first letters of a noun that change the word before it: "l'arbre"

    @cached_property
    def past_forms(self) -> Words:
        return frozenset(form for entry in self.irregular for form in entry.split(":")[1:])


@dataclass(frozen=True)
class Declension:
    """Endings for each gender and for Plur: nominative, accusative, dative and genitive."""

    adjective: dict[str, list[str]]
    stems: Words = frozenset()  # of the determiners before such an adjective, if there are any
    determiner: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Nouns:
    """As a target. A key names the genders that its nouns can have: "Masc Neut"."""

    heads: dict[str, Words] = field(default_factory=dict)  # nouns, alone or as a compound's end
    whole: dict[str, Words] = field(default_factory=dict)  # nouns that count only alone
    endings: dict[str, Words] = field(default_factory=dict)  # of other nouns
    # What stands before a noun that is named alone, by gender or Plur; under "" before a vowel.
    articles: dict[str, str] = field(default_factory=dict)
    # In a language with no cases, the words that stand before a noun. Each entry has the masculine
    # and the feminine, then those before a vowel if they differ, with _ for a space.
    determiners: tuple[str, ...] = ()
    adjectives: tuple[str, ...] = ()
    declensions: tuple[Declension, ...] = ()
    contractions: dict[str, str] = field(default_factory=dict)  # of a preposition and an article
    stand_ins: dict[str, str] = field(default_factory=dict)  # a common noun of each gender
    marked_genitives: tuple[str, ...] = ()  # the genders whose nouns have an ending there
    genitive_endings: dict[str, str] = field(default_factory=dict)  # by the noun's own, in order
    dative_plural_endings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Values:
    """What CLDR lacks. A table's values are spellings with spaces between, and _ for a space."""

    numbers: dict[str, str] = field(default_factory=dict)  # the parts of numbers in words
    number_joint: str = ""  # a pattern for what stands between two of them
    loose: dict[str, str] = field(default_factory=dict)  # starts of words that suggest a number
    scales: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)  # by a name that all languages share
    codes: Words = frozenset()  # those among them that may stand before a number, as signs do
    before_codes: Words = frozenset()  # words after which "3.10" is no decimal
    list_words: Words = frozenset()  # that join such numbers: "3.10 or 3.9"
    # Patterns with the groups hour, minute, am, pm and until, the surest first. Each has the
    # minutes to add, or 1 or -1 if `minute` counts forward or back.
    times: dict[str, int] = field(default_factory=dict)
    named_hours: dict[str, int] = field(default_factory=dict)
    late_words: Words = frozenset()  # that make "7" mean 19:00
    clock: str = "{}:00"  # a full hour
    clock_with_minutes: str = "{}:{:02}"
    half_before: str = ""  # around the coming hour, if the language counts half hours so


@dataclass(frozen=True)
class Language:
    name: str = ""  # in English
    pipeline: str = ""  # spaCy's, which tells a noun's gender when agreement is measured
    labels: tuple[str, ...] = ()  # what a table's header may call it
    titles: tuple[str, ...] = ()  # abbreviations that never end a sentence
    abbreviations: tuple[str, ...] = ()  # those that end one only before a sentence opener
    openers: tuple[str, ...] = ()
    dotted_ordinals: bool = False  # whether "3." means third, and so is such an abbreviation
    length: float = 0.0  # of its texts, over that of their English; 0 if not known
    conjunctions: tuple[str, ...] = ()  # a long sentence may be split before these
    capitals: tuple[str, ...] = ()  # words that are capitalised wherever they stand
    no_break_after: tuple[str, ...] = ()  # lower case; a cue or its line should not end in one
    pronouns: Pronouns = field(default_factory=Pronouns)
    value_words: Words = frozenset()  # what belongs to a number beside it: units, months, "Uhr"
    grammar: Grammar = field(default_factory=Grammar)
    quotes: tuple[str, ...] = ()  # opening and closing; double, then single
    comma_after_quote: bool = (
        False  # whether a comma follows the closing one, and never precedes it
    )
    spaces_quotes: bool = False  # whether a no-break space stands inside the double ones
    spaced_marks: str = ""  # and before these
    old_spellings: dict[str, str] = field(default_factory=dict)  # patterns, and what is right now
    apostrophe: str = ""  # the one that all words get; by default a sentence follows its source
    values: Values = field(default_factory=Values)
    address: Address = field(default_factory=Address)
    people: People = field(default_factory=People)
    names: Names = field(default_factory=Names)
    nouns: Nouns = field(default_factory=Nouns)
    words: WordClasses = field(default_factory=WordClasses)
    inflection: Inflection = field(default_factory=Inflection)
    common_words: Words = frozenset()  # from the file beside its table, which ends in .words

    def is_common(self, word: str) -> bool:
        """Say whether a word in lower case is a common one, and so not only a name."""
        return word in self.common_words


def known_languages() -> list[str]:
    """List the languages that have a data file."""
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load_language(tag: str) -> Language:
    """Load the data of a tag's language. With no file its tables are empty, which is no error."""
    code, _, region, _ = subtags(tag)
    return _load(code, region not in ("", likely_subtags(code).region))


@lru_cache(maxsize=256)
def _load(code: str, is_elsewhere: bool) -> Language:
    """Read a data file. Its `[elsewhere]` tables hold outside the language's likeliest region."""
    if code not in known_languages():
        return Language()
    table = tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8"))
    changes = table.pop("elsewhere", {})
    if is_elsewhere and not changes:
        return _load(code, False)
    for name, keys in changes.items() if is_elsewhere else ():
        table[name] |= keys
    if (words := FOLDER / f"{code}.words").is_file():
        table["common_words"] = words.read_text("utf-8")
    return parse(Language, table)


def load_grammar(code: str, purpose: str) -> Grammar:
    """Load a language's grammar, or refuse the purpose that needs it."""
    if not (grammar := load_language(code).grammar).forms:
        raise AnaphorError(f"{purpose} needs a [grammar] table in languages/{code}.toml")
    return grammar
