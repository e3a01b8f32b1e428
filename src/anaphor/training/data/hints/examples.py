"""From a recipe's corpora to all its examples with hints."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from anaphor.discourse.address import AddressReader
from anaphor.languages import load_language
from anaphor.training.data.augment import augment, in_sentence_case
from anaphor.training.data.example import Example, Tagged
from anaphor.training.data.hints.copies import name_hints, value_hints
from anaphor.training.data.hints.edits import Edit, apply_edits
from anaphor.training.data.hints.genders import (
    Genders,
    feminine_nouns,
    gender_hints,
    person_genders,
    shows_woman,
)
from anaphor.training.data.hints.terms import TermHints
from anaphor.training.data.parsed import Texts
from anaphor.training.data.sentences import Sentence
from anaphor.training.recipe import Recipe

_IDLE = 0.5  # scales the share of address hints on pairs that address nobody
_SENTENCE_CASE = 0.5  # of the labels lose their title case, since programs differ in that
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM")
_STOPS = re.compile(r"[.!?]+\s+\S|^-|\.\.\.|[\[(]")


def hinted_examples(texts: Texts, recipe: Recipe) -> Iterator[tuple[str, Example]]:
    """Each with the name that it is counted under."""
    texts = [(corpus, sentences) for corpus, sentences in texts if corpus.teaches_hints]
    if not texts:
        return
    hinter = _Hinter([sentence for _, sentences in texts for sentence in sentences], recipe)
    source, target = hinter.languages
    for corpus, sentences in texts:
        for sentence in sentences:
            if corpus.screen and not _is_close(sentence):
                continue
            genders = person_genders(sentence, source, target)
            has_woman = any(gender == "Fem" for _, gender in genders.values())
            # A feminine noun that neither a hint nor the source explains would teach guessing.
            is_unexplained = not has_woman and not shows_woman(sentence.source, source)
            if is_unexplained and feminine_nouns(sentence, target):
                continue
            is_rare = has_woman or hinter.is_informal_command(sentence)
            share = max(corpus.hinted, corpus.rare if is_rare else 0.0)
            for _ in range(int(share + hinter.random.random())):
                yield f"hints of {corpus.name}", hinter.example(sentence, genders)


def _is_close(sentence: Sentence) -> bool:
    """A loose translation teaches a model to drop and invent clauses."""
    source, target = sentence.source, sentence.target
    content = [i for i, word in enumerate(source.words) if word.tag in _CONTENT]
    linked = sum(i in sentence.links for i in content)
    return (
        0.85 * len(source.text) - 4 <= len(target.text) <= 1.6 * len(source.text) + 8
        and len(_STOPS.findall(source.text)) == len(_STOPS.findall(target.text))
        and linked >= len(content) // 2
    )


class _Hinter:
    def __init__(self, sentences: Sequence[Sentence], recipe: Recipe) -> None:
        codes = (recipe.data.source_language, recipe.data.target_language)
        self.languages = source, target = load_language(codes[0]), load_language(codes[1])
        self.recipe, self.random, self.reader = recipe, Random(0), AddressReader(*codes)
        self.terms = TermHints(sentences, source, target, recipe.hints.invented)
        # Words that are common enough to have a translation which the model would reach for.
        nouns = self.terms.source_nouns.get("Sing", [])
        common = [noun for noun in nouns if noun.isalpha() and self.terms.uses[noun] > 2]
        self.words = [*common, *sorted(source.names.surnames) * 3]
        first_names = source.names.female | source.names.male
        self.surnames = sorted(
            {
                s.source.text[word.start : word.end]
                for s in sentences
                for i, word in enumerate(s.source.words)
                if word.tag == "PROPN" and s.source.form(i - 1) in first_names
            }
        )

    def example(self, sentence: Sentence, genders: Genders) -> Example:
        shares, random, source = self.recipe.hints, self.random, self.languages[0]
        edits: list[Edit] = []
        has_woman = any(gender == "Fem" for _, gender in genders.values())
        is_needed = has_woman and not shows_woman(sentence.source, source)
        if random.random() < shares.gender or (is_needed and shares.gender):
            edits += gender_hints(sentence, genders, source, self.surnames, random)
        if random.random() < shares.name:
            edits += name_hints(sentence, source, self.words, random)
        if random.random() < shares.value:
            edits += value_hints(sentence, self.languages, shares.invented, random)
        if random.random() < shares.term:
            edits += self.terms.draw(sentence, random)
        level, stressed = self._address(sentence)
        hinted, target = apply_edits(sentence, edits, stressed)
        hinted = hinted._replace(address=level)
        hinted, target = augment(hinted, target, self.recipe.augment, random)
        if shares.label and self._is_label(sentence, hinted) and random.random() < shares.label:
            hinted = hinted._replace(is_impersonal=True)
            if random.random() < _SENTENCE_CASE:
                hinted = in_sentence_case(hinted, target)
        return [(hinted, target)]

    def _is_label(self, sentence: Sentence, source: Tagged) -> bool:
        """Say whether translating would take a source for a label, and its translation addresses
        nobody either."""
        reader, target = self.reader, sentence.target
        if not reader.is_impersonal(source.text) or reader.forms(source.text, target.text):
            return False
        if self._imperative(sentence) is None and not reader.is_command(source.text):
            return True
        # A spoken command that only lost its stop keeps its imperative.
        return source.text[-1] == sentence.source.text[-1]

    def is_informal_command(self, sentence: Sentence) -> bool:
        verb, texts = self._imperative(sentence), (sentence.source.text, sentence.target.text)
        if verb is None or "formal" in self.reader.levels(*texts):
            return False
        return bool(self.reader.imperative_level(sentence.target.form(verb)))

    def _address(self, sentence: Sentence) -> tuple[str, list[int]]:
        """The hint, if it gets one, and the target words that show it."""
        source, target, reader = sentence.source, sentence.target, self.reader
        verb = self._imperative(sentence)
        shown = reader.forms(source.text, target.text)
        words = [j for j, word in enumerate(target.words) if word.start in shown]
        levels = set(shown.values())
        if verb is not None and not levels:
            levels = {reader.imperative_level(target.form(verb))}
        share = self.recipe.hints.address
        if len(levels) > 1 or self.random.random() >= share * (1 if levels else _IDLE):
            return "", []
        if not levels:
            return self.random.choices(["formal", "informal", "group"], [5, 5, 1])[0], []
        level = levels.pop()
        # Asked for informal address, a model should still see when a group is meant.
        if level == "group" and reader.is_group(source.text) and self.random.random() < 0.5:
            level = "informal"
        subjects = self.languages[1].grammar.in_case("subject").roles
        verbs = [target.words[j].head for j in words if target.words[j].role in subjects]
        return level, [*words, *verbs, *([] if verb is None else [verb])] if level else []

    def _imperative(self, sentence: Sentence) -> int | None:
        """The target word that translates a command's verb, if the source opens with a command."""
        source, subjects = sentence.source, self.languages[0].grammar.in_case("subject").roles
        for i, word in enumerate(source.words[:5]):
            if word.role in subjects or source.text.endswith("?"):
                break
            if word.head == i and word.feature("VerbForm") == "Inf":
                if source.form(i + 1) in ("'s", "us", "you"):
                    break  # "Let's go" and "Thank you" command nobody
                opening = sentence.target.words[0].tag
                return sentence.links.get(i, 0) if opening not in ("PRON", "DET") else None
        return None
