"""Corpora into memory-mapped arrays of ids and tags, made once and cached."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from anaphor.errors import AnaphorError
from anaphor.files import cache_folder, checksum, fingerprint, replacing
from anaphor.model.inputs import Inputs
from anaphor.progress import Progress
from anaphor.text.hints import SourceSentence
from anaphor.training.data.corpus import corpus_files
from anaphor.training.data.example import Example, join
from anaphor.training.data.hints.examples import hinted_examples
from anaphor.training.data.parsed import parsed_key, read_sentences
from anaphor.training.data.pronouns.examples import pronoun_examples
from anaphor.training.data.sampling import Sampler
from anaphor.training.data.tags import Tagger
from anaphor.training.recipe import Corpus, Data, Recipe

log = logging.getLogger(__name__)

_LAYOUT = 4  # part of the cache key: raise it when preparation changes
TOKEN = np.dtype([("id", "<i4"), ("word", "?"), ("own", "?"), ("bits", "u1")])


class Prepared:
    """Pairs on disk. Each is its source's tokens, then its target's."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.key = folder, folder.name
        self.tokens = np.memmap(folder / "tokens.bin", TOKEN, "r")
        self.lengths = np.fromfile(folder / "lengths.bin", "<i4").reshape(-1, 2)  # [pairs, sides]
        self.starts = np.concatenate([[0], self.lengths.sum(1).cumsum()])
        self.counts: dict[str, dict[str, int]] = json.loads((folder / "counts.json").read_bytes())
        self.target_tokens = sum(c.get("target_tokens", 0) for c in self.counts.values())  # own
        self.target_pieces = np.load(folder / "target_pieces.npy")

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, i: int) -> tuple[NDArray[np.void], NDArray[np.void]]:
        tokens = self.tokens[self.starts[i] : self.starts[i + 1]]
        return tokens[: self.lengths[i, 0]], tokens[self.lengths[i, 0] :]


def data_key(corpora: Sequence[Corpus], data: Data) -> str:
    """Names the corpora by content, so that moving the data folder loses no work."""
    contents = [[checksum(path) for path in corpus_files(corpus, data)] for corpus in corpora]
    reading = [
        (
            corpus.encoding,
            corpus.sample,
            *((corpus.pronouns, corpus.agreeing) if corpus.teaches_pronouns else ()),
            *((corpus.hinted, corpus.rare, corpus.screen) if corpus.teaches_hints else ()),
            *((corpus.limit,) if corpus.limit else ()),
        )
        for corpus in corpora
    ]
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
        asdict(recipe.context),
        training and [asdict(x) for x in (recipe.augment, recipe.vocabulary)],
        training and parsed_key(recipe),
    )
    folder = cache_folder() / "corpora" / key
    if not folder.is_dir():
        try:
            with replacing(folder) as temporary:
                temporary.mkdir(exist_ok=True)
                _write(temporary, recipe, inputs, taggers, progress, training)
        except AnaphorError:
            if not folder.is_dir():  # else another run has prepared the same pairs meanwhile
                raise
    prepared = Prepared(folder)
    for name, counts in prepared.counts.items():
        if "read" not in counts:
            log.info("%s: %d examples", name, counts.get("used", 0))
            continue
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
    sampler = Sampler(recipe, inputs, taggers, training=training)
    report = sampler.report
    examples = sampler.examples()
    if training:
        texts = read_sentences(recipe, progress)
        examples = chain(
            examples, pronoun_examples(texts, recipe, inputs.reach), hinted_examples(texts, recipe)
        )
    with (folder / "tokens.bin").open("wb") as out, (folder / "lengths.bin").open("wb") as lengths:
        for name, example in examples:
            counts = report.setdefault(name, Counter())
            source, target = _tokens(example, inputs)
            if (
                max(source["own"].sum() + len(inputs.prefix), target["own"].sum())
                > recipe.data.max_length
            ):
                counts["overlong"] += 1
                continue
            out.write(source.tobytes() + target.tobytes())
            lengths.write(np.array([len(source), len(target)], "<i4").tobytes())
            counts.update(used=1, target_tokens=int(target["own"].sum()))
            progress(f"Preparing {name}", counts["used"], None)
    total = sum(report.values(), Counter())
    if not total["used"]:
        raise AnaphorError(
            f"{', '.join(report)}: no usable pairs among {total['read']} "
            f"({total['empty']} empty, {total['overlong']} overlong)"
        )
    (folder / "counts.json").write_text(json.dumps(report))
    np.save(folder / "target_pieces.npy", sampler.seen)


def _tokens(example: Example, inputs: Inputs) -> list[NDArray[np.void]]:
    """Each side's tokens, with as much of the context as the model takes."""
    sides = [[pair[side] for pair in example] for side in (0, 1)]
    reach = inputs.reach(*([sentence.text for sentence in side[:-1]] for side in sides))
    sides = [side[-1 - reach :] for side in sides]
    (*sources, source), (*targets, target) = ([s.text for s in side] for side in sides)
    _, _, address, hints, is_impersonal = example[-1][0]
    sentence = SourceSentence(source, address=address, hints=hints, is_impersonal=is_impersonal)
    encoded = inputs.source(sentence, sources), inputs.target(target, targets)
    arrays = []
    for side, tokens in zip(sides, encoded, strict=True):
        own = [i >= tokens.start for i in range(len(tokens))]
        bits = tokens.bits(join(side).marked)
        arrays.append(np.array(list(zip(tokens.ids, tokens.words, own, bits, strict=True)), TOKEN))
    return arrays
