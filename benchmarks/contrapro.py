"""ContraPro outside its development tenth, with other contexts, and where attention points."""

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from anaphor.cli.terminal import progress_bar, write_table
from anaphor.engine.loading import Engines
from anaphor.engine.protocol import ScoreRequest, ScoreResult
from anaphor.engine.scoring import common_start
from anaphor.evaluation.contrastive import accuracy
from anaphor.evaluation.suite import extracted, read_context, read_sentences, read_suite
from anaphor.progress import silent
from anaphor.training.data.parses import Parser

TENTH = 10  # every tenth set of the whole suite, from the first, is the development set


def read_requests(suite: Path, target_language: str = "de") -> list[ScoreRequest]:
    sets, codes = read_suite(suite), ("en", target_language)
    sources, targets = (read_sentences(extracted(suite, "text", c), sets) for c in codes)
    contexts = [read_context(extracted(suite, "context", c), len(sources)) for c in codes]
    cases, at = [], 0
    for item in sets:
        rivals = targets[at : at + item.size]
        focus = len(re.sub(r"\w+$", "", rivals[0][: common_start(rivals)]))
        cases.append(ScoreRequest(sources[at], rivals, contexts[0][at], contexts[1][at], [focus]))
        at += item.size
    return cases


def shuffled(cases: Sequence[ScoreRequest]) -> list[ScoreRequest]:
    others = Random(0).sample(list(cases), len(cases))
    return [
        replace(case, source_context=other.source_context, target_context=other.target_context)
        for case, other in zip(cases, others, strict=True)
    ]


def pointing(sets: Sequence[tuple[Any, ScoreRequest, ScoreResult]]) -> str:
    """On the sets that name their antecedent, beside the last noun before the pronoun."""
    named = [item for item in sets if item[0].get("src ante head")]
    texts = [" ".join([*case.source_context, case.source]) for _, case, _ in named]
    parses = Parser("en_core_web_sm").parse(texts, "", silent)
    attended = nearest = 0
    for (record, case, result), parse in zip(named, parses, strict=True):
        head = record["src ante head"].lower()
        words = (result.sentences[-1 - m.back][slice(*m.span)].lower() for m in result.mentions())
        attended += next((word for word in words if word != "it"), "") == head
        own = len(parse.text) - len(case.source)
        nouns = [k for k, word in enumerate(parse.words) if word.tag in ("NOUN", "PROPN")]
        its = [
            k for k, word in enumerate(parse.words) if word.start >= own and parse.form(k) == "it"
        ]
        # With several "it"s the suite does not say which is meant, so the baseline may take any.
        nearest += any(
            parse.form(max((k for k in nouns if k < it), default=-1)) == head for it in its
        )
    return (
        f"Of {len(named)} named antecedents, attention finds {attended / len(named):.1%} "
        f"and the nearest noun {nearest / len(named):.1%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="contrapro.json, beside its extracted files")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--context", choices=["own", "none", "shuffled"], default="own")
    parser.add_argument("--scores", type=Path, help="write the scores here, one a line")
    parser.add_argument(
        "--every", type=int, default=1, help="use only every so many sets outside the tenth"
    )
    options = parser.parse_args()
    sets, cases = read_suite(options.suite), read_requests(options.suite)
    everything = list(range(len(sets)))
    outside = [i for i in everything if i % TENTH] if len(sets) == 12_000 else everything
    chosen = outside[:: options.every] if options.every > 1 else everything
    if options.context == "shuffled":
        cases = shuffled(cases)
    elif options.context == "none":
        cases = [replace(case, source_context=(), target_context=()) for case in cases]
    engine = Engines(options.model, options.precision).scoring
    with progress_bar() as progress:
        scored = engine.score([cases[i] for i in chosen], progress)
    results = dict(zip(chosen, scored, strict=True))
    if options.scores:
        options.scores.write_text("".join(f"{s}\n" for r in scored for s in r.scores))
    parts = {"chosen" if options.every > 1 else "all": chosen}
    if len(chosen) == 12_000:
        parts["outside the development tenth"] = outside
    rows = []
    for name, part in parts.items():
        result = accuracy([sets[i] for i in part], [s for i in part for s in results[i].scores])
        tallies = [result, *(result["by_pronoun"][pronoun] for pronoun in ("er", "sie", "es"))]
        rows.append([name, str(len(part)), *(f"{tally['accuracy']:.1f}" for tally in tallies)])
    write_table([["Sets", "", "Accuracy", "er", "sie", "es"], *rows])
    if engine.config.mentions and options.context == "own":
        records = json.loads(options.suite.read_bytes())
        print(pointing([(records[i], cases[i], results[i]) for i in part]))


if __name__ == "__main__":
    main()
