"""Chooses a draft's pronouns again, in the light of the earlier sentences.

A search that reads context drops clauses of long sentences, and costs more than twice as much. So
a sentence is translated alone, and context decides only among the forms of its pronouns. Where
other words agree with a pronoun, the sentence is then written again from it on.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from anaphor.backends.neural.pronouns.choices import apply_choice, changes, new_opening
from anaphor.backends.neural.pronouns.history import ContextSentence, reach
from anaphor.backends.neural.pronouns.slots import Slot
from anaphor.backends.neural.pronouns.weigher import Question, Weigher
from anaphor.engine.protocol import Engine

# Gives each entry's translation from this start on, if there is a sound one.
Rewrite = Callable[[Mapping[ContextSentence, str]], dict[ContextSentence, str]]
_Open = dict[ContextSentence, list[Slot]]
_REWORDING = 2.0  # nats that a new sentence may lose to the old one, whose pronoun was worse


def revise_pronouns(engine: Engine, entries: Sequence[ContextSentence], rewrite: Rewrite) -> None:
    """Revise the sentences in rounds of one batch each. A sentence waits for those in its context
    that may still change, so a chain of pronouns holds however long it is."""
    if not entries:
        return
    weigher = Weigher(engine, own_drafts=True)
    entries = [entry for entry in entries if weigher.finder.has_choice(*entry.pair)]
    final_after: dict[ContextSentence, int] = {}
    rounds: dict[int, _Open] = defaultdict(dict)
    for entry, slots in _open_slots(weigher, dict.fromkeys(entries, 0)):
        read = entry.context[-reach([e.source for e in entry.context], weigher.language) :]
        final_after[entry] = 1 + max((final_after.get(e, 0) for e in read), default=0)
        rounds[final_after[entry]][entry] = slots
    for _, batch in sorted(rounds.items()):
        while batch:
            batch = _revise(weigher, batch, rewrite)


def _open_slots(
    weigher: Weigher, done: Mapping[ContextSentence, int]
) -> Iterator[tuple[ContextSentence, list[Slot]]]:
    """Find the slots with a choice that stand after the characters which are `done`."""
    for entry, found in zip(done, weigher.find([entry.pair for entry in done]), strict=True):
        if slots := [s for s in found.slots if s.has_choice and s.target[0] >= done[entry]]:
            yield entry, slots


def _question(entry: ContextSentence, slots: Sequence[Slot] = ()) -> Question:
    return Question(entry.pair, slots, [other.pair for other in entry.context])


def _revise(weigher: Weigher, batch: _Open, rewrite: Rewrite) -> _Open:
    """Revise one batch, and return the slots that stand after a new start and so have yet to be
    weighed."""
    answers = weigher.weigh([_question(entry, slots) for entry, slots in batch.items()])
    starts = {}
    for (entry, slots), (verdicts, _) in zip(batch.items(), answers, strict=True):
        choice = tuple(verdict.suggested for verdict in verdicts)
        if not weigher.grammar.predicates_agree:
            entry.target = apply_choice(entry.target, slots, choice, weigher.grammar)
        elif changed := changes(slots, choice):
            starts[entry] = new_opening(entry.target, *changed[0], weigher.grammar)
    if not starts:
        return {}
    write_again(weigher, starts, rewrite)
    return dict(_open_slots(weigher, {entry: len(start) for entry, start in starts.items()}))


def write_again(weigher: Weigher, starts: Mapping[ContextSentence, str], rewrite: Rewrite) -> None:
    """Translate each sentence again from the given start on, unless the result is far less
    likely."""
    if not starts:
        return
    written = rewrite(starts)
    costs = weigher.costs(list(map(_question, written)), list(written.values()))
    for entry, cost in zip(written, costs, strict=True):
        if cost <= _REWORDING:
            entry.target = written[entry]
