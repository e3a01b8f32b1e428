"""Catalogues in one language, where keys lead to strings: what JSON and YAML files share."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from anaphor.errors import AnaphorError
from anaphor.formats.document import Document, ReadOptions
from anaphor.formats.locale.languages import check_language
from anaphor.formats.locale.message import Message
from anaphor.languages import known_languages
from anaphor.text.passage import Passage
from anaphor.text.spans import Edit, patch

# ARB's attributes, JSON Schema's keywords, and what people write for want of comments.
_METADATA = re.compile(r"@.*|\$(?:schema|id|ref|comment)|//.*|_+comment.*", re.DOTALL)
# A direction of writing, or a date pattern such as "MMM d, yyyy".
_SETTING = re.compile(r"ltr|rtl|(?:(?:y+|Y+|M+|d+|D+|E+|H+|h+|m+|s+|a|A|z+)\b|\W)+")
_LANGUAGE_TAG = re.compile(r"([a-z]{2})(?:[-_][A-Z]{2})?")
# Chrome's and FormatJS's entries: the key of the text, and those that may stand beside it.
_ENTRIES = {
    "message": {"description", "placeholders"},
    "defaultMessage": {"description", "id", "file", "start", "end"},
}


class Value(NamedTuple):
    """A string of the file."""

    path: tuple[str, ...]
    text: str
    line: int
    edit: Callable[[str], Edit]  # puts another string in its place


def document(
    text: str, values: list[Value], roots: list[Value], options: ReadOptions
) -> Document[str]:
    """`roots` are the keys of the top level."""
    labels = _language_labels(values, roots, options)
    shown = _shown(values)
    messages = [Message(v.text, options, v.line, ".".join(v.path)) for v in shown]

    def write(translations: Sequence[Passage | None]) -> str:
        edits = []
        for value, message, translation in zip(shown, messages, translations, strict=True):
            if translation and (new := message.write(translation)) is not None:
                edits.append(value.edit(new))
        if edits:
            edits += [label.edit(options.target_language) for label in labels]
        return patch(text, edits)

    return Document([message.passage for message in messages], write)


def _shown(values: list[Value]) -> list[Value]:
    """Those that a program shows to its users."""
    values = [value for value in values if not any(map(_METADATA.fullmatch, value.path))]
    fields: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for value in values:
        fields[value.path[:1]].update(value.path[1:2])
    for key, others in _ENTRIES.items():
        if all(found - others == {key} for found in fields.values()):
            values = [value for value in values if value.path[1] == key]
    return [value for value in values if value.text.strip() and not _SETTING.fullmatch(value.text)]


def _language_labels(values: list[Value], roots: list[Value], options: ReadOptions) -> list[Value]:
    """Where the file names its language: in ARB's `@@locale`, or as the key of everything."""
    labels = [value for value in values if value.path == ("@@locale",)]
    tags = [_LANGUAGE_TAG.fullmatch(root.text) for root in roots]
    known = {options.source_language, *known_languages()}
    is_nested = all(len(value.path) > 1 for value in values)
    if is_nested and all(tags) and any(tag and tag[1] in known for tag in tags):
        if others := [root for root in roots if root.text != roots[0].text]:
            raise AnaphorError(
                f"{options.name}:{others[0].line}: the file holds several languages; "
                f"put the {options.source_language!r} part in a file of its own"
            )
        labels += roots
    for label in labels:
        check_language(label.text, "source", options, label.line)
    return labels
