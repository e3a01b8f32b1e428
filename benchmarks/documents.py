"""What the document layer (protected spans, clause splitting, the guard) does to BLEU."""

import argparse
from pathlib import Path

import sacrebleu

from anaphor.cli.terminal import write_table
from anaphor.documents.encoding import read_lines
from anaphor.documents.passage import Passage
from anaphor.documents.sentences import split_sentences
from anaphor.translator import Translator


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--precision", default="auto")
    options = parser.parse_args()
    lines, translator = (
        read_lines(options.source),
        Translator.load(options.model, precision=options.precision),
    )
    engine = translator._pipeline(4, 0, ()).backend

    def bare(groups: list[list[str]]) -> list[str]:
        texts = [text for group in groups for text in group]
        found = iter(engine.translate(texts, 4, False, lambda characters: None))
        return [" ".join("".join(next(found)[:1]) for _ in group) for group in groups]

    sentences = [[x[a:b] for a, b in split_sentences(Passage(x), engine.language)] for x in lines]
    results = {
        "Lines straight to the search": bare([[line] for line in lines]),
        "Sentences straight to the search": bare(sentences),
        "With the document layer": translator.translate(lines, context=0),
    }
    reference = [read_lines(options.reference)]
    rows = [[k, f"{sacrebleu.corpus_bleu(v, reference).score:.2f}"] for k, v in results.items()]
    write_table([["", "BLEU"], *rows])


if __name__ == "__main__":
    main()
