"""All that a caller can choose for one translation or one check."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anaphor.discourse.address import check_formality
from anaphor.discourse.decisions import LEVELS
from anaphor.discourse.terms.files import Terms, load_glossary
from anaphor.discourse.terms.glossary import Glossary
from anaphor.errors import AnaphorError
from anaphor.files import StrPath
from anaphor.formats.document import ReadOptions
from anaphor.formats.table import choose_format
from anaphor.languages import Languages
from anaphor.memory.files import load_memory
from anaphor.memory.previous import Previous, load_previous
from anaphor.memory.store import Memory
from anaphor.rules.subtitles import Limits
from anaphor.rules.table import RULES, parse_rules
from anaphor.translation.back_end import Abilities

MAX_BEAM = 64
Earlier = str | tuple[str, str]  # a text, or a text and its translation


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `Translator`'s methods, which the command line and the server share."""

    format: str | None = None  # by default "lines" for a text, and by its extension for a file
    encoding: str | None = None
    context: int | None = None  # earlier sentences to use; by default the model's own number
    docids: Sequence[str] | None = None  # the document of each item of a list, or of each line
    keep: tuple[str, ...] = ()  # terms that are not translated
    formality: str = "auto"  # or formal, informal or free
    glossary: Glossary | None = None
    width: int | None = None  # the line length of subtitles and paragraphs
    max_cps: float = Limits.max_cps  # characters a second, over which a subtitle is a finding
    max_lines: int = Limits.max_lines

    # For translating only.
    beam: int = 4
    alternatives: int = 0
    earlier: Sequence[Earlier] = ()  # turns before the text, oldest first
    about: str = ""  # what the document is and who reads it, for a language model
    memory: Memory | None = None
    previous: Previous | None = None  # the last version, with its corrected translation
    bilingual: bool = False  # subtitles show the source under the translation
    font: StrPath | None = None  # for a PDF whose target script the standard fonts lack
    overwrite: bool = False  # replace an output file that would be merged or refused
    existing: str | None = None  # the text of the locale file that the output is merged into
    anchors: frozenset[str] = frozenset()  # by which the other files of a folder link to this one

    # For checking only.
    rules: tuple[str, ...] = RULES
    threshold: float | None = None  # the confidence that flags a pronoun; by default the model's

    def __post_init__(self) -> None:
        choose_format(self.format)
        check_formality(self.formality)
        _ = self.limits  # refuses a bad one
        if not 1 <= self.beam <= MAX_BEAM:
            raise AnaphorError(f"beam must be between 1 and {MAX_BEAM}, not {self.beam}")
        if self.context is not None and self.context < 0:
            raise AnaphorError(f"context must be at least 0, not {self.context}")
        if not 0 <= (self.threshold or 0) <= 100:
            raise AnaphorError(f"the threshold must be between 0 and 100, not {self.threshold}")
        if isinstance(self.earlier, str) or not all(map(_is_turn, self.earlier)):
            raise AnaphorError("earlier turns are a list of texts, or of (text, translation) pairs")

    @classmethod
    def from_keywords(
        cls,
        languages: Languages,
        *,
        keep: Iterable[str] = (),
        glossary: Terms | None = None,
        rules: str | Iterable[str] | None = None,
        memory: Memory | StrPath | Iterable[StrPath] | None = None,
        previous: Previous | tuple[StrPath, StrPath] | None = None,
        **others: Any,
    ) -> "Options":
        """Make options from what a user may write, such as a glossary's file name."""
        reading = others.get("format"), others.get("encoding")
        return cls(
            keep=(keep,) if isinstance(keep, str) else tuple(keep),
            glossary=None if glossary is None else load_glossary(glossary, *languages),
            rules=parse_rules(rules),
            memory=None if memory is None else load_memory(memory, languages),
            previous=None if previous is None else load_previous(previous, languages, *reading),
            **others,
        )

    @property
    def limits(self) -> Limits:
        width = Limits.width if self.width is None else self.width
        return Limits(self.max_cps, width, self.max_lines)

    def context_up_to(self, most: int) -> int:
        """Say how many earlier sentences a model reads that can take `most` of them."""
        return most if self.context is None else min(self.context, most)

    def unlearnt(self, abilities: Abilities) -> Iterator[str]:
        """Give a warning for each choice that needs a hint which the model does not follow."""
        if self.formality in LEVELS and "address" not in abilities.hints:
            yield "this model has not learnt formality, and may not keep to it"
        if self.glossary and "term" not in abilities.hints:
            yield "this model has not learnt to use a glossary, and will miss terms"

    def for_reading(self, name: str, languages: Languages) -> ReadOptions:
        return ReadOptions(
            name,
            *languages,
            self.width,
            self.encoding,
            self.bilingual,
            existing=self.existing,
            knows_items=self.previous is not None,
            anchors=self.anchors,
            font=Path(self.font) if self.font else None,
        )


def _is_turn(turn: object) -> bool:
    if isinstance(turn, list | tuple):
        return len(turn) == 2 and all(isinstance(text, str) for text in turn)
    return isinstance(turn, str)
