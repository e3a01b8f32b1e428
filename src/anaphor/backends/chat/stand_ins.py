"""Puts the words that a draft lacks into its source, for a second try.

A model that ignores a note about a term or about the address still copies a word that it reads:
"Close the Hahn", "Tell me about Ihr day".
"""

from collections.abc import Iterator, Sequence

from anaphor.backends.chat.tags import without_codes
from anaphor.discourse.address import address_reader
from anaphor.languages import Languages
from anaphor.rules.terms import TermsRule
from anaphor.text.finding import Finding
from anaphor.text.hints import Hint, SourceSentence
from anaphor.text.spans import Edit
from anaphor.text.words import split_words

_NOUN_PHRASE = 3  # words before a noun, among which its determiner stands


class StandIns:
    """Chooses the target's words that stand in a source, in one pair of languages."""

    def __init__(self, languages: Languages) -> None:
        self._reader = address_reader(*languages)
        self._terms = TermsRule(*languages)

    def edits(
        self, sentence: SourceSentence, findings: Sequence[Finding], missed: Sequence[Hint]
    ) -> list[Edit]:
        """List the changes to a source. There are none if a finding needs more than a word."""
        rules = {finding.rule for finding in findings}
        if not rules <= {"terms", "address"}:
            return []
        fitting = [term for term in missed if self._fits(sentence.text, term)]
        terms = [(term.start, term.end, without_codes(term.value)) for term in fitting]
        return [*(self._pronouns(sentence) if "address" in rules else ()), *terms]

    def missed(self, sentence: SourceSentence, draft: str) -> list[Hint]:
        """List the terms and names that a draft lacks."""
        return [hint for hint, _ in self._terms.missing(sentence, draft)]

    def _fits(self, source: str, term: Hint) -> bool:
        """Say whether a term can take the place of its source's words. A noun can only after a
        determiner or a preposition: in a verb's place it would be copied too, into nonsense."""
        classes = self._reader.source.words
        leads = (classes.determiners | classes.prepositions) - {classes.infinitive}
        if term.kind != "term" or not leads or not self._terms.forms.is_noun(term.value):
            return True
        before = (word.lower for word in split_words(source[: term.start])[::-1][:_NOUN_PHRASE])
        return next((own for own in before if own in classes.function_words), "") in leads

    def _pronouns(self, sentence: SourceSentence) -> Iterator[Edit]:
        """Put the pronouns of a sentence's address in the place of "you" and "your"."""
        source, address, level = self._reader.source, self._reader.target.address, sentence.address
        # A source with levels of its own has forms that tell more than these would.
        if source.address.pronouns or level not in address.possessives:
            return
        if level == "formal" and address.commands_have_pronoun:
            yield from self._after_verbs(sentence.text, address.pronouns[level])
        for word in split_words(sentence.text):
            if word.lower in source.grammar.addressing[:1]:  # "you", but not "yourself"
                yield word.start, word.end, address.pronouns[level]
            elif word.lower in source.grammar.addressing and word.lower in source.words.possessives:
                yield word.start, word.end, address.possessives[level]

    def _after_verbs(self, source: str, pronoun: str) -> Iterator[Edit]:
        """Put a pronoun after the verb of each command that has no "you": "Give Sie me that"."""
        for verb in () if self._reader.says_you(source) else self._reader.command_verbs(source):
            end = verb.end + len(f"'{verb.clitic}".rstrip("'"))
            yield verb.start, end, f"{source[verb.start : end]} {pronoun}"
