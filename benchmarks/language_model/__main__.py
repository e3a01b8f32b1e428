"""Compares a bare prompt with Anaphor on one server's model, from English into German.

The row of tags has two figures: lines that are valid with all their tags, and lines whose tags wrap
the right words. "Tokens" is what the server computed for Anaphor, over what it did for the bare
prompt. In the row of women, only Anaphor translates the sentence before too.
"""

import argparse
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from anaphor.backends.chat.back_end import ChatBackEnd
from anaphor.backends.chat.prompt import load_prompt, prompt_for
from anaphor.cli.terminal import write_table
from anaphor.translator import Translator
from benchmarks.language_model.rows import ROWS, Sets
from benchmarks.language_model.systems import (
    BarePrompt,
    Case,
    RecordingClient,
    System,
    WithAnaphor,
)


def _first_lines(cases: Iterable[Case], count: int) -> Iterator[Case]:
    for case in cases:
        yield case
        if (count := count - len(case.lines)) <= 0:
            return


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public data sets")
    parser.add_argument("--server", required=True)
    parser.add_argument("--model")
    parser.add_argument("--prompt")
    parser.add_argument("--parallel", type=int, default=1, help="cases at once")
    parser.add_argument("--built-in", metavar="M", help="score this built-in model too")
    parser.add_argument("--rows", nargs="+", default=list(ROWS), metavar="ROW[=LINES]")
    parser.add_argument("--lines", type=int, default=100, help="for each row")
    parser.add_argument("--longest", type=int, default=1000, help="characters of a line")
    parser.add_argument("--replies", type=Path, default=Path("replies.jsonl"), help="kept here")
    parser.add_argument("--only-bare", action="store_true")
    parser.add_argument("--show", action="store_true", help="print every translation")
    return parser.parse_args()


def main() -> None:
    options = _parse_options()
    logging.getLogger("anaphor").setLevel(logging.WARNING if options.show else logging.ERROR)
    client = RecordingClient(options.server, options.model, options.replies)
    prompt = load_prompt(options.prompt) if options.prompt else prompt_for(client.model)
    systems: dict[str, System] = {"Bare": BarePrompt(client)}
    if not options.only_bare:
        systems["Anaphor"] = WithAnaphor(Translator(ChatBackEnd(client, prompt, ("en", "de"), 1)))
    if options.built_in:
        systems[options.built_in] = WithAnaphor(Translator.load(options.built_in))
    sets = Sets(options.data, options.longest, systems["Bare"], options.parallel)
    table = [["Row", "Lines", *systems, "Tokens"]]
    for name, _, count in (row.partition("=") for row in options.rows):
        client.row = name
        cases = list(_first_lines(ROWS[name].cases(sets), int(count or options.lines)))
        outputs, tokens = [], []
        for system in systems.values():
            client.tokens = 0
            outputs.append(sets.translate(system, cases))
            tokens.append(client.tokens)
        scores = [ROWS[name].score(list(zip(cases, own, strict=True))) for own in outputs]
        cost = (
            f"{tokens[1] / max(tokens[0], 1):.2f} ({tokens[1]}/{tokens[0]})" if tokens[1:] else ""
        )
        table.append([name, str(sum(len(case.lines) for case in cases)), *scores, cost])
        for case, *translations in zip(cases, *outputs, strict=True) if options.show else ():
            for texts in zip(case.lines, *translations, strict=True):
                print(*texts, f"{case.options} {case.expected}\n"[:300], sep="\n  ")
    write_table(table)


if __name__ == "__main__":
    main()
