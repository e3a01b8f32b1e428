"""markdown-it, set up to keep the source's spelling and to know what sites add to CommonMark."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from anaphor.formats.document import MAX_NESTING
from anaphor.formats.markup.markdown_blocks import add_block_rules
from anaphor.formats.markup.markdown_code import INLINE_MATH
from anaphor.formats.markup.masking import ROLES

_Rule = Callable[[StateInline, bool], bool]
# Escaped brackets are mathematics only around a symbol, or around what has TeX's signs.
_MATH = re.compile(rf"{INLINE_MATH}|\\\((?=([^\n]{{1,300}}?)\\\))|\\\[(?=([^\n]{{1,300}}?)\\\])")
_TEX_SIGN = re.compile(r"[_^=\\+]|^\s*[A-Za-z]\s*$")
_BEFORE_MASK = re.compile(rf"\\[{ROLES}]")
_NOTE = re.compile(r"\[\^[^\]\s]{1,100}\]|\[-?@[^\[\]]{1,200}\](?![(\[])")  # or a citation
_ATTRIBUTES = re.compile(r"\{(?::| ?[#.]| ?[\w-]+=)[^{}\n]{0,300}\}")


def _recording(rule: _Rule) -> _Rule:
    """Inline tokens have no offsets, so note how the source spells what a rule takes."""

    def recorded(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not rule(state, silent):
            return False
        if not silent and not state.pending:  # backticks that close nothing are only text
            token = state.tokens[-1]
            if attributes := _ATTRIBUTES.match(state.src, state.pos, state.posMax):
                state.pos = attributes.end()
            token.meta["raw"] = state.src[start : state.pos]
            if token.type == "link_close" and token.markup != "autolink":
                stop = state.md.helpers.parseLinkLabel(state, start, True)
                token.meta["label"] = state.src[start + 1 : stop]
        return True

    return recorded


def _extensions(state: StateInline, silent: bool) -> bool:
    """Mathematics and footnote marks, which are kept as code is."""
    if _BEFORE_MASK.match(state.src, state.pos):  # it has nothing to escape
        state.pending += "" if silent else "\\"
        state.pos += 1
        return True
    if note := _NOTE.match(state.src, state.pos, state.posMax):
        kind, end = "note", note.end()
    elif math := _MATH.match(state.src, state.pos, state.posMax):
        kind, end = "math", math.end()
        if bracketed := math[1] or math[2]:
            if not _TEX_SIGN.search(bracketed):
                return False
            end += len(bracketed) + 2
    else:
        return False
    if not silent:
        state.push(kind, "", 0).meta["raw"] = state.src[state.pos : end]
    state.pos = end
    return True


@cache
def make_parser(*, is_mdx: bool) -> MarkdownIt:
    # Past its own limit the parser drops text in silence, so ours must be reached first.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10})
    parser.enable(["table", "strikethrough"]).disable("text_join")
    parser.core.ruler.disable("inline")  # run later, on blocks whose length has been checked
    add_block_rules(parser, is_mdx=is_mdx)
    ruler = parser.inline.ruler
    rules = dict(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
    for name in ("backticks", "link", "image", "autolink"):
        ruler.at(name, _recording(rules[name]))
    ruler.before("escape", "extensions", _extensions)
    return parser
