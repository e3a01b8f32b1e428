"""Gives drafts the pronouns that their context asks for."""

from collections.abc import Mapping

from anaphor.backends.neural.draft import Draft
from anaphor.backends.neural.drafting import Drafter
from anaphor.backends.neural.pronouns.history import ContextSentence
from anaphor.backends.neural.pronouns.revision import revise_pronouns
from anaphor.backends.neural.pronouns.unbound import neutralise_unbound
from anaphor.languages import load_language
from anaphor.text.hints import SourceSentence
from anaphor.text.words import split_words


def revise_drafts(
    drafter: Drafter, drafted: Mapping[ContextSentence, tuple[SourceSentence, Draft]]
) -> dict[ContextSentence, Draft]:
    """Choose the pronouns of each draft in its context. The keys are changed in place."""

    def rewrite(starts: Mapping[ContextSentence, str]) -> dict[ContextSentence, str]:
        sentences = [drafted[entry][1].source or drafted[entry][0] for entry in starts]
        drafts = zip(starts, drafter.continued(sentences, list(starts.values())), strict=True)
        # A right pronoun is not worth a lost clause, term or number.
        return {e: new.as_context for e, new in drafts if new.faults <= drafted[e][1].faults}

    neutralise_unbound(drafter.engine, list(drafted), rewrite)
    # Such a pronoun mostly stands for the term, and context would only lead it to another noun.
    reads = drafter.engine.config.context
    after_terms = [e for e in drafted if reads and _follows_term(drafted[e][0], drafter.language)]
    for entry in after_terms:
        entry.context = ()
    revise_pronouns(drafter.engine, [*after_terms, *(e for e in drafted if e.context)], rewrite)
    return {entry: drafter.revised(*own, entry.target) for entry, own in drafted.items()}


def _follows_term(sentence: SourceSentence, code: str) -> bool:
    """Say whether a sentence's first "it" or "they" is in a clause after one with a term."""
    pronouns = load_language(code).grammar.words
    first = next((word.start for word in split_words(sentence.text) if word.lower in pronouns), 0)
    return any(h.kind == "term" and "," in sentence.text[h.end : first] for h in sentence.hints)
