"""Tells a target noun's gender from its spelling."""

from functools import cache

from anaphor.languages import load_language


class NounGenders:
    def __init__(self, code: str) -> None:
        nouns = load_language(code).nouns
        self.whole, self.heads, self.endings = (
            {word: frozenset(genders.split()) for genders, own in table.items() for word in own}
            for table in (nouns.whole, nouns.heads, nouns.endings)
        )

    def __call__(self, noun: str, source: str = "") -> frozenset[str]:
        """Return the genders that a dictionary form can have, by its longest known end; none if it
        has no such end.

        An ending says nothing of a word that is borrowed from the `source`: "das Feature".
        """
        word = noun.lower().rpartition("-")[2]
        if word in self.whole:
            return self.whole[word]
        is_borrowed = any(word.endswith(own) for own in source.lower().split()[-1:])
        for i in range(len(word)):
            # One letter is no first part of a compound: "Kreis" is no "Reis".
            if i != 1 and word[i:] in self.heads:
                return self.heads[word[i:]]
            if i > 1 and word[i:] in self.endings and not is_borrowed:
                return self.endings[word[i:]]
        return frozenset()


@cache
def noun_genders(code: str) -> NounGenders:
    return NounGenders(code)
