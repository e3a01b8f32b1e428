"""Finds a document's form of address, and the sentences that depart from it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from anaphor.discourse.address import address_reader
from anaphor.text.finding import Finding
from anaphor.text.pairs import SentencePair
from anaphor.text.words import Word, split_words


class AddressCheck:
    """Judges the address of a translation that was not told which level to use."""

    def __init__(self, source_language: str, target_language: str) -> None:
        self.reader = address_reader(source_language, target_language)

    def __call__(
        self, pairs: Sequence[SentencePair], formality: str
    ) -> Iterator[tuple[int, Finding]]:
        """Yield each finding with the index of its pair.

        Under `auto` the commoner level is the right one, or the first if they tie.
        """
        shown = [self._levels(*pair) for pair in pairs] if formality != "free" else []
        votes = Counter(level for levels in shown for level in levels)
        if not votes:
            return
        wanted = max(votes, key=votes.__getitem__) if formality == "auto" else formality
        for i, levels in enumerate(shown):
            for level, word in levels.items():
                if level == wanted:
                    continue
                message = f'"{word.text}" is not {wanted}'
                if formality == "auto":
                    counts = f"{votes[wanted]} against {votes[level]}"
                    message = f'"{word.text}" is {level}, but elsewhere it is {wanted} ({counts})'
                yield i, Finding("address", message, word.start)

    def _levels(self, source: str, target: str) -> dict[str, Word]:
        """Map each level that the translation shows to the first word that shows it."""
        forms, found = self.reader.forms(source, target), dict[str, Word]()
        for word in split_words(target):
            if word.start in forms:
                found.setdefault("formal" if forms[word.start] == "formal" else "informal", word)
        if not found and (verb := self.reader.informal_command(source, target)):
            found["informal"] = verb
        return found
