"""One system's scores."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from anaphor.evaluation.apt import CASES, WEIGHTS, Instance
from anaphor.evaluation.significance import Figure


@dataclass(frozen=True)
class System:
    """Scores are from 0 to 100. APT is None where the source has no such pronoun."""

    name: str
    figures: dict[str, Figure | None]
    lines: list[str]
    instances: list[Instance]
    bleu: float | None
    chrf: float | None
    apt: float | None
    apt_ambiguous: float | None
    agreement: float | None = None  # with its own nouns, if gold chains were given
    agreement_count: int = 0  # the pronouns behind that

    def cases(self, pronouns: tuple[str, ...] | None = None) -> dict[str, int]:
        counts = Counter(
            i.case for i in self.instances if pronouns is None or i.pronoun in pronouns
        )
        return {name: counts[case] for case, name in CASES.items()}

    def by_pronoun(self) -> dict[str, dict[str, Any]]:
        """The commonest pronoun first."""
        figures = {}
        for pronoun, count in Counter(i.pronoun for i in self.instances).most_common():
            weight = sum(WEIGHTS[i.case] for i in self.instances if i.pronoun == pronoun)
            cases = self.cases((pronoun,))
            figures[pronoun] = {"apt": 100 * weight / count, "count": count, "cases": cases}
        return figures
