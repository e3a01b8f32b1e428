"""What a sentence pair shows of agreement: its nouns' genders, and its pronouns' forms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from anaphor.languages.grammar import PLURAL, POSSESSIVE, SINGULAR, Features, Grammar, is_plural
from anaphor.training.data.example import MENTION, Tagged, TaggedPair
from anaphor.training.data.parses import Parse
from anaphor.training.data.tags import MENTION_TAGS

_NOUN_TAGS = ("NOUN", "PROPN")
Bits = Mapping[int, int]  # for some words, by position


class Grammars(NamedTuple):
    source: Grammar
    target: Grammar


class Noun(NamedTuple):
    source: int
    target: int
    features: Features  # of the translation; empty if they are not known
    plural: bool  # in the source
    is_thing: bool

    @property
    def keeps_number(self) -> bool:
        """Whether its translation's features are known, and have the source's number."""
        return bool(self.features) and self.plural == is_plural(self.features)


class Pronoun(NamedTuple):
    source: int
    target: int
    features: frozenset[Features]  # of the nouns that its translation agrees with
    plural: bool  # in the source
    neutral: bool  # translated by the form that can also stand for nothing
    empty: bool  # it surely stands for no noun
    telling: bool  # its translation rules out some gender


@dataclass(eq=False)
class Sentence:
    source: Parse
    target: Parse
    links: dict[int, int]
    nouns: list[Noun]
    pronouns: list[Pronoun]  # the ambiguous ones that were translated by a pronoun
    ambiguous: list[int]  # all ambiguous pronouns of the source
    before: list["Sentence"] = field(default_factory=list)  # in its document, oldest first

    def tagged(self, source: Bits | None = None, target: Bits | None = None) -> TaggedPair:
        """With its mentions marked, and these bits too."""
        return _tagged(self.source, source or {}), _tagged(self.target, target or {})


def _tagged(parse: Parse, bits: Bits) -> Tagged:
    marked = bytearray(len(parse.text))
    for i, word in enumerate(parse.words):
        value = (MENTION if word.tag in MENTION_TAGS else 0) | bits.get(i, 0)
        marked[word.start : word.end] = bytes([value]) * (word.end - word.start)
    return Tagged(parse.text, bytes(marked))


def noun_genders(parses: Iterable[Parse]) -> dict[str, str]:
    """Each singular noun's gender, by a vote: the tagger is often wrong on a single case."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for parse in parses:
        for i, word in enumerate(parse.words):
            if word.tag in _NOUN_TAGS and word.feature("Number") == SINGULAR:
                # A determiner shows the gender, where a bare noun's is a guess.
                sure = any(w.tag == "DET" and w.head == i for w in parse.words)
                votes[parse.form(i)][word.feature("Gender")] += 4 if sure else 1
    winners = ((form, count.most_common(1)[0], count.total()) for form, count in votes.items())
    return {form: gender for form, (gender, n), total in winners if n >= max(0.7 * total, 4)}


