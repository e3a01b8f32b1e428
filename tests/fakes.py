"""A stand-in for the model, so that the document layer can be tested on any behaviour."""

import re

import numpy as np

from anaphor.documents.formats import read_document
from anaphor.documents.marks import PLACEHOLDERS
from anaphor.documents.passage import Links, Options
from anaphor.documents.pipeline import Pipeline

WORD = re.compile(rf"\w+|[{PLACEHOLDERS}]")


def upper(text):
    return text.upper()


def backwards(text):
    """The words in reverse order and in capitals; punctuation stays where it is."""
    words = WORD.findall(text)
    return WORD.sub(lambda _: words.pop().upper(), text)


class Backend:
    language, target_language = "en", "de"
    max_tokens = 60

    def __init__(self, change=upper):
        self.change = change
        self.seen, self.batches, self.waves = [], [], []
        self.reviser = self

    def spells(self, character):
        return character.isascii() or character in "éäöüß’“”–…"

    def count_tokens(self, text):
        return len(text.split())

    def translate(self, texts, beam, thorough, advance):
        self.seen += texts
        self.batches.append(texts)
        return [[self.change(text)] for text in texts]

    def find(self, drafts):
        return [re.findall(r"\bIT\b", draft.target) for draft in drafts]

    def choose(self, drafts, slots, contexts):
        self.waves.append([(d.source, c) for d, c in zip(drafts, contexts, strict=True)])
        return [re.sub(r"\bIT\b", "SIE", draft.target) for draft in drafts]

    def link(self, pairs):
        found = []
        for pair in pairs:
            here, there = (list(WORD.finditer(text)) for text in pair)
            same = [[a[0].lower() == b[0].lower() for a in here] for b in there]
            weights = np.array(same, np.float32).reshape(len(there), len(here))
            found.append(Links([a.span() for a in here], [b.span() for b in there], weights))
        return found


def translate(text, format="lines", change=upper, *, keep=(), width=None, backend=None):
    document = read_document(text, format, Options("file", width=width))
    pipeline = Pipeline(backend or Backend(change), keep=keep)
    return document.write(pipeline.translate(document.passages, "file"))


def sentences(text, format="lines", **options):
    """What reaches the model, with each placeholder as #."""
    backend = Backend()
    translate(text, format, backend=backend, **options)
    return [re.sub(f"[{PLACEHOLDERS}]", "#", sentence) for sentence in backend.seen]
