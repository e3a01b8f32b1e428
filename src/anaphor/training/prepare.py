"""Corpora into memory-mapped arrays of ids and tags, made once and cached."""

import json
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from anaphor.errors import AnaphorError
from anaphor.files import cache_folder, checksum, fingerprint, replacing
from anaphor.model.inputs import Inputs
from anaphor.progress import Progress
from anaphor.training.augment import Tagged, augment
from anaphor.training.corpus import Pair, corpus_files, read_corpus
from anaphor.training.recipe import Augment, Corpus, Data, Recipe
from anaphor.training.tags import Tagger, mark

log = logging.getLogger(__name__)

_LAYOUT = 1  # part of the cache key: raise it when preparation changes
_CHUNK = 2000  # pairs tagged, and cached, at a time
_MAX_CHARACTERS_A_TOKEN = 32
TOKEN = np.dtype([("id", "<i4"), ("word", "?"), ("mention", "?")])


class Prepared:
    """Pairs on disk. Each is its source's tokens, then its target's."""

    def __init__(self, folder: Path) -> None:
        self.key = folder.name
        self.tokens = np.memmap(folder / "tokens.bin", TOKEN, "r")
        self.lengths = np.fromfile(folder / "lengths.bin", "<i4").reshape(-1, 2)  # [pairs, sides]
        self.starts = np.concatenate([[0], self.lengths.sum(1).cumsum()])
        self.counts: dict[str, dict[str, int]] = json.loads((folder / "counts.json").read_bytes())
        self.target_pieces = np.load(folder / "target_pieces.npy")

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, i: int) -> tuple[NDArray[np.void], NDArray[np.void]]:
        tokens = self.tokens[self.starts[i] : self.starts[i + 1]]
        return tokens[: self.lengths[i, 0]], tokens[self.lengths[i, 0] :]


def data_key(corpora: Sequence[Corpus], data: Data) -> str:
    """Names the corpora by content, so that moving the data folder loses no work."""
    contents = [[checksum(path) for path in corpus_files(corpus, data)] for corpus in corpora]
    reading = [(corpus.encoding, corpus.sample) for corpus in corpora]
    return fingerprint(contents, reading, data.source_language, data.target_language)


def prepare(
    recipe: Recipe,
    inputs: Inputs,
    taggers: Sequence[Tagger],
    progress: Progress,
    *,
    training: bool,
) -> Prepared:
    """The training or the development pairs. `taggers` is one for each side, or none."""
    corpora = recipe.data.train if training else recipe.data.dev
    key = fingerprint(
        _LAYOUT,
        data_key(corpora, recipe.data),
        (inputs.vocabulary.pieces, inputs.prefix, recipe.data.max_length),
        [tagger.name for tagger in taggers],
        training and (asdict(recipe.augment), asdict(recipe.vocabulary)),
    )
    folder = cache_folder() / "corpora" / key
    if not folder.is_dir():
        with replacing(folder) as temporary:
            temporary.mkdir(exist_ok=True)
            _write(temporary, recipe, inputs, taggers, progress, training)
    prepared = Prepared(folder)
    for name, counts in prepared.counts.items():
        log.info(
            "%s: %d pairs used of %d; skipped %d empty and %d overlong",
            *(name, *(counts.get(kind, 0) for kind in ("used", "read", "empty", "overlong"))),
        )
    return prepared


def _write(
    folder: Path,
    recipe: Recipe,
    inputs: Inputs,
    taggers: Sequence[Tagger],
    progress: Progress,
    training: bool,
) -> None:
    corpora = recipe.data.train if training else recipe.data.dev
    settings = recipe.augment if training else Augment()
    examples = recipe.vocabulary.character_examples if training else 0
    wanted = {letter: examples for letter in inputs.vocabulary.added if letter.isalpha()}
    seen = np.zeros(len(inputs.vocabulary), np.int64)
    report: dict[str, Counter[str]] = {}
    with (folder / "tokens.bin").open("wb") as out, (folder / "lengths.bin").open("wb") as lengths:
        for corpus in corpora:
            counts = report.setdefault(corpus.name, Counter())
            random = Random(0)
            pairs = _sample(corpus, recipe, wanted, counts, inputs, seen)
            for tagged in _tag(pairs, taggers):
                source, target = augment(*tagged, settings, random)
                sides = (inputs.source(source.text), inputs.target(target.text))
                if max(map(len, sides)) > recipe.data.max_length:
                    counts["overlong"] += 1
                    continue
                for tokens, side in zip(sides, (source, target), strict=True):
                    rows = zip(tokens.ids, tokens.words, tokens.tags(side.marked), strict=True)
                    out.write(np.array(list(rows), TOKEN).tobytes())
                lengths.write(np.array([len(side) for side in sides], "<i4").tobytes())
                counts["used"] += 1
                progress(f"Preparing {corpus.name}", counts["used"], None)
    total = sum(report.values(), Counter())
    if not total["used"]:
        raise AnaphorError(
            f"{', '.join(report)}: no usable pairs among {total['read']} "
            f"({total['empty']} empty, {total['overlong']} overlong)"
        )
    (folder / "counts.json").write_text(json.dumps(report))
    np.save(folder / "target_pieces.npy", seen)


def _sample(
    corpus: Corpus,
    recipe: Recipe,
    wanted: dict[str, int],
    counts: Counter[str],
    inputs: Inputs,
    seen: NDArray[np.int64],
) -> Iterator[Pair]:
    """Draw the corpus's share, and beyond it the examples still `wanted` of each added letter.

    `seen` counts the target pieces of all pairs, drawn or not, for the shortlist.
    """
    data, random = recipe.data, Random(0)
    for pair in read_corpus(corpus, data):
        counts["read"] += 1
        if not pair.source or not pair.target:
            counts["empty"] += 1
            continue
        if max(map(len, pair[:2])) > _MAX_CHARACTERS_A_TOKEN * data.max_length:
            counts["overlong"] += 1
            continue
        seen[inputs.vocabulary.encode(pair.target, "target")[0]] += 1
        copies = int(corpus.sample + random.random())
        for letter in wanted:
            if wanted[letter] > 0 and corpus.sample and letter in pair.source + pair.target:
                wanted[letter] -= 1
                copies = max(copies, recipe.vocabulary.character_repeats)
        yield from [pair] * copies


def _tag(pairs: Iterator[Pair], taggers: Sequence[Tagger]) -> Iterator[tuple[Tagged, Tagged]]:
    while chunk := list(islice(pairs, _CHUNK)):
        sides = []
        for side in (0, 1):
            texts = [pair[side] for pair in chunk]
            spans = taggers[side].cached_mentions(texts) if taggers else [[]] * len(texts)
            sides.append([Tagged(t, mark(t, s)) for t, s in zip(texts, spans, strict=True)])
        yield from zip(sides[0], sides[1], strict=True)
