"""The settings at the top of a static site's page: YAML, TOML or JSON."""

import re

_FENCED = re.compile(
    r"\ufeff?(---|\+\+\+)[ \t]*+(?=[\r\n])(.*?)[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.S
)
_JSON = re.compile(r'\ufeff?\{[ \t]*[\r\n]\s*"[^"\r\n]+"\s*:.*?[\r\n]\}[ \t]*(?=[\r\n]|\Z)', re.S)
_KEY = r"""(?:[\w$@][\w$@./-]*|"[^"]+"|'[^']+') ?:(?:\s|$)"""
_YAML_LINE = re.compile(rf"(?:[\w-]+ ){{0,3}}{_KEY}|[\s\]}}]|-(?:\s|$)")


def front_matter_end(text: str) -> int:
    """0 if there is none: a page may also open with a rule, and have another further down."""
    if fenced := _FENCED.match(text):
        return fenced.end() if fenced[1] == "+++" or _is_yaml(fenced[2]) else 0
    return found.end() if (found := _JSON.match(text)) else 0


def _is_yaml(block: str) -> bool:
    lines = block.splitlines()[1:]
    settings = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    if not settings or not re.match(rf"\s*(?:{_KEY}|\{{(?![{{%]))", settings[0]):
        return False
    # "Note: ..." may well be prose, so a capitalised key needs more evidence.
    is_prose_like = settings[0][0].isupper()
    return not is_prose_like or (lines[0] == settings[0] and all(map(_YAML_LINE.match, settings)))
