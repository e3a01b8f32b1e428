"""Where each kind of XLIFF unit keeps its segments, their targets and their state."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from anaphor.formats.xml_spans import XML, Element, escape_attribute, set_attribute
from anaphor.text.spans import Edit, patch

_UNTRANSLATED = ("new", "needs-translation", "initial")
_APPROVED = ("reviewed", "final", "signed-off", "ApprovedTranslation", "ApprovedSignOff")
_FOR_REVIEW = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
# XLIFF 2 has no state for review: "translated" is the one before "reviewed".
_FOR_REVIEW_2 = {"state": "translated", "subState": "anaphor:needs-review"}
_FOR_REVIEW_IN_TRADOS = {"conf": "Draft", "origin": "mt", "origin-system": "Anaphor"}


@dataclass(eq=False)
class Segment:
    source: Element
    target: Element | None
    state: str | None
    status: Element | None = None  # the element that holds its state, if that is not its target
    is_locked: bool = False

    @property
    def must_stay(self) -> bool:
        """An approved target stays, even if it is empty."""
        return self.is_locked or (self.target is not None and self.state in _APPROVED)

    @property
    def existing(self) -> Element | None:
        """Its target, unless that is empty or is a copy of the source that awaits translation."""
        if self.target is None or not (self.target.text.strip() or self.target.elements()):
            return None
        is_copy = self.target.text.split() == self.source.text.split()
        return None if is_copy and self.state in _UNTRANSLATED else self.target


class Unit(ABC):
    segments: list[Segment]

    def __init__(self, text: str, element: Element, language: str) -> None:
        self._text, self._element, self._language = text, element, language
        self.segments = self._find_segments()

    @abstractmethod
    def _find_segments(self) -> list[Segment]: ...

    @abstractmethod
    def fill(self, targets: Mapping[Segment, str]) -> list[Edit]:
        """The edits that give segments this XML as their targets, and mark them for review."""

    def _set(self, element: Element, attributes: Mapping[str, str]) -> list[Edit]:
        return [set_attribute(self._text, element, *pair) for pair in attributes.items()]

    def _replace(self, element: Element, content: str, attributes: Mapping[str, str]) -> Edit:
        """The element with other content, and with these attributes besides its own."""
        start = element.start
        edits = [(a - start, b - start, new) for a, b, new in self._set(element, attributes)]
        tag = patch(self._text[start : element.content_start], edits)
        if element.is_self_closing:
            tag = tag.removesuffix("/>").rstrip() + ">"
        return start, element.end, f"{tag}{content}</{element.tag}>"

    def _put(
        self, source: Element, target: Element | None, content: str, attributes: Mapping[str, str]
    ) -> Edit:
        """Fill a target, or add one after its source and with the same indentation."""
        if (target or source).get("lang", XML):
            attributes = {"xml:lang": self._language, **attributes}
        if target is not None:
            return self._replace(target, content, attributes)
        if space := source.get("space", XML):
            attributes = {"xml:space": space, **attributes}
        written = "".join(f' {name}="{escape_attribute(v)}"' for name, v in attributes.items())
        before = self._text[max(0, source.start - 200) : source.start]
        indent = re.search(r"(?:\r\n|\r|\n)[ \t]*\Z", before)
        tag = f"{source.prefix}target"
        added = f"<{tag}{written}>{content}</{tag}>"
        return source.end, source.end, indent[0] + added if indent else added

    def _content(self, element: Element) -> str:
        return self._text[element.content_start : element.content_end]


class _WholeUnit(Unit):
    """A `trans-unit` of XLIFF 1.2 that is not segmented."""

    def _find_segments(self) -> list[Segment]:
        source, target = self._element.find("source"), self._element.find("target")
        state = target.get("state") if target else None
        return [Segment(source, target, state)] if source else []

    def fill(self, targets: Mapping[Segment, str]) -> list[Edit]:
        edits = [self._put(s.source, s.target, xml, _FOR_REVIEW) for s, xml in targets.items()]
        if self._element.get("approved") == "yes":
            edits += self._set(self._element, {"approved": "no"})
        return edits


class _SegmentedUnit(Unit):
    """A `trans-unit` whose `seg-source` has a `mrk` for each segment, as in Trados."""

    def _find_segments(self) -> list[Segment]:
        self._source = self._element.elements("seg-source")[0]
        self._target = target = self._element.find("target")
        definitions = self._element.find("seg-defs")
        self._is_trados = definitions is not None
        statuses = {seg.get("id"): seg for seg in definitions.elements()} if definitions else {}
        marks = _marks(target)
        segments = []
        for name, source in _marks(self._source).items():
            # Trados escapes the space in the id of a segment that was split, "3 a".
            status = statuses.get(name) or statuses.get(name.replace("_x0020_", " "))
            state = target.get("state") if target else None
            if status:
                state = status.get("conf") or "new"
            is_locked = status is not None and status.get("locked") == "true"
            segments.append(Segment(source, marks.get(name), state, status, is_locked))
        return segments

    def fill(self, targets: Mapping[Segment, str]) -> list[Edit]:
        edits = [e for s in targets if s.status for e in self._set(s.status, _FOR_REVIEW_IN_TRADOS)]
        state = {} if self._is_trados else _FOR_REVIEW
        if self._target and all(segment.target for segment in targets):
            edits += [self._replace(s.target, xml, {}) for s, xml in targets.items() if s.target]
            return edits + self._set(self._target, state)
        # The target lacks segments, so it takes the shape of the source.
        marks = []
        for segment in self.segments:
            kept = self._content(segment.target) if segment.target else ""
            marks.append(self._replace(segment.source, targets.get(segment, kept), {}))
        start = self._source.content_start
        content = patch(
            self._content(self._source), [(a - start, b - start, x) for a, b, x in marks]
        )
        return [*edits, self._put(self._source, self._target, content, state)]


class _SecondVersionUnit(Unit):
    """A `unit` of XLIFF 2."""

    def _find_segments(self) -> list[Segment]:
        return [
            Segment(source, segment.find("target"), segment.get("state"), segment)
            for segment in self._element.elements("segment")
            for source in segment.elements("source")
        ]

    def fill(self, targets: Mapping[Segment, str]) -> list[Edit]:
        edits = [self._put(s.source, s.target, xml, {}) for s, xml in targets.items()]
        return edits + [e for s in targets if s.status for e in self._set(s.status, _FOR_REVIEW_2)]


def read_unit(text: str, element: Element, language: str) -> Unit:
    if element.name == "unit":
        return _SecondVersionUnit(text, element, language)
    target = element.find("target")
    is_whole = target is not None and not _marks(target) and bool(target.text.strip())
    if _marks(element.find("seg-source")) and not is_whole:
        return _SegmentedUnit(text, element, language)
    return _WholeUnit(text, element, language)


def _marks(element: Element | None) -> dict[str, Element]:
    marks = element.descendants("mrk") if element else ()
    return {mark.get("mid") or "": mark for mark in marks if mark.get("mtype") == "seg"}
