"""The one place where the prefix, context, sentences and hints become ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import reduce
from operator import or_

from anaphor.languages import load_language
from anaphor.model.config import ModelConfig
from anaphor.model.vocabulary import Side, Vocabulary
from anaphor.text.hints import SourceSentence
from anaphor.text.marks import ADDRESS, CLOSE, COPY, GENDER, INFLECT, OPEN, SEPARATOR
from anaphor.text.spans import Span

_KIND_MARKS = {"term": INFLECT, "name": COPY, "value": COPY, "gender": GENDER}
_LABEL = "button"  # stands where the pronoun of a level would


@dataclass(frozen=True)
class Constraints:
    """What a search must obey, whatever the model would prefer."""

    required: tuple[tuple[str, ...], ...] = ()  # one string of each tuple, in the folded text
    barred: str = ""  # a pattern
    start: str = ""  # whole words, with which the translation begins


@dataclass(frozen=True)
class ConstrainedSentence(SourceSentence):
    """A sentence that travels with the constraints of its search."""

    constraints: Constraints = field(default_factory=Constraints)


def constrain(sentence: SourceSentence, constraints: Constraints) -> ConstrainedSentence:
    own = {each.name: getattr(sentence, each.name) for each in fields(SourceSentence)}
    return ConstrainedSentence(**own, constraints=constraints)


def constraints_of(sentence: SourceSentence) -> Constraints | None:
    return sentence.constraints if isinstance(sentence, ConstrainedSentence) else None


@dataclass(frozen=True)
class Tokens:
    """A sentence as the model takes it, after its context if it has one.

    Spans count characters through all the sentences, with one more between each two. The prefix,
    separators, hints and the end token have an empty span.
    """

    ids: list[int]
    spans: list[Span]
    start: int = 0  # the first token after the prefix and the context
    text: str = ""  # what the spans count
    hinted: int = 0  # how many of the tokens are those of hints

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def words(self) -> list[bool]:
        """Which tokens come from the text; only they can be mentions."""
        return [start < end for start, end in self.spans]

    def tags(self, marked: Sequence[int]) -> list[bool]:
        """Which tokens overlap a marked character."""
        return [any(marked[start:end]) for start, end in self.spans]

    def bits(self, marked: Sequence[int]) -> list[int]:
        """For each token, the bits of all its characters."""
        return [reduce(or_, marked[start:end], 0) for start, end in self.spans]


class Inputs:
    def __init__(self, config: ModelConfig, vocabulary: Vocabulary) -> None:
        self.config, self.vocabulary = config, vocabulary
        prefix = config.prefix.strip()
        if prefix in vocabulary.ids and prefix.startswith(">>"):  # Marian's choice of language
            self.prefix = [vocabulary.ids[prefix]]
        else:
            self.prefix = vocabulary.encode(prefix, "source")[0]

    def source(self, sentence: SourceSentence, context: Sequence[str] = ()) -> Tokens:
        """Hints of a kind that the model has not learnt are left out."""
        tokens = self._join(self.prefix, [*context, sentence.text], "source")
        insertions = list(self._hints(sentence, tokens))
        ids, spans = list(tokens.ids), list(tokens.spans)
        for at, inserted in reversed(insertions):
            ids[at:at], spans[at:at] = inserted, [(0, 0)] * len(inserted)
        return replace(tokens, ids=ids, spans=spans, hinted=len(ids) - len(tokens))

    def _hints(self, sentence: SourceSentence, tokens: Tokens) -> Iterator[tuple[int, list[int]]]:
        """Runs of ids in order, each before a token. The sentence's own tokens stay as they are."""
        config, marks, encode = self.config, self.vocabulary.ids, self.vocabulary.encode
        if sentence.is_impersonal and "label" in config.hints:
            yield tokens.start, [*encode(_LABEL, "source")[0], marks[ADDRESS]]
        elif sentence.address and "address" in config.hints:
            pronoun = load_language(config.target_language).address.pronouns[sentence.address]
            yield tokens.start, [*encode(pronoun, "target")[0], marks[ADDRESS]]
        offset = len(tokens.text) - len(sentence.text)
        for start, end, kind, value in (h for h in sentence.hints if h.kind in config.hints):
            covered = [
                i
                for i, (a, b) in enumerate(tokens.spans)
                if a < offset + end and b > offset + start
            ]
            if kind == "gender":
                ids, _ = encode(
                    load_language(config.source_language).people.genders[value], "source"
                )
            else:
                ids, _ = encode(value, "target")
            if covered:
                yield covered[0], [marks[OPEN]]
                yield covered[-1] + 1, [marks[_KIND_MARKS[kind]], *ids, marks[CLOSE]]

    def target(self, text: str, context: Sequence[str] = ()) -> Tokens:
        return self._join([], [*context, text], "target")

    def pair(self, source: str, target: str) -> tuple[Tokens, Tokens]:
        return self.source(SourceSentence(source)), self.target(target)

    def reach(self, sources: Sequence[str], targets: Sequence[str] = ()) -> int:
        """How many of these earlier sentences, counted from the last, the model takes.

        A long way back is costly and seldom needed, so they share a budget of tokens. The nearest
        may exceed it, up to what is translated whole. A translation may be twice as long.
        """
        config, size = self.config, self.vocabulary.count
        nearest = config.architecture.max_length // 4
        source_size = target_size = 0
        most = min(config.context, len(sources), len(targets or sources))
        for count in range(most):
            source_size += size(sources[-1 - count], "source") + 1
            target_size += size(targets[-1 - count], "target") + 1 if targets else 0
            budget = min(config.context_tokens, nearest) if count else nearest + 1
            if source_size > budget or target_size > min(2 * budget, 3 * nearest // 2):
                return count
        return most

    def _join(self, prefix: list[int], texts: Sequence[str], side: Side) -> Tokens:
        ids, spans, offset, first = list(prefix), [(0, 0)] * len(prefix), 0, 0
        for number, text in enumerate(texts):
            if number:
                ids.append(self.vocabulary.ids[SEPARATOR])
                spans.append((0, 0))
            first = len(ids)
            pieces, covered = self.vocabulary.encode(text, side)
            ids += pieces
            for start, end in covered:
                start = end - len(text[start:end].lstrip())
                # A piece that is only a space belongs to the word that it opens.
                spans.append((offset + start, offset + min(max(end, start + 1), len(text))))
            offset += len(text) + 1
        return Tokens(
            [*ids, self.vocabulary.specials.end], [*spans, (0, 0)], first, " ".join(texts)
        )


def by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices in batches of like length, each at most `tokens` with its padding, or one item."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[i] > tokens:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
