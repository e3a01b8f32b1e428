"""Block rules for what sites add to CommonMark: admonitions, footnotes, definitions, tags."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading, list_block, paragraph

from anaphor.formats.document import MAX_PASSAGE
from anaphor.formats.markup.masking import FILLER, ROLES, Role

_CODE = rf"[{ROLES}]{FILLER}*+"
_ATTRIBUTES = r"\{[^{}]*\}"
# Lines that are markup, but for a title in their group. The first kind has an indented body.
_INDENTING = re.compile(r'(?:!!!|\?\?\?\+?) ?[\w-][\w -]*+(?:"(.*)")?|===[!+]{0,2} +"(.*)"')
_MARKERS = re.compile(
    "|".join(
        (
            r"!!! ?[\w-]+ +(.*)",
            rf":{{3,}}+ *[\w.-]+\[(.*)\](?:{_ATTRIBUTES}|{_CODE})?",
            rf":{{3,}}+ *(?:[\w.-]++|{_ATTRIBUTES}|{_CODE}) ++(?!\{{|:)(.*?)(?: ?{_ATTRIBUTES})?",
            r":{3,}.*",
            r"/{3,}+(?: *[\w-]+(?: *\| *(.*))?)?",
            r"\[![\w-]+(?:\|[^\]]*)?\][+-]?(?: +(.*))?",
            r"\*\[[^\]]+\]: *(.*)",  # an abbreviation
            r"\{:[^{}]*\}|\{ ?[#.][^{}]*\}|\[\[?_?(?i:toc)_?\]\]?|-+8<-+.*",
        )
    )
)
_CODE_LINE = re.compile(rf"(?:{_CODE}\s*+)++")
_LABEL = re.compile(r"\[\^[^\]\s]+\]:[ \t]*|:[ \t]+(?=\S)")  # of a footnote, or a definition
_INDENT = 4
_LONG_PARAGRAPH = MAX_PASSAGE // 20
_HARD_BREAK = re.compile(r"(?:<br ?/?>|  )$")


def add_block_rules(parser: MarkdownIt, *, is_mdx: bool) -> None:
    ruler = parser.block.ruler
    if is_mdx:
        ruler.disable(["code", "html_block"])
        ruler.at("list", _list_at_any_indent, {"alt": ["paragraph", "reference", "blockquote"]})
    ruler.before("fence", "marker", _marker, {"alt": ["paragraph", "reference"]})
    ruler.before("fence", "labelled", _labelled, {"alt": ["paragraph", "reference"]})
    ruler.disable("lheading")
    ruler.at("paragraph", _paragraph)


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _text(state: StateBlock, line: int) -> str:
    return state.src[_start(state, line) : state.eMarks[line]].rstrip()


def _marker(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line that stays a line, whatever becomes of those around it."""
    if state.is_code_block(line):
        return False
    text = _text(state, line)
    spaced = text.replace("\u00a0", " ")  # as text copied from a web page has them
    indenting = _INDENTING.fullmatch(spaced)
    marker = indenting or _MARKERS.fullmatch(spaced)
    if not marker and (not _CODE_LINE.fullmatch(text) or _in_sentence(state, line, text)):
        return False
    if silent:
        return True
    if marker and marker.lastindex and marker[marker.lastindex].strip():
        title = state.push("inline", "", 0)
        title.content, title.map = text[slice(*marker.span(marker.lastindex))], [line, line + 1]
        after = state.eMarks[line] - _start(state, line) - marker.end(marker.lastindex)
        title.meta["characters_after"] = after
    state.line = line + 1
    if indenting:
        indent = state.sCount[line] + _INDENT
        _read_body(state, line + 1, _end_of_indent(state, line + 1, end, indent), indent)
    return True


def _in_sentence(state: StateBlock, line: int, text: str) -> bool:
    """Whether a value has its own line only because a sentence was wrapped there."""
    if text.strip(FILLER) != Role.VALUE or not 0 < line < state.lineMax - 1:
        return False
    before, after = _text(state, line - 1)[-1:], _text(state, line + 1)[:1]
    return (before.isalpha() or before == ",") and after.islower()


def _labelled(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A block that starts after a label, and goes on in indented lines."""
    label = _LABEL.match(state.src, _start(state, line), state.eMarks[line])
    if not label or state.is_code_block(line):
        return False
    if silent:
        return True
    saved = state.bMarks[line], state.tShift[line], state.sCount[line]
    indent = state.sCount[line] + (_INDENT if label[0][0] == "[" else min(len(label[0]), _INDENT))
    state.bMarks[line], state.tShift[line], state.sCount[line] = label.end(), 0, indent
    state.line = line + 1
    _read_body(state, line, end, indent, is_lazy=True)
    state.bMarks[line], state.tShift[line], state.sCount[line] = saved
    return True


def _end_of_indent(state: StateBlock, line: int, end: int, indent: int) -> int:
    while line < end and (state.isEmpty(line) or state.sCount[line] >= indent):
        line += 1
    return line


def _read_body(state: StateBlock, line: int, end: int, indent: int, is_lazy: bool = False) -> None:
    """A lazy body's paragraphs may go on without their indent."""
    saved, reached = (state.blkIndent, state.lineMax), state.line
    state.blkIndent, state.lineMax = indent, state.lineMax if is_lazy else end
    state.push("body_open", "", 1).map = [line, end]
    state.md.block.tokenize(state, line, end)
    state.push("body_close", "", -1)
    state.blkIndent, state.lineMax = saved
    state.line = max(state.line, reached)


def _list_at_any_indent(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    saved, state.listIndent = state.listIndent, -1
    found = list_block(state, line, end, silent)
    state.listIndent = saved
    return found


def _paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """CommonMark's paragraph or underlined heading, but one that may end sooner."""
    saved, state.lineMax = state.lineMax, _paragraph_end(state, line)
    is_heading = state.lineMax < end and _is_underline(state, state.lineMax)
    found = is_heading and lheading(state, line, state.lineMax + 1, silent)
    found = found or paragraph(state, line, end, silent)
    state.lineMax = saved
    return found


def _paragraph_end(state: StateBlock, first: int) -> int:
    """Without indented code, as in MDX, a block at any depth ends it. A long one ends at a <br>."""
    saved, state.parentType = state.parentType, "paragraph"
    rules = state.md.block.ruler.getRules("paragraph")
    line = first + 1
    while line < state.lineMax and not state.isEmpty(line):
        may_start = state.sCount[line] >= 0 and not state.is_code_block(line)
        if may_start and any(rule(state, line, state.lineMax, True) for rule in rules):
            break
        before = state.src[state.bMarks[line - 1] : state.eMarks[line - 1]]
        if _is_underline(state, line):
            break
        if state.bMarks[line] - state.bMarks[first] > _LONG_PARAGRAPH and _HARD_BREAK.search(
            before
        ):
            break
        line += 1
    state.parentType = saved
    return line


def _is_underline(state: StateBlock, line: int) -> bool:
    is_level = 0 <= state.sCount[line] - state.blkIndent < _INDENT
    return is_level and bool(re.fullmatch("=+|-+", _text(state, line)))
