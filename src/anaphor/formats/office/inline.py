"""What a paragraph holds, in terms common to every office format."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from anaphor.text.spans import Span

Markup = list[str | Span]  # XML, as new text or as spans of its part
_LAST_WORD = re.compile(r"(?<!\S)\S*\w[,)]?$")
_LONGEST_WORD = 100
_DEEPEST_RANGE = 20  # an old heading can lie in hundreds of bookmarks


@dataclass(frozen=True)
class Style:
    """Character formatting. Styles that look the same are equal, however they are written."""

    key: Hashable = ()
    open: str = field(default="", compare=False)  # the XML before text in this style
    close: str = field(default="", compare=False)
    is_emphasis: bool = field(default=False, compare=False)  # such as bold, or a link's blue
    is_script: bool = field(default=False, compare=False)  # raised or lowered


@dataclass
class Run:
    text: str
    style: Style


@dataclass
class Kept:
    """XML that moves with the text but is not translated. Its kind says how it moves.

    atom    is a word of the sentence, as a page number is
    object  is an atom amid text, but stays where it is at a paragraph's edge
    break   stands for a space, and may end a sentence
    stop    stands for a space, and ends a sentence
    space   stands for a space, and ends none
    place   takes no room, and keeps about its place
    change  is a place that must not enter a wrapper, as deleted text must not enter an insertion
    note    follows the word before it
    """

    kind: Literal["atom", "object", "break", "stop", "space", "place", "change", "note"]
    markup: Markup
    text: str = ""  # what it shows, where a format needs to know
    opens: Hashable = None  # the name of a range, such as a bookmark, that starts here
    closes: Hashable = None
    note: Hashable = None  # the name of the footnote or comment that it refers to


@dataclass(eq=False)
class Group:
    """Markup that follows its words, such as a link."""

    items: list["Item"]
    open: Markup = field(default_factory=list)
    close: Markup = field(default_factory=list)
    is_element: bool = False  # its items are inside it, not merely between two marks
    notes: list[Hashable] = field(default_factory=list)


Item = Run | Kept | Group


def has_text(item: Item) -> bool:
    """A group always has."""
    return isinstance(item, Group) or (isinstance(item, Run) and bool(item.text.strip()))


def wrap(outer: Span, inner: Span, items: list[Item]) -> Item:
    """An element whose content, at `inner`, is `items`."""
    if not any(map(has_text, items)):
        kinds = {item.kind if isinstance(item, Kept) else "space" for item in items}
        for kind in ("atom", "object", "break", "space", "note"):
            if kind in kinds:
                return Kept(kind, [outer])
        return Kept("change", [outer])
    group = Group([], [(outer[0], inner[0])], is_element=True)
    for item in items:
        if isinstance(item, Kept) and item.kind == "change":
            group.close += item.markup  # or it might leave this element
        else:
            group.items.append(item)
    group.close.append((inner[1], outer[1]))
    return group


def all_runs(items: list[Item]) -> Iterator[Run]:
    for item in items:
        if not isinstance(item, Kept):
            yield from all_runs(item.items) if isinstance(item, Group) else (item,)


def group_ranges(items: list[Item], depth: int) -> list[Item]:
    """Two marks with text between them become a group. Of two ranges that cross, one does.

    `depth` is the number of groups around the items.
    """
    done: list[Item] = []
    opened: dict[Hashable, tuple[int, Kept]] = {}
    last_text = -1
    for item in items:
        if isinstance(item, Kept) and item.closes in opened:
            at, first = opened.pop(item.closes)
            if at < last_text and done[at] is first:
                notes = [first.note] if first.note else []
                item = Group(done[at + 1 :], first.markup, item.markup, notes=notes)
                del done[at:]
        elif isinstance(item, Kept) and item.opens and depth + len(opened) < _DEEPEST_RANGE:
            opened[item.opens] = len(done), item
        if has_text(item):
            last_text = len(done)
        done.append(item)
    return done


def attach_notes(items: list[Item]) -> list[Item]:
    """A note's mark inside a sentence closes a group around the word before it."""
    done: list[Item] = []
    for i, item in enumerate(items):
        before = done[-1] if done else None
        if isinstance(item, Kept) and item.kind == "note" and _runs_on(items, i):
            if isinstance(before, Run) and (
                word := _LAST_WORD.search(before.text, max(0, len(before.text) - _LONGEST_WORD))
            ):
                done[-1] = Run(before.text[: word.start()], before.style)
                done.append(before := Group([Run(word[0], before.style)]))
            if isinstance(before, Group):
                before.close = before.close + item.markup
                before.notes.append(item.note)
                continue
        done.append(item)
    return done


def _runs_on(items: list[Item], at: int) -> bool:
    """Whether text follows. A mark at the very end belongs to the sentence, not to a word."""
    return any(map(has_text, items[at + 1 : at + 5]))
