"""Which language a text is in."""

from typing import TypedDict

from py3langid.langid import MODEL_FILE, LanguageIdentifier

_SAMPLE = 2000  # characters
# A few words fit many languages, and what is sent here is mostly in one of the model's two.
_PRIOR = 30.0


class Detection(TypedDict):
    confidence: float
    language: str


class Detector:
    def __init__(self, source_language: str, target_language: str) -> None:
        self.identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        self.source = source_language
        self.priors = {source_language: _PRIOR, target_language: _PRIOR / 2}

    def __call__(self, text: str) -> Detection:
        if not any(character.isalpha() for character in text):
            return {"confidence": 0.0, "language": self.source}
        ranked = self.identifier.rank(text[:_SAMPLE])
        odds = {code: share * self.priors.get(code, 1.0) for code, share in ranked}
        best = max(odds, key=odds.__getitem__)
        return {"confidence": round(100 * odds[best] / sum(odds.values()), 1), "language": best}
