"""Mention tags from spaCy, cached on disk."""

import json
from collections.abc import Sequence
from contextlib import suppress

from anaphor.files import cache_folder, fingerprint, write_text
from anaphor.text.pipelines import load_pipeline
from anaphor.text.spans import Span

MENTION_TAGS = frozenset({"NOUN", "PRON", "PROPN", "SYM", "NUM"})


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
