"""The mark before the underlined letter of a menu item: `_Open` in GTK, `E&xit` in Qt."""

import re
from collections.abc import Iterable

_MAX_LABEL = 80  # characters
# The letters of a message, apart from its placeholders and tags.
_LETTER = re.compile(r"<[^<>]*>|\{[^{}]*\}|%\(\w+\)\w|[%$&]\S*|([^\W\d_])")


class AccessKeys:
    def __init__(self, sources: Iterable[str]) -> None:
        """A sign counts as a mark only in a catalogue where some label starts with it."""
        self._marks = {s[0] for s in sources if re.match(r"[_&][A-Z](?:[a-z]*+|K)(?![\w;])", s)}

    def remove(self, source: str) -> tuple[str, str]:
        """The text without its mark; and the mark with its letter, or nothing."""
        for mark in sorted(self._marks):
            # Neither snake_case, nor R&D, nor an entity.
            word = rf"(?<!\S)(?:[A-Z][a-z]*(?={mark}[a-z]))?({mark}[A-Za-z])[a-zK]*+(?![\w;])"
            found = re.search(word, source)
            if found and source.count(mark) == 1 and len(source) <= _MAX_LABEL:
                return source.replace(mark, ""), found[1]
        return source, ""


def add_access_key(text: str, key: str) -> str:
    """Mark the same letter if the translation has it, or else its first."""
    letters = [match for match in _LETTER.finditer(text) if match[1]]
    if not key or not letters:
        return text
    at = next((m for m in letters if m[1].lower() == key[1].lower()), letters[0]).start()
    return text[:at] + key[0] + text[at:]
