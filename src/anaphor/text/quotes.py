"""Sets quotation marks, and the spaces around marks, as a language does."""

import re

from anaphor.languages import load_language
from anaphor.languages.quotation import quotation_marks
from anaphor.text.scripts import is_cjk

_OPENING = r"(?:^|(?<=[\s(\[/–—¿¡]))"
_SINGLE = re.compile(
    r"""(?:^|(?<=[\s(\["“„«「]))['‘‚](?=\w)((?:[^'‘’]|(?<=\w)['’](?=\w))+)['‘’](?!\w)"""
    "|『([^『』]+)』"
)
_DOUBLE = re.compile(
    rf"""({_OPENING}["“”„«»](?=\S)|(?:(?<=[:,])|(?<=\w['’]))["“„«](?=\w)|「)|["“”„«»」]"""
)
_ROOMY = re.compile(r"«\s([^«»]+)\s»")  # as French sets them


def has_quotes(text: str) -> bool:
    """Say whether a text holds quotation marks, and not only apostrophes."""
    return bool(_DOUBLE.search(text) or _SINGLE.search(text))


def set_quotes(text: str, language: str) -> str:
    """Give a text its language's quotation marks.

    Each mark is judged by its neighbours, as its partner may be in another sentence.
    """
    if not (marks := quotation_marks(language)):
        return text
    text, is_open = _ROOMY.sub(r"«\1»", _respaced(text, language, "")), False

    def double(match: re.Match[str]) -> str:
        nonlocal is_open
        before, after = text[match.start() - 1 : match.start()], text[match.end() :][:1]
        is_inches = before.isdigit() and after in (" ", "-")
        is_acronym = "א" <= before <= "ת" and "א" <= after <= "ת"  # Hebrew's gershayim
        if match[0] == '"' and (is_inches or is_acronym) and not is_open:
            return match[0]
        if match[0] in '"“' and (is_cjk(before) or is_cjk(after)):  # no space shows the side
            is_open = match[0] == "“" or (not is_open and after.isalnum())
        else:
            is_open = bool(match[1])
        return marks[not is_open]

    def single(match: re.Match[str]) -> str:
        return f"{marks[2]}{match[1] or match[2]}{marks[3]}"

    text = _SINGLE.sub(single, _DOUBLE.sub(double, text))
    if load_language(language).comma_after_quote:
        text = re.sub(rf",({marks[3]}?{marks[1]})(?= )", r"\1,", text)
    return text


def set_apostrophes(text: str, apostrophe: str) -> str:
    """Replace the apostrophes inside words. None changes if `apostrophe` is empty."""
    return re.sub(r"(?<=\w)['’](?=\w)", apostrophe, text) if apostrophe else text


def join_elisions(text: str, language: str) -> str:
    """Remove the space that a model copies with a term, as in "l' arbre"."""
    letters = load_language(language).inflection.eliding
    pattern = rf"(?i)(?:(?<=\b\w['’])|(?<=qu['’])) (?=[{letters}])"
    return re.sub(pattern, "", text) if letters else text


def set_spaces(text: str, language: str) -> str:
    """Put in the no-break spaces that a language has beside some marks: "Viens !"."""
    return _respaced(text, language, "\u00a0")


def _respaced(text: str, language: str, space: str) -> str:
    """Set the space beside each mark that takes one. Those in "10:30" and ":-)" take none."""
    own = load_language(language)
    if marks := re.escape(own.spaced_marks):
        text = re.sub(rf"(?<=[^\s(\[{marks}])\s?(?=[{marks}]+(?![^\s.,\]\"”»]))", space, text)
        text = re.sub(r"(?<=\d)\s?(?=%)", space, text)
    if own.spaces_quotes:
        opening, closing = map(re.escape, own.quotes[:2])
        text = re.sub(rf"(?<={opening})\s?(?=\S)|(?<=\S)\s?(?={closing})", space, text)
    return text
