"""chrF on single lines of films, untold and told the reference's level of address."""

import anaphor
from anaphor.cli.terminal import write_table
from benchmarks.systems import chrf, make_parser, read_outputs, read_set


def main() -> None:
    options = make_parser(
        __doc__, "DATA/test/dialogue", "an untold and a told translation"
    ).parse_args()
    endings = ("en", options.to, "formality")
    sources, references, levels = (read_set(options, end) for end in endings)
    if options.outputs:
        outputs = read_outputs(options)
    else:
        translate = anaphor.Translator.load(options.model, target=options.to).translate
        told: dict[int, str] = {}
        for level in dict.fromkeys(levels):
            own = [i for i, wanted in enumerate(levels) if wanted == level]
            lines = translate([sources[i] for i in own], context=0, formality=level)
            told |= dict(zip(own, lines, strict=True))
        outputs = [translate(sources, context=0), [told[i] for i in range(len(sources))]]
    if options.show:
        print(*map("\n".join, zip(sources, outputs[-1], references, strict=True)), sep="\n\n")
    scores = [chrf(lines, references) for lines in outputs]
    write_table([["Lines", "Untold", "Told"][: 1 + len(scores)], [str(len(sources)), *scores]])


if __name__ == "__main__":
    main()
