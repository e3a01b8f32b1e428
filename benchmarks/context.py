"""Documents translated with and without context, and by the plain baseline: APT and time."""

import argparse
from itertools import product
from pathlib import Path

import anaphor
from anaphor.cli.terminal import write_table
from benchmarks.measure import ANAPHOR, baseline_of, ratio, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stem", type=Path, help="of the files .en, .de and .docids")
    parser.add_argument("output", type=Path, help="a folder for the translations")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    source, reference, ids = (Path(f"{options.stem}.{end}") for end in ("en", "de", "docids"))
    baseline = baseline_of(options.model)
    options.output.mkdir(parents=True, exist_ok=True)
    paths = {name: options.output / f"{name}.de" for name in ("context", "alone", "plain")}
    command = [*ANAPHOR, "translate", str(source), f"--docids={ids}"]
    if not paths["plain"].is_file():
        run(
            [*command, f"--model={baseline}", f"--output={paths['plain']}"],
            options.output / "log",
        )
    ways = {"context": [], "alone": ["--context=0"]}
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    for _, (name, more) in product(range(options.rounds), ways.items()):
        seconds[name].append(
            run([*command, f"--model={options.model}", *more], paths[name]).seconds
        )
    # The paired tests are against the first system, so a gain by context shows as a minus.
    for title, rows in list(anaphor.evaluate(source, reference, paths).tables().items())[:2]:
        print(title)
        write_table(rows)
    if options.rounds:
        print(f"Time with context over time without: {ratio(seconds['context'], seconds['alone'])}")


if __name__ == "__main__":
    main()
