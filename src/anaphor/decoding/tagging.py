"""The mentions that a model's classifiers find in raw text."""

import re
from bisect import bisect_right
from collections.abc import Sequence

import torch

from anaphor.documents.passage import Passage, Span
from anaphor.documents.sentences import split_clauses, split_sentences
from anaphor.errors import AnaphorError
from anaphor.model.bundle import Model
from anaphor.model.inputs import Inputs, Tokens, by_length, encode, pad, shift_right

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
            words = _marked_words(texts[i][offset:end], tokens[j], row)
            found[i] += [(offset + start, offset + stop) for start, stop in words]
    return [sorted(spans) for spans in found]


@torch.inference_mode()
def find_pair_mentions(
    model: Model, pairs: Sequence[tuple[str, str]]
) -> list[tuple[list[Span], list[Span]]]:
    """What the classifiers find in sentences and their translations; nothing in overlong ones."""
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    tokens = [(inputs.source(source), inputs.target(target)) for source, target in pairs]
    lengths = [max(map(len, pair)) for pair in tokens]
    found: list[tuple[list[Span], list[Span]]] = [([], []) for _ in pairs]
    for batch in by_length(lengths, _BATCH_TOKENS):
        if network.mention is None or lengths[batch[-1]] > network.shape.max_length:
            break
        source = encode(model, [tokens[i][0] for i in batch])
        assert source.mention_logits is not None
        ids = pad([tokens[i][1].ids for i in batch], 0, network.device)
        ids = shift_right(ids, model.vocabulary.specials.start)
        before, _ = network.decode(ids, network.memories(source), source.mentions)
        logits = source.mention_logits.tolist(), network.mention.target_classifier(before).tolist()
        for i, *rows in zip(batch, *logits, strict=True):
            here, there = map(_marked_words, pairs[i], tokens[i], rows)
            found[i] = here, there
    return found


def _marked_words(text: str, tokens: Tokens, logits: Sequence[float]) -> list[Span]:
    words = [word.span() for word in _WORD.finditer(text)]
    ends, sums = [stop for _, stop in words], [0.0] * len(words)
    for (start, stop), logit in zip(tokens.spans, logits, strict=False):
        for k in range(bisect_right(ends, start), len(words)):
            if words[k][0] >= stop:
                break
            sums[k] += logit
    return [word for word, total in zip(words, sums, strict=True) if total > 0]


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
