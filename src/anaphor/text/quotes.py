"""Quotation marks as a language sets them."""

import re

from anaphor.languages import load_language

_OPENING = r"(?:^|(?<=[\s(\[/–—]))"
_SINGLE = re.compile(
    r"""(?:^|(?<=[\s(\["“„]))['‘‚](?=\w)((?:[^'‘’]|(?<=\w)['’](?=\w))+)['‘’](?!\w)"""
)
_DOUBLE = re.compile(rf"""({_OPENING}["“”„«»](?=\S)|(?<=[:,])["“„](?=\w))|["“”„«»]""")


def has_quotes(text: str) -> bool:
    return bool(_DOUBLE.search(text) or _SINGLE.search(text))


def set_quotes(text: str, language: str) -> str:
    """Each mark is judged by its neighbours, as its partner may be in another sentence."""
    if not (marks := load_language(language).quotes):
        return text
    is_open = False

    def double(match: re.Match[str]) -> str:
        nonlocal is_open
        is_inches = match[0] == '"' and re.fullmatch(
            r"\d\"[ -]", text[max(0, match.start() - 1) :][:3]
        )
        if is_inches and not is_open:
            return match[0]
        is_open = bool(match[1])
        return marks[not is_open]

    return _SINGLE.sub(lambda m: f"{marks[2]}{m[1]}{marks[3]}", _DOUBLE.sub(double, text))
