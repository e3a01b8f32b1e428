"""Finds the gender of the noun that mention attention is sure of.

The network finds an antecedent more often than it knows the gender of that noun's translation.
"""

import re
from collections.abc import Sequence

from anaphor.engine.protocol import Attention, Engine, ScoreResult
from anaphor.languages import load_language
from anaphor.languages.genders import noun_genders
from anaphor.languages.grammar import SINGULAR, Features
from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.text.spans import Span
from anaphor.text.words import split_words

_SURE = 0.8  # of the attention; with less, the noun is as often wrong as right in talks
_LINKED = 0.3  # the least share of a target word's attention that ties it to the noun


def antecedent_features(
    engine: Engine, readings: Sequence[tuple[Sequence[SentencePair], ScoreResult]]
) -> list[list[Features]]:
    """Find the features of the antecedent at each focus of each result, or "" where they are in
    doubt."""
    config = engine.config
    can_tell = config.mentions and config.mentions.points
    if not can_tell or not load_language(config.target_language).nouns.endings:
        return [[] for _ in readings]
    pronouns = load_language(config.source_language).pronouns.source
    sure = {
        (i, focus): (pairs[-1 - mention.back], mention.span)
        for i, (pairs, result) in enumerate(readings)
        for focus in range(len(result.attention))
        if (mention := _sure_noun(result, focus, pronouns))
    }
    needed = list(dict.fromkeys(pair for pair, _ in sure.values()))
    aligned = dict(zip(needed, engine.align(needed), strict=True))
    found = [[""] * len(result.attention) for _, result in readings]
    for (i, focus), (pair, span) in sure.items():
        found[i][focus] = _features(pair, span, aligned[pair], config.target_language)
    return found


def _sure_noun(result: ScoreResult, focus: int, pronouns: Sequence[str]) -> Attention | None:
    """Return the noun that has nearly all the attention, counting the uses of one word together."""
    mentions = result.mentions(focus)
    words = [result.sentences[-1 - m.back][slice(*m.span)].lower() for m in mentions]
    weight = sum(m.weight for m, word in zip(mentions, words, strict=True) if word == words[0])
    return mentions[0] if weight >= _SURE and words[0] not in pronouns else None


def _features(pair: SentencePair, span: Span, alignment: SoftAlignment, code: str) -> Features:
    """Tell a noun's features from its translation's spelling and article, unless those two
    disagree."""
    language, words = load_language(code), split_words(re.sub("['’]", " ", pair.target))
    grammar, genders = language.grammar, noun_genders(code)
    others = {*grammar.words, *grammar.article_genders}
    if not (capitalises := language.words.capitalises_nouns):
        others |= language.words.function_words | language.words.possessives
    ties = [
        (alignment.strength(span, word[:2]), i)
        for i, word in enumerate(words)
        if word.text[0].isupper() == capitalises and word.lower not in others
    ]
    strength, i = max(ties, default=(0.0, 0))
    if strength < _LINKED:
        return ""
    stems = (words[i].text.removesuffix(e) for e in ("", *language.nouns.genitive_endings.values()))
    spelt = next((own for stem in stems if (own := genders(stem, pair.source[slice(*span)]))), None)
    shown = frozenset(grammar.article_genders.get(words.at(i - 1).lower, "").split())
    possible = spelt & shown if spelt and shown else spelt or shown
    return grammar.noun_class(min(possible), SINGULAR) if len(possible) == 1 else ""
