"""Marks that translation tools put into the plain text that they send."""

import re
from dataclasses import replace

from anaphor.text.builder import continues
from anaphor.text.passage import Break, Passage, Tag
from anaphor.text.rearranging import rearrange

WEBLATE_MARK = r"\[X\d{1,6}X\]"  # stands for a tag or a placeholder
_AROUND_WORDS = re.compile(
    rf"(?<!\w)({WEBLATE_MARK})\w[^\[\]]{{0,500}}(?<!\s)({WEBLATE_MARK})(?!\w)"
)
_LINE_BREAKS = re.compile(r" ?(?:<br ?/?> ?)++", re.IGNORECASE)  # as Subtitle Edit writes them


def as_markup(passage: Passage) -> Passage:
    """With those marks as tags and breaks, so that no placeholder is glued to a word."""
    if passage.raw or passage.tags or passage.breaks:  # a format has read its markup already
        return passage
    text = passage.text
    pairs, line_breaks = list(_AROUND_WORDS.finditer(text)), list(_LINE_BREAKS.finditer(text))
    if not pairs and not line_breaks:
        return passage
    characters = list(text)
    dropped = {at for pair in pairs for mark in (1, 2) for at in range(*pair.span(mark))}
    tags = [Tag(pair.end(1), pair.start(2), pair[1], pair[2]) for pair in pairs]
    breaks = []
    for match in line_breaks:
        characters[match.start()] = " "
        dropped.update(range(match.start() + 1, match.end()))
        breaks.append(Break(match.start(), match[0], not _runs_on(match)))
    marked = replace(passage, text="".join(characters), tags=tags, breaks=breaks)
    return rearrange(marked, [at for at in range(len(text)) if at not in dropped])


def _runs_on(line_break: re.Match[str]) -> bool:
    text, (start, end) = line_break.string, line_break.span()
    before = text[max(0, start - 40) : start]
    # In text with full stops, a line that lacks one goes on: "I forgot to tell<br />Maria."
    is_open = before.rpartition(" ")[2].islower() and text.endswith(tuple(".!?…"))
    is_single = line_break[0].count("<") == 1
    return is_single and (is_open or continues(f"{before} {text[end : end + 5]}", len(before)))
