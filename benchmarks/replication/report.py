"""The experiment's record, and its tables and plot."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from anaphor import AnaphorError
from benchmarks.replication.columns import TITLES, Measured, metric
from benchmarks.replication.inference import estimate, resample
from benchmarks.replication.runs import BASELINE, BLOCK_OFF, CONTINUED, MENTION, SPACY_TAGS, Run

Record = dict[str, Any]
# Each condition beside the one that differs from it in a single thing. The first is the paper's own
# comparison, which mixes the next two.
COMPARISONS = (
    (MENTION, BASELINE),
    (CONTINUED, BASELINE),
    (MENTION, CONTINUED),
    (MENTION, "all-tokens"),
    ("gated", MENTION),
    (SPACY_TAGS, MENTION),
    (MENTION, BLOCK_OFF),
)
# Its table prints 48.7 for both; its text and its figures by distance give the model 48.5.
PAPER = {
    "The paper's baseline": (28.0, 60.1, 50.4, 48.7, 76.2, 38.5, 51.3),
    "The paper's model": (28.2, 61.2, 52.2, 48.5, 74.3, 38.5, 51.8),
}
_PLOTTED = ("bleu", "apt", "apt_ambiguous", "contrapro")


def make_record(runs: Mapping[Run, Measured], hardware: Mapping[str, Record]) -> Record:
    first = next(iter(runs.values()))
    if any(own.signature != first.signature for own in runs.values()):
        raise AnaphorError("the runs were measured with different versions of BLEU or APT")
    rows = [
        {**asdict(run), "target_tokens": own.target_tokens, **hardware.get(run.name, {})}
        for run, own in runs.items()
    ]
    seeds = {
        c: [run.seed for run in runs if run.condition == c] for c in (r.condition for r in runs)
    }
    conditions: Record = {c: {"seeds": own, **dict.fromkeys(TITLES)} for c, own in seeds.items()}
    comparisons: list[Record] = [
        {"condition": a, "against": b, "seeds": shared, **dict.fromkeys(TITLES)}
        for a, b in COMPARISONS
        if (shared := [s for s in seeds.get(a, []) if _run(b, s) in runs])
    ]
    for row in rows:
        row |= dict.fromkeys(TITLES)
    for name in first.columns:
        scores = resample([run.columns[name] for run in runs.values()], metric(name))
        own = dict(zip(runs, scores, strict=True))
        for row, score in zip(rows, scores[:, 0].tolist(), strict=True):
            row[name] = score
        for condition, figures in conditions.items():
            mean = estimate(np.array([own[Run(condition, seed)] for seed in figures["seeds"]]))
            figures[name] = {"value": mean.value, "interval": mean.interval}
        for figures in comparisons:
            a, b = figures["condition"], figures["against"]
            differences = [own[Run(a, seed)] - own[_run(b, seed)] for seed in figures["seeds"]]
            figures[name] = asdict(estimate(np.array(differences)))
    return {
        "runs": rows,
        "conditions": conditions,
        "comparisons": comparisons,
        "signature": first.signature,
    }


def _run(condition: str, seed: int | None) -> Run:
    """The baseline's one run stands beside every seed."""
    return Run(condition, None if condition == BASELINE else seed)


def tables(record: Record) -> str:
    """As Markdown."""

    def mean(figure: Record) -> str:
        return f"{figure['value']:.1f} ±{figure['interval'][1] - figure['value']:.1f}"

    def difference(figure: Record) -> str:
        half = figure["interval"][1] - figure["value"]
        p = "p < 0.001" if figure["p"] < 0.001 else f"p = {figure['p']:.3f}"
        return f"{figure['value']:+.2f} ±{half:.2f}, {p}"

    means = [[name, "1", *(f"{value:.1f}" for value in values)] for name, values in PAPER.items()]
    means += [
        [
            f"`{condition}`",
            str(len(own["seeds"])),
            *(mean(own[name]) if own[name] else "" for name in TITLES),
        ]
        for condition, own in record["conditions"].items()
    ]
    parts = [_table(["Mean, with its 95% interval", "Runs", *TITLES.values()], means)]
    for title, cell in (
        ("Paired difference", difference),
        ("Least detectable difference", lambda figure: f"{figure['detectable']:.2f}"),
    ):
        rows = [
            [
                _label(own, "`"),
                str(len(own["seeds"])),
                *(cell(own[name]) if own[name] else "" for name in _PLOTTED),
            ]
            for own in record["comparisons"]
        ]
        parts.append(_table([title, "Seeds", *(TITLES[name] for name in _PLOTTED)], rows))
    return "\n".join(parts)


def _label(comparison: Record, quote: str = "") -> str:
    return f"{quote}{comparison['condition']}{quote} − {quote}{comparison['against']}{quote}"


def _table(head: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *rows))


def plot(record: Record, path: Path) -> None:
    """Each paired difference with its interval, under the difference that the paper reports."""
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    comparisons = record["comparisons"]
    reported = {name: b - a for name, a, b in zip(TITLES, *PAPER.values(), strict=True)}
    panels = figure.subplots(1, len(_PLOTTED), sharey=True, squeeze=False)[0]
    for panel, name in zip(panels, _PLOTTED, strict=True):
        panel.axvline(0, color="0.6", linewidth=1)
        panel.plot(reported[name], 0, "D", color="C1")
        for row, found in enumerate((comparison[name] for comparison in comparisons), 1):
            if found:
                half = found["interval"][1] - found["value"]
                panel.errorbar(found["value"], row, xerr=half, fmt="o", color="C0", capsize=3)
        panel.set_title(TITLES[name])
    labels = ["the paper: model − baseline", *map(_label, comparisons)]
    panels[0].set_yticks(range(len(labels)), labels)
    panels[0].invert_yaxis()
    figure.supxlabel("Difference in points, with its 95% interval", fontsize="medium")
    with rc_context({"svg.hashsalt": "anaphor"}):  # the same record gives the same file
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
