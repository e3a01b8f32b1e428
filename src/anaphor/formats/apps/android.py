"""Android's strings.xml: strings, arrays of strings, and plurals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from anaphor.formats import xml_spans
from anaphor.formats.apps.android_text import read_string, spell_string
from anaphor.formats.apps.catalogue import Catalogue, Resource, String, read_catalogue
from anaphor.formats.apps.xml_resources import (
    end_of_children,
    finish_xml,
    parse_content,
    parse_root,
    with_open_root,
)
from anaphor.formats.document import Document, ReadOptions
from anaphor.formats.locale.plurals import (
    CATEGORIES,
    describe_category,
    plural_categories,
    source_category,
)
from anaphor.formats.xml_spans import Comment, Element
from anaphor.text.passage import Passage
from anaphor.text.spans import Edit, patch

_KIND = "Android's string resources"
_LISTS = ("string-array", "array", "plurals")
_REFERENCE = re.compile(r"[@?][\w.:/*+-]+")
# A preference shows the items of one array, and stores those of another.
_STORED = re.compile(r"(?:_|(?<=[a-z])(?=[A-Z]))(?:[Vv]alues?|[Kk]eys|[Ii]ds|[Cc]odes)$")


def read(text: str, options: ReadOptions) -> Document[str]:
    """Read a resource file. Its translation has the plural forms of the target language."""
    root = parse_root(text, "resources", _KIND, options)
    catalogue, template = _catalogue(text, root, options), text
    if not options.revising and (edits := list(_plural_edits(text, root, options))):
        # The passages are those of the file with the new forms, but have the source's lines.
        template, original = patch(text, edits), catalogue
        catalogue = _scan(template, options)
        for new, old in zip(catalogue.resources, original.resources, strict=True):
            lines = {string.key: string.line for string in old.strings}
            for string in new.strings:
                string.line = lines.get(string.key, old.strings[-1].line)
    options = replace(options, existing=with_open_root(options))
    finish = partial(finish_xml, source=text, root=root)
    document = read_catalogue(template, catalogue, _scan, options, finish)

    def write(translations: Sequence[Passage | None]) -> str:
        is_untouched = not any(translations) and options.existing is None
        return text if is_untouched else document.write(translations)

    return replace(document, write=write)


def _scan(text: str, options: ReadOptions) -> Catalogue:
    return _catalogue(text, parse_root(text, "resources", _KIND, options), options)


def _catalogue(text: str, root: Element, options: ReadOptions) -> Catalogue:
    resources, start_tag = [], text[root.start : root.content_start]
    for element, comment in _with_comments(text, root):
        kind = element.get("type") if element.name == "item" else element.name
        if kind not in ("string", *_LISTS) or not (options.revising or _is_translatable(element)):
            continue
        name = "@".join(filter(None, (element.get("name"), element.get("product"))))
        notes = " ".join(text[comment.start + 4 : comment.end - 3].split()) if comment else ""
        strings = []
        for index, item in enumerate([element] if kind == "string" else element.elements("item")):
            quantity = item.get("quantity")
            key = name if kind == "string" else f"{name}[{quantity or index}]"
            string = _string(text, item, key, start_tag)
            form = quantity and describe_category(quantity, options.target_language)
            string.notes = ". ".join(
                filter(None, (notes.removesuffix(".") if form else notes, form))
            )
            if not _is_translatable(item):
                string.kept_because = "it is marked so"
            elif kind != "string" and not quantity and _STORED.search(name):
                string.kept_because = "its array's name says that the app stores it"
            strings.append(string)
        span = (comment or element).start, element.end
        end, is_array = end_of_children(text, element), kind not in ("string", "plurals")
        resources.append(Resource(f"{kind}/{name}", span, strings, end, is_array))
    return Catalogue(resources, end_of_children(text, root))


def _is_translatable(element: Element) -> bool:
    return "false" not in (element.get("translatable"), element.get("translate"))


def _with_comments(text: str, root: Element) -> Iterator[tuple[Element, Comment | None]]:
    """Pair each resource with the comment that has a line of its own just before it."""
    comment, after = None, root.content_start
    for child in root.children:
        if isinstance(child, Comment):
            gap = text[after : child.start]
            is_above = ("\n" in gap or "\r" in gap) and text.startswith("<!--", child.start)
            comment, after = child if is_above else None, child.end
        elif isinstance(child, Element):
            is_near = text.count("\n", after, child.start) < 2
            yield child, comment if is_near else None
            comment, after = None, child.end


def _string(text: str, element: Element, key: str, start_tag: str) -> String:
    span = element.content_start, element.content_end
    comments = [text[own.start : own.end] for own in element.children if isinstance(own, Comment)]

    def spell(new: str) -> str:
        return spell_string(new, like=text[slice(*span)]) + "".join(comments)

    def read(raw: str) -> str | None:
        content = parse_content(raw, start_tag, "resources")
        is_valid = content and "'" not in re.sub(r'\\.|"(?:[^"\\]|\\.)*+"', "", content.text)
        return read_string(start_tag + raw, content) if content and is_valid else None

    value = read_string(text, element)
    string = String(key, value, element.line, span, element.span, spell, read)
    string.is_reference = bool(_REFERENCE.fullmatch(element.text.strip()))
    return string


def _plural_edits(text: str, root: Element, options: ReadOptions) -> Iterator[Edit]:
    """Give each plural the forms of the target language, as copies of the source's forms."""
    wanted = plural_categories(options.target_language)
    for plural in filter(_is_translatable, root.elements("plurals")):
        forms = {item.get("quantity") or "": item for item in plural.elements("item")}
        if "other" not in forms:
            continue
        for category, item in forms.items():
            if category in CATEGORIES and category not in wanted:
                yield item.start - len(_gap_before(text, item)), item.end, ""
        for index, category in enumerate(wanted):
            if category not in forms:
                model = forms[source_category(category, forms)]
                start, end, value = xml_spans.set_attribute(text, model, "quantity", category)
                copy = text[model.start : start] + value + text[end : model.end]
                following = next(forms[later] for later in wanted[index:] if later in forms)
                yield following.start, following.start, copy + _gap_before(text, following)


def _gap_before(text: str, element: Element) -> str:
    return text[text.rindex(">", 0, element.start) + 1 : element.start]
