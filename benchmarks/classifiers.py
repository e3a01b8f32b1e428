"""F1 of both mention classifiers, and of spaCy, against the gold tags of a parallel treebank."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import torch

from anaphor.cli.terminal import write_table
from anaphor.model.inputs import Inputs
from anaphor.network.batches import encode, shift_right
from anaphor.network.bundle import Model
from anaphor.network.folder import load_model
from anaphor.text.decoding import read_lines
from anaphor.text.spans import Span
from anaphor.training.data.tags import MENTION_TAGS, Tagger, mark
from anaphor.translator import Translator

Sentence = tuple[str, dict[Span, bool]]  # its text, and whether each word is a mention


def read_treebank(path: Path) -> list[Sentence]:
    """A contraction such as "zum" is one word, and a mention if any of its parts is."""
    sentences: list[Sentence] = []
    for line in read_lines(path):
        if line.startswith("# text = "):
            sentences.append((line.removeprefix("# text = "), {}))
            span, covered = (0, 0), 0
        elif line[:1].isdigit() and "." not in (fields := line.split("\t"))[0]:
            (text, words), numbers = sentences[-1], list(map(int, fields[0].split("-")))
            if numbers[0] > covered:
                start = text.index(fields[1], span[1])
                span, covered = (start, start + len(fields[1])), numbers[-1]
            words[span] = words.get(span, False) or fields[3] in MENTION_TAGS
    return sentences


@torch.inference_mode()
def target_mentions(model: Model, source: str, target: Sentence) -> list[Span]:
    """The decoder reads the reference; a word is a mention by the mean logit of its pieces."""
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    assert network.mention is not None
    source_tokens, tokens = inputs.pair(source, target[0])
    encoded = encode(model, [source_tokens])
    ids = shift_right(torch.tensor([tokens.ids]), model.vocabulary.specials.start)
    states, _ = network.decode(ids, network.memories(encoded), encoded.mentions)
    logits = network.mention.target_classifier(states[0]).tolist()
    pieces = list(zip(tokens.spans, logits, strict=True))
    return [w for w in target[1] if sum(x for (a, b), x in pieces if a < w[1] and b > w[0]) > 0]


def measure(sentences: Sequence[Sentence], found: Sequence[list[Span]]) -> list[str]:
    """Precision, recall and F1 over words. One that overlaps a predicted mention is predicted."""
    pairs = []
    for (text, words), spans in zip(sentences, found, strict=True):
        marked = mark(text, spans)
        pairs += [(gold, any(marked[start:end])) for (start, end), gold in words.items()]
    both, (gold, predicted) = pairs.count((True, True)), map(sum, zip(*pairs, strict=True))
    return [
        f"{100 * x:.1f}" for x in (both / predicted, both / gold, 2 * both / (gold + predicted))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="CoNLL-U, such as English-PUD")
    parser.add_argument("target", type=Path, help="the same sentences, such as German-PUD")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--pipelines", nargs=2, default=["en_core_web_sm", "de_core_news_sm"])
    options = parser.parse_args()
    sources, targets = read_treebank(options.source), read_treebank(options.target)
    texts, model = [text for text, _ in sources], load_model(options.model)
    predicted = [target_mentions(model, *pair) for pair in zip(texts, targets, strict=True)]
    rows = [
        ["Source classifier", *measure(sources, Translator.load(options.model).mentions(texts))],
        ["Target classifier", *measure(targets, predicted)],
    ]
    for name, side in zip(options.pipelines, (sources, targets), strict=True):
        rows.append([name, *measure(side, Tagger(name).mentions([text for text, _ in side]))])
    write_table([["Tagger", "Precision", "Recall", "F1"], *rows])


if __name__ == "__main__":
    main()
