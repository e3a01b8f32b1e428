"""Excel's texts: those of cells and comments, and a sheet's headers and footers."""

import re

from anaphor.formats.office.contents import Part, Story
from anaphor.formats.office.inline import Item, Kept, Run, Style
from anaphor.formats.office.paragraph import Paragraph
from anaphor.formats.xml_spans import Element, escape, escape_attribute, set_attribute
from anaphor.text.sentences import has_words

_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")  # a UTF-16 code unit
_TO_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\0-\x08\x0b-\x1f\ufffe\uffff]")
_EMPHASIS = ("b", "i", "u", "strike", "vertAlign")
_OFF = ("0", "false", "none", "baseline")
# In a header: "&&" is an ampersand, &P and its like are fields, and the rest set place and font.
_CODE = re.compile(r"""(&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.))""")
_FIELD = re.compile("&[PNDTFAZG]")


def decode(text: str) -> str:
    units = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _encode(text: str) -> str:
    return _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _escape(text: str) -> str:
    return escape(_encode(text))


def escape_name(text: str) -> str:
    """For a table's column."""
    return escape_attribute(_encode(text).replace("\n", "_x000a_"))


def string_text(string: Element) -> str:
    runs = (string, *string.elements("r"))
    return "".join(decode(text.text) for run in runs for text in run.elements("t"))


def add_string(part: Part, string: Element, story: Story) -> Paragraph | None:
    """A string stays one, so a translation that starts with "=" is no formula."""
    children = string.elements("t", "r")
    if not has_words(string_text(string)):
        return None
    if len(children) == 1 and (plain := children[0]).name == "t":
        paragraph = Paragraph([Run(decode(plain.text), Style())], _escape)
        edit = set_attribute(part.text, plain, "xml:space", "preserve")
        part.add(story, (plain.content_start, plain.content_end), paragraph, [edit])
    else:
        runs: list[Item] = [
            Run(
                string_text(child) if child.name == "r" else decode(child.text), _style(part, child)
            )
            for child in children
        ]
        paragraph = Paragraph(runs, _escape)
        part.add(story, (children[0].start, children[-1].end), paragraph)
    return paragraph


def _style(part: Part, run: Element) -> Style:
    x, properties = run.prefix, run.find("rPr")
    written = part.xml(properties) if properties else ""
    on = (
        [p.name for p in properties.elements(*_EMPHASIS) if p.get("val") not in _OFF]
        if properties
        else []
    )
    start = f'<{x}r>{written}<{x}t xml:space="preserve">'
    return Style(written, start, f"</{x}t></{x}r>", bool(on), "vertAlign" in on)


def add_header(part: Part, header: Element) -> Paragraph:
    items: list[Item] = []
    for i, piece in enumerate(_CODE.split(decode(header.text))):
        if i % 2 == 0 or piece == "&&":
            items.append(Run("&" if i % 2 else piece, Style()))
        elif piece in ("&L", "&C", "&R"):
            items.append(Kept("stop", [_escape(piece)], piece))
        else:
            # A font's size would swallow a digit that comes to stand after it.
            written = f"{piece} " if piece[1:].isdigit() else piece
            items.append(
                Kept("atom" if _FIELD.match(piece) else "place", [_escape(written)], written)
            )
    paragraph = Paragraph(items, lambda text: _escape(text.replace("&", "&&")))
    if has_words(paragraph.passage.text):
        part.add(part.contents.aside(), (header.content_start, header.content_end), paragraph)
    return paragraph
