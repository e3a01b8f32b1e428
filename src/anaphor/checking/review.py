"""What a check found."""

from dataclasses import asdict, dataclass, field
from typing import Any

from anaphor.checking.finding import Finding
from anaphor.checking.page import render_page
from anaphor.checking.pairing import Pair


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
        return render_page(self.pronouns, self.pairs, title)
