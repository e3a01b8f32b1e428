"""Reads a job's files into segments, and writes them again with what stands in the page's rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from anaphor.checking.matching import Match
from anaphor.checking.pairing import Pairing
from anaphor.checking.side import Side
from anaphor.checking.text import Text
from anaphor.errors import AnaphorError
from anaphor.formats.document import Document, ReadOptions
from anaphor.server.model import ServedModel
from anaphor.server.workbench.rows import Draft, Row, RowCodes
from anaphor.text.codes import Code
from anaphor.text.passage import ATOM, Passage
from anaphor.text.protection import Protector
from anaphor.text.segment import Segment
from anaphor.translation.options import Options

# The check that follows a translation finds these too, and renews them as rows change.
_RENEWED = ("values", "address", "terms", "consistency", "subtitles")


class Job:
    """Holds all that can be computed from a job's files, and nothing that a person did.

    In a job that `is_check`, the file to be written is a translation that exists already. In any
    other it is the source's document, and both sides of the pairing are that.
    """

    def __init__(
        self, model: ServedModel, pairing: Pairing, options: Options, *, is_check: bool
    ) -> None:
        self.model, self.pairing, self.options, self.is_check = model, pairing, options, is_check
        self.protect = Protector(None if is_check else model.back_end.abilities.spells)
        if is_check:
            self.read = {segment.id: segment for segment in pairing.segments(Passage.copy)}
        else:
            passages = enumerate(pairing.source.passages, 1)
            self.read = {i: Segment(i, own, own.target) for i, own in passages}
        self._protected: dict[int, Segment] = {}

    @classmethod
    def to_translate(
        cls, model: ServedModel, file: Text, document: Document[Any], options: Options
    ) -> "Job":
        side = Side(file, document, document.passages)
        matches = [Match([i], [i], own.document) for i, own in enumerate(side.passages) if own.line]
        return cls(model, Pairing(side, side, model.languages, matches), options, is_check=False)

    def segment(self, id: int) -> Segment:
        """Give a segment as its files have it, with its protected spans as atoms."""
        if id not in self.read:
            raise AnaphorError("These rows are not this file's. Open the file again.")
        if id not in self._protected:
            own = self.read[id]
            target = own.target and self.protect(own.target)
            self._protected[id] = replace(own, source=self.protect(own.source), target=target)
        return self._protected[id]

    def is_locked(self, id: int) -> bool:
        """Say whether a segment can't be written, as the translation has no place for it."""
        can_add = self._is_one_format and self.pairing.target.format.paired_by == "key"
        return id > len(self.pairing.target.passages) and not can_add

    @property
    def _is_one_format(self) -> bool:
        return self.pairing.source.format == self.pairing.target.format

    def formats_atoms(self, id: int) -> set[str]:
        """Give the spellings of those atoms of a segment that are its file's markup, not text."""
        sides = filter(None, (self.read[id].source, self.read[id].target))
        return {raw for own in sides for at, raw in own.raw.items() if own.text[at] == ATOM}

    def codes(self, id: int, target: Passage | None) -> RowCodes:
        format = self.pairing.target.format

        def can_drop(code: Code) -> bool:
            """A picture or a link that only the translation has is someone's work."""
            is_text = code.kind == "atom" and code.spelling not in self.formats_atoms(id)
            return is_text or format.paired_by != "passage"

        can_add = not self.is_check or (self._is_one_format and not format.unpack)
        source, has_lines = self.segment(id).source, self.pairing.is_timed
        return RowCodes(source, target, has_lines=has_lines, can_add=can_add, can_drop=can_drop)

    def row(self, segment: Segment) -> dict[str, Any]:
        """Describe a segment for the page. It may be the files', or a new one from the loop."""
        own, is_new = self.segment(segment.id), segment.origin != "file"
        # Over a translation that exists, a new one is an edit, as it must keep that one's markup.
        is_draft = is_new and not (self.is_check and own.target)
        codes = self.codes(own.id, segment.target if is_draft else own.target)
        remarks = (finding for finding in segment.findings if finding.rule not in _RENEWED)
        return {
            "id": own.id,
            "label": self._label(own),
            "notes": own.source.notes,
            "room": 0 if self.pairing.is_timed else own.source.room,  # cues have their own rule
            "locked": self.is_locked(own.id) or bool(own.source.kept_because),
            "lockedBecause": own.source.kept_because,
            "source": codes.text(own.source),
            "target": segment.target and codes.text(segment.target),
            "draft": Draft.of(segment.target).model_dump() if is_draft and segment.target else None,
            "codes": codes.describe(),
            "origin": segment.origin,
            "firstOrigin": segment.origin,
            "state": segment.state,
            "remarks": [{"rule": finding.rule, "message": finding.message} for finding in remarks],
        }

    def _label(self, segment: Segment) -> str:
        """Give a segment's key, or the times at which it is shown."""
        key, format = segment.source.id, self.pairing.source.format
        if format.name == "po":  # its key is the source itself, after any context
            return f"line {segment.source.line} {key.rpartition('|')[0]}".strip()
        if format.unpack:  # its key names a part of the archive
            return re.sub(r"^.*/|(?:document|content)?\.x(?:ht)?ml\b", "", key)
        if not self.pairing.is_timed:
            return key
        is_target = self.is_check and segment.target is not None
        passage = segment.target if is_target and segment.target else segment.source
        lines, times = self._cues[is_target]
        if (first := lines.get(passage.line)) is None:
            return ""
        last = min(first + sum(not own.raw for own in passage.breaks), len(times) - 1)
        return f"{clock(times[first][0])} – {clock(times[last][1])}"

    @cached_property
    def _cues(self) -> list[tuple[dict[int, int], list[tuple[float, float]]]]:
        """For each side, give the index of the cue on each line, and each cue's times."""
        sides = (side.document.captions() for side in (self.pairing.source, self.pairing.target))
        return [
            ({cue.line: i for i, cue in enumerate(cues)}, [(c.begins, c.ends) for c in cues])
            for cues in sides
        ]

    def base(self, row: Row) -> Passage | None:
        """Give the translation that a row has before any edit."""
        own = self.segment(row.id)
        if row.draft and (row.draft.text, row.draft) == (own.source.text, Draft.of(own.source)):
            return own.source  # the model left it as it is, so its bytes stay
        return row.draft.passage(own.source.line) if row.draft else own.target

    def edited(self, row: Row) -> Segment:
        """Give a segment with what stands in its row."""
        target = self.base(row)
        if row.edit is not None:
            target = self.codes(row.id, target).passage(row.edit)
        return replace(self.segment(row.id), target=target, origin=row.origin, state=row.state)

    def all_edited(self, rows: Iterable[Row]) -> list[Segment]:
        segments = []
        for row in rows:
            try:
                segments.append(self.edited(row))
            except AnaphorError as error:
                start = self.segment(row.id).source.text.replace(ATOM, "")[:40]
                raise AnaphorError(f'The row "{start}" can\'t be written: {error}') from None
        return segments

    def to_draft(
        self, kept: Sequence[Segment], only: int | None = None
    ) -> tuple[Document[str], list[int]]:
        """Make a document for the loop, in which the `kept` segments are translated already.

        With `only`, it has no other segment but that. Also gives the id of each of its passages.
        """
        given = {segment.id: segment for segment in kept}
        ids = [id for id in self.read if only is None or id == only or id in given]
        passages = []
        for id in ids:
            own, source = given.get(id), self.read[id].source
            is_final = own is not None and own.state == "final"
            passage = source
            if own or self.is_check:  # else the file may offer a translation, as for a month
                passage = replace(source, target=own.target if own else None, is_finished=is_final)
            passages.append(Passage("", 0) if self.is_locked(id) else passage)
        return Document(passages, lambda _: "", memory=self.pairing.source.document.memory), ids

    def changes(self, segments: Iterable[Segment]) -> dict[int, Passage]:
        """Give the translations that differ from the file's, by the index of their passage."""
        has_states, changes = self.pairing.target.format.paired_by == "entry", {}
        for segment in segments:
            own, target, is_final = (
                self.segment(segment.id),
                segment.target,
                segment.state == "final",
            )
            if target is own.target:  # at most its state changes
                is_confirmed = has_states and is_final and own.state != "final"
                target = self.read[own.id].target if is_confirmed else None
            elif target is own.source and not (self.is_check or has_states):
                target = None
            if target and not self.is_locked(own.id):
                changes[own.id - 1] = replace(target, is_finished=is_final)
        return changes

    def write(self, segments: Iterable[Segment]) -> bytes:
        """Write the finished file."""
        side, changes = self.pairing.target, self.changes(segments)
        if not self.is_check:
            written = side.write(changes)
            return written.encode() if isinstance(written, str) else bytes(written)
        count = len(side.passages)
        added = {i - count: changes.pop(i) for i in list(changes) if i >= count}
        if not added:
            return side.save(changes)
        return side.encode(self._with_keys(side.text(changes), added))

    def _with_keys(self, text: str, added: Mapping[int, Passage]) -> str:
        """Add strings to a keyed translation, by the index of their source."""
        source = self.pairing.source
        by_key = {source.passages[i].id: passage for i, passage in added.items()}
        options = ReadOptions(source.name, *self.model.languages, existing=text, knows_items=True)
        merged = source.format.read_text(source.file.text, options)
        return merged.write([by_key.get(passage.id) for passage in merged.passages])


def clock(seconds: float) -> str:
    """Write a time as a subtitler reads it, to a tenth of a second."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{hours}:{tenths / 10:04.1f}"
