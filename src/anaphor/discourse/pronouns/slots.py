"""The words that translate a sentence's ambiguous pronouns, and their rival forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from anaphor.languages import PLURAL, POSSESSIVE, load_grammar
from anaphor.text.pairs import SoftAlignment
from anaphor.text.spans import Span

POLITE = "polite"  # in place of a gender: the form that addresses someone
_WORD = re.compile(r"\w+")
_LINKED = 0.04  # the least share of a word's attention that ties it to a source pronoun
_OPENS = re.compile(r"(?:^|[.!?:…\"“„«»‚‘'(\[–—-])\W*$")


@dataclass(frozen=True)
class Slot:
    source: Span
    target: Span
    found: str
    forms: tuple[tuple[str, str], ...]  # each gender and its form; a gender may have two
    possessive: bool
    plural: bool
    neutral: str = ""  # the form among them that can also stand for no noun

    @property
    def genders(self) -> set[str]:
        """Those that the word found agrees with."""
        return {gender for gender, form in self.forms if form == self.found}


@dataclass(frozen=True)
class Slots:
    slots: list[Slot]
    unowned: list[set[str]]  # the genders of possessives that translate no word that we know of


class Finder:
    def __init__(self, source_code: str, target_code: str, *, neutral: bool = False) -> None:
        """`neutral`: also take words such as "das" for forms that a gendered one could replace."""
        codes = (source_code, target_code)
        self.source, self.target = (load_grammar(code, "weighing pronouns") for code in codes)
        self.ambiguous = frozenset(self.source.words)
        # Other pronouns take part, so that "she" and "you" keep the words that are theirs.
        self.rivals = self.ambiguous | {*self.source.personal, *self.source.addressing}
        self.rivals |= set(self.source.demonstratives)
        self.neutral = frozenset(self.target.neutral if neutral else ()) - {*self.target.words}
        self.forms = self.neutral.union(self.target.words)

    def may_have(self, source: str, target: str) -> bool:
        return bool(_words(source, self.ambiguous) and _words(target, self.forms))

    def has_choice(self, source: str, target: str) -> bool:
        """Whether a pronoun may have a gender to choose, or a polite form to lose."""
        cases = (self.source.genders(word[0].lower()) for word in _words(source, self.ambiguous))
        if any(genders != {PLURAL} for found in cases for genders in found.values()):
            return self.may_have(source, target)
        polite = _words(target, frozenset(self.target.polite))
        return self.may_have(source, target) and any(w.start() and w[0].istitle() for w in polite)

    def needs_alignment(self, source: str, target: str) -> bool:
        """With one personal pronoun on each side, attention has nothing to decide."""
        words = [b[0].lower() for _, b in self._pairs(source, target)]
        return len(words) > 1 or any(
            word in self.neutral or POSSESSIVE in self.target.genders(word) for word in words
        )

    def _pairs(self, source: str, target: str) -> list[tuple[re.Match[str], re.Match[str]]]:
        """The source and target pronouns of which one could translate the other."""
        words, forms = _words(source, self.rivals), _words(target, self.forms)
        pairs = ((a, b) for b in forms for a in words)
        return [(a, b) for a, b in pairs if self._may_translate(a[0].lower(), b[0].lower())]

    def find(self, source: str, target: str, alignment: SoftAlignment | None) -> Slots:
        """`alignment` may be None unless `needs_alignment`."""
        ties = [(1.0, a, b) for a, b in self._pairs(source, target)]
        if alignment is not None and self.needs_alignment(source, target):
            ties = [(alignment.strength(a.span(), b.span()), a, b) for _, a, b in ties]
        slots = []
        taken: tuple[set[Span], set[Span]] = (set(), set())
        for strength, a, b in sorted(ties, key=lambda tie: -tie[0]):
            if strength >= _LINKED and a.span() not in taken[0] and b.span() not in taken[1]:
                taken[0].add(a.span())
                taken[1].add(b.span())
                if a[0].lower() in self.ambiguous and (slot := self._slot(a, b, target)):
                    slots.append(slot)
        free = (b for b in _words(target, self.forms) if b.span() not in taken[1])
        unknown = (b for b in free if re.match(r"\s+\w", target[b.end() :]))
        unowned = [g for b in unknown if (g := self.target.genders(b[0].lower()).get(POSSESSIVE))]
        return Slots(sorted(slots, key=lambda slot: slot.target), unowned)

    def _may_translate(self, word: str, form: str) -> bool:
        """Both in lower case."""
        if form in self.neutral:
            return word in self.source.neutral or word in self.source.demonstratives
        if word in self.source.demonstratives:
            return form in self.target.neutral
        if word in self.source.addressing:
            return form in self.target.polite or form in self.target.addressing
        if word in self.source.personal:
            return form not in self.target.neutral
        possessive = POSSESSIVE in self.source.genders(word)
        return any((case == POSSESSIVE) == possessive for case in self.target.genders(form))

    def _slot(self, word: re.Match[str], form: re.Match[str], target: str) -> Slot | None:
        own = self.source.genders(word[0].lower())
        possessive = POSSESSIVE in own
        plural = all(genders == {PLURAL} for genders in own.values())
        opens = bool(_OPENS.search(target[max(0, form.start() - 8) : form.start()]))
        forms = list(self._forms(form[0].lower(), possessive, plural))
        if not any(other == form[0].lower() for _, other in forms):
            return None  # "they" as a singular, say: its number is not ours to doubt
        if form[0].isupper():
            forms = [(gender, other.upper()) for gender, other in forms]
        elif form[0][0].isupper() and (opens or form[0].lower() not in self.target.polite):
            forms = [(gender, other.capitalize()) for gender, other in forms]
        elif form[0][0].isupper():
            forms.append((POLITE, form[0]))
        if not any(other == form[0] for _, other in forms):
            return None
        neutral = next((other for _, other in forms if other.lower() in self.target.neutral), "")
        return Slot(word.span(), form.span(), form[0], tuple(forms), possessive, plural, neutral)

    def _forms(self, found: str, possessive: bool, plural: bool) -> Iterator[tuple[str, str]]:
        """Of the same number, in each case that the word found can be in."""
        if found in self.neutral:
            usual = self.target.neutral[0]
            others = self._forms(usual, possessive, plural)
            yield from ((gender, found if form == usual else form) for gender, form in others)
            return
        cases, seen = self.target.genders(found), set()
        for forms in self.target.forms:
            if forms.case in cases and (forms.case == POSSESSIVE) == possessive:
                ending = found[len(forms.by_gender[min(cases[forms.case])]) :]
                for gender, stem in forms.by_gender.items():
                    if (gender == PLURAL) == plural and (gender, stem) not in seen:
                        seen.add((gender, stem))
                        yield gender, stem + ending


def _words(text: str, wanted: frozenset[str]) -> list[re.Match[str]]:
    """But not acronyms, such as IT among ordinary words."""
    found = (word for word in _WORD.finditer(text) if word[0].lower() in wanted)
    return [word for word in found if not word[0].isupper() or text.isupper()]
