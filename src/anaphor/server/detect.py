"""The language of a request."""

import re
from typing import TypedDict

from anaphor.discourse.foreign import foreign_language
from anaphor.text.identification import likeliest_language

_SAMPLE = 2000  # characters
# A few words fit many languages, and what is sent here is mostly in one of the model's two.
_PRIOR = 30.0


class Detection(TypedDict):
    confidence: float
    language: str


class Detector:
    def __init__(self, source_language: str, target_language: str) -> None:
        self.source, self.target = source_language, target_language
        self.priors = {source_language: _PRIOR, target_language: _PRIOR / 2}

    def __call__(self, text: str) -> Detection:
        if not any(character.isalpha() for character in text):
            return {"confidence": 0.0, "language": self.source}
        best, share = likeliest_language(text[:_SAMPLE], self.priors)
        return {"confidence": round(100 * share, 1), "language": best}

    def to_translate(self, text: str) -> Detection:
        """The language that can be translated, unless the text is surely in another."""
        found, sample = self(text), text[:_SAMPLE]
        is_other_script = not re.search("[A-Za-z]", sample)
        if found["language"] == self.source or is_other_script:
            return found
        if foreign_language(sample, self.source, self.target):
            return found
        return {"confidence": 0.0, "language": self.source}
