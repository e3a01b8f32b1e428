"""Anaphor, CTranslate2 and `transformers` in turn on the same text, each as a whole process."""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import median

from anaphor.cli.terminal import write_table
from anaphor.model.hub import fetch
from anaphor.text.decoding import read_lines
from benchmarks.measure import (
    ANAPHOR,
    Command,
    Cost,
    baseline_of,
    converse,
    ratio,
    run,
    write_lines,
)
from benchmarks.systems import bleu, straight

PEERS = [sys.executable, "-m", "benchmarks.peers"]


def best_setting(command: Command, lines: list[str], work: Path) -> list[str]:
    """CTranslate2's fastest workers and batch size, tried on every fourth line."""
    sample, seconds = write_lines(work / "sample.txt", lines[::4]), {}
    cores = os.cpu_count() or 1
    settings = [(1, 1024), *product([cores], (512, 1024, 2048))]
    for workers, batch in dict.fromkeys(settings):
        setting = (f"--workers={workers}", f"--batch={batch}")
        seconds[setting] = run([*command, *setting, sample], work / "out.txt").seconds
        print("CTranslate2", *setting, f"{seconds[setting]:.1f} s", file=sys.stderr)
    return list(min(seconds, key=seconds.__getitem__))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--baseline", help="what the peers run; by default the model's own")
    parser.add_argument("--docids", type=Path, help="translate with context, by default settings")
    parser.add_argument("--lines", type=int, help="use only so many, from the start")
    parser.add_argument("--every", type=int, default=1, help="use only every so many lines")
    parser.add_argument("--waits", type=int, default=40, help="sentences to time one by one")
    parser.add_argument("--no-fp32", action="store_true", help="leave out our exact search")
    parser.add_argument("--peer", nargs=2, metavar=("WORKERS", "BATCH"), help="skips their trial")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--transformers-rounds", type=int, default=3, help="it is by far the slowest"
    )
    options = parser.parse_args()

    def read(path: Path) -> list[str]:
        return read_lines(path)[: options.lines : options.every]

    lines, reference = read(options.source), read(options.reference)
    baseline = options.baseline or baseline_of(options.model)
    checkpoint = fetch(baseline, None, lambda _: [("spiece.model",), ("tokenizer.json",)])
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        source = write_lines(work / "source.txt", lines)
        subprocess.run([*PEERS, "convert", checkpoint, work / "converted"], check=True)
        ours = [*ANAPHOR, "translate", f"--model={options.model}", "--device=cpu"]
        ours += [] if options.docids else ["--context=0"]
        run(
            [*ours, write_lines(work / "first.txt", lines[:1])], work / "out.txt"
        )  # fills the cache
        engines: dict[str, Command] = {
            "Anaphor": ours,
            "CTranslate2": [*PEERS, "ctranslate2", work / "converted"],
        }
        if options.transformers_rounds:
            engines["transformers"] = [*PEERS, "transformers", checkpoint]
        # For one sentence at a time, CTranslate2's best is its default: all threads on one batch.
        waits: dict[str, list[tuple[float, float]]] = {name: [] for name in list(engines)[:2]}
        for _, name in product(range(options.rounds), waits):
            waits[name].append(converse(engines[name], lines[: options.waits + 1]))
        if options.docids:
            ours.append(f"--docids={write_lines(work / 'ids.txt', read(options.docids))}")
        if options.peer:
            setting = [f"--workers={options.peer[0]}", f"--batch={options.peer[1]}"]
        else:
            setting = best_setting(engines["CTranslate2"], lines, work)
        engines["CTranslate2"] = [*engines["CTranslate2"], *setting]
        costs: dict[str, list[Cost]] = {name: [] for name in engines}
        for done, name in product(range(options.rounds), engines):
            if name == "transformers" and done >= options.transformers_rounds:
                continue
            costs[name].append(run([*engines[name], source], work / name))
            print(f"{name}: {costs[name][-1].seconds:.1f} s", file=sys.stderr)
        if not options.no_fp32:
            costs["Anaphor fp32"] = [
                run([*ours, "--precision=fp32", source], work / "Anaphor fp32")
            ]
        scores = {
            name: bleu(straight(read_lines(work / name)), straight(reference)) for name in costs
        }

    rows = [["Engine", "Sentences/s", "BLEU", "Peak MB", "First translation", "One sentence"]]
    for name, own in costs.items():
        speed, peak = len(lines) / median(c.seconds for c in own), max(c.megabytes for c in own)
        rows.append([name, f"{speed:.1f}", scores[name], f"{peak:.0f}", "", ""])
        if name in waits:
            first, later = map(median, zip(*waits[name], strict=True))
            rows[-1][-2:] = [f"{first:.2f} s", f"{1000 * later:.0f} ms"]
    write_table(rows)
    print("CTranslate2 ran int8 with", *setting)
    seconds = {name: [cost.seconds for cost in costs[name]] for name in engines}
    for name in list(engines)[1:]:
        beside = seconds["Anaphor"][: len(seconds[name])]
        print(f"Anaphor's speed over {name}: {ratio(seconds[name], beside)}")
    times = (zip(*own, strict=True) for own in waits.values())
    for name, above, below in zip(("the first translation", "one sentence"), *times, strict=True):
        print(f"Anaphor's time for {name} over CTranslate2's: {ratio(above, below)}")


if __name__ == "__main__":
    main()
