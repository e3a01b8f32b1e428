"""Hard-wrapped plain text. A blank line or a list item starts a paragraph."""

import re
from collections.abc import Iterator, Sequence

from anaphor.formats.document import Document, ReadOptions
from anaphor.text.lines import Line, locate_lines, newline_of
from anaphor.text.passage import Passage, render
from anaphor.text.sentences import ends_sentence
from anaphor.text.spans import Edit, patch
from anaphor.text.wrapping import wrap

_QUOTE = re.compile(r"[\s>]*")  # indentation, and the marks of quoted mail
_ITEM = re.compile(r"(?:[-*•+]|\d{1,3}[.)])\s+")
_RULE = re.compile(r"([-=_*~#])\1{2,}\s*")
_DEFAULT_WIDTH = 72


def _margin(line: Line) -> str:
    return line.text[: len(line.text) - len(_QUOTE.sub("", line.text, 1))]


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in lines:
        content = line.text[len(_margin(line)) :]
        is_text = bool(content) and not _RULE.fullmatch(content)
        if paragraph and (not is_text or _starts_anew(paragraph, line, content)):
            yield paragraph
            paragraph = []
        if is_text:
            paragraph.append(line)
    if paragraph:
        yield paragraph


def _starts_anew(paragraph: list[Line], line: Line, content: str) -> bool:
    first, last = paragraph[0], paragraph[-1]
    if _margin(line).count(">") != _margin(last).count(">"):
        return True
    in_list = bool(_ITEM.match(first.text, len(_margin(first))))
    finished = ends_sentence(last.text) or last.text.rstrip().endswith(":")
    if _ITEM.match(content):  # a wrapped line can begin with "12." or a dash too
        return in_list or finished or content.startswith(("1.", "1)", "*", "•", "- "))
    return finished and not in_list and len(_margin(line)) > len(_margin(last))


def read(text: str, options: ReadOptions) -> Document[str]:
    lines = locate_lines(text)
    paragraphs = list(_paragraphs(lines))
    wrapped = [len(line.text) for paragraph in paragraphs if paragraph[1:] for line in paragraph]
    longest = max((len(line.text) for line in lines), default=0)
    width = options.width or max(wrapped, default=max(longest, _DEFAULT_WIDTH))
    starts, passages = [], []
    for first, *rest in paragraphs:
        start = len(_margin(first))
        start = item.end() if (item := _ITEM.match(first.text, start)) else start
        parts = [first.text[start:], *(line.text[len(_margin(line)) :] for line in rest)]
        joined = "\n".join(part.rstrip() for part in parts)
        joined = re.sub(r"(?<=\w-)\n(?=\w)", "", joined).replace("\n", " ")  # "well-" "known"
        starts.append(start)
        passages.append(Passage(joined, first.number))

    def edits(translations: Sequence[Passage | None]) -> Iterator[Edit]:
        for paragraph, start, new in zip(paragraphs, starts, translations, strict=True):
            if new:
                first, last = paragraph[0], paragraph[-1]
                margin = _margin(last) if paragraph[1:] else _margin(first).ljust(start)
                newline = first.ending or newline_of(lines)
                wrap(new, max(width - max(start, len(margin)), 10), newline + margin)
                yield first.start + start, last.start + len(last.text.rstrip()), render(new)

    return Document(passages, lambda translations: patch(text, edits(translations)))
