"""A word that addresses someone at another level than the document's.

It takes a quotation for the writer's own, and may miss a rare verb in a command with no pronoun.
"""

from collections.abc import Iterator

from anaphor.discourse.address import address_reader
from anaphor.text.finding import Finding
from anaphor.text.hints import SourceSentence
from anaphor.text.words import split_words


class AddressRule:
    def __init__(self, source_language: str, target_language: str) -> None:
        self.reader = address_reader(source_language, target_language)

    def __call__(self, sentence: SourceSentence, translation: str) -> Iterator[Finding]:
        if not sentence.address or (sentence.address == "group" and self.reader.is_group_formal):
            return
        wanted = "formal" if sentence.address == "formal" else "informal"
        shown = self.reader.forms(sentence.text, translation)
        for word in split_words(translation):
            if word.start in shown and (shown[word.start] == "formal") != (wanted == "formal"):
                yield Finding("address", f'"{word.text}" is not {wanted}', word.start)
                return
        verb = wanted == "formal" and self.reader.informal_command(sentence.text, translation)
        if verb:
            yield Finding("address", f'"{verb.text}" is not formal', verb.start)
