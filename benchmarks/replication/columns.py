"""The columns of the paper's Table 1, as statistics that add up over sentences or sets."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sacrebleu.metrics.bleu import BLEU

import anaphor
from anaphor.evaluation.contrastive import wins
from anaphor.evaluation.significance import Metric, Statistics
from anaphor.evaluation.suite import read_scores, read_suite
from anaphor.evaluation.systems import apt_statistics, percentage
from anaphor.files import replacing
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


@dataclass(frozen=True)
class Measured:
    """All that the record needs of a run: some tens of kilobytes, with no text of the test sets."""

    target_tokens: int
    signature: dict[str, str]
    columns: dict[str, Statistics]  # [sentences or sets, statistics]; only those that have data

    def save(self, path: Path) -> None:
        about = json.dumps([self.target_tokens, self.signature])
        with replacing(path) as temporary, temporary.open("wb") as file:
            # Column by column, like numbers lie together and compress far better.
            arrays = {name: np.asfortranarray(x, np.float32) for name, x in self.columns.items()}
            np.savez_compressed(file, allow_pickle=False, about=about, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Measured":
        with np.load(path) as file:
            columns = {name: file[name].astype(float) for name in TITLES if name in file}
            target_tokens, signature = json.loads(file["about"].item())
        return cls(target_tokens, signature, columns)


def metric(column: str) -> Metric:
    bleu = BLEU()
    return (
        (lambda x: bleu._compute_score_from_stats(x.tolist()).score)
        if column == "bleu"
        else percentage
    )


def measure(experiment: Experiment, runs: Sequence[Run], progress: Progress) -> None:
    """Write each run's statistics. They are measured together, to align the reference only once."""
    result = anaphor.evaluate(
        experiment.source,
        experiment.reference,
        {run.name: experiment.translation(run) for run in runs},
        resamples=1,
        device=experiment.device,
        threads=experiment.threads,
        progress=progress,
    )
    bleu, sets = BLEU(references=[result.reference]), read_suite(experiment.suite)
    everything = tuple({instance.pronoun for instance in result.systems[0].instances})
    signature = {name: result.signature[name] for name in ("bleu", "apt")}
    distances = np.array([-1 if item.distance is None else item.distance for item in sets])
    for run, system in zip(runs, result.systems, strict=True):
        won = np.stack([wins(sets, read_scores(experiment.scores(run), sets)), [1] * len(sets)], 1)
        columns = {
            "bleu": np.array(bleu._extract_corpus_statistics(system.lines, None), float),
            "apt": apt_statistics(system.instances, everything, len(result.source)),
            "apt_ambiguous": apt_statistics(system.instances, result.ambiguous, len(result.source)),
            "contrapro": won,
            "contrapro_0": won[distances == 0],
            "contrapro_1": won[distances == 1],
            "contrapro_over_1": won[distances > 1],
        }
        filled = {name: values for name, values in columns.items() if values[:, 1].any()}
        Measured(experiment.target_tokens(run), signature, filled).save(experiment.measured(run))
