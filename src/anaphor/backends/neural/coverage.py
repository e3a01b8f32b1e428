"""Finds the words of a source that a translation leaves out, by the model's attention."""

from collections.abc import Mapping

from anaphor.engine.protocol import Engine
from anaphor.languages import load_language
from anaphor.text.hints import SourceSentence
from anaphor.text.normalisation import normalise_keeping_offsets
from anaphor.text.pairs import SentencePair
from anaphor.text.words import split_words

_READ = 0.2  # the least share of some target token's attention that a translated word gets


def count_left_out(
    engine: Engine, texts: Mapping[SourceSentence, str]
) -> dict[SourceSentence, int]:
    """Count the content words of each sentence that no token of its translation attends to."""
    code = engine.config.source_language
    pairs = [
        SentencePair(normalise_keeping_offsets(s.text, code), text) for s, text in texts.items()
    ]
    skipped, counts = load_language(code).words.function_words, {}
    for sentence, (source, target), aligned in zip(texts, pairs, engine.align(pairs), strict=True):
        counts[sentence] = sum(
            aligned.strength(word[:2], (0, len(target))) < _READ
            for word in split_words(source)
            if word.lower not in skipped and not word.clitic
            if not any(hint.start <= word.start < hint.end for hint in sentence.hints)
        )
    return counts
