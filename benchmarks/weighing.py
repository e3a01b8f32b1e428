"""How often context recovers the pronoun that a talk's translator chose.

Each sentence has one "it". Its translator's pronoun is replaced by "es", as a draft would have it,
and is then weighed after the translator's own earlier sentences.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from anaphor.backends.neural.pronouns.choices import apply_choice
from anaphor.backends.neural.pronouns.weigher import Question, Weigher
from anaphor.cli.terminal import write_table
from anaphor.engine.loading import Engines
from anaphor.text.decoding import read_lines
from anaphor.text.pairs import SentencePair
from benchmarks.systems import percent

_WORDS = 35


def read_cases(stem: str, weigher: Weigher) -> Iterator[tuple[Question, str]]:
    """List the questions, each with the translator's pronoun."""
    sources, targets, ids = (read_lines(Path(f"{stem}.{e}.gz")) for e in ("en", "de", "docids"))
    pairs, finder = list(map(SentencePair, sources, targets)), weigher.finder
    for i, pair in enumerate(pairs):
        context = [pairs[k] for k in range(max(i - 3, 0), i) if ids[k] == ids[i]]
        has_one = len(re.findall(r"(?i)\b(?:it|its|they|them|their)\b", pair.source)) == 1
        is_plain = has_one and pair.source.count(" ") < _WORDS and not finder.needs_alignment(*pair)
        if len(context) < 2 or not is_plain:
            continue
        for slot in finder.find(*pair, None).slots:
            if slot.neutral and not slot.plural:
                target = apply_choice(pair.target, [slot], (slot.neutral,), weigher.grammar)
                if slots := finder.find(pair.source, target, None).slots:
                    yield Question(SentencePair(pair.source, target), slots, context), slot.found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stem", help="DATA/train/ted-runs, which no shipped model is trained on")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--every", type=int, default=1, help="use only every so many lines")
    options = parser.parse_args()
    weigher = Weigher(Engines(options.model).translating, own_drafts=True)
    cases = list(read_cases(options.stem, weigher))
    rows = [["The translator's pronoun", "Lines", "Recovered"]]
    for name, is_neuter in (("er or sie", False), ("es", True)):
        own = [case for case in cases if (case[1].lower() == "es") == is_neuter]
        questions, forms = zip(*own[:: options.every], strict=True)
        chosen = (verdicts[0].suggested for verdicts, _ in weigher.weigh(questions))
        results = [ours == theirs for ours, theirs in zip(chosen, forms, strict=True)]
        rows.append([name, str(len(results)), percent(results)])
    write_table(rows)


if __name__ == "__main__":
    main()
