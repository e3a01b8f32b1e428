"""What the string files of apps share: their passages, and merging with an earlier translation.

A format only scans its text for resources, and says how it spells a string.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from anaphor.errors import AnaphorError
from anaphor.formats.document import Document, ReadOptions
from anaphor.formats.locale.access_keys import AccessKeys, add_access_key
from anaphor.formats.locale.languages import reading_existing
from anaphor.formats.locale.message import Message
from anaphor.formats.locale.settings import is_setting, looks_like_setting
from anaphor.text.passage import Passage
from anaphor.text.revision import revise
from anaphor.text.sentences import has_words
from anaphor.text.spans import Edit, Span, patch

_LOCKED = re.compile(
    r"\{Locked\}|(?:^|[.;] )(?:please )?(?:do not|don't|never) (?:translate|locali[sz]e)"
    r"(?: this(?: string| text)?)?(?:[.!;]|$)",
    re.IGNORECASE,
)
_ROOM = re.compile(r"(?:CHAR[ _]LIMIT|MaxLength) ?[=:] ?(\d{1,5})\b", re.IGNORECASE)
# Keys whose value is for the program, if it is one word: "pref_key_theme", "app.icon".
_KEY_OF_CODE = re.compile(r"(?:^|[._-])(?:key|id|class|url|uri|path|icon|charset)(?:$|[._-])")
_CODE = re.compile(r"[a-z][\w./:-]*")
_DOTTED_NAME = re.compile(r"[a-z]\w*(?:\.\w+){2,}")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(slots=True)
class String:
    """One string of a file."""

    key: str
    text: str  # as the program gets it
    line: int
    span: Span  # of its value, as the file spells it
    whole: Span  # of its value with its key
    spell: Callable[[str], str]  # gives what stands in `span` for another text
    read: Callable[[str], str | None]  # the reverse of `spell`; None for a wrong spelling
    notes: str = ""
    kept_because: str = ""
    is_reference: bool = False  # it only names another resource
    syntax: str = ""  # of its arguments, if the format has one of its own


@dataclass(slots=True)
class Resource:
    """What a file has under one name: a string, an array, or the forms of a plural."""

    name: str
    span: Span  # with its comment
    strings: list[String]
    end: int = 0  # where a further string of an array or a plural would go
    is_array: bool = False  # its strings have places, and no keys


@dataclass(frozen=True)
class Catalogue:
    """The resources of a file, but for those that are marked as not to be translated."""

    resources: list[Resource]
    end: int  # where a further resource would go


Scan = Callable[[str, ReadOptions], Catalogue]


def read_catalogue(
    text: str, catalogue: Catalogue, scan: Scan, options: ReadOptions, finish: Callable[[str], str]
) -> Document[str]:
    """Make the document of a scanned text.

    `scan` reads the output that exists already. `finish` gets each output that has new text.
    """
    earlier = None if options.existing is None else _Earlier(options.existing, scan, options)
    if earlier:
        earlier.refuse_other_lengths(catalogue, options)
    strings = [own for resource in catalogue.resources for own in resource.strings]
    strings = [own for own in strings if _is_text(own, options)]
    access_keys = AccessKeys([] if options.revising else (own.text for own in strings))
    messages, marks = [], []
    for own in strings:
        source, mark = access_keys.remove(own.text)
        messages.append(_message(own, source, earlier.text_of(own) if earlier else None, options))
        marks.append(mark)

    def write(translations: Sequence[Passage | None]) -> str:
        changes = [
            (own, new if _has_mark(new, mark) else add_access_key(new, mark))
            for own, message, mark, translation in zip(
                strings, messages, marks, translations, strict=True
            )
            if translation and (new := message.write(translation)) is not None
        ]
        if earlier:
            merged = earlier.merge(text, catalogue, changes)
            return merged if merged == earlier.text else finish(merged)
        written = patch(text, (respell(text, *change, options.revising) for change in changes))
        return written if options.revising or written == text else finish(written)

    return Document([message.passage for message in messages], write)


def respell(text: str, string: String, new: str, is_revision: bool) -> Edit:
    """Give the edit that changes a string. A revision keeps the spelling of untouched words."""
    raw = text[slice(*string.span)]
    if new == string.text:
        return *string.span, raw
    spelt = string.spell(new)
    if is_revision:
        before = string.spell(string.text)
        spelt = revise(raw, before, spelt, lambda merged: string.read(merged) == new) or spelt
    return *string.span, spelt


def _has_mark(text: str, mark: str) -> bool:
    """Say whether a person has marked an access key already."""
    return bool(mark and re.search(rf"{mark[0]}\w", text))


def _is_text(string: String, options: ReadOptions) -> bool:
    """Say whether a string is for readers, and not a number, a setting or a name in the code."""
    text = string.text.strip()
    is_code = _DOTTED_NAME.fullmatch(text) or (
        _KEY_OF_CODE.search(string.key.lower()) and _CODE.fullmatch(text)
    )
    is_for_program = is_code or is_setting(text) or looks_like_setting([string.key], text)
    # A translation may be a single letter, where its source is a word.
    is_words = any(map(str.isalpha, text)) if options.revising else has_words(text)
    return is_words and not is_for_program and not string.is_reference


def _message(string: String, source: str, target: str | None, options: ReadOptions) -> Message:
    room = _ROOM.search(string.notes)
    message = Message(
        source,
        options,
        string.line,
        string.key,
        target=target,
        notes=string.notes,
        room=int(room[1]) if room else 0,
        syntax=string.syntax,
    )
    if target is None:
        is_locked = _LOCKED.search(string.notes)
        message.passage.kept_because = "its comment says so" if is_locked else string.kept_because
    return message


class _Earlier:
    """The translation that the output holds already."""

    def __init__(self, text: str, scan: Scan, options: ReadOptions) -> None:
        self.text = text
        with reading_existing(options) as reading:
            self._catalogue = scan(text, replace(reading, revising=True))
        self._resources = {resource.name: resource for resource in self._catalogue.resources}
        self._strings = {own.key: own for r in self._catalogue.resources for own in r.strings}
        self._newline = found[0] if (found := _LINE_END.search(text)) else "\n"

    def refuse_other_lengths(self, source: Catalogue, options: ReadOptions) -> None:
        """Refuse an array that has gained or lost an item, as nothing shows which one it is."""
        with reading_existing(options):
            for array in (resource for resource in source.resources if resource.is_array):
                own, size = self._resources.get(array.name), len(array.strings)
                if own and own.strings and len(own.strings) != size:
                    raise AnaphorError(
                        f"{array.name} has {size} items in the source and {len(own.strings)} "
                        "there, so put an empty item in the place of each new one, or remove an "
                        "old one"
                    )

    def text_of(self, source: String) -> str | None:
        """Return a string's translation, or None if it has none or an empty one."""
        own = self._strings.get(source.key)
        return own.text if own and own.text.strip() else None

    def merge(self, source: str, catalogue: Catalogue, changes: list[tuple[String, str]]) -> str:
        """Add what the source has and this file lacks, and make the changes to its strings."""
        edits, added = [], {}
        for string, new in changes:
            if self.text_of(string) is None:
                added[string.span] = respell(source, string, new, False)
            else:
                edits.append(respell(self.text, self._strings[string.key], new, True))

        def copy(span: Span, strings: Sequence[String]) -> str:
            own = [added[string.span] for string in strings if string.span in added]
            moved = [(start - span[0], end - span[0], new) for start, end, new in own]
            return _LINE_END.sub(self._newline, patch(source[slice(*span)], moved))

        def on_new_line(span: Span, strings: Sequence[String]) -> str:
            return self._newline + margin_before(source, span[0]) + copy(span, strings)

        last = []
        for resource in catalogue.resources:
            if (own := self._resources.get(resource.name)) is None:
                last.append(on_new_line(resource.span, resource.strings))
                continue
            lacking = list(self._lacking(resource))
            if lacking and not own.strings:
                edits.append((*own.span, copy(resource.span, resource.strings)))
                continue
            for string in lacking:
                if empty := self._strings.get(string.key):
                    edits.append((*empty.whole, copy(string.whole, [string])))
                else:
                    edits.append((own.end, own.end, on_new_line(string.whole, [string])))
        end = self._catalogue.end
        added_last = "".join(last).removeprefix("" if end else self._newline)
        return patch(self.text, [*edits, (end, end, added_last)])

    def _lacking(self, resource: Resource) -> Iterator[String]:
        for string in resource.strings:
            if string.key not in self._strings or (string.text and self.text_of(string) is None):
                yield string


def margin_before(text: str, at: int) -> str:
    """Return the spaces and tabs that stand before a place."""
    start = at
    while start and text[start - 1] in " \t":
        start -= 1
    return text[start:at]


def count_lines(text: str, start: int, end: int) -> int:
    """Count the line ends in a part of a text."""
    return len(_LINE_END.findall(text, start, end))


def join_surrogates(text: str) -> str:
    """Make one character of each pair of escaped halves, such as `\\ud83c\\udf89`."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def escape_unicode(characters: str, letter: str = "u") -> str:
    """Spell characters by their units of UTF-16, as Java, Android and Apple do."""
    units = characters.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\{letter}{unit}" for unit in units)
