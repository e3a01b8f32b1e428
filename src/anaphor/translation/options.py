"""All that a caller can choose for one job."""

from collections.abc import Sequence
from dataclasses import dataclass

from anaphor.discourse.address import FORMALITIES
from anaphor.discourse.terms.glossary import Glossary
from anaphor.errors import AnaphorError
from anaphor.formats.document import ReadOptions
from anaphor.formats.table import choose_format
from anaphor.model.config import ModelConfig

MAX_BEAM = 64
Earlier = str | tuple[str, str]  # a text, or a text and its translation


@dataclass(frozen=True, kw_only=True)
class Options:
    format: str | None = None  # by default a file's extension chooses it
    encoding: str | None = None
    beam: int = 4
    context: int | None = None
    keep: tuple[str, ...] = ()
    formality: str = "auto"
    glossary: Glossary | None = None
    width: int | None = None
    bilingual: bool = False
    alternatives: int = 0
    docids: Sequence[str] | None = None
    earlier: Sequence[Earlier] = ()

    def __post_init__(self) -> None:
        choose_format(self.format)
        if not 1 <= self.beam <= MAX_BEAM:
            raise AnaphorError(f"beam must be between 1 and {MAX_BEAM}, not {self.beam}")
        if self.formality not in FORMALITIES:
            known = ", ".join(FORMALITIES)
            raise AnaphorError(f"formality must be one of {known}, not {self.formality!r:.30}")
        if self.width is not None and self.width < 1:
            raise AnaphorError(f"width must be at least 1, not {self.width}")
        if isinstance(self.earlier, str) or not all(map(_is_turn, self.earlier)):
            raise AnaphorError("earlier turns are a list of texts, or of (text, translation) pairs")

    def for_reading(self, name: str, config: ModelConfig) -> ReadOptions:
        languages = (config.source_language, config.target_language)
        return ReadOptions(name, *languages, self.width, self.encoding, self.bilingual)


def _is_turn(turn: object) -> bool:
    if isinstance(turn, list | tuple):
        return len(turn) == 2 and all(isinstance(text, str) for text in turn)
    return isinstance(turn, str)
