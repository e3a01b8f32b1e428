"""How the parts of a DOCX, PPTX or XLSX file lead to each other."""

import posixpath
from typing import NamedTuple

from anaphor.formats.office.archive import Archive, resolve
from anaphor.formats.office.contents import Contents, Part
from anaphor.formats.xml_spans import Element

_EXTENSIONS = {"document": ".docx", "presentation": ".pptx", "workbook": ".xlsx"}  # by root


class Relationship(NamedTuple):
    kind: str  # the last word of its type, on which the strict and transitional standards agree
    target: str


class Relationships:
    """Those of one part to others in the archive, or of the package if `name` is empty."""

    def __init__(self, archive: Archive, name: str) -> None:
        self.archive = archive
        folder, file = posixpath.split(name)
        listing = archive.find(posixpath.join(folder, "_rels", f"{file}.rels"))
        self._by_id = {
            element.get("Id"): Relationship(
                (element.get("Type") or "").rpartition("/")[2],
                resolve(name, element.get("Target") or ""),
            )
            for element in (archive.root(listing).elements() if listing else ())
            if element.get("TargetMode") != "External"
        }

    def of_kind(self, *kinds: str) -> list[str]:
        """A part that is not there has no text, so Office's own leftovers do no harm."""
        found = (r.target for kind in kinds for r in self._by_id.values() if r.kind == kind)
        return list(dict.fromkeys(filter(None, map(self.archive.find, found))))

    def target(self, element: Element) -> str:
        """The part that an element names with `r:id`."""
        for name, value in element.attributes.items():
            if name.endswith("/relationships id") and value in self._by_id:
                return self.archive.require(self._by_id[value].target)
        raise self.archive.error(f"damaged: a {element.name} element leads to no part")


def open_main(contents: Contents, root: str) -> Part:
    """The package's main part, whose root element must have this name."""
    archive, wanted = contents.archive, _EXTENSIONS[root]
    names = Relationships(archive, "").of_kind("officeDocument")
    if not names:
        raise archive.error(f"damaged, or not a {wanted} file: it has no main part")
    part = contents.open(names[0])
    if part.root.name != root:
        actual = _EXTENSIONS.get(part.root.name)
        advice = f", but a {actual} file; rename it" if actual else ""
        raise archive.error(f"not a {wanted} file{advice}")
    return part
