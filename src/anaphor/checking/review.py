"""What a check found."""

from dataclasses import asdict, dataclass, field
from typing import Any

from anaphor.checking.coverage import Coverage
from anaphor.checking.finding import Finding, RuleFinding
from anaphor.checking.page import render_page
from anaphor.checking.pairing import Pair
from anaphor.text.spans import Edit


@dataclass(frozen=True)
class Review:
    pronouns: list[Finding]
    source: str
    translation: str
    fixed: str  # the translation, with those flagged words changed that safely can be
    pairs: list[Pair] = field(repr=False)
    findings: list[RuleFinding] = field(default_factory=list)  # with the flagged pronouns
    coverage: Coverage = field(default_factory=Coverage)
    rules: tuple[str, ...] | None = None  # None if the caller named none
    edits: list[Edit] = field(default_factory=list, repr=False)  # that give `fixed`

    @property
    def flagged(self) -> list[Finding]:
        return [finding for finding in self.pronouns if finding.flagged]

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = {"pronouns": [asdict(finding) for finding in self.pronouns]}
        if self.rules is not None:
            record["findings"] = [finding.to_dict() for finding in self.findings]
            record["coverage"] = asdict(self.coverage)
        return record

    def to_html(self, title: str = "") -> str:
        others = [finding for finding in self.findings if finding.rule != "pronouns"]
        return render_page(self.pronouns, others, self.pairs, title, self.summary(), self.coverage)

    def summary(self) -> str:
        """The number of findings of each rule that ran."""
        rules = self.rules or ("pronouns",)
        others = (rule for rule in rules if rule != "pronouns")
        counts = ", ".join(f"{r} {sum(f.rule == r for f in self.findings)}" for r in others)
        parts = [f"findings: {counts}"] if counts else []
        if "pronouns" in rules:
            parts.append(f"{len(self.flagged)} of {len(self.pronouns)} pronouns flagged")
        return "; ".join(parts)
