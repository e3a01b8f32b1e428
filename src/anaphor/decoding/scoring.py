"""Given translations: their scores, and what the mention block looks at while it reads them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional as F

from anaphor.decoding.linking import link as link  # programs import it from here too
from anaphor.decoding.output import output_rows, sum_exp
from anaphor.decoding.precision import make_linear
from anaphor.documents.passage import Span
from anaphor.errors import AnaphorError
from anaphor.model.attention import Watched
from anaphor.model.bundle import Model
from anaphor.model.inputs import Inputs, Tokens, by_length, encode, pad
from anaphor.model.transformer import Tree
from anaphor.progress import Progress, silent

_BATCH_TOKENS = 1024
_OUTPUT_ROWS = 256  # of logits at a time
_BRANCHES = 4  # targets of one source that share a row
MAX_TOKENS = 2048  # attention's memory grows with the square of the length
_WORD = re.compile(r"\w+|\S")
Context = Sequence[str]


@dataclass(frozen=True)
class Case:
    """A sentence with a few rival translations. Contexts are earlier sentences, oldest first."""

    source: str
    targets: Sequence[str]
    source_context: Context = ()
    target_context: Context = ()
    focus: Sequence[int] = ()  # characters of the first target, at which attention is wanted
    whole: bool = True  # False leaves out of the scores the start that all targets share


@dataclass(frozen=True)
class Look:
    """The mention block's attention on one source token, or word."""

    back: int  # how many sentences before the case's own
    span: Span  # in that sentence
    weight: float


@dataclass
class Reading:
    scores: list[float] = field(default_factory=list)  # summed negative log-probabilities
    looks: list[list[Look]] = field(default_factory=list)  # for each focus
    sentences: list[str] = field(default_factory=list)  # of the source that were read, oldest first

    def mentions(self, focus: int = 0) -> list[Look]:
        """The attention summed over each word's tokens, the most attended word first."""
        words: dict[tuple[int, Span], float] = {}
        for look in self.looks[focus]:
            spans = (word.span() for word in _WORD.finditer(self.sentences[-1 - look.back]))
            word = next(((a, b) for a, b in spans if b > look.span[0]), look.span)
            words[look.back, word] = words.get((look.back, word), 0.0) + look.weight
        return sorted(
            (Look(*key, weight) for key, weight in words.items()), key=lambda w: -w.weight
        )


def common_start(rows: Sequence[Sequence[object]]) -> int:
    """How many items all rows start with."""
    differing = (i for i, items in enumerate(zip(*rows, strict=False)) if len(set(items)) > 1)
    return next(differing, min(map(len, rows)))


class _Row:
    """A case as tokens. Its targets start alike, so the decoder reads that part only once."""

    def __init__(self, case: Case, inputs: Inputs) -> None:
        known = min(len(case.source_context), len(case.target_context))
        reach = inputs.reach(case.source_context, case.target_context) if known else 0
        here, there = (c[len(c) - reach :] for c in (case.source_context, case.target_context))
        self.sentences = [*here, case.source]
        self.source = inputs.source(case.source, here)
        self.targets = [inputs.target(text, there) for text in case.targets]
        start = inputs.vocabulary.specials.start
        shifted = [[start, *target.ids[:-1]] for target in self.targets]
        shared = common_start(shifted)
        self.first = self.targets[0].start if case.whole else shared - 1  # token that is scored
        self.ids, self.positions, self.branches = (
            shifted[0][:shared],
            [*range(shared)],
            [0] * shared,
        )
        self.places: list[list[int]] = []  # for each target, where each of its tokens is predicted
        for branch, ids in enumerate(shifted, 1):
            rest = range(shared, len(ids))
            self.places.append([*range(shared), *range(len(self.ids), len(self.ids) + len(rest))])
            self.ids += ids[shared:]
            self.positions += rest
            self.branches += [branch] * len(rest)
        offset, spans = sum(len(text) + 1 for text in there), self.targets[0].spans
        self.focus = [
            self.places[0][next((i for i, (_, end) in enumerate(spans) if end > offset + at), -1)]
            for at in case.focus
        ]

    def looks(self, weights: Sequence[float]) -> Iterator[Look]:
        offset = 0
        for back, text in zip(reversed(range(len(self.sentences))), self.sentences, strict=True):
            for (start, end), weight in zip(self.source.spans, weights, strict=False):
                if weight and offset <= start < end <= offset + len(text):
                    yield Look(back, (start - offset, end - offset), weight)
            offset += len(text) + 1


