"""The languages and the character set that a catalogue declares."""

import codecs
import re

from anaphor.errors import AnaphorError
from anaphor.formats.document import ReadOptions
from anaphor.languages import load_language

_DETECTED = ("ascii", "utf-8", "utf-16", "utf-32", "iso8859-1", "cp1252")


def is_language(tag: str, language: str) -> bool:
    """Whether a tag such as `de_AT`, `de-CH`, `de@euro` or `German` names the language."""
    names = (language, *load_language(language).labels)
    return _primary(tag) in map(_primary, names)


def check_language(tag: str, side: str, options: ReadOptions, line: int) -> None:
    """Fail unless the file's "source" or "target" language is the model's."""
    language = options.source_language if side == "source" else options.target_language
    if tag and not is_language(tag, language):
        raise AnaphorError(
            f"{options.name}:{line}: the file's {side} language is {tag!r:.30}, but the model's "
            f"is {language!r}; choose another model, or correct the file"
        )


def check_charset(charset: str, text: str, options: ReadOptions, line: int) -> None:
    """Fail if the text was probably misread, since its encoding is not among those detected."""
    if options.encoding or text.isascii():
        return
    try:
        name = codecs.lookup(charset).name
    except (LookupError, ValueError):  # such as a template's "CHARSET"
        return
    if name.removesuffix("-le").removesuffix("-be").removesuffix("-sig") not in _DETECTED:
        raise AnaphorError(
            f"{options.name}:{line}: the file declares {charset}, which is not detected; "
            "name its encoding with --encoding"
        )


def _primary(tag: str) -> str:
    return re.split(r"[-_@. ]", tag.strip().lower())[0]
