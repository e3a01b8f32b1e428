"""Counts the lines that each patch changes, for better and for worse.

A line is better with the patch if it keeps more of the names and numbers that its source and its
reference share, or as many and has a higher chrF. Where a text names a pronoun, it is better if
more of its words agree with that pronoun.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

from sacrebleu import sentence_chrf

from anaphor.cli.terminal import write_table
from anaphor.languages import load_language
from anaphor.text.pairs import SentencePair
from benchmarks.ablation.running import first_lines, make_parser, set_up, translate_cases
from benchmarks.ablation.switches import SWITCHES, Filter
from benchmarks.ablation.texts import Case

VERDICTS = ("better", "worse", "neither")


def merit(line: str, pair: SentencePair, features: str, code: str) -> tuple[float, ...]:
    """Score a translation of a pair's source, by the `features` of its pronouns if given."""
    grammar, words = load_language(code).grammar, re.findall(r"\w+", line.lower())
    if not features:
        copies = (set(re.findall(r"\b(?:[A-Z]\w\w+|\d+)", text)) for text in (line, *pair))
        return len(set.intersection(*copies)), sentence_chrf(line, [pair.target]).score
    if features == grammar.neutral_features:
        return (sum(word in grammar.neutral for word in words),)
    return (sum(any(features in own for own in grammar.readings(w).values()) for w in words),)


def changes(
    cases: Sequence[Case], on: Sequence[list[str]], off: Sequence[list[str]], code: str
) -> Iterator[tuple[str, SentencePair, str, str]]:
    """Yield each line that differs: its verdict, its pair, and its text with and without."""
    for case, *lines in zip(cases, on, off, strict=True):
        for pair, patched, plain in zip(case.pairs, *lines, strict=True):
            if patched != plain:
                a, b = (merit(own, pair, case.features, code) for own in (patched, plain))
                yield VERDICTS[0 if a > b else 1 if a < b else 2], pair, patched, plain


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--switches", nargs="+", choices=SWITCHES, default=list(SWITCHES))
    options = parser.parse_args()
    back_end, texts = set_up(options)

    @cache
    def with_patches(text: str, touches: Filter) -> tuple[list[Case], list[list[str]]]:
        def touched(case: Case) -> Case:
            kept = touches([p.source for p in case.pairs], back_end.engines.translating)
            return replace(case, pairs=list(compress(case.pairs, kept)))

        cases = first_lines(map(touched, getattr(texts, text)()), options.lines)
        return cases, translate_cases(back_end, cases)

    rows = [["Patch", "Text", "Lines", *map(str.title, VERDICTS)]]
    for name in options.switches:
        switch = SWITCHES[name]
        for text in options.texts or switch.texts:
            cases, on = with_patches(text, switch.touches)
            with switch.off():
                off = translate_cases(back_end, cases)
            tally: Counter[str] = Counter()
            for verdict, (source, reference), patched, plain in changes(cases, on, off, options.to):
                tally[verdict] += 1
                if options.show:
                    shown = f"with: {patched}", f"without: {plain}", f"reference: {reference}"
                    print(f"{name}, {text}, {verdict}: {source}", *shown, sep="\n  ", flush=True)
            rows.append([name, text, str(sum(map(len, on))), *(str(tally[v]) for v in VERDICTS)])
    write_table(rows)


if __name__ == "__main__":
    main()
