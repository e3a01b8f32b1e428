"""The content of an XLIFF source or target as a message, with a tag for each inline code."""

import re
from collections.abc import Sequence

from anaphor.formats.locale.message import CODE
from anaphor.formats.xml_spans import Element, Node, Text, escape

_WRAPPERS = ("g", "pc", "mrk")  # these hold text; what other elements hold is native code
_OPENERS = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}
_TAG = re.compile(rf"(</?{CODE}\d+/?>)")


class Content:
    def __init__(self, text: str, element: Element, *, translate: bool = True) -> None:
        """`translate` is what the element inherits; an annotation inside it may overrule that."""
        self._text = text
        self._codes: dict[str, str] = {}  # the XML for each tag of the message
        self._wrappers: set[str] = set()  # those tags that are halves of an element
        self._count = 0
        self.has_text = False  # any that may be translated
        self.message = self._read(element.children, translate)

    def xml(self, message: str) -> str:
        return "".join(self._codes.get(part) or escape(part) for part in _TAG.split(message))

    def is_well_nested(self, message: str) -> bool:
        """It may not be where other markup in the source's text crosses its elements."""
        opened: list[str] = []
        for tag in filter(self._wrappers.__contains__, _TAG.findall(message)):
            if not tag.startswith("</"):
                opened.append(tag)
            elif not opened or opened.pop() != tag.replace("/", ""):
                return False
        return not opened

    def _read(self, nodes: Sequence[Node], translate: bool) -> str:
        """Siblings. A pair of codes among them becomes a pair of tags, which follows its words."""
        parts = []
        pairs = _pairs(nodes)
        closing: dict[int, str] = {}
        spans: list[tuple[int, bool]] = []  # where each open annotation ends, and what it says
        for i, node in enumerate(nodes):
            is_translated = spans[-1][1] if spans else translate
            raw = self._text[node.start : node.end]
            if isinstance(node, Text) and is_translated:
                self.has_text |= bool(node.value.strip())
                parts.append(node.value)
            elif isinstance(node, Element) and node.name in _WRAPPERS and node.children:
                parts.append(self._wrap(node, _translates(node, is_translated)))
            elif isinstance(node, Element) and i in pairs:
                end = nodes[pairs[i]]
                opening, closing[pairs[i]] = self._pair(raw, self._text[end.start : end.end])
                parts.append(opening)
                if node.name == "sm" and node.get("translate"):
                    spans.append((pairs[i], _translates(node, is_translated)))
            elif i in closing:
                parts.append(closing[i])
                spans = [span for span in spans if span[0] != i]
            else:
                parts.append(self._atom(raw))
        return "".join(parts)

    def _wrap(self, element: Element, translate: bool) -> str:
        overruled = any(inner.get("translate") == "yes" for inner in element.descendants())
        if not translate and not overruled:
            return self._atom(self._text[element.start : element.end])
        opening, closing = self._pair(
            self._text[element.start : element.content_start],
            self._text[element.content_end : element.end],
        )
        self._wrappers |= {opening, closing}
        return opening + self._read(element.children, translate) + closing

    def _atom(self, raw: str) -> str:
        self._count += 1
        self._codes[tag := f"<{CODE}{self._count}/>"] = raw
        return tag

    def _pair(self, opening: str, closing: str) -> tuple[str, str]:
        self._count += 1
        tags = f"<{CODE}{self._count}>", f"</{CODE}{self._count}>"
        self._codes.update(zip(tags, (opening, closing), strict=True))
        return tags


def _translates(element: Element, inherited: bool) -> bool:
    if element.get("mtype") == "protected":
        return False
    return {"yes": True, "no": False}.get(element.get("translate") or "", inherited)


def _pairs(nodes: Sequence[Node]) -> dict[int, int]:
    """The index of each code that opens something, and of the sibling that closes it."""
    pairs = {}
    waiting: dict[tuple[str, str], list[int]] = {}
    for i, node in enumerate(nodes):
        if not isinstance(node, Element):
            continue
        name = node.get("startRef") or node.get("rid") or node.get("id") or ""
        if node.name in _OPENERS:
            waiting.setdefault((_OPENERS[node.name], name), []).append(i)
        elif node.name == "x" and name.startswith("START_"):  # Angular's, for an HTML element
            waiting.setdefault(("x", re.sub(r"^START|_\d+$", "", name)), []).append(i)
        elif opened := waiting.get((node.name, name.removeprefix("CLOSE"))):
            pairs[opened.pop()] = i
    return pairs
