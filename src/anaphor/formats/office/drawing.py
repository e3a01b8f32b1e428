"""DrawingML: the text of slides, and of charts, diagrams and shapes in any Office file."""

from anaphor.formats.office.contents import Contents, Part, Story
from anaphor.formats.office.inline import Item, Kept, Run, Style
from anaphor.formats.office.package import Relationships
from anaphor.formats.office.paragraph import Paragraph
from anaphor.formats.xml_spans import Element, set_attribute
from anaphor.text.spans import patch

_UNSEEN = {"lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId"}  # run properties
_EMPHASIS = ("b", "i", "u", "strike", "baseline")
_OFF = (None, "0", "false", "none", "noStrike")
# A diagram's drawing repeats its data, so it comes after.
_DRAWN = ("drawing", "chart", "chartEx", "chartUserShapes", "diagramData", "diagramDrawing")


def read_shapes(part: Part, element: Element, story: Story) -> None:
    """All the paragraphs and descriptions in an element."""
    if element.name == "p" and "drawingml" in element.namespace:
        _read_paragraph(part, element, story)
    elif element.name == "cNvPr":
        part.add_attribute(element, "title")
        part.add_attribute(element, "descr")
    else:
        own = part.contents.aside(is_copy=True) if element.name == "Fallback" else story
        for child in element.elements():
            read_shapes(part, child, own)


def read_drawings(contents: Contents, relationships: Relationships) -> None:
    """The charts and diagrams of a part, and those that they hold in turn."""
    pending = [relationships]
    while pending:
        for name in pending.pop().of_kind(*_DRAWN):
            if not contents.is_open(name):
                part = contents.open(name)
                read_shapes(part, part.root, contents.aside(is_copy=part.root.name == "drawing"))
                pending.append(Relationships(contents.archive, name))


def _read_paragraph(part: Part, paragraph: Element, story: Story) -> None:
    children = [child for child in paragraph.elements() if child.name not in ("pPr", "endParaRPr")]
    items: list[Item] = []
    for child in children:
        if child.name == "r":
            items += (Run(text.text, _style(part, child)) for text in child.elements("t"))
        else:  # a line break; or a field or an equation
            items.append(Kept("break" if child.name == "br" else "atom", [child.span]))
    if children:
        marks = (mark for mark in paragraph.elements("endParaRPr") if mark.get("lang"))
        edits = [set_attribute(part.text, mark, "lang", part.contents.language) for mark in marks]
        part.add(story, (children[0].start, children[-1].end), Paragraph(items), edits)


def _style(part: Part, run: Element) -> Style:
    a, language, properties = run.prefix, part.contents.language, run.find("rPr")
    start, close = part.start_tag(run), f"</{a}t></{run.tag}>"
    if properties is None:
        return Style(((), ""), f'{start}<{a}rPr lang="{language}"/><{a}t>', close)
    edits = [set_attribute(part.text, properties, "lang", language)]
    if properties.get("err"):  # the source's spelling mistake
        edits.append(set_attribute(part.text, properties, "err", "0"))
    at = properties.start
    written = patch(part.xml(properties), ((i - at, j - at, new) for i, j, new in edits))
    seen = sorted(item for item in properties.attributes.items() if item[0] not in _UNSEEN)
    is_emphasis = any(properties.get(name) not in _OFF for name in _EMPHASIS)
    return Style(
        (tuple(seen), "".join(map(part.xml, properties.elements()))),
        f"{start}{written}<{a}t>",
        close,
        is_emphasis=is_emphasis or bool(properties.elements("hlinkClick", "highlight", "sym")),
        is_script=properties.get("baseline") not in _OFF,
    )
