"""The inside of a Markdown paragraph, heading or cell."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from anaphor.formats.document import MAX_NESTING, Document, ReadOptions, check_nesting
from anaphor.formats.markup.html import INLINE, KEPT
from anaphor.formats.markup.html_tokens import VOID
from anaphor.text.builder import Builder
from anaphor.text.passage import Passage, Tag, render

Rule = Callable[[StateInline, bool], bool]
_MATH = r"\$\$[^$]{1,2000}\$\$|\$(?![\s{])[^$\n]{1,300}(?<!\s)\$(?!\d)"
_MATH_OR_NOTE = re.compile(_MATH + r"|\[\^[^\]\s]{1,100}\]")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_EMPHASIS = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "s"}
_SIGNS = re.compile(r"[\\`*_\[\]<>|~#$]|&(?=#?\w+;|\w*$)|(?<=^)(?=[-+=])|(?<=\s)(?=[-+=]+$)")


def _recording(rule: Rule) -> Rule:
    """Inline tokens have no offsets, so note how the source spells what a rule takes."""

    def recorded(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not rule(state, silent):
            return False
        if not silent and state.tokens and "raw" not in state.tokens[-1].meta:
            token = state.tokens[-1]
            token.meta["raw"] = state.src[start : state.pos]
            if token.type == "link_close" and token.markup != "autolink":
                stop = state.md.helpers.parseLinkLabel(state, start, True)
                token.meta["label"] = state.src[start + 1 : stop]
        return True

    return recorded


def _extensions(state: StateInline, silent: bool) -> bool:
    """Mathematics and footnote marks, which are kept as code is."""
    if match := _MATH_OR_NOTE.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("math" if match[0][0] == "$" else "note", "", 0).meta["raw"] = match[0]
        state.pos = match.end()
    return bool(match)


@cache
def make_parser() -> MarkdownIt:
    # Past its own limit the parser drops text in silence, so ours must be reached first.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10})
    parser.enable(["table", "strikethrough"]).disable("text_join")
    parser.core.ruler.disable("inline")  # run later, on blocks whose length has been checked
    ruler = parser.inline.ruler
    rules = dict(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
    for name in ("backticks", "link", "image", "autolink"):
        ruler.at(name, _recording(rules[name]))
    ruler.before("link", "extensions", _extensions)
    return parser


def escape(text: str) -> str:
    """Any run of new text may come to start a line, or to stand next to markup."""
    text = _SIGNS.sub(lambda sign: "\\" + sign[0], text)
    return re.sub(r"^(\d+)([.)](?:\s|$))", r"\1\\\2", text)


def read_inline(
    parser: MarkdownIt,
    content: str,
    references: dict[str, object],
    line: int,
    margin: str,
    in_table: bool,
    options: ReadOptions,
) -> Document[str]:
    """The block's passage, then one for each image's description."""
    try:
        tokens = parser.inline.parse(content, parser, references, [])
    except RecursionError:
        tokens = [Token("text", "", 0, level=MAX_NESTING + 1)]
    check_nesting(max((token.level for token in tokens), default=0), options, line)
    builder = Builder(line)
    images: dict[str, Token] = {}
    kept: list[Token] = []  # an autolink, or an HTML element whose content is not text
    for i, token in enumerate(tokens):
        if kept or _opens_kept(token, tokens, i):
            kept.append(token)
            if len(kept) > 1 and _closes(kept[0], token):
                builder.atom(token.meta.get("raw") or "".join(map(_source, kept)))
                kept = []
        elif token.type == "image":
            images[_source(token)] = token
            builder.atom(_source(token))
        elif token.type == "hardbreak":
            builder.line_break(("\\" if "\\\n" in content else "  ") + margin)
        else:
            _add(builder, token)
    descriptions = [Passage(" ".join(image.content.split()), line) for image in images.values()]

    def write(translations: Sequence[Passage | None]) -> str:
        renewed = {
            raw: "![" + render(new, escape) + _target(raw[1:], image.content)
            for (raw, image), new in zip(images.items(), translations[1:], strict=True)
            if new
        }

        def markup(raw: str) -> str:
            raw = renewed.get(raw, raw)
            return raw.replace("|", "\\|") if in_table else raw

        if translations[0] is None:
            written = content
            for old, new in renewed.items():
                written = written.replace(old, new)
            return markup(written).replace("\n", margin)
        passage = translations[0]
        # Emphasis with nothing in it would show as asterisks.
        passage.tags = [t for t in passage.tags if t.start < t.end or t.open.strip("*_~")]
        for at in {tag.start for tag in passage.tags if tag.open[0] == "["}:
            if passage.text[at - 1 : at] == "!":  # or the link would become an image
                passage.raw.setdefault(at - 1, "\\!")
        written = render(passage, escape, markup)
        wanted = sum(tag.open in _EMPHASIS for tag in passage.tags)
        if wanted and _count_emphasis(parser, written, references) < wanted:
            # Whether a sign means emphasis depends on its neighbours, which have changed.
            passage.tags = list(map(_as_html, passage.tags))
            written = render(passage, escape, markup)
        return written

    return Document([builder.finish(), *descriptions], write)


def _count_emphasis(parser: MarkdownIt, text: str, references: dict[str, object]) -> int:
    tokens = parser.inline.parse(text, parser, references, [])
    return sum(token.type in ("em_open", "strong_open", "s_open") for token in tokens)


def _as_html(tag: Tag) -> Tag:
    name = _EMPHASIS.get(tag.open)
    return tag._replace(open=f"<{name}>", close=f"</{name}>") if name else tag


def _target(link: str, label: str) -> str:
    """What follows a link's words. If they are also its reference, that is now spelt out."""
    tail = link[1 + len(label) :]
    return (f"][{label}]" if tail in ("]", "][]") else tail).replace("\n", " ")


