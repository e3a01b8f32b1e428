"""What `anaphor.evaluate` gives back."""

from dataclasses import dataclass
from typing import Any

from anaphor.evaluation.apt import CASES
from anaphor.evaluation.report import render_report
from anaphor.evaluation.significance import Figure
from anaphor.evaluation.system import System

METRICS = {"bleu": "BLEU", "chrf": "chrF", "apt": "APT", "apt_ambiguous": "Ambiguous APT"}


@dataclass(frozen=True)
class Evaluation:
    systems: list[System]
    signature: dict[str, str]
    ambiguous: tuple[str, ...]
    source: list[str]
    reference: list[str]

    @property
    def _metrics(self) -> dict[str, str]:
        has_chains = "agreement" in self.systems[0].figures
        return METRICS | ({"agreement": "Agreement"} if has_chains else {})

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
            **{metric: getattr(system, metric) for metric in self._metrics},
            **({"agreement_count": system.agreement_count} if "agreement" in self._metrics else {}),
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
        systems, metrics, tables = self.systems, self._metrics, {}
        names, heading = [s.name for s in systems], ["System", *metrics.values()]
        rows = [[s.name, *(_score(s.figures[m]) for m in metrics)] for s in systems]
        tables["Scores, with 95% intervals"] = [heading, *rows]
        if rows := [[s.name, *(_test(s.figures[m]) for m in metrics)] for s in systems[1:]]:
            tables[f"Paired bootstrap against {names[0]} (* p < 0.05)"] = [heading, *rows]
        if by_pronoun := [system.by_pronoun() for system in systems if system.instances]:
            counts = [(s.cases(), s.cases(self.ambiguous)) for s in systems]
            rows = [
                [
                    case.replace("_", " "),
                    *(f"{every[case]} ({some[case]})" for every, some in counts),
                ]
                for case in CASES.values()
            ]
            tables["Cases: all pronouns (ambiguous ones)"] = [["Case", *names], *rows]
            rows = [
                [
                    pronoun,
                    str(first["count"]),
                    *(f"{own[pronoun]['apt']:.1f}" for own in by_pronoun),
                ]
                for pronoun, first in by_pronoun[0].items()
            ]
            tables["APT by pronoun"] = [["Pronoun", "Count", *names], *rows]
        if "agreement" in metrics:
            rows = [[system.name, str(system.agreement_count)] for system in systems]
            tables["Pronouns that count for agreement"] = [["System", "Count"], *rows]
        return tables

    def to_html(self) -> str:
        """One page that loads nothing from elsewhere."""
        texts = (self.source, self.reference)
        return render_report(self.tables(), self.systems, self.ambiguous, texts, self.signature)


def _score(figure: Figure | None) -> str:
    if figure is None:
        return "no pronouns"
    return f"{figure.value:.2f} [{figure.interval[0]:.1f}, {figure.interval[1]:.1f}]"


def _test(figure: Figure | None) -> str:
    if figure is None or figure.p is None:
        return "no pronouns"
    return f"{figure.difference:+.2f} (p={figure.p:.3f}){'*' if figure.p < 0.05 else ' '}"
