"""The mentions that a model's source classifier finds in raw text."""

import re
from bisect import bisect_right
from collections.abc import Sequence

import torch

from anaphor.documents.passage import Passage, Span
from anaphor.documents.sentences import split_clauses, split_sentences
from anaphor.errors import AnaphorError
from anaphor.model.bundle import Model
from anaphor.model.inputs import Inputs, by_length, encode

# Clitics and the parts of a compound are words of their own, as they are to a tagger.
_WORD = re.compile(r"\d+(?:[.,:]\d+)+|\w+|(?<=\w)['’]\w{1,2}\b|\S")
_BATCH_TOKENS = 1024


@torch.inference_mode()
def find_mentions(model: Model, texts: Sequence[str]) -> list[list[Span]]:
    """A word is a mention if the mean logit of its pieces says so."""
    inputs = Inputs(model.config, model.vocabulary)
    parts = [(i, span) for i, text in enumerate(texts) for span in _parts(text, model, inputs)]
    tokens = [inputs.source(texts[i][start:end]) for i, (start, end) in parts]
    found: list[list[Span]] = [[] for _ in texts]
    if model.network.mention is None:
        raise AnaphorError("this model has no mention classifier; use --spacy PIPELINE")
    for batch in by_length([len(source) for source in tokens], _BATCH_TOKENS):
        logits = encode(model, [tokens[j] for j in batch]).mention_logits
        assert logits is not None
        for j, row in zip(batch, logits.tolist(), strict=True):
            i, (offset, end) = parts[j]
            words = [word.span() for word in _WORD.finditer(texts[i], offset, end)]
            ends, sums = [stop - offset for _, stop in words], [0.0] * len(words)
            for (start, stop), logit in zip(tokens[j].spans, row, strict=False):
                for k in range(bisect_right(ends, start), len(words)):
                    if words[k][0] - offset >= stop:
                        break
                    sums[k] += logit
            found[i] += [word for word, total in zip(words, sums, strict=True) if total > 0]
    return [sorted(spans) for spans in found]


def _parts(text: str, model: Model, inputs: Inputs) -> list[Span]:
    """The whole text if the model can take it, or else its sentences and clauses."""
    language, limit = model.config.source_language, model.config.architecture.max_length // 2

    def fits(part: str) -> bool:
        return len(part) < 16 * limit and len(inputs.source(part)) <= limit

    if fits(text):
        return [(0, len(text))]
    return [
        (start + a, start + b)
        for start, end in split_sentences(Passage(text), language)
        for a, b in split_clauses(text[start:end], language, fits)
    ]
