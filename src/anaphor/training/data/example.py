"""A training example as text: sentences with a few bits for each character."""

from collections.abc import Sequence
from typing import NamedTuple

from anaphor.text.hints import Hint
from anaphor.text.marks import PLACEHOLDERS

MENTION = 1
STRESSED = 2  # a target pronoun, or a word that a hint decides: it weighs more in the loss
# Each of the other bits ties a target pronoun to the source words that it may point at.
LINKS = (4, 8, 16, 32, 64, 128)


class Tagged(NamedTuple):
    text: str
    marked: bytes  # the bits of each character
    address: str = ""
    hints: tuple[Hint, ...] = ()
    is_impersonal: bool = False

    def put(self, start: int, end: int, text: str, bits: int = 0) -> "Tagged":
        """A hint on what is replaced is dropped."""
        marked = bytes(bits | MENTION if character in PLACEHOLDERS else bits for character in text)
        shift = len(text) - (end - start)
        before = [hint for hint in self.hints if hint.end <= start]
        after = [hint for hint in self.hints if hint.start >= end]
        return self._replace(
            text=self.text[:start] + text + self.text[end:],
            marked=self.marked[:start] + marked + self.marked[end:],
            hints=(*before, *(h._replace(start=h.start + shift, end=h.end + shift) for h in after)),
        )


TaggedPair = tuple[Tagged, Tagged]
Example = list[TaggedPair]  # the earlier sentences, oldest first, then the one to translate


def join(sentences: Sequence[Tagged]) -> Tagged:
    return Tagged(" ".join(s.text for s in sentences), b"\0".join(s.marked for s in sentences))
