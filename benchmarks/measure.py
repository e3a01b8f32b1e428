"""Time and memory of whole processes. Needs a Unix."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from anaphor.model.catalogue import MANIFEST, find_folder

ANAPHOR = [sys.executable, "-m", "anaphor"]
Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory; every engine here runs its workers as threads


def run(command: Command, output: Path) -> Cost:
    started = time.perf_counter()
    with output.open("wb") as file:
        process = subprocess.Popen(command, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - started, usage.ru_maxrss * unit / 1e6)


def converse(command: Command, lines: Sequence[str]) -> tuple[float, float]:
    """Feed lines one at a time: seconds from start to the first answer, and for a later one."""
    waits, started = [], time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        for line in lines:
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            if not process.stdout.readline():
                raise subprocess.CalledProcessError(process.wait(), command)
            waits.append(time.perf_counter() - started)
            started = time.perf_counter()
    return waits[0], median(waits[1:])


def ratio(above: Sequence[float], below: Sequence[float]) -> str:
    """Taken within each round, so that a machine's slow minutes cancel out."""
    ratios = [a / b for a, b in zip(above, below, strict=True)]
    return f"{median(ratios):.2f} (rounds: {', '.join(f'{r:.2f}' for r in ratios)})"


def baseline_of(model: str) -> str:
    """The hub id of the checkpoint that a low-rank model updates."""
    folder = find_folder(model)
    if folder is None or not (folder / MANIFEST).is_file():
        sys.exit(f"{model} is no model of ours")
    baseline = json.loads((folder / MANIFEST).read_bytes())["baseline"]
    return baseline["id"] if baseline else sys.exit(f"{model} names no baseline")


def write_lines(path: Path, lines: Sequence[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path
