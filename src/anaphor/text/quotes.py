"""Quotation marks, and the spaces around marks, as a language sets them."""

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
    text, is_open = _respaced(text, language, ""), False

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


def set_apostrophes(text: str, apostrophe: str) -> str:
    """Those inside words; none changes if `apostrophe` is empty."""
    return re.sub(r"(?<=\w)['’](?=\w)", apostrophe, text) if apostrophe else text


def join_elisions(text: str, language: str) -> str:
    """A model that copies a term copies the space before it too: "l' arbre"."""
    letters = load_language(language).inflection.eliding
    pattern = rf"(?i)(?:(?<=\b\w['’])|(?<=qu['’])) (?=[{letters}])"
    return re.sub(pattern, "", text) if letters else text


def set_spaces(text: str, language: str) -> str:
    return _respaced(text, language, "\u00a0")


def _respaced(text: str, language: str, space: str) -> str:
    """A mark inside a word is none of ours: "10:30", ":-)"."""
    own = load_language(language)
    if marks := re.escape(own.spaced_marks):
        text = re.sub(rf"(?<=[^\s(\[{marks}])\s?(?=[{marks}]+(?![^\s.,\]\"”»]))", space, text)
        text = re.sub(r"(?<=\d)\s?(?=%)", space, text)
    if own.spaces_quotes:
        opening, closing = map(re.escape, own.quotes[:2])
        text = re.sub(rf"(?<={opening})\s?(?=\S)|(?<=\S)\s?(?={closing})", space, text)
    return text
