"""Reads the development texts on which patches are measured. No model was trained on them."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any

from anaphor.discourse.address import address_reader
from anaphor.engine.protocol import Engine
from anaphor.evaluation.suite import read_suite
from anaphor.languages import load_language
from anaphor.languages.genders import noun_genders
from anaphor.memory.files import parse_memory
from anaphor.memory.units import readable
from anaphor.text.decoding import read_lines
from anaphor.text.pairs import SentencePair
from anaphor.text.words import split_words
from benchmarks.contrapro import read_requests

SETS = Path(__file__).parents[1] / "sets"
_HELD_OUT_FILMS, _HELD_OUT_FORMALITY = 28_000, 320  # the first lines that no recipe trains on
_HELD_OUT_STRINGS = 400  # the last lines
_SHORT = 20  # words of a sentence that gets a glossary
_NOUN_AFTER_THE = re.compile(
    r"\b(?:[Tt]he|[Aa]n?|[Tt]his) ([a-z]{3,}[^s\W])(?=[,.]| (?:of|in|is|was|to|for|and|has|on)\b)"
)
_PRONOUNS = {"er": "Masc Sing", "ihn": "Masc Sing", "sie": "Fem Sing", "es": "Neut Sing"}
_PRONOUNS |= {"il": "Masc Sing", "elle": "Fem Sing", "ils": "Masc Plur", "elles": "Fem Plur"}


@dataclass(frozen=True)
class Case:
    """A document, with the options that it is translated with."""

    pairs: Sequence[SentencePair]  # each line with its reference
    options: dict[str, Any] = field(default_factory=dict)
    features: str = ""  # that its pronoun must have, if that is what it is judged by


def _shuffled(cases: Iterable[Case]) -> list[Case]:
    """Mix cases, so that the first few stand for all of them."""
    own = list(cases)
    return Random(0).sample(own, len(own))


class Texts:
    """Gives each text as a list of cases. A text that a language lacks is empty."""

    def __init__(self, data: Path, code: str, aligner: Callable[[], Engine]) -> None:
        self.data, self.code, self.aligner = data, code, aligner
        self.own = data if code == "de" else data / f"en-{code}"

    def news(self) -> list[Case]:
        """Give news articles. The French ones have no ids, so they are cut every 25 lines."""
        return self._documents("dev/newstest2016" if self.code == "de" else "dev/newstest2013")

    def talks(self) -> list[Case]:
        return self._documents("dev/ted")

    def scenes(self) -> list[Case]:
        is_there = self.code == "de"
        return self._documents("train/film-dialogue", ".gz", _HELD_OUT_FILMS) if is_there else []

    def law(self) -> list[Case]:
        """Give the running text of EUR-Lex as one document."""
        return [Case(self._without_tags("glossary"))]

    def contract(self) -> list[Case]:
        """Give a model-written contract, which has no reference."""
        return [Case([SentencePair(line, "") for line in read_lines(SETS / "contract.en")])]

    def lines(self) -> list[Case]:
        """Give single lines of films, conversations and talks, each told its reference's level."""
        reader, cases = address_reader("en", self.code), list[Case]()
        pairs = self._pairs("dev/dialogue")
        for level in ("formal", "informal"):
            paths = (self.own / f"formality/train.{end}" for end in ("en", f"{level}.{self.code}"))
            pairs += list(map(SentencePair, *map(read_lines, paths)))[_HELD_OUT_FORMALITY:]
        for document in (*([own] for own in pairs), *(c.pairs for c in self._spoken())):
            level = "informal" if sum(reader.leaning(document)) < 0 else "formal"
            cases += (Case([pair], {"formality": level}) for pair in document)
        return _shuffled(cases)

    def labels(self) -> list[Case]:
        """Give the strings of Firefox Focus and WTForms, the held-out end of the interface set, and
        the cells and headings of EUR-Lex."""
        names = f"xliff/xcode-focus-ios.{self.code}.xliff", f"po/wtforms.{self.code}.po"
        paths = (self.data / "files" / name for name in names)
        files = [(path.name, path.read_bytes()) for path in paths if path.exists()]
        units = parse_memory(files, ("en", self.code)).units
        pairs = [SentencePair(readable(unit.source), readable(unit.target)) for unit in units]
        pairs += self._pairs("train/interface", ".gz")[-_HELD_OUT_STRINGS:]
        pairs += (own for own in self._without_tags("eurlex") if own.source.count(" ") < 10)
        plain = (own for own in pairs if re.fullmatch(r"(?=.*[a-z]{3})[^%{\n]+", own.source))
        return _shuffled(Case([pair], {"formality": "formal"}) for pair in dict.fromkeys(plain))

    def suite(self) -> list[Case]:
        """Give the development sets of ContraPro or its French counterpart, after their context."""
        path = self.own / ("contrapro-dev" if self.code == "de" else "lcpt-dev") / "contrapro.json"
        return _shuffled(
            Case(
                [SentencePair(case.source, case.targets[0])],
                {"earlier": list(zip(case.source_context, case.target_context, strict=True))},
                _PRONOUNS[item.pronoun],
            )
            for item, case in zip(read_suite(path), read_requests(path, self.code), strict=True)
        )

    def pronouns(self) -> list[Case]:
        """Give each sentence of talks and news whose one pronoun has one in the reference, after
        three sentences of the reference. Unlike a suite, this has as many of each as real text."""
        cases = []
        for case in (*self.talks(), *self.news()):
            for i, pair in enumerate(case.pairs):
                if features := self._only_pronoun(pair):
                    cases.append(Case([pair], {"earlier": case.pairs[max(i - 3, 0) : i]}, features))
        return cases

    def first_pronouns(self) -> list[Case]:
        """Give the same sentences with no context."""
        return [Case(case.pairs, {}, case.features) for case in self.pronouns()]

    def glossaries(self) -> Iterator[Case]:
        """Give short news sentences, each with a glossary of the noun that its reference has for
        one of its own. It is in dictionary form, and is no cognate, which would need no hint."""
        pairs = [p for case in self.news() for p in case.pairs if p.source.count(" ") < _SHORT]
        pairs = [pair for pair in pairs if _NOUN_AFTER_THE.search(pair.source)]
        genders, is_german = noun_genders(self.code), self.code == "de"
        lexicon = read_lines(self.data / "lexicon/de-nouns.tsv.gz") if is_german else []
        lemmas = {line.partition("\t")[0] for line in lexicon}
        for start in range(0, len(pairs), 32):
            some = pairs[start : start + 32]
            for pair, alignment in zip(some, self.aligner().align(some), strict=True):
                terms = {
                    noun[1]: word.text
                    for noun in _NOUN_AFTER_THE.finditer(pair.source)
                    for word in split_words(pair.target.replace("'", " "))
                    if (
                        word.text in lemmas
                        if is_german
                        else word.text.islower() and genders(word.text)
                    )
                    if word.lower[:4] != noun[1][:4] and len(word.text) > 3
                    if alignment.strength(noun.span(1), word[:2]) > 0.6
                }
                if terms:
                    yield Case([pair], {"glossary": terms})

    def _spoken(self) -> list[Case]:
        return self.scenes() or self.talks()

    def _only_pronoun(self, pair: SentencePair) -> str:
        """Return the features of the reference's pronoun, if it can only translate the one "it"."""
        source, target = load_language("en").grammar, load_language(self.code).grammar
        others = {*source.words, *source.personal, *source.addressing}
        own = [word.lower for word in split_words(pair.source) if word.lower in others]
        words = re.findall(r"\w+", pair.target.lower())
        known = dict.fromkeys(set(target.neutral) - {"ce"}, target.neutral_features) | _PRONOUNS
        found = {known[word] for word in words if word in known}
        is_clear = own in (["it"], ["they"]) and len(found) == 1
        return found.pop() if is_clear and (own == ["it"] or self.code != "de") else ""

    def _pairs(self, stem: str, packed: str = "") -> list[SentencePair]:
        sides = (read_lines(self.own / f"{stem}.{end}{packed}") for end in ("en", self.code))
        return list(map(SentencePair, *sides))

    def _documents(self, stem: str, packed: str = "", first: int = 0) -> list[Case]:
        pairs, path = self._pairs(stem, packed), self.own / f"{stem}.docids{packed}"
        ids = read_lines(path) if path.exists() else [str(i // 25) for i in range(len(pairs))]
        groups = groupby(range(first, len(pairs)), ids.__getitem__)
        return [Case([pairs[i] for i in lines]) for _, lines in groups]

    def _without_tags(self, name: str) -> list[SentencePair]:
        def plain(lines: Iterable[str]) -> list[str]:
            return [" ".join(html.unescape(re.sub("<[^>]*>", "", line)).split()) for line in lines]

        paths = (self.data / f"markup/{name}.{end}.gz" for end in ("en", self.code))
        return list(map(SentencePair, *(plain(read_lines(path)) for path in paths)))