def _source(token: Token) -> str:
    if token.type == "link_open":
        return "["
    if token.type == "link_close":
        return _target(token.meta["raw"], token.meta.get("label", ""))
    if token.type in ("softbreak", "hardbreak"):
        return " "
    is_literal = token.type in ("text", "html_inline")
    return (token.content if is_literal else token.meta.get("raw", token.markup)).replace("\n", " ")


def _opens_kept(token: Token, tokens: list[Token], i: int) -> bool:
    if token.type == "link_open":
        return token.markup == "autolink"
    tag = _TAG.match(token.content) if token.type == "html_inline" else None
    if not tag or tag[1]:
        return False
    refused = re.search(r"""translate=["']?no|notranslate""", token.content)
    is_kept = refused or tag[2].lower() in KEPT | {"script", "style"}
    return bool(is_kept) and any(_closes(token, later) for later in tokens[i + 1 : i + 200])


def _closes(first: Token, token: Token) -> bool:
    if first.type == "link_open":
        return token.type == "link_close"
    opening, closing = _TAG.match(first.content), _TAG.match(token.content)
    if token.type != "html_inline" or not opening or not closing:
        return False
    return bool(closing[1]) and closing[2].lower() == opening[2].lower()


def _add(builder: Builder, token: Token) -> None:
    raw = _source(token)
    tag = _TAG.match(raw) if token.type == "html_inline" else None
    name = tag[2].lower() if tag else token.tag
    if token.type in ("text", "softbreak"):
        builder.text(raw)
    elif token.type == "text_special":
        builder.spelt(token.content, raw)
    elif token.type in ("code_inline", "math") or name == "img":
        builder.atom(raw)
    elif name == "br":
        builder.line_break(raw)
    elif token.nesting > 0 or (tag and not tag[1] and name in INLINE):
        builder.open(name, raw)
    elif token.nesting < 0 or (tag and tag[1]):
        builder.close(name, raw)
    elif tag and name not in VOID and name not in KEPT:
        builder.atom(raw)  # such as <name>, which stands for a word
    else:
        builder.place(raw)
