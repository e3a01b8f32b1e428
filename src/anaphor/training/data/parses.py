"""Sentences parsed by spaCy, cached on disk."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from anaphor.files import cache_folder, fingerprint, write_text
from anaphor.progress import Progress
from anaphor.text.pipelines import load_pipeline

_CHUNK = 2000  # sentences parsed, and cached, at a time


class Word(NamedTuple):
    start: int
    end: int
    lemma: str
    tag: str  # the universal part of speech
    role: str  # the parser's label for the link to its head
    head: int
    features: str  # such as Case=Nom|Gender=Fem

    def feature(self, name: str) -> str:
        return self.features.partition(f"{name}=")[2].partition("|")[0]


class Parse(NamedTuple):
    text: str
    words: list[Word]

    def form(self, i: int) -> str:
        """In lower case; empty beyond either end."""
        if not 0 <= i < len(self.words):
            return ""
        return self.text[self.words[i].start : self.words[i].end].lower()

    def bare(self, i: int) -> str:
        """Its form without what ties it to a neighbour, as in "l'" and "-elle"."""
        return self.form(i).removeprefix("-t-").removeprefix("-").rstrip("'’")

    def children(self, i: int) -> list[int]:
        return [j for j, word in enumerate(self.words) if word.head == i != j]

    def subtree(self, i: int) -> list[int]:
        return sorted([i, *(k for j in self.children(i) for k in self.subtree(j))])


class Parser:
    def __init__(self, pipeline: str) -> None:
        self.nlp = load_pipeline(pipeline, ["ner"])
        self.name = f"{pipeline} {self.nlp.meta['version']}"

    def parse(self, texts: Sequence[str], task: str, progress: Progress) -> list[Parse]:
        found: list[Parse] = []
        for start in range(0, len(texts), _CHUNK):
            chunk = texts[start : start + _CHUNK]
            found += map(_from_record, chunk, self._records(chunk))
            progress(task, len(found), len(texts))
        return found

    def _records(self, texts: Sequence[str]) -> list[Any]:
        path = cache_folder() / "parses" / f"{fingerprint(self.name, texts)}.json"
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        records = [
            [(w.idx, w.idx + len(w), w.lemma_, w.pos_, w.dep_, w.head.i, str(w.morph)) for w in doc]
            for doc in self.nlp.pipe(texts, batch_size=128)
        ]
        write_text(path, json.dumps(records, separators=(",", ":")))
        return records


def _from_record(text: str, record: list[Any]) -> Parse:
    keep = sys.intern  # a corpus has millions of words, and few different labels
    return Parse(
        text,
        [
            Word(start, end, keep(lemma), keep(tag), keep(role), head, keep(features))
            for start, end, lemma, tag, role, head, features in record
        ],
    )
