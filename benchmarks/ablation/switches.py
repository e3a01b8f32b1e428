"""Names each patch, with a way to switch it off from outside and the texts that it can change."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple
from unittest.mock import patch

from anaphor.backends.neural.capitals import lower_rare_capitals
from anaphor.backends.neural.draft import Draft
from anaphor.discourse.address import address_reader
from anaphor.discourse.names import Names
from anaphor.engine.protocol import Engine
from anaphor.languages import load_language
from anaphor.text.hints import SourceSentence
from anaphor.text.words import split_words

# Says of each line of a document whether a patch could change it. The others are not translated.
Filter = Callable[[Sequence[str], Engine], list[bool]]
_NEURAL = "anaphor.backends.neural"
_DRAFTER = f"{_NEURAL}.drafting.Drafter"
_READER = address_reader("en", "de")


def _each(test: Callable[[str], object]) -> Filter:
    return lambda lines, _: [bool(test(line)) for line in lines]


_ANY = _each(bool)


class Switch(NamedTuple):
    """What to replace, and with what, so that a patch does nothing."""

    target: str
    replacement: Any
    texts: tuple[str, ...]  # methods of `Texts`
    touches: Filter = _ANY

    def off(self) -> AbstractContextManager[Any]:
        return patch(self.target, self.replacement, create=isinstance(self.replacement, property))


def _giving(result: object) -> Callable[..., object]:
    return lambda *_, **__: result


def _no_drafts(_: object, sentences: Sequence[SourceSentence], *__: object) -> list[Draft]:
    return [Draft() for _ in sentences]


def _is_lowered(lines: Sequence[str], engine: Engine) -> list[bool]:
    is_word = engine.vocabulary.has_word
    sentences = (SourceSentence(line, is_impersonal=_READER.is_impersonal(line)) for line in lines)
    return [lower_rare_capitals(own, "en", is_word) != own for own in sentences]


def _has_name(lines: Sequence[str], _: Engine) -> list[bool]:
    names = Names(load_language("en"))
    names.learn(lines, [])
    found = (names.find(line, was_in_capitals=line.isupper()) for line in lines)
    return [
        any(map(names.is_translatable, own)) or len(own) == len(split_words(line))
        for line, own in zip(lines, found, strict=True)
    ]


def _retry(way: str, *texts: str, touches: Filter = _ANY) -> Switch:
    return Switch(f"{_DRAFTER}.{way}", _no_drafts, texts or _ALL, touches)


_ALL = ("news", "talks", "lines", "labels", "law")
_PRONOUNS = ("suite", "pronouns")
_has_digit = _each(re.compile(r"\d").search)
SWITCHES = {
    "defined-terms": Switch(
        f"{_NEURAL}.back_end.unify_terms", _giving({}), ("news", "talks", "law")
    ),
    "declension": Switch(
        f"{_NEURAL}.nouns.agreement.Agreement._for_term", _giving(()), ("glossaries",)
    ),
    "label-declension": Switch(
        f"{_NEURAL}.nouns.agreement.Agreement._for_label", _giving(()), ("labels",)
    ),
    "pronoun-after-term": Switch(
        f"{_NEURAL}.revising._follows_term", _giving(False), ("glossaries",)
    ),
    "openings": Switch(f"{_NEURAL}.nouns.openings.Openings.mend", _giving(None), ("glossaries",)),
    "unbound": Switch(f"{_NEURAL}.revising.neutralise_unbound", _giving(None), ("first_pronouns",)),
    "capitals": Switch(
        f"{_NEURAL}.drafting.lower_rare_capitals",
        lambda sentence, *_: sentence,
        ("labels",),
        _is_lowered,
    ),
    "reach": Switch(f"{_NEURAL}.pronouns.weigher.reach", _giving(0), _PRONOUNS),
    "noun-gender": Switch(f"{_NEURAL}.pronouns.choices._AGREEING", 0.0, _PRONOUNS),
    "neutral-margin": Switch(
        f"{_NEURAL}.pronouns.weigher.Weigher.margin",
        property(_giving(0.0), lambda weigher, margin: None),
        _PRONOUNS,
    ),
    "about-others": Switch(
        "anaphor.discourse.address.AddressReader.is_about_others",
        _giving(False),
        ("lines", "talks"),
        _each(_READER.is_about_others),
    ),
    "names": Switch(
        "anaphor.discourse.names.Names.find", _giving([]), ("scenes", "news"), _has_name
    ),
    "content": Switch(f"{_DRAFTER}._with_all_content", _giving({}), ("lines", "talks", "labels")),
    "wider-beam": _retry("_thoroughly"),
    "clauses": _retry("_by_clauses"),
    "greedy": _retry("_greedily"),
    "around-spans": _retry("_around_spans"),
    "lower-case": _retry("_in_lower_case"),
    "around-values": _retry("_around_values", "news", "law", touches=_has_digit),
    "strict-search": Switch(
        f"{_DRAFTER}._strictly",
        lambda _, __, some: _no_drafts(_, some),
        ("glossaries", "lines", "news"),
    ),
}
