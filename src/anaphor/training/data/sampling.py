"""Each corpus's share of ordinary examples: drawn, given context, tagged and varied."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import numpy as np

from anaphor.model.inputs import Inputs
from anaphor.training.data.augment import augment
from anaphor.training.data.corpus import Pair, read_corpus
from anaphor.training.data.example import Example, Tagged
from anaphor.training.data.tags import Tagger, mark
from anaphor.training.recipe import Augment, Corpus, Recipe

_CHUNK = 2000  # examples tagged, and cached, at a time
_MAX_CHARACTERS_A_TOKEN = 32


class Sampler:
    def __init__(
        self, recipe: Recipe, inputs: Inputs, taggers: Sequence[Tagger], *, training: bool
    ) -> None:
        self.recipe, self.vocabulary, self.taggers = recipe, inputs.vocabulary, taggers
        self.corpora = recipe.data.train if training else recipe.data.dev
        self.augment = recipe.augment if training else Augment()
        examples = recipe.vocabulary.character_examples if training else 0
        self.wanted = {letter: examples for letter in self.vocabulary.added if letter.isalpha()}
        # The target pieces of all pairs, drawn or not, for the shortlist.
        self.seen = np.zeros(len(self.vocabulary), np.int64)
        self.report: dict[str, Counter[str]] = {}

    def examples(self) -> Iterator[tuple[str, Example]]:
        """Each with its corpus's name."""
        for corpus in self.corpora:
            random = Random(0)
            for example in self._tag(self._draw(corpus)):
                yield corpus.name, [augment(*pair, self.augment, random) for pair in example]

    def _draw(self, corpus: Corpus) -> Iterator[list[Pair]]:
        """The corpus's share, and beyond it the examples still wanted of each added letter."""
        recipe, context = self.recipe, self.recipe.context
        counts = self.report.setdefault(corpus.name, Counter())
        random, lengths = Random(0), Random(1)
        before: deque[Pair] = deque(maxlen=context.sentences)
        for pair in read_corpus(corpus, recipe.data):
            counts["read"] += 1
            if not pair.source or not pair.target:
                counts["empty"] += 1
                before.clear()
                continue
            if max(map(len, pair[:2])) > _MAX_CHARACTERS_A_TOKEN * recipe.data.max_length:
                counts["overlong"] += 1
                before.clear()
                continue
            if before and (not pair.document or pair.document != before[-1].document):
                before.clear()
            self.seen[self.vocabulary.encode(pair.target, "target")[0]] += 1
            copies = int(corpus.sample + random.random())
            for letter in self.wanted:
                if (
                    self.wanted[letter] > 0
                    and corpus.sample
                    and letter in pair.source + pair.target
                ):
                    self.wanted[letter] -= 1
                    copies = max(copies, recipe.vocabulary.character_repeats)
            for _ in range(copies):
                if before and lengths.random() < context.share:
                    yield [*list(before)[-lengths.randint(1, len(before)) :], pair]
                else:
                    yield [pair]
            before.append(pair)

    def _tag(self, drawn: Iterator[list[Pair]]) -> Iterator[Example]:
        while chunk := list(islice(drawn, _CHUNK)):
            sides = []
            for side in (0, 1):
                texts = [pair[side] for pairs in chunk for pair in pairs]
                spans = (
                    self.taggers[side].cached_mentions(texts) if self.taggers else [[]] * len(texts)
                )
                sides.append([Tagged(t, mark(t, s)) for t, s in zip(texts, spans, strict=True)])
            tagged = zip(sides[0], sides[1], strict=True)
            for pairs in chunk:
                yield list(islice(tagged, len(pairs)))
