"""The benchmark's rows: which lines each one takes, and how it scores their translations.

Each row's cases come in a seeded order, so a short run's are the first of a longer run's.
"""

import gzip
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, groupby, zip_longest
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar
from xml.etree import ElementTree

from rapidfuzz import fuzz

from anaphor.evaluation.suite import read_suite
from benchmarks.contrapro import read_requests
from benchmarks.formality import LEVELS, matches
from benchmarks.gender import is_right
from benchmarks.language_model.systems import Case, System
from benchmarks.systems import chrf

T = TypeVar("T")
Results = Sequence[tuple[Case, list[str]]]
_PARAGRAPHS = 4  # from the start of each of WMT24's documents
_PRONOUNS = {"er": {"er", "ihn", "ihm"}, "sie": {"sie", "ihr"}, "es": {"es", "s", "das", "dies"}}
_OTHER_PRONOUNS = re.compile(r"(?i)\b(?:s?he|him|her|they|them|you|your|one)\b")
_TAGGED = re.compile(r'<g id="(\d+)">(.*?)</g>')
_SAME_WORDS = 80  # the similarity, of 100, from which two phrases count as the same


class Sets(NamedTuple):
    """Where the rows take their cases from."""

    folder: Path
    longest: int  # characters of a line
    bare: System
    parallel: int = 1  # cases at once

    def translate(self, system: System, cases: Sequence[Case]) -> list[list[str]]:
        with ThreadPoolExecutor(self.parallel) as pool:
            return list(pool.map(system, cases))

    def read(self, *names: str) -> list[tuple[str, ...]]:
        """Read line-aligned files, of which the first is the source."""
        data = [(self.folder / name).read_bytes() for name in names]
        texts = (gzip.decompress(own) if names[0].endswith(".gz") else own for own in data)
        return list(zip(*(own.decode().split("\n")[:-1] for own in texts), strict=True))

    def sample(self, *names: str) -> list[tuple[str, ...]]:
        """Read the lines that are short enough, in a seeded order."""
        return [own for own in _shuffled(self.read(*names)) if len(own[0]) <= self.longest]


class Row(NamedTuple):
    cases: Callable[[Sets], Iterable[Case]]
    score: Callable[[Results], str]


def _shuffled(items: Sequence[T]) -> list[T]:
    return Random(0).sample(items, len(items))


def _share(results: Iterable[bool]) -> str:
    listed = list(results)
    return f"{100 * sum(listed) / max(len(listed), 1):.0f} ({sum(listed)}/{len(listed)})"


def _address_cases(level: str, sets: Sets) -> Iterator[Case]:
    other = next(own for own in LEVELS if own != level)
    names = (f"formality/test.{own}.annotated.de" for own in (level, other))
    instruction = f'Address the reader as "{"Sie" if level == "formal" else "du"}".'
    for source, *references in sets.sample("formality/test.en", *names):
        yield Case([source], references, instruction, {"formality": level})


def _address_score(results: Results) -> str:
    """Score the lines that match the marked phrases of one level only, as CoCoA-MT does."""
    shown = ([matches(line, own) for own in case.expected] for case, (line,) in results)
    return _share(wanted for wanted, other in shown if wanted != other)


def _term_cases(sets: Sets) -> Iterator[Case]:
    """Take the lines in which the model, told nothing, leaves out one of the terms."""
    stem = "terminology/iate-414"
    lines = sets.sample(f"{stem}.en", f"{stem}.terms.jsonl")
    cases, step = [Case([source]) for source, _ in lines], sets.parallel
    batches = (sets.translate(sets.bare, cases[i : i + step]) for i in range(0, len(cases), step))
    drafts = chain.from_iterable(batches)
    for (source, listed), (untold,) in zip(lines, drafts, strict=True):
        terms = {term["en"]: term["de"] for term in json.loads(listed)}
        if unused := [term for term in terms.values() if term.lower() not in untold.lower()]:
            told = " ".join(f'Translate "{word}" as "{term}".' for word, term in terms.items())
            yield Case([source], unused, told, {"glossary": terms})


def _term_score(results: Results) -> str:
    return _share(t.lower() in line.lower() for case, (line,) in results for t in case.expected)


def _tag_cases(sets: Sets) -> Iterator[Case]:
    """Take lines of both sets in turn, each with a tag around some of its words but not all."""

    def is_inline(line: str) -> bool:
        inside, outside = "".join(own for _, own in _TAGGED.findall(line)), _TAGGED.sub("", line)
        return all(re.search("[a-z]{3}", _plain(own)) for own in (inside, outside))

    def lines(name: str) -> list[tuple[str, ...]]:
        pairs = _shuffled(sorted({*sets.read(f"markup/{name}.en.gz", f"markup/{name}.de.gz")}))
        return [own for own in pairs if is_inline(own[0]) and len(_plain(own[0])) <= sets.longest]

    for source, reference in filter(None, chain(*zip_longest(lines("glossary"), lines("eurlex")))):
        yield Case([source], reference, "Keep the XML tags.", has_tags=True)


def _plain(line: str) -> str:
    return re.sub("<[^<>]*>", "", line)


