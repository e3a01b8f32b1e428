"""Guesses which words translate which, where a back end has neither placed a code nor aligned."""

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.fuzz import partial_ratio_alignment
from rapidfuzz.process import cdist

from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.text.spans import Span
from anaphor.text.words import WHOLE_WORD

_ALIKE = 0.7  # the similarity from which two words count as the same name, number or cognate
_SHARPNESS = 20  # how fast a tie weakens with the distance between two words' places
_LENGTH = 2  # how fast it weakens with the ratio of their lengths
_FOUND = 65  # the similarity, of 100, from which a phrase counts as found in a translation


def guess_alignment(pair: SentencePair) -> SoftAlignment:
    """Tie words that are spelt alike. Tie the others to those that stand about as far along and
    are about as long, since short words mostly translate short ones."""
    sides = [list(WHOLE_WORD.finditer(text)) for text in pair]
    sources, targets = ([word[0].casefold() for word in side] for side in sides)
    alike = cdist(targets, sources, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE)
    columns, rows = (
        np.array([sum(word.span()) / (2 * len(text)) for word in side])
        for side, text in zip(sides, pair, strict=True)
    )
    # In a short sentence, one word's step is a large share of the whole.
    sharpness = min(_SHARPNESS, len(sources))
    near = np.exp(-sharpness * abs(rows[:, None] - columns[None, :]))
    near *= np.exp(-_LENGTH * abs(_lengths(targets)[:, None] - _lengths(sources)[None, :]))
    # A word that has its like on the other side is spoken for.
    free = np.outer(~alike.any(1), ~alike.any(0))
    weights = alike * (1 + near) + near * np.where(free, 1.0, 0.001)
    source, target = ([word.span() for word in side] for side in sides)
    return SoftAlignment(source, target, weights.astype(np.float32))


def _lengths(words: list[str]) -> NDArray[np.float64]:
    """Give the logarithm of each word's length, less their mean."""
    lengths = np.log([len(word) for word in words])
    return lengths - lengths.mean() if words else lengths


def guess_place(pair: SentencePair, span: Span) -> int:
    """Find the edge of a word in a translation that is as far along as a span of its source."""
    source, target = pair
    start, end = span
    if not WHOLE_WORD.search(source, end):  # it follows the last word, and may precede a full stop
        ends = [word.end() for word in WHOLE_WORD.finditer(target)]
        return ends[-1] if ends and source[end:].strip() else len(target)
    ideal = len(target) * start / max(len(source) - (end - start), 1)
    edges = [0, *(word.start() for word in WHOLE_WORD.finditer(target))]
    return min(edges, key=lambda at: abs(at - ideal))


def find_phrase(target: str, translated: str, similarity: int = _FOUND) -> Span | None:
    """Find the words of a translation that are like a phrase which was translated alone."""
    phrase = translated.strip(" .")
    if not phrase or len(phrase) >= len(target) or len(target.lower()) != len(target):
        return None
    match = partial_ratio_alignment(phrase.lower(), target.lower(), score_cutoff=similarity)
    if not match:
        return None
    start, end = match.dest_start, match.dest_end
    if " " not in target:  # a script with no spaces has no words to round to
        return start, end
    words = (word.span() for word in WHOLE_WORD.finditer(target))
    shared = [(min(b, end) - max(a, start), a, b) for a, b in words]
    inside = [(a, b) for n, a, b in shared if 2 * n >= min(b - a, end - start)]
    return (inside[0][0], inside[-1][1]) if inside else None


def find_words(pair: SentencePair, span: Span, translated: str) -> Span:
    """Find the words of a translation that stand for a span of its source.

    `translated` is what that span became when it was translated alone. If the translation has
    nothing like it, the guessed alignment decides.
    """
    target = pair.target
    if found := find_phrase(target, translated):
        return found
    words = [word.span() for word in WHOLE_WORD.finditer(target)]
    if not words:
        return 0, len(target)
    alignment = guess_alignment(pair)
    columns = [a < span[1] and b > span[0] for a, b in alignment.source]
    shares = alignment.weights[:, columns].sum(1) / alignment.weights.sum(1).clip(min=1e-20)
    first = last = int(shares.argmax())
    while first and shares[first - 1] > 0.5:
        first -= 1
    while last + 1 < len(words) and shares[last + 1] > 0.5:
        last += 1
    return words[first][0], words[last][1]
