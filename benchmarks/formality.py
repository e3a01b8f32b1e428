"""CoCoA-MT: whether a translation has the level of address that was asked for."""

import re

import anaphor
from anaphor.cli.terminal import write_table
from benchmarks.systems import apart, chrf, make_parser, percent, read_outputs, read_set

LEVELS = ("formal", "informal")


def matches(translation: str, annotated: str) -> bool:
    """Whether it has all the words of any phrase that is marked in a reference."""
    words = set(translation.split())
    return any(
        words >= set(phrase.split()) for phrase in re.findall(r"\[F\](.*?)\[/F\]", annotated)
    )


def main() -> None:
    parser = make_parser(__doc__, "DATA/formality/test", "a formal and an informal translation")
    options = parser.parse_args()
    sources = read_set(options, "en")
    if options.outputs:
        outputs = read_outputs(options)
    else:
        translate = anaphor.Translator.load(options.model, target=options.to).translate
        outputs = [translate(sources, formality=level, docids=apart(sources)) for level in LEVELS]
    annotated = [read_set(options, f"{level}.annotated.{options.to}") for level in LEVELS]
    rows = [["Asked for", "Right", "Lines counted", "chrF"]]
    for i, (level, lines) in enumerate(zip(LEVELS, outputs, strict=True)):
        found = [
            (line, [matches(line, r) for r in own])
            for line, *own in zip(lines, *annotated, strict=True)
        ]
        counted = [(line, shown[i]) for line, shown in found if sum(shown) == 1]
        score = chrf(lines, read_set(options, f"{level}.{options.to}"))
        rows.append([level, percent([right for _, right in counted]), str(len(counted)), score])
        if options.show:
            print(*(f"not {level}: {line}" for line, right in counted if not right), sep="\n")
    write_table(rows)


if __name__ == "__main__":
    main()
