"""Lowers the capitals that hide a common word from the model.

T5 has a piece for "spoon" but none for "Spoon", which it then takes for a name, or for anything. A
sentence gives it enough else to go on.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from anaphor.languages import load_language
from anaphor.text.hints import SourceSentence
from anaphor.text.spans import patch
from anaphor.text.words import Word, split_words


def lower_rare_capitals(
    sentence: SourceSentence, code: str, is_word: Callable[[str], bool]
) -> SourceSentence:
    """Lower the capitals of a label, if the model knows its words only in lower case."""
    language, words = load_language(code), split_words(sentence.text)
    names, first, second = language.names, words.at(0), words.at(1)
    if second.text.isdigit() and first.lower in names.surnames:  # "Page 3" is no person
        return _lowered(sentence, [first])
    if not first.text.istitle() or not sentence.is_impersonal:
        return sentence
    capitals = [word for word in words if word.text.istitle() and len(word.text) > 1]
    if any(w.text.islower() and w.lower not in language.words.function_words for w in words):
        capitals = [] if second.text.istitle() else [first]  # the others are those of names
    named = {hint.start for hint in sentence.hints if hint.kind == "name"}
    are_common = all(
        (is_word(word.lower) or is_word(word.lower.removesuffix("s")))
        and not (
            word.start in named or word.lower in names.first_names or word.lower in names.surnames
        )
        for word in capitals
    )
    is_hidden = are_common and not all(is_word(word.text) for word in capitals)
    return _lowered(sentence, capitals) if is_hidden else sentence


def _lowered(sentence: SourceSentence, words: Sequence[Word]) -> SourceSentence:
    return replace(sentence, text=patch(sentence.text, ((*word[:2], word.lower) for word in words)))


def with_opening_capital(source: str, translation: str) -> str:
    """Give a translation an opening capital if its source has one. A word such as "iPhone" keeps
    its spelling."""
    own, first = split_words(source).at(0), split_words(translation).at(0)
    if own.text.istitle() and first.text.islower():
        return patch(translation, [(first.start, first.start + 1, first.text[0].upper())])
    return translation
