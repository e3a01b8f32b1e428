"""Weighs each ambiguous pronoun of a translation against its rivals, in their context."""

import logging
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from anaphor.checking.pairing import Pair
from anaphor.checking.repair import repair
from anaphor.checking.review import Finding, Review
from anaphor.decoding import weighing
from anaphor.decoding.linking import link
from anaphor.decoding.rivals import read_rivals, tempered
from anaphor.decoding.scoring import Case, Look, Reader, Reading
from anaphor.decoding.slots import Finder, Slot, Slots
from anaphor.documents.layout import locate_lines
from anaphor.documents.passage import Edit, Span, patch
from anaphor.documents.retry import legible
from anaphor.progress import Progress

log = logging.getLogger(__name__)
_WINDOW = 2000  # sentences whose links and tokens are held at once
_ROUNDS = 4  # a mended pronoun is context for the next, so a chain is followed this far


@dataclass
class _Item:
    """A pair with pronouns to weigh."""

    at: int
    found: Slots
    context: list[str] | None = None  # the target context that it was last weighed in
    verdicts: list[weighing.Verdict] = field(default_factory=list)
    flags: list[bool] = field(default_factory=list)
    repair: weighing.Choice | None = None
    antecedents: list[Look | None] = field(default_factory=list)


class Checker:
    def __init__(self, reader: Reader, pairs: list[Pair], context: int, threshold: float) -> None:
        """`threshold` is the confidence, from 0 to 1, at which a disagreement is flagged."""
        self.reader, self.model, config = reader, reader.model, reader.model.config
        self.pairs, self.size, self.threshold = pairs, context, threshold
        self.finder = Finder(config.source_language, config.target_language)
        self.sources = [legible(pair.source.text, config.source_language) for pair in pairs]
        self.targets = [pair.target.text for pair in pairs]  # with the repairs made so far
        self.points = bool(config.mentions and config.mentions.points)

    def review(self, source: str, translation: str, name: str, progress: Progress) -> Review:
        lines = [line.start for line in locate_lines(translation)]
        findings: list[Finding] = []
        edits: list[Edit] = []
        for start in range(0, len(self.pairs), _WINDOW):
            items = self._find(range(start, min(start + _WINDOW, len(self.pairs))), name, lines)
            for _ in range(_ROUNDS):
                stale = [item for item in items if item.context != self._before(item, self.targets)]
                self._weigh(stale, progress)
            for item in items:
                findings += self._findings(item, lines)
                edits += self._edits(item)
        return Review(findings, source, translation, patch(translation, edits), self.pairs)

    def _legible(self, target: str) -> str:
        return legible(target, self.model.config.target_language)

    def _find(self, places: range, name: str, lines: Sequence[int]) -> list[_Item]:
        limit, encode = self.model.config.architecture.max_length // 2, self.model.vocabulary.encode
        chosen = []
        for at in places:
            source, target, _ = self.pairs[at]
            if not self.finder.may_have(source.text, target.text):
                continue
            if (
                max(len(encode(source.text, "source")[0]), len(encode(target.text, "target")[0]))
                > limit
            ):
                line = bisect_right(lines, target.offsets[0])
                log.warning("%s:%d: not checked: a sentence of over %d tokens", name, line, limit)
            else:
                chosen.append(at)
        texts = {at: (self.pairs[at].source.text, self.targets[at]) for at in chosen}
        unclear = [at for at in chosen if self.finder.needs_links(*texts[at])]
        read = [(self.sources[at], self._legible(self.targets[at])) for at in unclear]
        links = dict(zip(unclear, link(self.model, read), strict=True))
        items = (_Item(at, self.finder.find(*texts[at], links.get(at))) for at in chosen)
        return [item for item in items if item.found.slots]

    def _before(self, item: _Item, texts: Sequence[str]) -> list[str]:
        near = range(max(0, item.at - self.size), item.at)
        return [texts[i] for i in near if self.pairs[i].document == self.pairs[item.at].document]

    def _weigh(self, items: Sequence[_Item], progress: Progress) -> None:
        plans = [weighing.rivals(item.found.slots) for item in items]
        readings = read_rivals(self.reader, list(map(self._case, items, plans)), progress)
        for item, choices, reading in zip(items, plans, readings, strict=True):
            slots, text = item.found.slots, self.pairs[item.at].target.text
            item.verdicts = weighing.weigh(slots, choices, tempered(reading))
            item.flags = [
                verdict.suggested != slot.found and verdict.confidence >= self.threshold
                for slot, verdict in zip(slots, item.verdicts, strict=True)
            ]
            item.antecedents = [self._antecedent(reading, i, slot) for i, slot in enumerate(slots)]
            item.repair = repair(text, item.found, item.verdicts, item.flags, self.finder.target)
            self.targets[item.at] = (
                weighing.write(text, slots, item.repair) if item.repair else text
            )

    def _case(self, item: _Item, choices: Sequence[weighing.Choice]) -> Case:
        slots, text = item.found.slots, self.pairs[item.at].target.text
        item.context = self._before(item, self.targets)
        here, there = self._before(item, self.sources), list(map(self._legible, item.context))
        texts = [self._legible(weighing.write(text, slots, choice)) for choice in choices]
        return Case(self.sources[item.at], texts, here, there, [slot.target[0] for slot in slots])

    def _antecedent(self, reading: Reading, number: int, slot: Slot) -> Look | None:
        """The most attended mention. A pronoun that attends to itself refers to nothing."""
        top = next(iter(reading.mentions(number)), None) if self.points else None
        return None if top is None or (top.back, top.span) == (0, slot.source) else top

    def _findings(self, item: _Item, lines: Sequence[int]) -> Iterator[Finding]:
        source, target, _ = self.pairs[item.at]
        for i, (slot, verdict) in enumerate(zip(item.found.slots, item.verdicts, strict=True)):
            span, look = target.in_file(slot.target), item.antecedents[i]
            line = bisect_right(lines, span[0])
            antecedent: str | None = None
            antecedent_span: Span | None = None
            if look:
                sentence = self.pairs[item.at - look.back].source
                antecedent, antecedent_span = (
                    sentence.text[slice(*look.span)],
                    sentence.in_file(look.span),
                )
            yield Finding(
                line=line,
                column=span[0] - lines[line - 1] + 1,
                source=source.text[slice(*slot.source)],
                found=slot.found,
                suggested=verdict.suggested,
                confidence=round(100 * verdict.confidence, 2),
                antecedent=antecedent,
                flagged=item.flags[i],
                fixed=any(edit[:2] == span for edit in self._edits(item)),
                odds={form: round(100 * share, 2) for form, share in verdict.odds.items()},
                span=span,
                source_span=source.in_file(slot.source),
                antecedent_span=antecedent_span,
            )

    def _edits(self, item: _Item) -> list[Edit]:
        """None if markup stands inside one of the words, as in karaoke."""
        target, edits = self.pairs[item.at].target, []
        for slot, form in zip(item.found.slots, item.repair or (), strict=False):
            start, end = target.in_file(slot.target)
            if form != slot.found and end - start != len(slot.found):
                return []
            edits += [(start, end, form)] * (form != slot.found)
        return edits
