"""Mends the start of a translation, up to a term whose article and adjectives had the wrong gender.

This is for languages with no cases, whose later words agree too: "la cuve est pleine". So the rest
of the sentence is to be written again.
"""

import re
from collections.abc import Sequence

from anaphor.backends.neural.nouns.phrases import is_one_thing
from anaphor.discourse.people.mentions import is_person_noun
from anaphor.languages import load_language
from anaphor.languages.genders import noun_genders
from anaphor.text.hints import SourceSentence

_GENDERS = ("Masc", "Fem")  # in the order of a row's forms


class Openings:
    def __init__(self, source_code: str, target_code: str) -> None:
        self.source, target = load_language(source_code), load_language(target_code)
        self.code, self.genders = source_code, noun_genders(target_code)
        self.determiners, self.adjectives = map(
            _rows, (target.nouns.determiners, target.nouns.adjectives)
        )
        self.eliding = target.inflection.eliding
        words = "|".join(map(re.escape, [*self.determiners, *self.adjectives]))
        self.last_word = re.compile(rf"(?<![\w-])({words})(?:(?<=')| )$", re.IGNORECASE)

    def mend(self, sentence: SourceSentence, text: str) -> tuple[str, str] | None:
        """Return the mended start and the rest as it was, or None if all terms agree."""
        places = []
        for hint in sentence.hints if self.determiners else ():
            if hint.kind != "term" or not is_one_thing(sentence.text, hint, self.code):
                continue
            own, noun = sentence.text[hint.start : hint.end], hint.value.split()[0]
            genders = self.genders(noun, own)
            # A person has a gender of their own, and "porte-clé" not that of its end.
            is_person = is_person_noun(own.split()[-1].lower(), self.source)
            if len(genders) == 1 and not is_person and noun.isalpha() and noun.islower():
                found = re.finditer(rf"(?<![\w-]){noun}(?![\w-])", text)
                places += [(*match.span(), min(genders)) for match in found]
        for start, end, gender in sorted(places):
            new = self._agreeing(text[:start], text[start:end], gender)
            if new not in ("", text[:end]):
                return new, text[end:]
        return None

    def _agreeing(self, before: str, phrase: str, gender: str) -> str:
        """Return the text up to the end of the phrase, with its determiner and adjectives in this
        gender; or "" if no determiner leads it."""
        while found := self.last_word.search(before.replace("’", "'")):
            word = found[1].lower()
            row = self.determiners.get(word) or self.adjectives[word]
            # The model knows better than a rule which h is mute: "la hache", "l'huile".
            elides = phrase[0] in self.eliding and word in row[len(_GENDERS) :]
            form = row[_GENDERS.index(gender) + len(_GENDERS) * elides]
            if form == word:
                form = before[found.start() :]
            else:
                form = form.capitalize() if found[1][0].isupper() else form
                form += "" if form.endswith("'") else " "
            before, phrase = before[: found.start()], form + phrase
            if word in self.determiners:
                return before + phrase
        return ""


def _rows(entries: Sequence[str]) -> dict[str, list[str]]:
    """Map each form to all the forms of its word."""
    rows = ([form.replace("_", " ") for form in entry.split()] for entry in entries)
    return {form: row for row in rows for form in row}
