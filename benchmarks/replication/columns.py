"""The columns of the paper's Table 1, as statistics that add up over sentences or sets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics.bleu import BLEU

import anaphor
from anaphor.evaluation.contrastive import wins
from anaphor.evaluation.significance import Metric, Statistics
from anaphor.evaluation.suite import ContrastiveSet, read_scores, read_suite
from anaphor.evaluation.systems import _apt as share
from anaphor.evaluation.systems import _apt_statistics
from anaphor.progress import Progress
from benchmarks.replication.runs import Experiment, Run

TITLES = {
    "bleu": "BLEU",
    "apt": "APT",
    "apt_ambiguous": "Ambiguous APT",
    "contrapro": "ContraPro",
    "contrapro_0": "Distance 0",
    "contrapro_1": "Distance 1",
    "contrapro_over_1": "Distance >1",
}


class Column(NamedTuple):
    metric: Metric
    statistics: dict[Run, Statistics]  # [sentences or sets, statistics] each


def measure(
    experiment: Experiment, runs: Sequence[Run], progress: Progress
) -> tuple[dict[str, Column], dict[str, str]]:
    """The columns that the test data can fill, and the metrics' signatures."""
    result = anaphor.evaluate(
        experiment.source,
        experiment.reference,
        {run.name: experiment.translation(run) for run in runs},
        resamples=1,
        device=experiment.device,
        threads=experiment.threads,
        progress=progress,
    )
    systems, bleu = (
        dict(zip(runs, result.systems, strict=True)),
        BLEU(references=[result.reference]),
    )
    counts = {
        run: np.array(bleu._extract_corpus_statistics(system.lines, None), float)
        for run, system in systems.items()
    }
    columns = {"bleu": Column(lambda x: bleu._compute_score_from_stats(x.tolist()).score, counts)}
    everything = tuple({instance.pronoun for instance in result.systems[0].instances})
    for name, pronouns in (("apt", everything), ("apt_ambiguous", result.ambiguous)):
        size = len(result.source)
        columns[name] = Column(
            share, {run: _apt_statistics(s.instances, pronouns, size) for run, s in systems.items()}
        )
    sets = read_suite(experiment.suite)
    won = {run: np.array(wins(sets, read_scores(experiment.scores(run), sets))) for run in runs}
    for name, chosen in _parts(sets).items():
        ones = np.ones(sum(chosen))
        columns[name] = Column(share, {r: np.stack([w[chosen], ones], 1) for r, w in won.items()})
    filled = {
        name: column for name, column in columns.items() if column.statistics[runs[0]][:, 1].any()
    }
    return filled, {name: result.signature[name] for name in ("bleu", "apt")}


def _parts(sets: Sequence[ContrastiveSet]) -> dict[str, list[bool]]:
    return {
        "contrapro": [True] * len(sets),
        "contrapro_0": [item.distance == 0 for item in sets],
        "contrapro_1": [item.distance == 1 for item in sets],
        "contrapro_over_1": [(item.distance or 0) > 1 for item in sets],
    }
