"""Writes a sentence's inline codes as numbered tags, and reads them back from a reply.

`<g1>words</g1>` stands for markup around words, and `<x1/>` for a placeholder.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from anaphor.text.marks import PLACEHOLDERS
from anaphor.text.scripts import has_unspaced, is_cjk
from anaphor.text.spans import Edit, Span

_TAG = r"(?:<|&lt;) ?(?P<closes>/?) ?(?P<kind>[gxGX]) ?(?P<number>\d{1,4}) ?/? ?(?:>|&gt;)"
# What a server would take for a control token of its model: "<|im_end|>", "<end_of_turn>".
CONTROL_TOKEN = r"<[|｜][^<>]{1,40}>|</?(?:think|[be]os|s|[a-z]+_of_[a-z]+)>|\[/?INST\]"
TAG = re.compile(_TAG)
_PADDED = re.compile(r"(?<=\S)((?:<g\d+>)+) +")
_STANDALONE = re.compile(f"[{PLACEHOLDERS}]|{_TAG}|{CONTROL_TOKEN}")


class Untagged(NamedTuple):
    """A reply without its numbered tags."""

    text: str  # with the placeholders that came back
    spans: list[Span | None]  # where each paired tag stands, or None if it is not sound
    lost: list[Span]  # the source's placeholders that did not come back soundly
    has_strays: bool  # whether it had a tag that was invented or repeated

    @property
    def is_sound(self) -> bool:
        return not (self.lost or self.has_strays or None in self.spans)


def without_codes(text: str) -> str:
    """Return a text as one line, with no placeholder, numbered tag or control token."""
    while (plain := _STANDALONE.sub(" ", text)) != text:  # one may have hidden another
        text = plain
    return " ".join(text.split())


class TaggedSentence:
    """A sentence with its codes as numbered tags.

    Whatever in its own text looks like such a tag or like a control token is sent as a
    placeholder, so that a document can't speak to the model or to us.
    """

    def __init__(self, source: str, spans: Sequence[Span] = ()) -> None:
        self.source, self.spans = source, spans
        self._standalone = list(_STANDALONE.finditer(source))
        self.text = self.written()

    def written(self, edits: Iterable[Edit] = ()) -> str:
        """Write the sentence with its tags, and with other words in the place of some."""
        marks: dict[int, str] = defaultdict(str)
        for number, (_, end) in reversed(list(enumerate(self.spans, 1))):
            marks[end] += f"</g{number}>"
        for number, (start, _) in enumerate(self.spans, 1):
            marks[start] += f"<g{number}>"
        characters = [*self.source, ""]
        codes = ((*own.span(), f"<x{number}/>") for number, own in enumerate(self._standalone, 1))
        for start, end, new in (*edits, *codes):
            characters[start:end] = [new] + [""] * (end - start - 1)
        text = "".join(marks[at] + own for at, own in enumerate(characters))
        # A tokenizer knows a word with the space before it. Straight after a tag it is cut into
        # rare pieces, which a model misreads and misspells.
        return " ".join(re.sub(r"\s(?:<g\d+>)+", r"\g<0> ", text).split())

    def numbered(self, text: str) -> str:
        """Write the placeholders of a translation or a message as this sentence's tags."""
        numbers = defaultdict(list)
        for number, match in enumerate(self._standalone, 1):
            numbers[match[0]].append(number)

        def tag(match: re.Match[str]) -> str:
            return f"<x{numbers[match[0]].pop(0)}/>" if numbers[match[0]] else ""

        return " ".join(_STANDALONE.sub(tag, text).split())

    def read(self, reply: str) -> Untagged:
        """Take the numbered tags out of a reply, and verify each against the source's."""
        text, done, has_strays = "", 0, False
        edges: dict[int, list[tuple[bool, int]]] = defaultdict(list)
        back: list[int] = []
        reply = _PADDED.sub(_unpadded, reply)
        for match in TAG.finditer(reply):
            text, done = _joined(text, reply[done : match.start()]), match.end()
            index = int(match["number"]) - 1
            if match["kind"] in "gG":
                edges[index].append((bool(match["closes"]), len(text)))
                has_strays |= not 0 <= index < len(self.spans)
            elif self._may_follow(back, index):
                back.append(index)
                text += self._standalone[index][0]
            else:
                has_strays |= not match["closes"]  # "<x1></x1>" is one placeholder
        text = _joined(text, reply[done:]).rstrip()
        spans = [_span(text, edges[index]) for index in range(len(self.spans))]
        lost = [match.span() for i, match in enumerate(self._standalone) if i not in back]
        return Untagged(text, self._well_nested(spans), lost, has_strays)

    def _may_follow(self, earlier: Sequence[int], index: int) -> bool:
        """Say whether a placeholder is one of the source's, and new. Those that share a character
        are told apart by their order, so they must keep it."""
        own = self._standalone
        is_known = 0 <= index < len(own)
        return is_known and not any(i >= index and own[i][0] == own[index][0] for i in earlier)

    def _well_nested(self, spans: list[Span | None]) -> list[Span | None]:
        """Drop each tag that has left its outer tag, or that overlaps one it was apart from."""
        for inner, (start, end) in enumerate(self.spans):
            for outer, (outer_start, outer_end) in enumerate(self.spans[:inner]):
                if (new := spans[inner]) and (other := spans[outer]):
                    is_inside = other[0] <= new[0] and new[1] <= other[1]
                    is_apart = new[1] <= other[0] or other[1] <= new[0]
                    if not (is_inside if outer_start <= start and end <= outer_end else is_apart):
                        spans[inner] = None
        return spans


def _unpadded(match: re.Match[str]) -> str:
    """Drop the space after an opening tag where no space belongs before its word: "l'<g1> eau"."""
    last = match.string[match.start() - 1]
    return match[1] if last in "([„«‚¿¡'’-/" or has_unspaced(last) or is_cjk(last) else match[0]


def _joined(text: str, more: str) -> str:
    """Append to a text, leaving no stray space where a tag stood."""
    if re.match(r" ?[,.](?!\S)", more):
        return text.rstrip() + more.lstrip()
    return text + (more.lstrip() if not text or text.endswith(" ") else more)


def _span(text: str, edges: Sequence[tuple[bool, int]]) -> Span | None:
    """Find what a tag wraps, if it opened once and then closed once around more than spaces."""
    if [closes for closes, _ in edges] != [False, True]:
        return None
    (_, start), (_, end) = edges
    inside = text[start:end]
    start += len(inside) - len(inside.lstrip())
    return (start, start + len(inside.strip())) if inside.strip() else None