class Annotator:
    def __init__(self, grammars: Grammars, genders: Mapping[str, str]) -> None:
        self.source, self.target = grammars
        self.genders = genders
        self.not_things = frozenset(self.source.not_things)
        self.empty_subject = frozenset((*self.source.impersonal, *self.source.empty_subject))
        self.ambiguous = frozenset(self.source.words)

    def read(self, source: Parse, target: Parse, links: dict[int, int]) -> Sentence:
        places = range(len(source.words))
        ambiguous = [i for i in places if source.form(i) in self.ambiguous]
        nouns = (self._noun(source, target, links, i) for i in places)
        pronouns = (self._translated(source, target, links, i) for i in ambiguous)
        found = list(filter(None, nouns)), list(filter(None, pronouns))
        return Sentence(source, target, links, *found, ambiguous)

    def _translated(
        self, source: Parse, target: Parse, links: dict[int, int], i: int
    ) -> Pronoun | None:
        """By its link or, lacking one, by the only pronoun that translates nothing else."""
        if i in links:
            return self._pronoun(source, target, i, links[i])
        free = set(range(len(target.words))) - set(links.values())
        found = list(filter(None, (self._pronoun(source, target, i, j) for j in free)))
        return found[0] if len(found) == 1 else None

    def _noun(self, source: Parse, target: Parse, links: dict[int, int], i: int) -> Noun | None:
        word = source.words[i]
        if word.tag not in _NOUN_TAGS or word.role in self.source.modifier_roles:
            return None
        plural = word.feature("Number") == PLURAL
        is_thing = word.tag == "NOUN" and word.lemma.lower() not in self.not_things
        # A compound may be aligned by its first part.
        modifiers = self.source.modifier_roles
        parts = [k for k in source.children(i) if source.words[k].role in modifiers]
        linked = (links[k] for k in (i, *parts) if k in links)
        j = next((j for j in linked if target.words[j].tag in _NOUN_TAGS), None)
        if j is None:
            return Noun(i, -1, "", plural, is_thing)
        gender, number = self.genders.get(target.form(j), ""), SINGULAR
        if target.words[j].feature("Number") == PLURAL and (plural or not gender):
            gender = self.genders.get(target.form(j)[:-1]) or target.words[j].feature("Gender")
            number = PLURAL
        return Noun(i, j, self.target.noun_class(gender, number), plural, is_thing)

    def _pronoun(self, source: Parse, target: Parse, i: int, j: int) -> Pronoun | None:
        own, form, word = self.source.readings(source.form(i)), target.bare(j), target.words[j]
        cases = self.target.readings(form)
        features = {f for case, found in cases.items() if case in own for f in found}
        if POSSESSIVE not in own:  # the two languages may need different cases
            features |= {f for case in cases.keys() - {POSSESSIVE} for f in cases[case]}
        neutral = form in self.target.neutral and word.tag == "PRON"
        is_polite = form in self.target.polite and j > 0 and target.text[word.start].isupper()
        if not (features or neutral) or is_polite or word.tag not in ("PRON", "DET"):
            return None
        if word.tag == "DET" and form in self.target.homographs and POSSESSIVE not in own:
            return None
        plural = self.source.is_only_plural(source.form(i))
        # The parser sees far too many placeholders, so the source must have their clause too.
        holds_place = word.role in self.target.empty_roles and has_clause(source, i, self.source)
        may_be_empty = neutral or form in self.target.expletives
        empty = may_be_empty and source.form(i) in self.source.neutral
        empty = empty and (holds_place or self._has_empty_predicate(source, i))
        neutral, classes = neutral or empty, self.target.of_number(plural=plural)
        telling = not neutral and len(classes) > 1 and not features.issuperset(classes)
        agreed = frozenset(features or {self.target.neutral_features})
        return Pronoun(i, j, agreed, plural, neutral, empty, telling)

    def _has_empty_predicate(self, source: Parse, i: int) -> bool:
        grammar, word = self.source, source.words[i]
        if word.role in grammar.in_case("object").roles:
            return source.words[word.head].lemma.lower() in grammar.empty_object
        if word.role not in grammar.in_case("subject").roles:
            return False
        said = [source.words[k] for k in predicate(source, i, grammar)]
        # "It is Anna" and "it was my sister" name someone, and stand for no earlier noun.
        names = any(
            w.tag in ("PROPN", "PRON") or (w.tag == "NOUN" and w.lemma.lower() in self.not_things)
            for w in said
        )
        return names or any(w.lemma.lower() in self.empty_subject for w in said)


def predicate(parse: Parse, i: int, grammar: Grammar) -> Sequence[int]:
    """What is said of word `i`: "late" in "it is late", and "rains" in "it rains"."""
    verb = parse.words[i].head
    said = [k for k in parse.children(verb) if parse.words[k].role in grammar.predicate_roles]
    return said or [verb]


def has_clause(parse: Parse, i: int, grammar: Grammar) -> bool:
    """Whether a clause completes what is said of word `i`, as in "it is good that you came"."""
    heads = {parse.words[i].head, *predicate(parse, i, grammar)}
    return any(
        word.head in heads and k > word.head and word.role in grammar.complement_roles
        for k, word in enumerate(parse.words)
    )
