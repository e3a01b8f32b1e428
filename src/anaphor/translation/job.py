"""One text, file, stream or request while it is being translated."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from anaphor.discourse.decisions import Decisions
from anaphor.formats.document import Document
from anaphor.formats.table import choose_format
from anaphor.memory.keys import edge_keys
from anaphor.memory.matching import Matcher
from anaphor.memory.store import Place
from anaphor.memory.units import Shelf, units_of, wording
from anaphor.rules.consistency import ConsistencyRule
from anaphor.text.finding import Finding
from anaphor.text.passage import Passage
from anaphor.text.protection import Protector
from anaphor.translation.back_end import BackEnd, Request
from anaphor.translation.options import Options
from anaphor.translation.report import SHOWN, Level, Report

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Discourse:
    """What one document has decided and said so far. It lasts from part to part of a stream."""

    job: "Job"
    decisions: Decisions
    consistency: ConsistencyRule
    before: list[Request] = field(default_factory=list)


class Job:
    """Holds what the parts of one translation share: its options, decisions and report."""

    def __init__(
        self,
        back_end: BackEnd,
        options: Options,
        name: str = "<text>",
        report: Report | None = None,
    ) -> None:
        self.back_end, self.options, self.name, self.report = back_end, options, name, report
        self.context = options.context_up_to(back_end.abilities.context)
        self.protect = Protector(back_end.abilities.spells, options.keep)
        format = choose_format(options.format) if options.format else None
        self._format = format.name if format else None
        self.may_be_keyed = not format or format.paired_by in ("key", "entry")
        self.matcher = Matcher(back_end.languages, options.memory, options.previous, self._format)
        self._passages, self._last_key = 0, ""  # of all that were taken in so far
        self._earlier = options.earlier if self.context else ()
        self._current: tuple[int, Discourse] | None = None
        self._noted = -1  # the last document whose level is in the report
        for warning in options.unlearnt(back_end.abilities):
            log.warning("%s", warning)

    def take_earlier(self) -> list[Passage]:
        """Hand over the turns before the text as passages of context. A second call gives none."""
        passages: list[Passage] = []
        # An untranslated turn's pronouns need the turns before it, but one can't go back for ever.
        for turn in self._earlier[-4 * self.context :]:
            if isinstance(turn, str):
                passages += (Passage(line, 0) for line in turn.splitlines())
            else:
                passages.append(Passage(" ".join(turn[0].split()), 0, target=Passage(turn[1])))
        self._earlier = ()
        return passages

    def take_in(self, documents: Sequence[Document[Any]]) -> list[Place]:
        """Learn from the next parts of the job's file, and give each passage's place in it."""
        shelf = Shelf(self.name, self._format or "")
        previous = self.options.previous
        units = (unit for document in documents for unit in units_of(document, shelf))
        self.matcher.add_own([u for u in units if not (previous and previous.is_stale(u.source))])
        passages = [passage for document in documents for passage in document.passages]
        places = [Place(self.name, n, p.id) for n, p in enumerate(passages, self._passages + 1)]
        self._passages += len(passages)
        if not self.matcher.memories:
            return places
        last = None
        for i, passage in enumerate(passages):
            if passage.line and passage.text.strip():
                first_key, last_key = edge_keys(wording(passage))
                places[i], self._last_key = places[i]._replace(before=self._last_key), last_key
                if last is not None:
                    places[last] = places[last]._replace(after=first_key)
                last = i
        return places

    def discourse(self, document: int) -> Discourse:
        """Return the state of a document. With `context=0` each call gives a new one, so that
        each sentence decides for itself."""
        options = self.options
        if options.context == 0 or not self._current or self._current[0] != document:
            is_free = options.context == 0 and options.formality == "auto"
            formality = "free" if is_free else options.formality
            decisions = Decisions(self.back_end.languages, formality, options.glossary)
            consistency = ConsistencyRule(*self.back_end.languages)
            self._current = document, Discourse(self, decisions, consistency)
        return self._current[1]

    def note_level(self, passage: Passage, address: str) -> None:
        """Put a document's form of address into the report, once."""
        is_new = address and passage.line and self._noted != passage.document
        if self.report and self.report.is_kept and is_new:
            formality = "formal" if address == "formal" else "informal"
            self.report.levels.append(Level(self.name, passage.line, formality))
            self._noted = passage.document

    def note(self, finding: Finding, line: int, key: str = "") -> Finding:
        """Tell the user of a finding, and return it with its place."""
        finding = replace(finding, file=self.name, line=line, id=key)
        if self.report is not None:
            self.report.add(finding)
        if self.report is None or self.report.counts.total() <= SHOWN:
            log.warning("%s: %s", finding.place, finding.message)
        return finding
