"""XLIFF 1.2 and 2.x, also as Trados writes it: each missing target is filled and marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from anaphor.errors import AnaphorError
from anaphor.formats import xml_spans
from anaphor.formats.document import Document, ReadOptions
from anaphor.formats.locale.languages import check_charset, check_language
from anaphor.formats.locale.message import Message
from anaphor.formats.locale.xliff_inline import Content
from anaphor.formats.locale.xliff_units import Segment, Unit, read_unit
from anaphor.formats.xml_spans import Element
from anaphor.text.passage import Passage
from anaphor.text.spans import Edit, patch

_ENCODING = re.compile(r"""\ufeff?<\?xml\s[^>]*?encoding\s*=\s*["']([^"']*)""")


@dataclass
class _Entry:
    unit: Unit
    declaration: Edit | None  # of the target language, where the file has none yet
    segments: list[tuple[Segment, Content, Message]] = field(default_factory=list)


def read(text: str, options: ReadOptions) -> Document[str]:
    if declared := _ENCODING.match(text):
        check_charset(declared[1], text, options, 1)
    # ASCII reads the same in UTF-8 as in any encoding of single bytes.
    is_recoded = not text.isascii() or bool(declared and re.search("16|32|(?i:ucs)", declared[1]))
    entries = list(_entries(text, xml_spans.parse(text, options), options))
    newline = "\r\n" if "\r\n" in text else "\n"

    def write(translations: Sequence[Passage | None]) -> str:
        if not any(translations):
            return patch(text, xml_spans.declare_utf8(text) if is_recoded else [])
        edits, remaining = xml_spans.declare_utf8(text), iter(translations)
        declarations = set()
        for entry in entries:
            filled = {}
            for segment, content, message in entry.segments:
                translation = next(remaining)
                if segment.existing:
                    continue
                if translation is None:
                    source = segment.source
                    filled[segment] = text[source.content_start : source.content_end]
                elif (xml := _as_xml(translation, content, message)) is not None:
                    filled[segment] = xml.replace("\r\n", "\n").replace("\n", newline)
            if filled:
                edits += entry.unit.fill(filled)
                declarations.add(entry.declaration)
        return patch(text, [*edits, *filter(None, declarations)])

    return Document([message.passage for e in entries for *_, message in e.segments], write)


def _as_xml(translation: Passage, content: Content, message: Message) -> str | None:
    if (written := message.write(translation)) is None:
        return None
    if not content.is_well_nested(written):
        message.warn_untranslated("markup in its text crosses its inline elements")
        return None
    return content.xml(written)


def _entries(text: str, root: Element, options: ReadOptions) -> Iterator[_Entry]:
    if root.name != "xliff":
        raise AnaphorError(f"{options.name}:{root.line}: not XLIFF: its root is <{root.tag:.40}>")
    is_second = (root.get("version") or "").startswith("2") or root.get("srcLang") is not None
    names = ("srcLang", "trgLang") if is_second else ("source-language", "target-language")
    for file in root.elements("file"):
        holder = root if is_second else file
        for side, name in zip(("source", "target"), names, strict=True):
            check_language(holder.get(name) or "", side, options, holder.line)
        language = holder.get(names[1]) or options.target_language
        declaration = xml_spans.set_attribute(text, holder, names[1], language)
        is_prose = (file.get("datatype") or "").startswith("x-sdlfilterframework")
        for element, translate in _units(file, True):
            unit = read_unit(text, element, language)
            entry = _Entry(unit, None if holder.get(names[1]) else declaration)
            _add_segments(entry, text, element, translate, is_prose, options)
            yield entry


def _units(element: Element, translate: bool) -> Iterator[tuple[Element, bool]]:
    """The units inside an element, each with the `translate` that it has or inherits."""
    translate = {"yes": True, "no": False}.get(element.get("translate") or "", translate)
    if element.get("restype") == "x-gettext-domain-header":
        return
    if element.name in ("trans-unit", "unit"):
        yield element, translate
    for child in element.elements("body", "group", "bin-unit", "trans-unit", "unit"):
        yield from _units(child, translate)


def _add_segments(
    entry: _Entry, text: str, unit: Element, translate: bool, is_prose: bool, options: ReadOptions
) -> None:
    """A unit's segments follow on from each other; in a Trados document, so do its units."""
    key = unit.get("resname") or unit.get("name") or unit.get("id") or ""
    for segment in entry.unit.segments:
        content = Content(text, segment.source, translate=translate)
        is_empty = not segment.source.children
        if is_empty or not (translate or content.has_text):
            continue
        if segment.must_stay and not segment.existing:
            continue
        message = Message(
            content.message,
            options,
            segment.source.line,
            key,
            target=Content(text, segment.existing).message if segment.existing else None,
            is_separate=not (is_prose or entry.segments),
        )
        entry.segments.append((segment, content, message))
