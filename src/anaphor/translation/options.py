"""All that a caller can choose for one job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from anaphor.discourse.address import check_formality
from anaphor.discourse.decisions import LEVELS
from anaphor.discourse.terms.glossary import Glossary
from anaphor.errors import AnaphorError
from anaphor.formats.document import ReadOptions
from anaphor.formats.table import choose_format
from anaphor.model.config import ModelConfig
from anaphor.rules.subtitles import Limits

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
    max_cps: float = Limits.max_cps
    max_lines: int = Limits.max_lines
    bilingual: bool = False
    alternatives: int = 0
    docids: Sequence[str] | None = None
    earlier: Sequence[Earlier] = ()

    def __post_init__(self) -> None:
        choose_format(self.format)
        if not 1 <= self.beam <= MAX_BEAM:
            raise AnaphorError(f"beam must be between 1 and {MAX_BEAM}, not {self.beam}")
        check_formality(self.formality)
        _ = self.limits  # refuses a bad one
        if isinstance(self.earlier, str) or not all(map(_is_turn, self.earlier)):
            raise AnaphorError("earlier turns are a list of texts, or of (text, translation) pairs")

    @property
    def limits(self) -> Limits:
        width = Limits.width if self.width is None else self.width
        return Limits(self.max_cps, width, self.max_lines)

    def unlearnt(self, config: ModelConfig) -> Iterator[str]:
        """A warning for each choice that needs a hint which the model lacks."""
        if self.formality in LEVELS and "address" not in config.hints:
            yield "this model has not learnt formality, and may not keep to it"
        if self.glossary and "term" not in config.hints:
            yield "this model has not learnt to use a glossary, and will miss terms"

    def for_reading(self, name: str, config: ModelConfig) -> ReadOptions:
        languages = (config.source_language, config.target_language)
        return ReadOptions(name, *languages, self.width, self.encoding, self.bilingual)


def _is_turn(turn: object) -> bool:
    if isinstance(turn, list | tuple):
        return len(turn) == 2 and all(isinstance(text, str) for text in turn)
    return isinstance(turn, str)
