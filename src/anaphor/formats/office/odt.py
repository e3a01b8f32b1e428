"""OpenDocument text: the body, and then its frames, notes, comments, headers and footers."""

import re
from functools import partial

from anaphor.formats.document import MAX_PASSAGE, Document, ReadOptions
from anaphor.formats.office.archive import Archive
from anaphor.formats.office.contents import Contents, Part, Story
from anaphor.formats.office.inline import Item, Kept, Markup, Run, Style, wrap
from anaphor.formats.office.odt_styles import TEXT, SpanStyles, set_language
from anaphor.formats.office.paragraph import Paragraph
from anaphor.formats.xml_spans import Element, Text, escape
from anaphor.text.signatures import ENCRYPTED

_ODF = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0"
_OFFICE, _TABLE, _DRAW = map(_ODF.format, ("office", "table", "drawing"))
_SVG = _ODF.format("svg-compatible")
_MANIFEST = "META-INF/manifest.xml"
_SPACES = re.compile(r"[ \t\r\n]+")  # however many, they show as one
_SPACES_TO_SPELL = re.compile(r"(?<= ) +")
_LONGEST_GAP = 8  # spaces; more are layout, and are kept as they are written


def read(data: bytes, options: ReadOptions) -> Document[bytes]:
    archive = Archive(data, options)
    if archive.find(_MANIFEST) and any(archive.root(_MANIFEST).descendants("encryption-data")):
        raise archive.error(ENCRYPTED)
    contents = Contents(archive)
    content = contents.open("content.xml") if archive.find("content.xml") else None
    body = content.root.find("body", "text") if content else None
    if not content or not body:
        raise archive.error("damaged, or not an .odt file: it has no text document")
    _Reader(content).read(body, contents.body)
    content.edits += set_language(content)
    if archive.find("styles.xml"):
        styles = contents.open("styles.xml")
        reader = _Reader(styles)
        for page in styles.root.descendants("master-page"):
            for header in page.elements():
                reader.read(header, contents.aside())
        styles.edits += set_language(styles)
    return contents.document()


class _Reader:
    def __init__(self, part: Part) -> None:
        self.part, self.contents, self.styles = part, part.contents, SpanStyles(part)
        self._after_space = True  # where white space in the XML does not show

    def read(self, element: Element, story: Story) -> None:
        if element.namespace == TEXT and element.name in ("p", "h"):
            self._after_space = True
            paragraph = Paragraph(self._items(element, Style()), partial(_escape, element.prefix))
            self.part.add(story, (element.content_start, element.content_end), paragraph)
        elif element.name == "index-title-template" or element.namespace == _SVG:
            self.part.add_text(self.contents.aside(is_copy=True), element)
        elif element.name in ("note", "annotation", "text-box"):
            story = self.contents.aside(element)
        elif element.name == "tracked-changes" or _is_computed(element):
            return
        elif element.namespace == _DRAW and element.name != "frame":
            story = self.contents.aside()
        for child in element.elements():
            self.read(child, story)

    def _items(self, parent: Element, style: Style) -> list[Item]:
        items: list[Item] = []
        for child in parent.children:
            if isinstance(child, Text):
                text = _SPACES.sub(" ", child.value).removeprefix(" " * self._after_space)
                self._after_space = text.endswith(" ") or (self._after_space and not text)
                items.append(Run(text, style))
            elif not isinstance(child, Element):
                items.append(Kept("place", [(child.start, child.end)]))
            elif child.namespace == TEXT and child.name == "span":
                items += self._items(child, self.styles.inside(style, child))
            elif child.namespace == TEXT and child.name in ("a", "meta"):
                inner = child.content_start, child.content_end
                items.append(wrap(child.span, inner, self._items(child, style)))
            elif child.name == "s" and items and (count := _count(child)) <= _LONGEST_GAP:
                items.append(Run(" " * count, style))
                self._after_space = False
            else:
                items.append(_kept(child, [style.open, child.span, style.close]))
                self._after_space = False
        return items


def _count(spaces: Element) -> int:
    count = spaces.get("c", TEXT) or "1"
    return int(count) if re.fullmatch("[0-9]{1,5}", count) else MAX_PASSAGE


def _is_computed(element: Element) -> bool:
    """Whether it is a cell that shows a formula's result, a number or a date."""
    is_text = element.get("value-type", _OFFICE) in (None, "string")
    return element.name == "table-cell" and (not is_text or bool(element.get("formula", _TABLE)))


def _kept(element: Element, markup: Markup) -> Kept:
    name = element.name
    if name in ("tab", "line-break", "s"):
        return Kept("break", markup)
    if name == "note":
        return Kept("note", markup, note=element)
    if element.namespace == _DRAW:
        inner = element.find("frame") or element  # a link may hold it
        return Kept("object" if inner.get("anchor-type", TEXT) == "as-char" else "place", markup)
    if name in ("annotation", "annotation-end"):
        label: tuple[str, str | None] = "annotation", element.get("name", _OFFICE)
        if name == "annotation":
            return Kept("place", markup, opens=label, note=element)
        return Kept("place", markup, closes=label)
    if name.endswith(("-start", "-end")):
        kind, _, side = name.rpartition("-")
        names = (element.get(key, TEXT) for key in ("name", "change-id", "id"))
        label = kind, next(filter(None, names), None)
        if side == "start":
            return Kept("place", markup, opens=label)
        return Kept("place", markup, closes=label)
    return Kept("atom" if element.text and name != "script" else "place", markup)  # a field


def _escape(prefix: str, text: str) -> str:
    """White space in the XML collapses, so all but single spaces are elements."""
    spelt = _SPACES_TO_SPELL.sub(lambda m: f'<{prefix}s {prefix}c="{len(m[0])}"/>', escape(text))
    return spelt.replace("\t", f"<{prefix}tab/>").replace("\n", f"<{prefix}line-break/>")
