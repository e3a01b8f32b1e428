"""A paragraph's runs as one passage, and its translation as runs again.

The passage holds no XML, only keys to it, since a run's text can't be wrapped in another run: the
writer has to start a new one wherever the style changes.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import groupby

from anaphor.formats.office.inline import (
    Group,
    Item,
    Kept,
    Markup,
    Run,
    Style,
    all_runs,
    attach_notes,
    group_ranges,
    has_text,
)
from anaphor.formats.xml_spans import escape
from anaphor.text.builder import continues
from anaphor.text.passage import ATOM, Break, Passage, Tag, render
from anaphor.text.spans import Span

Copy = Callable[[Span], str]  # a span of the part, with whatever has been translated inside it
_KEY = re.compile(rf"{ATOM}(\d+);")
_SPECIAL = re.compile(rf"(\r\n|[\r\n{ATOM}])")
_PUNCTUATION = re.compile(r"""[\s.,;:!?'"‘’“”()\[\]/–—…-]*""")
_STRAY_START = re.compile(r"""(?:[.,;:!?)”’]*\s+)?""")  # the end of the clause before
_ENDS_SENTENCE = {"break": None, "stop": True, "space": False}
_LONGEST_SCRIPT = 4  # characters; longer raised text is words, not an exponent or an index


class Paragraph:
    def __init__(self, items: list[Item], escape: Callable[[str], str] = escape) -> None:
        self._escape = escape
        self._marks: list[Kept | Group] = []
        self._styles: dict[Group, Style] = {}  # of the text that has no other inside each
        self._text: list[str] = []
        self._raw: dict[int, str] = {}
        self._tags: list[Tag] = []
        self._breaks: list[tuple[int, str, bool | None]] = []  # None: the text around decides
        self.notes: dict[Hashable, int] = {}  # where each is referred to
        self._root = Group(items)
        self._depth = 0
        self._add_content(self._root, _main_style(all_runs(items)) or Style())
        text = "".join(self._text)
        self._text.clear()
        for group in self._styles:  # the passage has their text now
            group.items = []
        breaks = [
            Break(at, raw, not continues(text, at) if ends is None else ends)
            for at, raw, ends in self._breaks
        ]
        self.passage = Passage(text, raw=self._raw, tags=self._fitted_tags(text), breaks=breaks)

    def _key(self, mark: Kept | Group) -> str:
        self._marks.append(mark)
        return f"{ATOM}{len(self._marks) - 1};"

    def _add_content(self, group: Group, inherited: Style) -> None:
        items = attach_notes(group_ranges(self._join_runs(group.items), self._depth))
        self._styles[group] = base = _main_style(items) or inherited
        texts = [i for i, item in enumerate(items) if has_text(item)] or [0]
        for i, item in enumerate(items):
            if isinstance(item, Kept) and item.kind == "object" and texts[0] < i < texts[-1]:
                item.kind = "atom"
        for style, same in groupby(zip(_styles(items, base), items, strict=True), lambda p: p[0]):
            stretch = [item for _, item in same]
            if style == base:
                self._add_items(stretch, base)
            else:
                self._styles[styled := Group(stretch)] = style
                self._add_group(styled, style)

    def _add_items(self, items: list[Item], style: Style) -> None:
        for item in items:
            if isinstance(item, Run):
                self._add_text(item.text, style)
            elif isinstance(item, Kept):
                self._add_kept(item)
            else:
                self._add_group(item, style)

    def _add_group(self, group: Group, style: Style) -> None:
        key, index, start = self._key(group), len(self._tags), len(self._text)
        self._tags.append(Tag(start, start, key))
        if group in self._styles:
            self._add_items(group.items, style)
        else:
            self._depth += 1
            self._add_content(group, style)
            self._depth -= 1
        self._tags[index] = Tag(start, len(self._text), key, key)
        self.notes |= dict.fromkeys(group.notes, len(self._text))

    def _add_text(self, text: str, style: Style) -> None:
        for i, piece in enumerate(_SPECIAL.split(text)):
            if i % 2 == 0:
                self._text += piece
            elif piece == ATOM:
                self._add_kept(self._keep(Run(piece, style)))
            else:
                self._breaks.append((len(self._text), piece, None))
                self._text.append(" ")

    def _add_kept(self, kept: Kept) -> None:
        key, at = self._key(kept), len(self._text)
        if kept.note:
            self.notes[kept.note] = at
        if kept.kind == "atom":
            self._raw[at] = key
            self._text.append(ATOM)
        elif kept.kind in _ENDS_SENTENCE:
            self._breaks.append((at, key, _ENDS_SENTENCE[kept.kind]))
            self._text.append(" ")
        else:
            self._tags.append(Tag(at, at, key))

    def _keep(self, run: Run) -> Kept:
        markup: Markup = [run.style.open, self._escape(run.text), run.style.close]
        return Kept("break" if run.text.isspace() else "atom", markup, run.text)

    def _join_runs(self, items: list[Item]) -> list[Item]:
        """Neighbours in one style become one run. What is only formatting is kept as it is."""
        joined: list[Item] = []
        for style, same in groupby(items, lambda i: i.style if isinstance(i, Run) else None):
            if style is None:
                joined += same
                continue
            run = Run("".join(item.text for item in same if isinstance(item, Run)), style)
            before, shown = joined[-1] if joined else None, run.text.strip()
            if style.is_script and 0 < len(shown) <= _LONGEST_SCRIPT:
                if isinstance(before, Run) and re.match(r"\d[a-z]{2}", before.text[-1:] + shown):
                    before.text += run.text  # an ordinal's ending, as in 2nd
                else:
                    joined += self._keep_core(run)
            elif style.is_emphasis and len(run.text) > 2 and not shown:
                joined.append(self._keep(run))  # an underlined blank to fill in
            elif style.is_emphasis and _is_symbol(run.text):
                joined += self._keep_core(run)
            elif run.text:
                joined.append(run)
        return joined

    def _keep_core(self, run: Run) -> list[Item]:
        before, core, after = run.text.partition(run.text.strip())
        return [Run(before, run.style), self._keep(Run(core, run.style)), Run(after, run.style)]

    def _fitted_tags(self, text: str) -> list[Tag]:
        """A tag around everything is pinned to both ends; the others hug their words."""
        tags, ends = [], []
        for tag in self._tags:
            inside = text[tag.start : tag.end]
            if inside and len(inside) == len(text):
                tags.append(Tag(0, 0, tag.open))
                ends.append(Tag(tag.end, tag.end, tag.close))
            elif inside:
                tags.append(_hug(tag, inside))
            else:
                tags.append(tag)
        return tags + ends[::-1]

    def _pieces(self, translation: Passage) -> list[str | Kept | Group]:
        """Text and marks in order. A group comes twice: where it opens and where it closes."""
        pieces = _KEY.split(render(translation, lambda text: text.replace(ATOM, "")))
        return [self._marks[int(p)] if i % 2 else p for i, p in enumerate(pieces) if p]

    def shown(self, translation: Passage) -> str:
        """The translation without its formatting."""
        pieces = (p for p in self._pieces(translation) if not isinstance(p, Group))
        return "".join(p if isinstance(p, str) else p.text for p in pieces)

    def write(self, translation: Passage, copy: Copy) -> str:
        written: list[Run | str | Span] = []
        groups, waiting = [self._root], Markup()
        for piece in self._pieces(translation):
            if isinstance(piece, str):
                written.append(Run(piece, self._styles[groups[-1]]))
            elif isinstance(piece, Kept):
                (waiting if piece.kind == "change" else written).extend(piece.markup)
            elif piece is groups[-1]:
                written += groups.pop().close
            else:
                groups.append(piece)
                written += piece.open
            if waiting and not any(group.is_element for group in groups):
                written += waiting
                waiting = []
        parts: list[str] = []
        for style, same in groupby(written, lambda w: w.style if isinstance(w, Run) else None):
            texts = (
                copy(w) if isinstance(w, tuple) else w.text if isinstance(w, Run) else w
                for w in same
            )
            text = "".join(texts)
            parts += (style.open, self._escape(text), style.close) if style else (text,)
        return "".join(parts)


def _is_symbol(text: str) -> bool:
    return not any(map(str.isalnum, text)) and not _PUNCTUATION.fullmatch(text)


def _main_style(items: Iterable[Item]) -> Style | None:
    """The style for words that no other claims: the commonest, and a plain one if there is any."""
    lengths = Counter[Style]()
    for item in items:
        if isinstance(item, Run):
            lengths[item.style] += len(item.text.strip())
    ranked = ((n > 0 and not style.is_emphasis, n, style) for style, n in lengths.items())
    best = max(ranked, key=lambda rank: rank[:2], default=None)
    return best[2] if best else None


def _styles(items: list[Item], base: Style) -> list[Style]:
    """Each item's style. What has no words takes its neighbours' if they agree, or else `base`."""
    styles, last = [base] * len(items), None
    for i, item in enumerate(items):
        if isinstance(item, Group):
            last = None
        elif isinstance(item, Run) and not _PUNCTUATION.fullmatch(item.text):
            start = last if last is not None and styles[last] == item.style else i
            styles[start : i + 1] = [item.style] * (i + 1 - start)
            last = i
    return styles


def _hug(tag: Tag, inside: str) -> Tag:
    stray = _STRAY_START.match(inside)
    skipped = stray.end() if stray and inside[stray.end() :] else len(inside) - len(inside.lstrip())
    return tag._replace(start=tag.start + skipped, end=tag.start + len(inside.rstrip()))
