"""Mention tags from spaCy, cached on disk."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from anaphor.errors import AnaphorError, require
from anaphor.files import cache_folder, fingerprint, write_text
from anaphor.text.spans import Span

if TYPE_CHECKING:
    from spacy.language import Language

MENTION_TAGS = frozenset({"NOUN", "PRON", "PROPN", "SYM", "NUM"})


def load_pipeline(name: str, without: list[str]) -> "Language":
    require("train", "spacy")
    import spacy
    from thinc.api import use_ops

    try:
        with use_ops("numpy", use_blis=False):  # NumPy's own products are up to twice as fast
            return spacy.load(name, exclude=without)
    except OSError:
        raise AnaphorError(
            f"the spaCy pipeline {name} is not installed; run: python -m spacy download {name}"
        ) from None


class Tagger:
    def __init__(self, pipeline: str) -> None:
        self.nlp = load_pipeline(pipeline, ["ner", "lemmatizer"])
        # Without a morphologizer, rules need the parse to tell pronoun "that" from determiner.
        if self.nlp.has_pipe("morphologizer") and self.nlp.has_pipe("parser"):
            self.nlp.remove_pipe("parser")
        self.name = f"{pipeline} {self.nlp.meta['version']}"

    def mentions(self, texts: Sequence[str]) -> list[list[Span]]:
        return [
            [(word.idx, word.idx + len(word)) for word in doc if word.pos_ in MENTION_TAGS]
            for doc in self.nlp.pipe(texts, batch_size=128)
        ]

    def cached_mentions(self, texts: Sequence[str]) -> list[list[Span]]:
        path = cache_folder() / "tags" / f"{fingerprint(self.name, texts)}.json"
        with suppress(OSError, ValueError):
            return [[(a, b) for a, b in spans] for spans in json.loads(path.read_bytes())]
        mentions = self.mentions(texts)
        write_text(path, json.dumps(mentions, separators=(",", ":")))
        return mentions


def mark(text: str, spans: Sequence[Span]) -> bytes:
    """A byte for each character: 1 inside a span."""
    marked = bytearray(len(text))
    for start, end in spans:
        marked[start:end] = b"\1" * (end - start)
    return bytes(marked)
