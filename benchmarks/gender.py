"""MT-GenEval: whether a person has the gender that only the sentence before shows."""

import re
import string

import anaphor
from anaphor.cli.terminal import write_table
from benchmarks.systems import chrf, make_parser, percent, read_outputs, read_set

_SPACES = str.maketrans(string.punctuation, " " * len(string.punctuation))


def is_right(translation: str, reference: str, flipped: str) -> bool:
    """It has no word that only the reference with the other gender has."""
    own, right, wrong = (
        set(t.lower().translate(_SPACES).split()) for t in (translation, reference, flipped)
    )
    return not own & (wrong - right)


def main() -> None:
    options = make_parser(__doc__, "DATA/gender/context-test", "a translation").parse_args()
    endings = ("context.en", "en", options.to, f"flipped.{options.to}")
    contexts, sources, references, flipped = (read_set(options, end) for end in endings)
    if options.outputs:
        (lines,) = read_outputs(options)
    else:
        texts = [text for pair in zip(contexts, sources, strict=True) for text in pair]
        ids = [str(i // 2) for i in range(len(texts))]
        translator = anaphor.Translator.load(options.model, target=options.to)
        lines = translator.translate(texts, docids=ids)[1::2]
    results = list(map(is_right, lines, references, flipped))
    has_she = [bool(re.search(r"\b(?:she|her)\b", text, re.I)) for text in contexts]
    rows = [["Context", "Lines", "Right"]]
    for name, wanted in (('With "she" or "her"', True), ("Other", False)):
        own = [right for right, she in zip(results, has_she, strict=True) if she == wanted]
        rows.append([name, str(len(own)), percent(own)])
    if options.show:
        for right, *texts in zip(results, contexts, sources, lines, references, strict=True):
            print(*([] if right else [*texts, "\n"]), sep="\n", end="")
    write_table(rows)
    print(f"chrF: {chrf(lines, references)}")


if __name__ == "__main__":
    main()
