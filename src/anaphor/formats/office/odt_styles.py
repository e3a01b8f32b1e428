"""What an OpenDocument's text styles look like, and the language that they declare."""

from collections.abc import Iterable

from anaphor.formats.office.contents import Part
from anaphor.formats.office.inline import Style
from anaphor.formats.xml_spans import Element, set_attribute
from anaphor.text.spans import Edit

STYLE = "urn:oasis:names:tc:opendocument:xmlns:style:1.0"
TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0"
_FO = "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"
# LibreOffice starts a new span for each editing session (rsid), though the text looks no different.
_UNSEEN = ("rsid", "language", "country", "-asian", "-complex")
_EMPHASIS = ("font-weight", "font-style", "text-underline-style", "text-line-through-style")
_EMPHASIS_OF_ANY_VALUE = ("background-color", "parent-style-name")
_OFF = ("normal", "none", "transparent")


class SpanStyles:
    def __init__(self, part: Part) -> None:
        self.part = part
        automatic = part.root.find("automatic-styles")
        self._properties = {
            style.get("name", STYLE): _visible(style)
            for style in (automatic.elements("style") if automatic else ())
            if style.get("family", STYLE) == "text"
        }

    def inside(self, outer: Style, span: Element) -> Style:
        name = span.get("style-name", TEXT)
        own = self._properties.get(name, {"parent-style-name": name} if name else {})
        emphasis = (own.get(key, "none") for key in _EMPHASIS + _EMPHASIS_OF_ANY_VALUE)
        is_script = not own.get("text-position", "0%").startswith("0%")
        return Style(
            (outer.key, *sorted(own.items())) if own else outer.key,
            outer.open + self.part.start_tag(span),
            f"</{span.tag}>{outer.close}",
            is_emphasis=outer.is_emphasis or is_script or any(v not in _OFF for v in emphasis),
            is_script=outer.is_script or is_script,
        )


def _visible(style: Element) -> dict[str, str]:
    found = {
        name.rpartition(" ")[2]: value
        for element in (style, *style.elements())
        for name, value in element.attributes.items()
    }
    unseen = (*_UNSEEN, "family")
    return {
        key: value for key, value in found.items() if key != "name" and not key.endswith(unseen)
    }


def set_language(part: Part) -> Iterable[Edit]:
    """In every style that names one, and in the default style. "zxx" means that it has none."""
    language, _, country = part.contents.language.partition("-")
    values = {"language": language, "country": country or "none"}
    declared = f'xmlns:fo="{_FO}"' in part.start_tag(part.root).replace("'", '"')
    declaration = "" if declared else f' xmlns:fo="{_FO}"'
    attributes = declaration + "".join(f' fo:{name}="{value}"' for name, value in values.items())
    for style in part.root.descendants("style", "default-style"):
        is_default = style.name == "default-style" and style.get("family", STYLE) == "paragraph"
        properties = style.find("text-properties")
        old = properties.get("language", _FO) if properties else None
        if properties and declared and old != "zxx" and (old or is_default):
            edits = [set_attribute(part.text, properties, f"fo:{k}", v) for k, v in values.items()]
            if edits[0][:2] == edits[1][:2]:  # both are new
                edits = [(*edits[0][:2], attributes)]
            yield from edits
        elif is_default and not properties and not style.is_self_closing:
            at = style.content_end
            yield at, at, f"<{style.prefix}text-properties{attributes}/>"
