"""Word alignment from the corpus's own counts: IBM Model 1 with a pull towards the diagonal.

Only nouns and pronouns are needed, for which this is enough. It takes seconds where the
pretrained aligner of `evaluation/` would take as long as the training itself.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anaphor.engine.search import Ints
from anaphor.training.data.parses import Parse

_ROUNDS = 5
_TENSION = 3.0
_UNALIGNED = 0.08
_SURE = 0.35


def align(sources: Sequence[Parse], targets: Sequence[Parse]) -> list[dict[int, int]]:
    """For each pair, the target word of each source word that has one."""
    (source_ids, m), (target_ids, n) = _number(sources), _number(targets)
    # A cell for each source word with each target word of its sentence.
    sentence = np.repeat(np.arange(len(m)), m * n)
    i, j = np.divmod(np.arange(len(sentence)) - _starts(m * n)[sentence], n[sentence])
    prior = np.exp(-_TENSION * np.abs((i + 0.5) / m[sentence] - (j + 0.5) / n[sentence]))
    rows, columns = _starts(m)[sentence] + i, _starts(n)[sentence] + j
    kinds = int(target_ids.max()) + 1
    pairs, pair = np.unique(source_ids[rows] * kinds + target_ids[columns], return_inverse=True)
    forward = _posteriors(pair, pairs // kinds, columns, target_ids, prior)
    backward = _posteriors(pair, pairs % kinds, rows, source_ids, prior)
    strength = np.sqrt(forward * backward)
    sure = np.flatnonzero(strength > _SURE)
    sure = sure[np.argsort(strength[sure], kind="stable")]  # so that the strongest is kept
    links: list[dict[int, int]] = [{} for _ in sources]
    for k, a, b in zip(*(x[sure].tolist() for x in (sentence, i, j)), strict=True):
        links[k][a] = b
    return links


def _number(parses: Sequence[Parse]) -> tuple[Ints, Ints]:
    """An id for each word of all sentences, and their lengths."""
    ids: dict[tuple[str, str], int] = {}
    words = [
        ids.setdefault(_kind(parse, i), len(ids))
        for parse in parses
        for i in range(len(parse.words))
    ]
    return np.array(words), np.array([len(parse.words) for parse in parses])


def _kind(parse: Parse, i: int) -> tuple[str, str]:
    """Pronouns and determiners are kept apart from other words that are spelt like them."""
    word = parse.words[i]
    if word.tag == "PRON":
        return parse.form(i), word.tag
    return word.lemma, word.tag if word.tag == "DET" else ""


def _starts(sizes: Ints) -> Ints:
    return sizes.cumsum() - sizes


def _posteriors(
    pair: Ints, given: Ints, token: Ints, words: Ints, prior: NDArray[np.float64]
) -> NDArray[np.float64]:
    """How likely each cell is to explain its `token`.

    `given`: each pair's explaining word. `words`: each token's word.
    """
    prior = prior / np.bincount(token, prior)[token] * (1 - _UNALIGNED)
    table, alone = np.ones(len(given)), np.ones(words.max() + 1)
    for _ in range(_ROUNDS + 1):
        scores, rest = table[pair] * prior, alone[words] * _UNALIGNED
        totals = np.bincount(token, scores) + rest
        scores /= totals[token]
        counts = np.bincount(pair, scores)
        # The constant keeps a rare word from claiming all of its sentence.
        table = counts / (np.bincount(given, counts) + 2)[given]
        alone = np.bincount(words, rest / totals)
        alone = alone / alone.sum()
    return scores
