"""spaCy's pipelines, which training and evaluating use. Translating needs none."""

from typing import TYPE_CHECKING

from anaphor.errors import AnaphorError, require

if TYPE_CHECKING:
    from spacy.language import Language


def load_pipeline(name: str, without: list[str], extra: str = "train") -> "Language":
    require(extra, "spacy")
    import spacy
    from thinc.api import use_ops

    try:
        with use_ops("numpy", use_blis=False):  # NumPy's own products are up to twice as fast
            return spacy.load(name, exclude=without)
    except OSError:
        raise AnaphorError(
            f"the spaCy pipeline {name} is not installed; run: python -m spacy download {name}"
        ) from None
