"""A document's last sentences, which are the context of the next."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from anaphor.languages import load_language
from anaphor.text.pairs import SentencePair
from anaphor.text.words import split_words


@dataclass(eq=False)
class ContextSentence:
    """A sentence as the model reads it, with a translation that may still be revised."""

    source: str
    target: str
    context: Sequence["ContextSentence"] = ()  # oldest first

    @property
    def pair(self) -> SentencePair:
        return SentencePair(self.source, self.target)


class History:
    """Links each sentence that is added to the `size` sentences before it."""

    def __init__(self, size: int) -> None:
        self._recent: deque[ContextSentence] = deque(maxlen=size)

    def add(self, source: str, target: str) -> ContextSentence:
        sentence = ContextSentence(source, target, tuple(self._recent))
        self._recent.append(sentence)
        return sentence

    def clear(self) -> None:
        self._recent.clear()


def reach(sources: Sequence[str], code: str) -> int:
    """Count the earlier sentences back to the nearest that names a thing, or else all of them.

    The network tells a recent noun from an older one poorly, so older sentences only distract it.
    """
    language = load_language(code)
    classes, not_things = language.words, language.grammar.not_things
    for count, words in enumerate(map(split_words, reversed(sources)), 1):
        for i, word in enumerate(words):
            opens_phrase = word.lower in classes.articles or word.lower in classes.possessives
            if opens_phrase and not any(words.at(i + k).lower in not_things for k in (1, 2)):
                return count
    return len(sources)
