"""A gettext catalogue's first entry: its language, character set and plural forms."""

import gettext
import re
from functools import cached_property

from anaphor.errors import AnaphorError
from anaphor.formats.document import ReadOptions
from anaphor.formats.locale.languages import check_charset, check_language
from anaphor.formats.locale.po_syntax import Entry, spell
from anaphor.text.spans import Edit

# For a template, which has no rule yet.
_PLURAL_FORMS = {
    "de": "nplurals=2; plural=(n != 1);",
    "en": "nplurals=2; plural=(n != 1);",
    "fr": "nplurals=2; plural=(n > 1);",
}
_PLURALS = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_UNSET = ("", "LANGUAGE", "LL", "LL_CC")


class Header:
    def __init__(self, text: str, entries: list[Entry], options: ReadOptions) -> None:
        self._text, self._options = text, options
        self._field = next((entry.msgstrs[0] for entry in entries if entry.is_header), None)
        self._content = self._field.text if self._field else ""
        self._line = self._field.line if self._field else 1
        self._missing: dict[str, str] = {}
        if (language := self._get("Language")) in _UNSET:
            self._missing["Language"] = options.target_language
        else:
            check_language(language, "target", options, self._line)
        check_language(self._get("X-Source-Language"), "source", options, self._line)
        charset = self._get("Content-Type").partition("charset=")[2].strip("; ")
        check_charset(charset, text, options, self._line)
        if charset.lower() != "utf-8":
            self._missing["Content-Type"] = "text/plain; charset=UTF-8"
        self._is_recoded = charset.lower() not in ("", "charset", "utf-8") and not text.isascii()
        rule = self._get("Plural-Forms")
        self._rule = _PLURAL_FORMS.get(options.target_language, "")
        has_plurals = any("msgid_plural" in entry.fields for entry in entries)
        if rule and "INTEGER" not in rule:
            self._rule = rule
        elif self._rule and (rule or has_plurals):
            self._missing["Plural-Forms"] = self._rule

    @cached_property
    def plural_sources(self) -> list[str]:
        """For each plural form of the target language, the keyword whose text it translates."""
        found = _PLURALS.search(self._rule)
        try:
            count, singular = (int(found[1]), gettext.c2py(found[2])(1)) if found else (0, 0)
        except (ValueError, ZeroDivisionError):
            count = singular = 0
        if not 0 <= singular < count:
            raise AnaphorError(
                f"{self._options.name}:{self._line}: the header has no valid Plural-Forms; "
                "msginit writes them"
            )
        return ["msgid" if count > 1 and i == singular else "msgid_plural" for i in range(count)]

    def edits(self, newline: str, *, is_translated: bool) -> list[Edit]:
        """Even a file with no new translation is written in UTF-8, and must say so."""
        wanted = ("Content-Type",) if self._is_recoded else ()
        missing = {k: v for k, v in self._missing.items() if is_translated or k in wanted}
        if not missing:
            return []
        if self._field is None:
            content = "".join(f"{name}: {value}\n" for name, value in missing.items())
            at = int(self._text.startswith("\ufeff"))
            return [(at, at, f'msgid ""{newline}{spell("msgstr", content, newline)}{newline * 2}')]
        written = self._text[self._field.start : self._field.end]
        for name, value in missing.items():
            # A value may be wrapped over several strings.
            old = rf'(?:(?<=")|(?<=\\n)){name}:(?:[^"\\]|"\s*"|\\[^n])*'
            written, count = re.subn(old, f"{name}: {value}", written, count=1, flags=re.IGNORECASE)
            if not count:
                ending = "" if written.endswith(('\\n"', '""')) else "\\n"
                written = f'{written[:-1]}{ending}"{newline}"{name}: {value}\\n"'
        return [(self._field.start, self._field.end, written)]

    def _get(self, name: str) -> str:
        found = re.search(rf"^{name}:(.*)", self._content, re.MULTILINE | re.IGNORECASE)
        return found[1].strip() if found else ""
