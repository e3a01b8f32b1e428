"""What `anaphor.evaluate` gives back."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from anaphor.evaluation.apt import CASES, WEIGHTS, Instance
from anaphor.evaluation.significance import Figure

METRICS = {"bleu": "BLEU", "chrf": "chrF", "apt": "APT", "apt_ambiguous": "Ambiguous APT"}


@dataclass(frozen=True)
class System:
    """Scores are from 0 to 100. APT is None where the source has no such pronoun."""

    name: str
    figures: dict[str, Figure | None]
    lines: list[str]
    instances: list[Instance]

    def _value(self, metric: str) -> float | None:
        figure = self.figures[metric]
        return figure.value if figure else None

    @property
    def bleu(self) -> float | None:
        return self._value("bleu")

    @property
    def chrf(self) -> float | None:
        return self._value("chrf")

    @property
    def apt(self) -> float | None:
        return self._value("apt")

    @property
    def apt_ambiguous(self) -> float | None:
        return self._value("apt_ambiguous")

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
            figures[pronoun] = {
                "apt": 100 * weight / count,
                "count": count,
                "cases": self.cases((pronoun,)),
            }
        return figures


@dataclass(frozen=True)
class Evaluation:
    systems: list[System]
    signature: dict[str, str]
    ambiguous: tuple[str, ...]
    source: list[str]
    reference: list[str]

    def to_dict(self) -> dict[str, Any]:
        """As `anaphor evaluate --json` prints it."""
        first = self.systems[0]
        return {
            "systems": [self._system(system) for system in self.systems],
            "sentences": len(self.source),
            "pronouns": len(first.instances),
            "ambiguous_pronouns": sum(first.cases(self.ambiguous).values()),
            "signature": self.signature,
        }

    def _system(self, system: System) -> dict[str, Any]:
        figures = {metric: figure for metric, figure in system.figures.items() if figure}
        return {
            "name": system.name,
            **{metric: getattr(system, metric) for metric in METRICS},
            "intervals": {metric: figure.interval for metric, figure in figures.items()},
            "versus_first": {
                metric: {"difference": f.difference, "interval": f.difference_interval, "p": f.p}
                for metric, f in figures.items()
                if f.p is not None
            },
            "cases": system.cases(),
            "cases_ambiguous": system.cases(self.ambiguous),
            "by_pronoun": system.by_pronoun(),
        }

    def tables(self) -> dict[str, list[list[str]]]:
        """Titled tables of text, for the terminal and the report alike."""
        systems = self.systems
        tables = {
            "Scores, with 95% intervals": [
                ["System", *METRICS.values()],
                *([s.name, *(_score(s.figures[m]) for m in METRICS)] for s in systems),
            ]
        }
        if systems[1:]:
            tables[f"Paired bootstrap against {systems[0].name} (* p < 0.05)"] = [
                ["System", *METRICS.values()],
                *([s.name, *(_test(s.figures[m]) for m in METRICS)] for s in systems[1:]),
            ]
        if by_pronoun := [system.by_pronoun() for system in systems if system.instances]:
            tables["Cases: all pronouns (ambiguous ones)"] = [
                ["Case", *(s.name for s in systems)],
                *(
                    [
                        name.replace("_", " "),
                        *(f"{s.cases()[name]} ({s.cases(self.ambiguous)[name]})" for s in systems),
                    ]
                    for name in CASES.values()
                ),
            ]
            tables["APT by pronoun"] = [
                ["Pronoun", "Count", *(s.name for s in systems)],
                *(
                    [
                        pronoun,
                        str(first["count"]),
                        *(f"{own[pronoun]['apt']:.1f}" for own in by_pronoun),
                    ]
                    for pronoun, first in by_pronoun[0].items()
                ),
            ]
        return tables

    def to_html(self) -> str:
        """One page that loads nothing from elsewhere."""
        from anaphor.evaluation.report import render_report

        return render_report(self)


def _score(figure: Figure | None) -> str:
    if figure is None:
        return "no pronouns"
    return f"{figure.value:.2f} [{figure.interval[0]:.1f}, {figure.interval[1]:.1f}]"


def _test(figure: Figure | None) -> str:
    if figure is None or figure.p is None:
        return "no pronouns"
    return f"{figure.difference:+.2f} (p={figure.p:.3f}){'*' if figure.p < 0.05 else ' '}"
