"""What a document decides once, and how that reaches each of its sentences as hints."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from anaphor.discourse.address import address_reader
from anaphor.discourse.familiarity import suggested_level
from anaphor.discourse.names import Names
from anaphor.discourse.people.hints import People
from anaphor.discourse.terms.glossary import Glossary
from anaphor.discourse.values import Values
from anaphor.languages import Languages, load_language
from anaphor.text.hints import Hint, SourceSentence
from anaphor.text.normalisation import normalise_keeping_offsets
from anaphor.text.scripts import scripts_of
from anaphor.text.values.writing import value_writer
from anaphor.text.words import Word, split_words

LEVELS = ("formal", "informal")
_GROUP_REACH = 2  # sentences after "you two" that still speak to both


class PlacedSentence(NamedTuple):
    """A sentence, with what its place in the file says about it."""

    source: SourceSentence
    is_label: bool = False  # it may name a speaker
    is_separate: bool = False  # it opens an entry that has nothing to do with the last


class Decisions:
    """Holds a document's decisions, which last from one part of a stream to the next."""

    def __init__(self, languages: Languages, formality: str, glossary: Glossary | None) -> None:
        self.code, self.glossary = languages[0], glossary
        self.address = address_reader(*languages)
        language = load_language(self.code)
        self.names, self.people = Names(language), People(language)
        writer = value_writer(*languages)
        self.values = Values(writer) if writer else None
        self.level = formality if formality in LEVELS else ""
        self.is_settled = formality != "auto"
        self.approved_level = ""  # that of a memory's translations
        # In another script a name is spelt anew.
        self._copies_names = scripts_of(languages[0]) <= scripts_of(languages[1])
        self._group_left, self._has_begun = 0.0, False

    def with_hints(self, sentences: Sequence[PlacedSentence]) -> list[SourceSentence]:
        """Give the document's next sentences all their hints but that of address."""
        texts = [normalise_keeping_offsets(s.source.text, self.code) for s in sentences]
        labels = [text for text, s in zip(texts, sentences, strict=True) if s.is_label]
        self.names.learn(texts, labels)
        if self.values:
            self.values.learn(texts)
        names = [
            self.names.find(text, was_in_capitals=sentence.source.text.isupper())
            for text, sentence in zip(texts, sentences, strict=True)
        ]
        genders: list[list[Hint]] = [[] for _ in texts]
        if self.people.language.people.pronouns:
            genders = self.people.hints(texts, names, [s.is_separate for s in sentences])
        return list(map(self._hinted, (s.source for s in sentences), texts, names, genders))

    def _hinted(
        self, sentence: SourceSentence, text: str, names: list[Word], genders: list[Hint]
    ) -> SourceSentence:
        """Add a sentence's hints. The terms that it has from a memory give way to the others."""
        copies = [
            Hint(
                word.start,
                word.end,
                "name",
                word.text.capitalize() if word.text.islower() else word.text,
            )
            for word in names
            if self.names.is_translatable(word)
        ]
        terms = self.glossary.find(text) if self.glossary else []
        # "Mr Carpenter" is no Schreiner, unless the glossary has the name itself.
        own = [h for h in terms if " " in text[h.start : h.end] or h.kind == "name"]
        others = [h for h in terms if all(h.start != name.start for name in copies)]
        values = self.values.hints(text) if self.values else []
        copies = copies if self._copies_names else []
        hints = [*own, *others, *copies, *genders, *values, *sentence.hints]
        return replace(sentence, hints=()).with_hints(hints)

    def is_only_names(self, sentence: SourceSentence) -> bool:
        """Say whether a sentence holds nothing but names, as "Pepper!" does."""
        text = normalise_keeping_offsets(sentence.text, self.code)
        if not self._copies_names or any(hint.kind == "term" for hint in sentence.hints):
            return False
        found = self.names.find(text, was_in_capitals=sentence.text.isupper())
        return len(found) == len(split_words(text))

    def settle(self, sources: Sequence[str], given: Sequence[int]) -> None:
        """Settle the address. The votes of `given` translations, and then a memory's level,
        overrule what the sources suggest."""
        if given:
            self.level = "formal" if (sum(given) or given[-1]) > 0 else "informal"
        elif self.approved_level:
            self.level = self.approved_level
        else:
            texts = [normalise_keeping_offsets(source, self.code) for source in sources]
            self.level = suggested_level(self.address, texts, self.names.known)
        self.is_settled = bool(self.level)

    def with_address(self, sentence: PlacedSentence) -> SourceSentence:
        """Give the next sentence its address. A group that was addressed stays so for a while."""
        text = normalise_keeping_offsets(sentence.source.text, self.code)
        if self.address.is_group(text):
            greets_all = not self._has_begun and text.endswith((",", ":"))  # "Hi everyone,"
            self._group_left = (
                float("inf") if greets_all else max(_GROUP_REACH + 1, self._group_left)
            )
        elif sentence.is_separate or sentence.is_label or self.address.cue(text, self.names.known):
            self._group_left = 0
        is_group, self._has_begun = self._group_left > 0 and self.level == "informal", True
        self._group_left -= 1
        return replace(sentence.source, address="group" if is_group else self.level)
