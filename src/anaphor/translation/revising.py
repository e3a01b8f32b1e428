"""Drafts with the pronouns that their context asks for."""

from collections.abc import Mapping

from anaphor.discourse.history import Entry
from anaphor.discourse.pronouns.revision import revise_pronouns
from anaphor.discourse.pronouns.unbound import neutralise_unbound
from anaphor.model.inputs import SourceSentence
from anaphor.translation.draft import Draft
from anaphor.translation.drafting import Drafter


def revise_drafts(
    drafter: Drafter, drafted: Mapping[Entry, tuple[SourceSentence, Draft]]
) -> dict[Entry, Draft]:
    """Each entry comes with its sentence and its draft, and is changed in place."""

    def rewrite(starts: Mapping[Entry, str]) -> dict[Entry, str]:
        sentences = [drafted[entry][0] for entry in starts]
        drafts = zip(starts, drafter.continued(sentences, list(starts.values())), strict=True)
        # A right pronoun is not worth a lost clause, term or number.
        return {e: new.as_context for e, new in drafts if new.faults <= drafted[e][1].faults}

    neutralise_unbound(drafter.engine, list(drafted))
    revise_pronouns(drafter.engine, list(drafted), rewrite)
    return {entry: drafter.revised(*own, entry.target) for entry, own in drafted.items()}
