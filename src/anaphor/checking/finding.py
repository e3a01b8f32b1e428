"""One thing that a check found."""

from dataclasses import dataclass

from anaphor.text.spans import Span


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
class RuleFinding:
    """What any rule found, in words."""

    rule: str
    line: int  # of the translation, from 1
    column: int
    message: str
    source: str  # the text that was judged
    translation: str

    def to_dict(self) -> dict[str, str | int]:
        return {
            "rule": self.rule,
            "line": self.line,
            "column": self.column,
            "message": self.message,
        }
