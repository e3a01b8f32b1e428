"""Sets a draft as its source and its language ask: capitals, numbers, spelling and marks."""

import re

import regex

from anaphor.languages import Languages, load_language
from anaphor.languages.tags import likely_subtags, primary_language
from anaphor.text.normalisation import is_all_capitals, plain_typography
from anaphor.text.quotes import has_quotes, set_apostrophes, set_quotes, set_spaces
from anaphor.text.values.writing import value_writer
from anaphor.text.words import WORD

_WITHOUT_SHARP_S = {("de", "CH"), ("de", "LI")}
_QUOTED = re.compile(r'(?<!\S)"\w[^"]*\w"')  # as a model may set a title that its source left bare
_INVERTED = {"?": "¿", "!": "¡"}  # the marks that open a question and an exclamation in Spanish


def set_typography(source: str, draft: str, languages: Languages) -> str:
    """Return a draft with the source's capitals and apostrophes, and the target's typography."""
    text, language = " ".join(draft.split()), languages[1]
    if is_all_capitals(source):
        is_dotted = primary_language(language) in ("tr", "az")  # their capital of "i" is "İ"
        text = (text.replace("i", "İ") if is_dotted else text).upper()
    if values := value_writer(*languages):
        text = values.respell(source, text)
    if text == plain_typography(source):
        return _with_opening_marks(" ".join(source.split()), language)
    text = _respelt(source, text, language)
    if has_quotes(source) or _QUOTED.search(text):
        text = set_quotes(text, language)
    is_curly = "’" in source and "'" not in source
    apostrophe = load_language(language).apostrophe or ("’" if is_curly else "")
    return set_apostrophes(set_marks(text, language), apostrophe)


def set_marks(sentence: str, language: str) -> str:
    """Set the marks around a sentence as its language does: "Marie !", or "¡María!"."""
    return _with_opening_marks(set_spaces(" ".join(sentence.split()), language), language)


def _with_opening_marks(sentence: str, language: str) -> str:
    """Open a Spanish question or exclamation that lacks its mark, and drop such marks elsewhere."""
    if primary_language(language) != "es":
        # Inside quotation marks they belong to Spanish words that are cited.
        return re.sub(r"\A([-–— ]*)[¿¡]+", r"\1", sentence)
    whole = re.fullmatch(r"([-–— ]*)([^¿?¡!]*\w[^¿?¡!]*)([?!]+)", sentence)
    if not whole:
        return sentence
    dash, words, closing = whole.groups()
    return f"{dash}{''.join(_INVERTED[mark] for mark in reversed(closing))}{words}{closing}"


def _respelt(source: str, text: str, language: str) -> str:
    """Give words today's spelling, and Swiss German's. A word copied from the source stays."""
    spellings = load_language(language).old_spellings
    if likely_subtags(language)[:3:2] in _WITHOUT_SHARP_S:
        spellings = {"ß": "ss"}
    if not any(re.search(old, text) for old in spellings):
        return text
    copied = set(WORD.findall(source))

    def respell(word: regex.Match[str]) -> str:
        new = word[0]
        for old, right in spellings.items() if new not in copied else ():
            new = re.sub(old, right, new)
        return new

    return WORD.sub(respell, text)
