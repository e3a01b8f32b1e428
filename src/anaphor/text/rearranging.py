"""A passage with its characters dropped, repeated or moved, and its markup following them."""

from collections.abc import Sequence
from dataclasses import replace

from anaphor.text.passage import Passage, Tag


def rearrange(passage: Passage, order: Sequence[int]) -> Passage:
    """The characters at these offsets. No break or edge of a tag may be repeated or overtaken."""
    places = {old: new for new, old in enumerate(order)}
    starts, ends = [len(order)] * (len(passage.text) + 1), [0] * (len(passage.text) + 1)
    for old in reversed(range(len(passage.text))):
        starts[old] = places.get(old, starts[old + 1])
    for old in range(len(passage.text)):
        ends[old + 1] = places[old] + 1 if old in places else ends[old]

    def moved(tag: Tag) -> Tag:
        start = starts[tag.start]
        end = max(start, ends[tag.end]) if tag.start < tag.end else start
        return tag._replace(start=start, end=end)

    return replace(
        passage,
        text="".join(passage.text[old] for old in order),
        raw={new: passage.raw[old] for new, old in enumerate(order) if old in passage.raw},
        tags=list(map(moved, passage.tags)),
        breaks=[old._replace(at=places[old.at]) for old in passage.breaks],
    )