class Reader:
    """`precision` is that of the model's layers."""

    def __init__(self, model: Model, precision: str = "fp32") -> None:
        self.model, self.inputs = model, Inputs(model.config, model.vocabulary)
        self.embedding = embedding = model.network.embedding
        own, added = embedding.output_rows()
        bias = None if embedding.bias is None else F.pad(embedding.bias, (0, len(added)))
        self.layer = make_linear(torch.cat([own, added]), bias, precision)

    @torch.inference_mode()
    def read(
        self, cases: Sequence[Case], progress: Progress = silent, task: str = "Scoring"
    ) -> list[Reading]:
        network, rows = self.model.network, [_Row(case, self.inputs) for case in cases]
        readings, done = [Reading(sentences=row.sentences) for row in rows], 0
        for batch in by_length([max(len(r.source), len(r.ids)) for r in rows], _BATCH_TOKENS):
            chosen = [rows[i] for i in batch]
            source = encode(self.model, [row.source for row in chosen])
            ids, positions, branches = (
                pad([getattr(row, name) for row in chosen], 0, network.device)
                for name in ("ids", "positions", "branches")
            )
            reads = [Watched(memory) for memory in network.memories(source, ids)]
            _, states = network.decode(ids, reads, source.mentions, tree=Tree(positions, branches))
            losses = iter(self._losses(states, chosen).tolist())
            wanted = network.mention is not None and any(row.focus for row in chosen)
            weights = (reads[-1].weights() * source.mentions[:, None]).cpu() if wanted else None
            for at, (i, row) in enumerate(zip(batch, chosen, strict=True)):
                for target in row.targets:
                    readings[i].scores.append(sum(next(losses) for _ in target.ids[row.first :]))
                if weights is not None:
                    readings[i].looks = [
                        list(row.looks(weights[at, j].tolist())) for j in row.focus
                    ]
            done += len(batch)
            progress(task, done, len(cases))
        return readings

    def _losses(self, states: Tensor, rows: Sequence[_Row]) -> Tensor:
        """Of each target's scored tokens in turn. `states`: [batch, length, width]."""
        pairs = [
            (at * states.shape[1] + place, piece)
            for at, row in enumerate(rows)
            for target, places in zip(row.targets, row.places, strict=True)
            for place, piece in zip(places[row.first :], target.ids[row.first :], strict=True)
        ]
        places, pieces = torch.tensor(pairs, device=states.device).T
        states, losses = states.flatten(0, 1), []
        for part, wanted in zip(
            places.split(_OUTPUT_ROWS), pieces.split(_OUTPUT_ROWS), strict=True
        ):
            distinct, which = part.unique(return_inverse=True)
            logits = self.layer(states[distinct] * self.embedding.shape.output_scale)
            # Whatever the layer's precision, the logits that count most are taken in fp32.
            weight, bias = output_rows(self.embedding, wanted)
            exact = (states[part] * weight).sum(1) + (0 if bias is None else bias)
            logits[which, wanted] = exact
            top = logits.amax(1, keepdim=True)
            losses.append((top + sum_exp(logits, top).log())[which, 0] - exact)
        return torch.cat(losses)


def token_limit(model: Model) -> int:
    """Of one sentence, beside the context that it may have."""
    shape = model.config.architecture
    if shape.family == "t5":
        return MAX_TOKENS
    return shape.max_length * 5 // 8 - 1 if model.config.context else shape.max_length


def _require_fit(model: Model, sides: Sequence[Tokens], side: str) -> None:
    limit = token_limit(model)
    for number, tokens in enumerate(sides, 1):
        if len(tokens) > limit:
            raise AnaphorError(
                f"{side} line {number} has {len(tokens)} tokens; the model takes {limit}"
            )


def score(
    model: Model,
    sources: Sequence[str],
    targets: Sequence[str],
    progress: Progress = silent,
    source_context: Sequence[Context] | None = None,
    target_context: Sequence[Context] | None = None,
    precision: str = "fp32",
) -> list[float]:
    """Summed negative log-probabilities. A source is encoded once for a few of its targets."""
    inputs = Inputs(model.config, model.vocabulary)
    target_tokens = [inputs.target(text) for text in targets]
    _require_fit(model, [inputs.source(text) for text in sources], "source")
    _require_fit(model, target_tokens, "target")
    contexts = (map(tuple, c or [()] * len(sources)) for c in (source_context, target_context))
    keys = list(zip(sources, *contexts, strict=True))
    # Equal pairs are scored once, so that they tie exactly.
    variants: dict[tuple[str, Context, Context], dict[tuple[int, ...], str]] = {}
    for key, text, tokens in zip(keys, targets, target_tokens, strict=True):
        variants.setdefault(key, {}).setdefault(tuple(tokens.ids), text)
    cases, names = [], []
    for key, texts in variants.items():
        size = max(1, min(_BRANCHES, _BATCH_TOKENS // max(map(len, texts))))
        for start in range(0, len(texts), size):
            part = list(texts)[start : start + size]
            cases.append(Case(key[0], [texts[ids] for ids in part], *key[1:]))
            names += [(key, ids) for ids in part]
    found = (
        value
        for reading in Reader(model, precision).read(cases, progress)
        for value in reading.scores
    )
    scores = dict(zip(names, found, strict=True))
    return [scores[key, tuple(t.ids)] for key, t in zip(keys, target_tokens, strict=True)]
