"""The language of a request."""

from typing import TypedDict

from anaphor.text.identification import likeliest_language

_SAMPLE = 2000  # characters
# A few words fit many languages, and what is sent here is mostly in one of the model's two.
_PRIOR = 30.0


class Detection(TypedDict):
    confidence: float
    language: str


class Detector:
    def __init__(self, source_language: str, target_language: str) -> None:
        self.source = source_language
        self.priors = {source_language: _PRIOR, target_language: _PRIOR / 2}

    def __call__(self, text: str) -> Detection:
        if not any(character.isalpha() for character in text):
            return {"confidence": 0.0, "language": self.source}
        best, share = likeliest_language(text[:_SAMPLE], self.priors)
        return {"confidence": round(100 * share, 1), "language": best}
