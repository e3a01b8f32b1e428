"""What the benchmarks of patches share: their options, and the translation of their cases."""

import argparse
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from anaphor.backends.neural.back_end import NeuralBackEnd
from anaphor.formats.plain.lines import from_lines
from anaphor.translation.back_end import BackEnd
from anaphor.translation.driver import translate_documents
from anaphor.translation.job import Job
from anaphor.translation.options import Options
from benchmarks.ablation.memo import RememberingEngines
from benchmarks.ablation.texts import Case, Texts


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of all sets")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--to", default="de", help="the model's target language")
    parser.add_argument("--texts", nargs="+", help="use only these texts, such as news or talks")
    parser.add_argument("--lines", type=int, default=300, help="the most to take of each text")
    parser.add_argument("--store", type=Path, help="a file that keeps the model's answers")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--show", action="store_true", help="print what is counted")
    return parser


def set_up(options: argparse.Namespace) -> tuple[NeuralBackEnd, Texts]:
    logging.disable(logging.WARNING)  # a patch that is off leaves findings
    engines = RememberingEngines(options.model, options.to, options.store, options.threads)
    return NeuralBackEnd(engines), Texts(options.data, options.to, lambda: engines.translating)


def first_lines(cases: Iterable[Case], count: int) -> list[Case]:
    """Take cases until they have `count` lines. The last one may be cut short."""
    taken = []
    for case in (case for case in cases if case.pairs):
        taken.append(replace(case, pairs=case.pairs[:count]))
        if (count := count - len(case.pairs)) <= 0:
            break
    return taken


def translate_cases(back_end: BackEnd, cases: Sequence[Case]) -> list[list[str]]:
    """Translate all cases in shared batches, and return the lines of each."""
    work = [
        (
            Job(back_end, Options.from_keywords(back_end.languages, **case.options)),
            from_lines([f"{pair.source}\n" for pair in case.pairs]),
        )
        for case in cases
    ]
    return [translation.write().split("\n")[:-1] for translation in translate_documents(work)]
