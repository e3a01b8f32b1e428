"""Sentences that are not in the source language, and that a model would only mangle."""

from anaphor.discourse.words import split_words
from anaphor.languages import load_language
from anaphor.text.identification import likeliest_language

_FEWEST = 4  # words; fewer fit too many languages
_FAMILIAR = 0.2  # the share of function words at which no identifier need be asked
_PRIOR, _SURE = 200.0, 0.95


def foreign_language(text: str, source: str, target: str) -> str:
    """The code of its language, if that is surely another than `source`."""
    function_words = load_language(source).words.function_words
    words = [word for word in split_words(text) if word.text.isalpha()]
    # Names are in no language, so it takes words in lower case, or in a script with no case.
    plain = sum(1 + len(word.text) // 8 for word in words if not word.text[0].isupper())
    familiar = {word.lower for word in words} & function_words
    if not function_words or len(words) + plain < _FEWEST + 2 or plain < 2:
        return ""
    if len(familiar) > 1 and len(familiar) >= _FAMILIAR * len(words):
        return ""
    code, share = likeliest_language(text, {source: _PRIOR, target: _PRIOR / 4})
    return code if code != source and share >= _SURE else ""
