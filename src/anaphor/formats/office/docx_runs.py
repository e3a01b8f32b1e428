"""What is inside a Word paragraph: runs, links, fields, tracked changes and marks."""

from dataclasses import dataclass

from anaphor.formats.office.docx_styles import RunStyles
from anaphor.formats.office.inline import Item, Kept, Markup, Run, wrap
from anaphor.formats.xml_spans import Element

DELETED = ("del", "moveFrom")
_WRAPPERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo"}
_STALE = {"proofErr", "lastRenderedPageBreak", "softHyphen"}  # true only of the source's words
_NOTES = {f"{name}Reference": name for name in ("footnote", "endnote", "comment")}
_RANGES = ("bookmark", "commentRange")
_PICTURES = {"drawing", "pict", "object", "AlternateContent"}
_CHOICES = ("dropDownList", "comboBox", "date", "checkbox", "citation", "bibliography")
_FIELDS_OF_TEXT = {"HYPERLINK", "TOC", "INDEX", "FORMTEXT"}  # whose results are translated
_UNSEEN_FIELDS = {"XE", "TC", "TA", "RD", "SET"}


def is_choice(control: Element) -> bool:
    """Whether a content control shows a value that is picked or computed, not typed."""
    properties = control.find("sdtPr")
    return properties is not None and bool(properties.elements(*_CHOICES))


def _field_name(instruction: str) -> str:
    return "".join(instruction.upper().split()[:1])


@dataclass(eq=False)
class _Field:
    start: Kept
    instruction: str = ""
    shows_text: bool = False  # its instruction has ended, and what follows is translated


class RunReader:
    """Reads one story's paragraphs in order, since a field may run over several."""

    def __init__(self, styles: RunStyles) -> None:
        self.styles, self.word = styles, styles.word
        self._fields: list[_Field] = []  # those that are open
        self._untranslated = 0  # how many of them show no text
        self._kept = Kept("place", [])  # the piece of a field that is being collected

    @property
    def is_in_field(self) -> bool:
        """In a part of one that is not translated."""
        return self._untranslated > 0

    def read(self, parent: Element) -> list[Item]:
        items: list[Item] = []
        for child in parent.elements():
            if child.name == "r" and child.namespace == self.word:
                self._read_run(child, items)
            elif child.name in _WRAPPERS or child.name in ("sdt", "fldSimple"):
                was_in_field = self.is_in_field
                item = self._wrapper(child)
                if was_in_field and isinstance(item, Kept):
                    self._keep_in_field([child.span], items)
                else:
                    items.append(item)
            elif self.is_in_field and not child.name.endswith("Pr"):
                self._keep_in_field([child.span], items)
            elif child.name not in _STALE and not child.name.endswith("Pr"):
                items.append(self._mark(child))
        return items

    def _wrapper(self, element: Element) -> Item:
        content = element.find("sdtContent") or element
        if element.name == "fldSimple":
            name = _field_name(element.get("instr", self.word) or "")
            if name not in _FIELDS_OF_TEXT:
                return Kept("place" if name in _UNSEEN_FIELDS else "atom", [element.span])
        elif is_choice(element):
            return Kept("atom", [element.span])
        properties = content.find(f"{content.name}Pr")
        start = properties.end if properties else content.content_start
        return wrap(element.span, (start, content.content_end), self.read(content))

    def _mark(self, element: Element) -> Kept:
        if element.name in DELETED:
            return Kept("change", [element.span])
        if element.name in ("oMath", "oMathPara", "AlternateContent"):
            return Kept("atom", [element.span])
        mark, number = Kept("place", [element.span]), element.get("id", self.word)
        if (name := element.name.removesuffix("Start")) in _RANGES:
            mark.opens = name, number
        elif (name := element.name.removesuffix("End")) in _RANGES:
            mark.closes = name, number
        return mark

    def _read_run(self, run: Element, items: list[Item]) -> None:
        properties = run.find("rPr")
        children = [child for child in run.elements() if child is not properties]
        head = run.start, properties.end if properties else run.content_start
        if self.is_in_field and not children:
            self._keep_in_field([run.span], items)
        for child in children:
            markup: Markup = [head, child.span, (run.content_end, run.end)]
            if child.name == "fldChar":
                self._read_field_mark(child.get("fldCharType", self.word), markup, items)
            elif self.is_in_field:
                if child.name == "instrText":
                    self._fields[-1].instruction += child.text
                self._keep_in_field(markup, items)
            elif self.styles.is_hidden(run):
                items.append(Kept("place", markup))
            elif child.name in ("t", "noBreakHyphen"):
                text = child.text.replace("\n", " ") if child.name == "t" else "-"
                items.append(Run(text, self.styles.of(run)))
            elif child.name not in _STALE:
                items.append(self._run_content(child, markup))

    def _run_content(self, element: Element, markup: Markup) -> Kept:
        if element.name in ("tab", "ptab", "br", "cr"):
            return Kept("break", markup)
        if element.name in _NOTES:
            return Kept("note", markup, note=(_NOTES[element.name], element.get("id", self.word)))
        if element.name in _PICTURES:
            floats = any(element.descendants("anchor", "txbxContent"))
            return Kept("place" if floats else "object", markup)
        is_own_mark = element.name.endswith("Ref")  # with which a note's text begins
        return Kept("place" if is_own_mark else "atom", markup)

    def _keep_in_field(self, markup: Markup, items: list[Item]) -> None:
        if not items or items[-1] is not self._kept:
            items.append(kept := Kept("place", []))
            self._kept = kept
        self._kept.markup += markup

    def _read_field_mark(self, kind: str | None, markup: Markup, items: list[Item]) -> None:
        if not self.is_in_field:
            self._kept = Kept("place", [])  # so that the next piece starts anew
        self._keep_in_field(markup, items)
        if kind == "begin":
            self._fields.append(_Field(self._kept))
            self._untranslated += 1
        elif kind == "separate" and self._untranslated == 1:
            field = self._fields[-1]
            if not field.shows_text and _field_name(field.instruction) in _FIELDS_OF_TEXT:
                field.shows_text, self._untranslated, self._kept.opens = True, 0, field
        elif kind == "end" and self._fields:
            field = self._fields.pop()
            if field.shows_text:
                self._kept.closes = field
                return
            self._untranslated -= 1
            is_whole = field.start is self._kept and not self.is_in_field
            if is_whole and _field_name(field.instruction) not in _UNSEEN_FIELDS:
                self._kept.kind = "atom"
