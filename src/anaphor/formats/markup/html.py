"""HTML. Text between block-level tags is a passage; inline elements are its markup."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from anaphor.formats.document import Document, ReadOptions, check_length, check_nesting
from anaphor.formats.markup.html_tokens import VOID, Token, attribute_values, tokenize
from anaphor.text.builder import Builder
from anaphor.text.passage import Passage, render
from anaphor.text.sentences import has_words
from anaphor.text.spans import Edit, Span, patch


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


INLINE = _names(
    "a abbr acronym b bdi bdo big cite data del dfn em font i ins mark nobr q ruby s small span "
    "strike strong time u"
)
# Inside a sentence but never translated, with all that they hold.
KEPT = _names("code kbd samp var tt sub sup svg math img input rt rp")
_UNTRANSLATED = KEPT - {"img", "input"} | _names("script style pre textarea xmp")
_TEXT_ATTRIBUTES = _names("alt title placeholder aria-label aria-description label")
_DESCRIPTIONS = _names("description og:title og:description twitter:title twitter:description")
_CHARSET = {"charset": r"^\s*([\w:.-]+)", "content": r"(?i);\s*charset\s*=\s*([\w:.-]+)"}
# For each element whose end tag may be left out, the start tags that end it.
_ENDED_BY = {
    "p": _names(
        "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 "
        "h3 h4 h5 h6 header hr li main nav ol p pre section table td th tr ul"
    ),
    "li": _names("li"),
    "option": _names("option optgroup"),
    "head": _names("body"),
    "tr": _names("tr tbody tfoot"),
    **dict.fromkeys(("dt", "dd"), _names("dt dd")),
    **dict.fromkeys(("td", "th"), _names("td th tr tbody tfoot")),
    **dict.fromkeys(("rt", "rp"), _names("rt rp")),
}


@dataclass(frozen=True)
class _Element:
    name: str
    translated: bool
    language_fits: bool

    @property
    def is_read(self) -> bool:
        return self.translated and self.language_fits


def read(text: str, options: ReadOptions) -> Document[str]:
    collector = _Collector(text, options)
    for token in tokenize(text):
        collector.take(token)
    collector.flush()
    found = sorted(collector.passages, key=lambda item: item[0])

    def write(translations: Sequence[Passage | None]) -> str:
        pairs = [(span, new) for (span, _), new in zip(found, translations, strict=True) if new]
        if not pairs:
            return text
        inner = list(collector.declarations)
        for span, new in pairs:
            if span in collector.quotes:
                quote = collector.quotes[span]
                value = render(new, html.escape, lambda raw: raw.replace('"', "&quot;"))
                inner.append((*span, value if quote else f'"{value}"'))
        # Tags inside a passage move with it, and take their new attributes along.
        renewed = _renew(text, collector.markup, sorted(inner))
        escape = partial(html.escape, quote=False)
        outer = [
            (*span, render(new, escape, lambda raw: renewed.get(raw, raw)))
            for span, new in pairs
            if span not in collector.quotes
        ]
        return patch(text, inner + outer)

    return Document([passage for _, passage in found], write)


def _renew(text: str, markup: list[Span], edits: list[Edit]) -> dict[str, str]:
    inside: dict[Span, list[Edit]] = {}
    for start, end, new in edits:
        i = bisect_right(markup, (start, start)) - 1
        if i >= 0 and end <= markup[i][1]:
            first = markup[i][0]
            inside.setdefault(markup[i], []).append((start - first, end - first, new))
    return {text[a:b]: patch(text[a:b], found) for (a, b), found in inside.items()}


class _Collector:
    """Takes a page's tokens in order, and gathers its passages."""

    def __init__(self, text: str, options: ReadOptions) -> None:
        self.text, self.options = text, options
        self.passages: list[tuple[Span, Passage]] = []
        self.quotes: dict[Span, str] = {}  # for each passage that is an attribute's value
        self.declarations: list[Edit] = []  # of the language and the encoding
        self.markup: list[Span] = []  # tags that are part of a passage
        self.stack = [_Element("", True, True)]
        self.run: list[Token] = []  # of the passage being read
        self.kept: tuple[Token, int] | None = None  # an element being skipped, and its depth
        self.loose = False  # whether the run has words outside links

    def take(self, token: Token) -> None:
        if token.kind == "start":
            self._start(token)
        elif token.kind == "end":
            self._end(token)
        elif self.kept is None and self.stack[-1].is_read:
            self.run.append(token)
            if not self.loose and self._has_words(token):
                self.loose = all(element.name != "a" for element in self.stack)

    def _raw(self, token: Token) -> str:
        return self.text[token.start : token.end]

    def _has_words(self, token: Token) -> bool:
        return token.kind == "text" and has_words(self._raw(token))

    def _start(self, token: Token) -> None:
        name = token.name
        self._close_implied(token)
        parent, attributes = self.stack[-1], token.attributes
        wish = attributes.get("translate", "?").lower()
        refused = wish == "no" or "notranslate" in attributes.get("class", "").split()
        allowed = not refused and (parent.translated or wish in ("yes", ""))
        language = attributes.get("lang", attributes.get("xml:lang", "")).lower().split("-")[0]
        is_source = language == self.options.source_language or name in ("html", "body")
        fits = is_source if language else parent.language_fits
        element = _Element(name, allowed and name not in _UNTRANSLATED, fits)
        if allowed and element.language_fits:
            self._attributes(token)
        if name == "meta":
            self._declare_encoding(token)
        is_open = name not in VOID and not token.closed
        if self.kept is None and parent.is_read:
            is_inline = name in INLINE or "-" in name
            if name in KEPT or (is_inline and not element.is_read):
                self.kept = (token, len(self.stack))
            elif is_inline or name in ("br", "wbr"):
                if name == "a" and not self.loose and any(t.name == "a" for t in self.run):
                    self.flush()  # a menu, not a sentence
                self.run.append(token)
            else:
                self.flush()
        if is_open:
            self.stack.append(element)
            check_nesting(len(self.stack) - 1, self.options, token.line)
        else:
            self._leave(token.end)

    def _close_implied(self, token: Token) -> None:
        depth = len(self.stack) - 1
        while depth:
            name = self.stack[depth].name
            if token.name in _ENDED_BY.get(name, ()):
                del self.stack[depth:]
                self._leave(token.start)
            elif name not in INLINE and name not in KEPT:
                break
            depth -= 1

    def _end(self, token: Token) -> None:
        depth = max((i for i, e in enumerate(self.stack) if e.name == token.name), default=0)
        element = self.stack[depth or -1]
        if depth:
            del self.stack[depth:]
        if self.kept is not None:
            own = depth == self.kept[1]
            self._leave(token.end if own else token.start)
            if own or self.kept is not None:
                return
        if (token.name in INLINE or "-" in token.name) and element.translated:
            self.run.append(token)
        else:
            self.flush()

    def _leave(self, end: int) -> None:
        """If the element being skipped has ended, it joins the passage as one piece."""
        if self.kept is not None and len(self.stack) <= self.kept[1]:
            self.run.append(self.kept[0]._replace(kind="kept", end=end))
            self.kept = None

    def _attributes(self, token: Token) -> None:
        attributes, wanted = token.attributes, set(_TEXT_ATTRIBUTES)
        meaning = attributes.get("name", attributes.get("property"))
        if token.name == "meta" and meaning in _DESCRIPTIONS:
            wanted.add("content")
        if token.name == "input" and attributes.get("type") in ("submit", "button", "reset"):
            wanted.add("value")
        if token.name in ("link", "style"):  # their titles name style sheets
            wanted.clear()
        for name, (start, end), quote in attribute_values(self.text, token):
            value = self.text[start:end]
            is_source = value.lower().split("-")[0] == self.options.source_language
            if name in wanted and has_words(value):
                check_length(len(value), self.options, token.line)
                builder = Builder(token.line)
                builder.text_with_entities(value)
                self.passages.append(((start, end), builder.finish()))
                self.quotes[start, end] = quote
            elif name in ("lang", "xml:lang") and is_source:
                self.declarations.append((start, end, self.options.target_language))

    def _declare_encoding(self, token: Token) -> None:
        for name, (start, end), _ in attribute_values(self.text, token):
            found = re.search(_CHARSET[name], self.text[start:end]) if name in _CHARSET else None
            if found and found[1].lower() != "utf-8":
                self.declarations.append((start + found.start(1), start + found.end(1), "utf-8"))

    def flush(self) -> None:
        run, self.run, self.loose = list(self._trimmed(self.run)), [], False
        if not any(map(self._has_words, run)):
            return
        words = sum(len(self._raw(token).strip()) for token in run if token.kind == "text")
        check_length(words, self.options, run[0].line)
        builder = Builder(run[0].line)
        for token in run:
            raw = self._raw(token)
            if token.kind == "text":
                builder.text_with_entities(raw)
                continue
            self.markup.append((token.start, token.end))
            if token.kind == "kept":
                builder.atom(raw)
            elif token.name == "br":
                builder.line_break(raw)
            elif token.kind == "end":
                builder.close(token.name, raw)
            elif token.kind == "start" and token.name != "wbr" and not token.closed:
                builder.open(token.name, raw)
            else:
                builder.place(raw)
        self.passages.append(((run[0].start, run[-1].end), builder.finish()))

    def _trimmed(self, run: list[Token]) -> Iterator[Token]:
        """The run without the white space at its edges and after its breaks, which is layout."""
        solid = [i for i, t in enumerate(run) if t.kind != "text" or not self._raw(t).isspace()]
        for i in range(solid[0], solid[-1] + 1) if solid else ():
            token = run[i]
            if token.kind == "text":
                raw = self._raw(token)
                if i == solid[0] or run[i - 1].name == "br":
                    skipped = len(raw) - len(raw.lstrip())
                    line = token.line + raw.count("\n", 0, skipped)
                    token = token._replace(start=token.start + skipped, line=line)
                if i == solid[-1]:
                    token = token._replace(end=run[i].start + len(raw.rstrip()))
            elif token.name == "br" and i < solid[-1] and run[i + 1].kind == "text":
                after = self.text[token.end : run[i + 1].end]
                token = token._replace(end=run[i + 1].end - len(after.lstrip()))
            yield token
