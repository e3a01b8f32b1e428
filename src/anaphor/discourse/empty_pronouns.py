"""Tells from its sentence alone that an "it" may stand for nothing."""

from anaphor.languages import load_language
from anaphor.text.words import split_words

_PREDICATE = 4  # words after a pronoun


def may_be_empty(after: str, code: str) -> bool:
    """Say whether the words after a pronoun suggest that it stands for no noun: "it is late".

    A model often points to a noun even then.
    """
    grammar, words = load_language(code).grammar, split_words(f"it{after}")[1 : 1 + _PREDICATE]
    predicates = {*grammar.impersonal, *grammar.empty_subject}
    for i, word in enumerate(words):
        if word.before:
            break
        if word.lower in predicates or word.lower.removesuffix("s") in predicates:
            return True
        if i and word.lower in grammar.complementisers:
            return True
    return False
