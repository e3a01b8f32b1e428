"""Time and memory at ten times the input, for line files and for subtitles."""

import argparse
import tempfile
from itertools import islice, product
from pathlib import Path
from random import Random
from statistics import median

from anaphor.cli.terminal import write_table
from anaphor.text.decoding import read_lines
from benchmarks.measure import ANAPHOR, Cost, ratio, run, write_lines


def cues(sentences: list[str]) -> list[str]:
    def clock(seconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    return [
        f"{i + 1}\n{clock(3 * i)} --> {clock(3 * i + 2)}\n{text if i % 10 else f'<i>{text}</i>'}\n"
        for i, text in enumerate(sentences)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format", choices=["txt", "srt"])
    parser.add_argument("text", type=Path, help="English, a sentence a line")
    parser.add_argument("--size", type=int, default=1500, help="lines or cues of the small file")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    # All different, since a repeated sentence is translated only once.
    lines = list(dict.fromkeys(read_lines(options.text)))
    Random(0).shuffle(lines)
    longest = 84 if options.format == "srt" else 10_000
    lines = list(islice((line for line in lines if 0 < len(line) <= longest), 10 * options.size))
    if len(lines) < 10 * options.size:
        parser.error(f"{options.text} has only {len(lines)} different lines that fit")
    items = cues(lines) if options.format == "srt" else lines
    costs: dict[int, list[Cost]] = {options.size: [], 10 * options.size: []}
    with tempfile.TemporaryDirectory() as folder:
        for _, size in product(range(options.rounds), costs):
            source = write_lines(Path(folder) / f"input.{options.format}", items[:size])
            command = [*ANAPHOR, "translate", str(source), f"--model={options.model}"]
            costs[size].append(run(command, Path(folder) / "output"))
    rows = [
        [str(size), *(f"{median(column):.1f}" for column in zip(*own, strict=True))]
        for size, own in costs.items()
    ]
    write_table([["Size", "Seconds", "Peak MB"], *rows])
    small, large = (zip(*own, strict=True) for own in costs.values())
    for name, above, below in zip(("Time", "Memory"), large, small, strict=True):
        print(f"{name} grows by {ratio(above, below)}")


if __name__ == "__main__":
    main()
