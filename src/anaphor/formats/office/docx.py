"""Word: the body, and then its text boxes, notes, comments, headers and footers."""

from collections.abc import Sequence

from anaphor.formats.document import Document, ReadOptions
from anaphor.formats.office.archive import Archive
from anaphor.formats.office.contents import Contents, Part, Story
from anaphor.formats.office.docx_runs import DELETED, RunReader, is_choice
from anaphor.formats.office.docx_styles import RunStyles
from anaphor.formats.office.drawing import read_drawings, read_shapes
from anaphor.formats.office.package import Relationships, open_main
from anaphor.formats.office.paragraph import Paragraph
from anaphor.formats.xml_spans import Element, set_attribute
from anaphor.text.spans import Edit

_NOTES = ("footnotes", "endnotes", "comments")
# Attributes that a reader sees or hears, by element.
_DESCRIPTIONS = {"docPr": ("title", "descr"), "shape": ("alt",), "textpath": ("string",)}
_WORD_DESCRIPTIONS = {"tblCaption": "val", "tblDescription": "val", "hyperlink": "tooltip"}


def read(data: bytes, options: ReadOptions) -> Document[bytes]:
    contents = Contents(Archive(data, options))
    main = open_main(contents, "document")
    relationships = Relationships(contents.archive, main.name)
    body = _StoryReader(RunStyles(main), contents.body)
    body.read(main.root)
    if body.runs.is_in_field:
        raise contents.archive.error(
            "damaged: a field never ends; open it in Word and save it again"
        )
    for name in relationships.of_kind(*_NOTES, "header", "footer"):
        if not contents.is_open(name):
            _read_part(contents.open(name))
            read_drawings(contents, Relationships(contents.archive, name))
    read_drawings(contents, relationships)
    return contents.document()


def _read_part(part: Part) -> None:
    styles = RunStyles(part)
    for element in part.root.elements() if part.root.name in _NOTES else [part.root]:
        note = element.name, element.get("id", element.namespace)
        _StoryReader(styles, part.contents.aside(note)).read(element)


class _StoryReader:
    def __init__(self, styles: RunStyles, story: Story) -> None:
        self.part, self.styles, self.story = styles.part, styles, story
        self.word = self.part.root.namespace
        self.runs = RunReader(styles)

    def read(self, element: Element, edits: Sequence[Edit] = ()) -> None:
        """Blocks: paragraphs, and the tables and controls that hold them."""
        for child in element.elements():
            if child.name == "p":
                self._read_paragraph(child, edits)
            elif child.name == "sdt":
                if not is_choice(child):
                    self.read(child, [*edits, *_unbind(child)])
            elif child.name == "altChunk":
                raise self.part.contents.archive.error(
                    "it holds text in another format; open it in Word and save it again"
                )
            elif child.name not in DELETED:
                self._read_descriptions(child)
                self.read(child, edits)

    def _read_paragraph(self, paragraph: Element, edits: Sequence[Edit]) -> None:
        properties = paragraph.find("pPr")
        span = properties.end if properties else paragraph.content_start, paragraph.content_end
        edits = [*edits, *(e for control in paragraph.descendants("sdt") for e in _unbind(control))]
        mark = properties.find("rPr", "lang") if properties else None  # for text that is added
        if mark and mark.get("val", self.word) and mark.prefix:
            language = self.part.contents.language
            edits.append(set_attribute(self.part.text, mark, f"{mark.prefix}val", language))
        self.part.add(self.story, span, Paragraph(self.runs.read(paragraph)), edits)
        self._read_objects(paragraph, self.story.is_copy)

    def _read_objects(self, element: Element, is_copy: bool) -> None:
        """The text boxes and pictures that a paragraph carries."""
        contents = self.part.contents
        for child in element.elements():
            if child.name == "txbxContent":
                _StoryReader(self.styles, contents.aside(is_copy=is_copy)).read(child)
            elif child.name in ("cNvPr", "txBody"):
                read_shapes(self.part, child, contents.aside(is_copy=is_copy))
            elif child.name not in (*DELETED, "pPr", "rPr", "t"):
                self._read_descriptions(child)
                self._read_objects(child, is_copy or child.name == "Fallback")

    def _read_descriptions(self, element: Element) -> None:
        for name in _DESCRIPTIONS.get(element.name, ()):
            self.part.add_attribute(element, name)
        if element.name in _WORD_DESCRIPTIONS:
            self.part.add_attribute(element, _WORD_DESCRIPTIONS[element.name], self.word)


def _unbind(control: Element) -> list[Edit]:
    """Word fills a bound control from another part on opening, which would undo its translation."""
    binding = None if is_choice(control) else control.find("sdtPr", "dataBinding")
    return [(*binding.span, "")] if binding else []
