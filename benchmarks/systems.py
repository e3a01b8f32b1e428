"""What the benchmarks of mentions share: each scores a model of ours, or any system's files."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from sacrebleu import corpus_bleu, corpus_chrf

from anaphor.text.decoding import read_lines


def make_parser(description: str | None, stem: str, outputs: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("stem", help=f"the set's path without its endings, such as {stem}")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--to", default="de", help="the set's target language")
    parser.add_argument("--outputs", type=Path, nargs="+", help=f"score {outputs}, not a model")
    parser.add_argument("--first", type=int, default=0, help="leave out so many lines")
    parser.add_argument("--every", type=int, default=1, help="use only every so many lines")
    parser.add_argument("--show", action="store_true", help="print the lines that fail")
    return parser


def read_set(options: argparse.Namespace, ending: str) -> list[str]:
    return read_lines(Path(f"{options.stem}.{ending}"))[options.first :: options.every]


def read_outputs(options: argparse.Namespace) -> list[list[str]]:
    return [read_lines(path)[options.first :: options.every] for path in options.outputs]


def apart(lines: Sequence[object]) -> list[str]:
    """Document ids that make each line a document."""
    return list(map(str, range(len(lines))))


def percent(results: Sequence[bool]) -> str:
    return f"{100 * sum(results) / max(len(results), 1):.1f}"


def chrf(lines: Sequence[str], *references: Sequence[str]) -> str:
    return f"{corpus_chrf(lines, references).score:.2f}"


def bleu(lines: Sequence[str], *references: Sequence[str]) -> str:
    return f"{corpus_bleu(lines, references).score:.2f}"


def straight(lines: Sequence[str]) -> list[str]:
    """Many references have only such quotes, and BLEU would count any other as a wrong word."""
    return [line.translate(str.maketrans("„“”«»‚‘", '"' * 5 + "'" * 2)) for line in lines]
