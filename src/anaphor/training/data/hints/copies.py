"""Hints that are copied: names and values."""

import re
from collections.abc import Iterator
from itertools import groupby
from random import Random

from anaphor.languages import Language
from anaphor.text.spans import Span
from anaphor.training.data.hints.edits import Edit, span_of
from anaphor.training.data.parses import Parse
from anaphor.training.data.sentences import Sentence

_DIGITS = re.compile(r"\d+")


def name_hints(
    sentence: Sentence, language: Language, words: list[str], random: Random
) -> Iterator[Edit]:
    """Most first names give way to one of `words`, which the model would translate."""
    source, target, names = sentence.source, sentence.target, language.names
    for i, j in sentence.links.items():
        name = source.text[slice(*span_of(source, i))]
        if source.words[i].tag != "PROPN" or not name.istitle() or source.form(i) != target.form(j):
            continue
        is_titled = source.form(i - 1).rstrip(".") in names.titles
        if is_titled and (not j or target.words[j - 1].tag not in ("NOUN", "PROPN")):
            continue  # newspapers drop the title, and the hint must not come to mean that
        if is_titled or name.lower() in names.first_names or random.random() < 0.2:
            if words and random.random() < 0.75:
                name = random.choice(words).capitalize()
            yield Edit("name", name, span_of(source, i), span_of(target, j), name, name)


def value_hints(
    sentence: Sentence, languages: tuple[Language, Language], invented: float, random: Random
) -> Iterator[Edit]:
    """Numbers with their units, paired by their digits, by a link, or by being the only ones."""
    source, target = sentence.source, sentence.target
    sources, targets = map(_values, (source, target), languages)
    for words in sources:
        span = span_of(source, words[0], words[-1])
        digits, links = _digits(source, span), {sentence.links.get(i) for i in words}
        spans = [(span_of(target, other[0], other[-1]), other) for other in targets]
        found = [s for s, _ in spans if digits and _digits(target, s) == digits]
        found = found or [s for s, other in spans if links.intersection(other) or len(sources) == 1]
        if len(found) == 1:
            edit = Edit("value", target.text[slice(*found[0])], span, found[0])
            if random.random() < invented:
                edit = _with_other_digits(edit, source.text[slice(*span)], random)
            yield edit


def _values(parse: Parse, language: Language) -> list[list[int]]:
    def is_number(i: int) -> bool:
        return parse.words[i].tag == "NUM" or bool(_DIGITS.search(parse.form(i)))

    def belongs(i: int) -> bool:
        return is_number(i) or parse.form(i) in language.value_words

    runs = (list(run) for inside, run in groupby(range(len(parse.words)), belongs) if inside)
    return [run for run in runs if any(map(is_number, run))]


def _digits(parse: Parse, span: Span) -> str:
    return "".join(_DIGITS.findall(parse.text, *span))


def _with_other_digits(edit: Edit, source: str, random: Random) -> Edit:
    """Round numbers are too easy. 0 and 1 stay, as the words around them may agree with them."""

    def other(digits: str) -> str:
        if digits in ("0", "1"):
            return digits
        drawn = f"{random.randrange(2 * 10 ** (len(digits) - 1), 10 ** len(digits))}"
        return drawn if len(digits) != 2 else f"{random.randrange(10, 31)}"

    new = {digits: other(digits) for digits in _DIGITS.findall(f"{source} {edit.value}")}
    source, value = (_DIGITS.sub(lambda m: new[m[0]], text) for text in (source, edit.value))
    return edit._replace(value=value, new_source=source, new_target=value)
