"""Agreement on gold chains, as `anaphor evaluate --coreference` measures it, but sooner.

Only the lines that count are translated, each pronoun's with the three before it.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import anaphor
from anaphor.cli.terminal import write_table
from anaphor.evaluation.agreement import AgreementJudge, Case, find_cases
from anaphor.evaluation.aligner import Aligner
from anaphor.evaluation.chains import read_chains
from anaphor.languages import load_language
from anaphor.text.decoding import read_lines
from anaphor.text.words import TOKEN
from benchmarks.systems import percent

_CONTEXT = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stem", help="DATA/train/ted-talks, which no shipped model is trained on")
    parser.add_argument("chains", type=Path, help="DATA/coreference/parcorfull.en.jsonl.gz")
    parser.add_argument("--model", nargs="+", default=["en-de-small"])
    parser.add_argument("--context", type=int)
    options = parser.parse_args()
    sources, references, ids = (
        read_lines(Path(f"{options.stem}.{end}.gz")) for end in ("en", "de", "docids")
    )
    words, english = list(map(TOKEN.findall, sources)), load_language("en")
    judge, aligner = AgreementJudge(words, (english, load_language("de"))), Aligner()

    def agreeing(cases: Sequence[Case], lines: Sequence[str]) -> list[bool | None]:
        held = sorted({place.line for case in cases for place in case})
        (links,) = aligner.align(
            [words[i] for i in held], [[TOKEN.findall(lines[i]) for i in held]]
        )
        return judge.judge(cases, lines, dict(zip(held, links, strict=True)))

    cases = find_cases(read_chains(options.chains, words, english), words, english)
    cases = [
        case for case, counts in zip(cases, agreeing(cases, references), strict=True) if counts
    ]
    needed = {case.antecedent.line for case in cases}
    needed |= {max(case.pronoun.line - k, 0) for case in cases for k in range(_CONTEXT + 1)}
    chosen = sorted(needed)
    rows = [
        ["Model", "Pronouns", "Agree", "With the noun in the same sentence", "In an earlier one"]
    ]
    for model in options.model:
        translated = anaphor.Translator.load(model).translate(
            [sources[i] for i in chosen], docids=[ids[i] for i in chosen], context=options.context
        )
        written = dict(zip(chosen, translated, strict=True))
        results = agreeing(cases, [written.get(i, "") for i in range(len(sources))])
        near, far = (
            [
                agrees
                for case, agrees in zip(cases, results, strict=True)
                if agrees is not None and (case.antecedent.line == case.pronoun.line) == is_near
            ]
            for is_near in (True, False)
        )
        parts = (f"{sum(own)} of {len(own)}" for own in (near, far))
        rows.append([model, str(len(near + far)), percent(near + far), *parts])
    write_table(rows)


if __name__ == "__main__":
    main()
