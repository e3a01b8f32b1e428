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
    is_noun: bool  # whether it has a determiner, and no noun follows: not "the Republican vote"


def defined_terms(texts: Sequence[str], code: str) -> list[list[tuple[int, Use]]]:
    """List the uses of each term, with the indices of their texts. A term stands in quotes
    somewhere, or is clearly a noun in half of its uses."""
    found = defaultdict(list)
    for i, text in enumerate(texts):
        for use in _uses(text, code):
            found[use.key].append((i, use))
    return [
        own
        for own in found.values()
        if any(use.is_quoted for _, use in own) or 2 * sum(u.is_noun for _, u in own) >= len(own)
    ]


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
    is_led = not start.before and words.at(first - 1).lower in classes.determiners
    is_last = end.after or end.clitic or following.lower in classes.function_words
    return Use(
        " ".join([*(word.lower for word in words[first:last]), head]),
        (start.start, end.end),
        head != end.lower,
        start.before.endswith(('"', "“")) and end.after.startswith(('"', "”")),
        is_led and bool(is_last or not following.text or is_verb(following, language)),
    )
