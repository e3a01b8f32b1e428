"""Mended words, put into a file of any format."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from anaphor.checking.passages import read_passages
from anaphor.checking.text import Languages, Text
from anaphor.errors import AnaphorError
from anaphor.formats.document import Document
from anaphor.text.passage import Passage
from anaphor.text.spans import Edit, patch


def safe_edits(target: Text, languages: Languages, groups: Sequence[list[Edit]]) -> list[Edit]:
    """Of those groups, one a sentence, that change the words meant and nothing else.

    In markup and catalogues a word's place was searched for, and may be that of a key or an
    attribute. So the file is read again with the edits.
    """
    edits = [edit for group in groups for edit in group]
    if not edits or target.archive or target.format.paired_by in ("line", "time"):
        return edits
    before = [passage.excerpt for passage in read_passages(target, languages, is_target=True)]

    def is_safe(own: Sequence[Edit]) -> bool:
        words = {start: (target.text[start:end], new) for start, end, new in own}
        expected = []
        for text, offsets in before:
            places = ((i, *words[at]) for i, at in enumerate(offsets) if at in words)
            found = ((i, i + len(old), new) for i, old, new in places if text.startswith(old, i))
            expected.append(patch(text, found))
        try:
            mended = replace(target, text=patch(target.text, own))
            after = read_passages(mended, languages, is_target=True)
        except AnaphorError:
            return False
        return [passage.excerpt.text for passage in after] == expected

    return edits if is_safe(edits) else [e for group in filter(is_safe, groups) for e in group]


def write_archive(archive: Document[bytes], edits: Sequence[Edit]) -> bytes:
    """The edits count the characters of its passages, one a line."""
    starts = list(accumulate((len(passage.text) + 1 for passage in archive.passages), initial=0))
    own: dict[int, list[Edit]] = defaultdict(list)
    for start, end, new in edits:
        i = bisect_right(starts, start) - 1
        own[i].append((start - starts[i], end - starts[i], new))
    return archive.write(
        [_edited(p, own[i]) if i in own else None for i, p in enumerate(archive.passages)]
    )


def _edited(passage: Passage, edits: Sequence[Edit]) -> Passage:
    def moved(at: int) -> int:
        """Markup inside a word goes to its end."""
        at = next((end for start, end, _ in edits if start < at < end), at)
        return at + sum(len(new) - (end - start) for start, end, new in edits if end <= at)

    kept = (at for at in passage.raw if not any(start <= at < end for start, end, _ in edits))
    return replace(
        passage,
        text=patch(passage.text, edits),
        raw={moved(at): passage.raw[at] for at in kept},
        tags=[tag._replace(start=moved(tag.start), end=moved(tag.end)) for tag in passage.tags],
        breaks=[old._replace(at=moved(old.at)) for old in passage.breaks],
    )
