"""What a check found."""

from dataclasses import asdict, dataclass, field
from typing import Any

from anaphor.checking.pairing import Pair
from anaphor.documents.passage import Span


@dataclass(frozen=True)
class Finding:
    """One pronoun of the translation. Spans count the characters of a whole file."""

    line: int  # of the translation, from 1
    column: int
    source: str  # the pronoun that it translates
    found: str
    suggested: str  # the form that the model prefers; it may be the one found
    confidence: float  # 50 to 100: that it beats the form found, or else the next best
    antecedent: str | None  # the source word that mention attention points at
    flagged: bool
    fixed: bool  # whether the fixed text changes it
    odds: dict[str, float]  # of each form that could stand there, adding up to 100
    span: Span
    source_span: Span
    antecedent_span: Span | None


@dataclass(frozen=True)
class Review:
    pronouns: list[Finding]
    source: str
    translation: str
    fixed: str  # the translation, with those flagged words changed that safely can be
    pairs: list[Pair] = field(repr=False)

    @property
    def flagged(self) -> list[Finding]:
        return [finding for finding in self.pronouns if finding.flagged]

    def to_dict(self) -> dict[str, Any]:
        return {"pronouns": [asdict(finding) for finding in self.pronouns]}

    def to_html(self, title: str = "") -> str:
        from anaphor.checking.page import render_page

        return render_page(self, title)