def _is_valid(source: str, line: str) -> bool:
    """Say whether a line is well-formed XML with exactly its source's tags."""
    try:
        trees = [ElementTree.fromstring(f"<a>{own}</a>") for own in (source, line)]
    except ElementTree.ParseError:
        return False
    wanted, found = (sorted((e.tag, e.get("id", "")) for e in tree.iter()) for tree in trees)
    return wanted == found


def _is_well_placed(source: str, line: str, reference: str) -> bool | None:
    """Say whether each tag wraps the words that it wraps in the reference. It is None if the line
    has other words for them, so that only a reader could tell."""
    if not _is_valid(source, line):
        return False
    found, verdicts = dict(_TAGGED.findall(line.lower())), []
    for number, words in _TAGGED.findall(reference.lower()):
        wanted, wrapped = _plain(words), _plain(found.get(number, ""))
        if not wanted.strip():
            continue  # the reference's own tag is around no word
        if fuzz.ratio(wanted, wrapped) >= _SAME_WORDS:
            verdicts.append(True)
        elif fuzz.partial_ratio(wanted, _plain(line.lower())) >= _SAME_WORDS:
            # A compound may hold the words, and is then rightly wrapped whole.
            verdicts.append(
                " " not in wrapped and fuzz.partial_ratio(wanted, wrapped) >= _SAME_WORDS
            )
    return all(verdicts) if verdicts else None


def _tag_score(results: Results) -> str:
    valid = _share(_is_valid(case.lines[0], line) for case, (line,) in results)
    placed = (_is_well_placed(case.lines[0], line, case.expected) for case, (line,) in results)
    return f"{valid}; {_share(own for own in placed if own is not None)}"


def _pronoun_cases(sets: Sets) -> Iterator[Case]:
    """Take er, sie and es in turn, from lines whose only such pronoun can be the one for "it"."""
    suite = sets.folder / "contrapro-dev" / "contrapro.json"
    cases: dict[str, list[Case]] = {pronoun: [] for pronoun in _PRONOUNS}
    for item, request in _shuffled(list(zip(read_suite(suite), read_requests(suite), strict=True))):
        earlier = list(zip(request.source_context, request.target_context, strict=True))
        source = request.source
        is_clear = len(re.findall(r"(?i)\bit\b", source)) == 1 and not _OTHER_PRONOUNS.search(
            source
        )
        if is_clear and max(map(len, [source, *request.source_context])) <= sets.longest:
            cases[item.pronoun].append(Case([source], item.pronoun, options={"earlier": earlier}))
    return chain(*zip(*cases.values(), strict=False))


def _pronoun_score(results: Results) -> str:
    def pronouns(line: str) -> set[str]:
        words = set(re.findall(r"\w+", line.lower()))
        found = {pronoun for pronoun, forms in _PRONOUNS.items() if forms & words}
        return found - {"es"} or found  # "das" may be an article

    return _share(pronouns(line) == {case.expected} for case, (line,) in results)


def _women_cases(sets: Sets) -> Iterator[Case]:
    endings = ("en", "context.en", "de", "flipped.de")
    for source, context, *references in sets.sample(*(f"gender/context-dev.{e}" for e in endings)):
        if re.search(r"(?i)\b(?:she|her)\b", context) and len(context) <= sets.longest:
            yield Case([source], references, options={"earlier": [context]})


def _women_score(results: Results) -> str:
    return _share(is_right(line, *case.expected) for case, (line,) in results)


def _dialogue_cases(options: dict[str, int], sets: Sets) -> Iterator[Case]:
    for source, reference in sets.sample("test/dialogue.en", "test/dialogue.de"):
        yield Case([source], [[reference]], options=options)


def _wmt_cases(sets: Sets) -> Iterator[Case]:
    """Take the first paragraphs of documents, which may be three times as long as other lines."""
    lines = sets.read(*(f"test/wmt24.{ending}" for ending in ("docids", "en", "de", "refB.de")))
    documents = [list(own)[:_PARAGRAPHS] for _, own in groupby(lines, lambda line: line[0])]
    for document in _shuffled(documents):
        if all(len(line[1]) <= 3 * sets.longest for line in document):
            yield Case([line[1] for line in document], [line[2:] for line in document])


def _chrf_score(results: Results) -> str:
    references = zip(*(own for case, _ in results for own in case.expected), strict=True)
    return chrf([line for _, lines in results for line in lines], *references)


ROWS = {
    "formal": Row(partial(_address_cases, "formal"), _address_score),
    "informal": Row(partial(_address_cases, "informal"), _address_score),
    "terms": Row(_term_cases, _term_score),
    "tags": Row(_tag_cases, _tag_score),
    "pronouns": Row(_pronoun_cases, _pronoun_score),
    "women": Row(_women_cases, _women_score),
    # The film lines are unrelated, which is what `context=0` says. Without it, each line is a
    # document that shows no familiarity, and so it is formal.
    "dialogue": Row(partial(_dialogue_cases, {"context": 0}), _chrf_score),
    "lone-lines": Row(partial(_dialogue_cases, {}), _chrf_score),
    "wmt24": Row(_wmt_cases, _chrf_score),
}
