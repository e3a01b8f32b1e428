"""Finds the terms that a document sets off by their capitals, as in "this Agreement"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from anaphor.discourse.people.mentions import is_verb
from anaphor.discourse.terms.forms import SourceForms
from anaphor.languages import Language, load_language
from anaphor.text.spans import Span
from anaphor.text.words import Words, split_words


class Use(NamedTuple):
    """A run of capitalised words, which may be a term."""

    key: str  # in lower case, and in the singular
    span: Span
    is_plural: bool
    is_quoted: bool  # as a term is where it is defined
    is_led: bool  # whether it has a determiner, and is no name or title
    is_last: bool  # whether no noun follows it, as one does in "the Republican vote"

    @property
    def is_clear(self) -> bool:
        return self.is_quoted or (self.is_led and self.is_last)


def defined_terms(texts: Sequence[str], code: str) -> Iterator[list[tuple[int, Use]]]:
    """Yield the uses of each term, with the indices of their texts. Unless a term stands in quotes
    somewhere, only its uses with a determiner count, and half of those must be clear."""
    found = defaultdict(list)
    for i, text in enumerate(texts):
        for use in _uses(text, code):
            found[use.key].append((i, use))
    for uses in found.values():
        led = [(i, use) for i, use in uses if use.is_led]
        if any(use.is_quoted for _, use in uses):
            yield uses
        elif 0 < len(led) <= 2 * sum(use.is_last for _, use in led):
            yield led


@lru_cache(maxsize=4096)
def _uses(text: str, code: str) -> tuple[Use, ...]:
    language, words = load_language(code), split_words(text)
    is_prose = any(w.text.islower() and w.lower not in language.words.function_words for w in words)
    if not is_prose or language.words.capitalises_nouns or not language.words.determiners:
        return ()
    return tuple(_use(words, *run, code) for run in _runs(words, language))


def _runs(words: Words, language: Language) -> Iterator[tuple[int, int]]:
    """Yield the first and the last word of each run of capitalised words."""
    skipped, first = language.words.function_words, 0
    own = [word.text.istitle() and word.lower not in skipped for word in words]
    for i, word in enumerate(words):
        if not (own[i] and any(own[i + 1 : i + 2]) and not word.after and not word.clitic):
            yield from [(first, i)] if own[i] else []
            first = i + 1


def _use(words: Words, first: int, last: int, code: str) -> Use:
    language, start, end = load_language(code), words[first], words[last]
    classes, following = language.words, words.at(last + 1)
    plurals = (own for own, kind in SourceForms.of(code).lemmas(end.lower) if kind == "plural")
    head = next(filter(language.is_common, plurals), end.lower.removesuffix("s"))
    key, closes = [*(w.lower for w in words[first:last]), head], end.after.startswith(('"', "”"))
    is_name = closes or (first < last and not all(map(language.is_common, key)))
    is_last = end.after or end.clitic or following.lower in classes.function_words
    return Use(
        " ".join(key),
        (start.start, end.end),
        head != end.lower,
        closes and start.before.endswith(('"', "“")),
        words.at(first - 1).lower in classes.determiners and not start.before and not is_name,
        bool(is_last or not following.text or is_verb(following, language)),
    )
