"""A draft's pronouns chosen again, in the light of the earlier sentences.

A search that reads context drops clauses of long sentences, and costs more than twice as much. So
a sentence is translated alone, and context decides only among the forms of its pronouns.
"""

from collections import defaultdict
from collections.abc import Sequence

from anaphor.discourse.history import Entry
from anaphor.discourse.pronouns.choices import apply_choice
from anaphor.discourse.pronouns.slots import Slot
from anaphor.discourse.pronouns.weigher import Question, Weigher
from anaphor.engine.protocol import Engine


def revise_pronouns(engine: Engine, entries: Sequence[Entry]) -> None:
    """In rounds, each one batch. An entry waits for those in its context that may still change, so
    a chain of pronouns holds however long it is."""
    entries = [entry for entry in entries if entry.context]
    if not entries:
        return
    weigher = Weigher(engine, own_drafts=True)
    entries = [entry for entry in entries if weigher.finder.has_choice(*entry.pair)]
    final_after: dict[Entry, int] = {}
    rounds: dict[int, dict[Entry, list[Slot]]] = defaultdict(dict)
    for entry, found in zip(entries, weigher.find([e.pair for e in entries]), strict=True):
        if slots := [slot for slot in found.slots if len({form for _, form in slot.forms}) > 1]:
            final_after[entry] = 1 + max(final_after.get(other, 0) for other in entry.context)
            rounds[final_after[entry]][entry] = slots
    for _, batch in sorted(rounds.items()):
        questions = [Question(e.pair, batch[e], [other.pair for other in e.context]) for e in batch]
        for entry, (verdicts, _) in zip(batch, weigher.weigh(questions), strict=True):
            choice = tuple(verdict.suggested for verdict in verdicts)
            entry.target = apply_choice(entry.target, batch[entry], choice)
