"""The language of a request."""

import re
from collections.abc import Sequence
from typing import TypedDict

from anaphor.discourse.foreign import foreign_language
from anaphor.text.identification import likeliest_language

_SAMPLE = 2000  # characters
# A few words fit many languages, and what is sent here is mostly in one of the models' own.
_PRIOR = 30.0


class Detection(TypedDict):
    confidence: float
    language: str


class Detector:
    def __init__(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        self.sources, self.source, self.target = sources, sources[0], targets[0]
        self.priors = dict.fromkeys(targets, _PRIOR / 2) | dict.fromkeys(sources, _PRIOR)

    def __call__(self, text: str) -> Detection:
        if not any(character.isalpha() for character in text):
            return {"confidence": 0.0, "language": self.source}
        best, share = likeliest_language(text[:_SAMPLE], self.priors)
        return {"confidence": round(100 * share, 1), "language": best}

    def to_translate(self, text: str) -> Detection:
        """A language that can be translated, unless the text is surely in another."""
        found, sample = self(text), text[:_SAMPLE]
        is_other_script = not re.search("[A-Za-z]", sample)
        if found["language"] in self.sources or is_other_script:
            return found
        if foreign_language(sample, self.source, self.target):
            return found
        return {"confidence": 0.0, "language": self.source}
