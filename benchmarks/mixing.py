"""How many documents mix "du" and "Sie".

It judges by a pattern of its own, not by the rule that `translate` obeys.
"""

import re
from itertools import groupby
from pathlib import Path

import anaphor
from anaphor.cli.terminal import write_table
from anaphor.text.decoding import read_lines
from benchmarks.systems import make_parser, percent, read_outputs

_INFORMAL = re.compile(r"\b(?:du|dich|dir|dein(?:e[mnrs]?|s)?|euch|euer|eure[mnrs]?)\b", re.I)
_FORMAL = re.compile(r"[\w,] (?:Sie|Ihnen|Ihr(?:e[mnrs]?)?)\b")


def main() -> None:
    parser = make_parser(__doc__, "DATA/train/film-dialogue", "a translation")
    parser.add_argument("--formality", default="auto")
    parser.set_defaults(first=28_000)  # the shipped recipes train on the lines before
    options = parser.parse_args()
    sources, ids = (read_lines(Path(f"{options.stem}.{end}.gz")) for end in ("en", "docids"))
    documents = [list(own) for _, own in groupby(range(len(ids)), ids.__getitem__)]
    documents = [own for own in documents if own[0] >= options.first][:: options.every]
    chosen = [i for own in documents for i in own]
    if options.outputs:
        options.first, options.every = 0, 1
        translations = dict(enumerate(read_outputs(options)[0]))
    else:
        lines = anaphor.Translator.load(options.model).translate(
            [sources[i] for i in chosen],
            docids=[ids[i] for i in chosen],
            formality=options.formality,
        )
        translations = dict(zip(chosen, lines, strict=True))
    texts = ["\n".join(translations[i] for i in own) for own in documents]
    shown = [(bool(_FORMAL.search(text)), bool(_INFORMAL.search(text))) for text in texts]
    if options.show:
        print(*(text for text, own in zip(texts, shown, strict=True) if all(own)), sep="\n\n")
    shares = [percent([own == kind for own in shown]) for kind in ((1, 1), (1, 0), (0, 1))]
    write_table([["Documents", "Mixed", "Formal", "Informal"], [str(len(texts)), *shares]])


if __name__ == "__main__":
    main()
