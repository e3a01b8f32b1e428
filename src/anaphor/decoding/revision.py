"""A draft's pronouns chosen again, in the light of the earlier sentences.

A search that reads context drops clauses of long sentences, and costs more than twice as much. So
a sentence is translated alone, and context decides only among the forms of its pronouns.
"""

from collections.abc import Sequence

from anaphor.decoding import weighing
from anaphor.decoding.linking import link
from anaphor.decoding.rivals import read_rivals, tempered
from anaphor.decoding.scoring import Case, Reader
from anaphor.decoding.slots import Finder, Slot
from anaphor.documents.passage import Turn


class Reviser:
    def __init__(self, reader: Reader) -> None:
        config = reader.model.config
        self.reader, self.margin = reader, config.neutral_margin
        self.finder = Finder(config.source_language, config.target_language, neutral=True)

    def find(self, drafts: Sequence[Turn]) -> list[list[Slot]]:
        """In each draft, the pronouns that could have another form."""
        chosen = [i for i, draft in enumerate(drafts) if self.finder.has_choice(*draft)]
        unclear = [i for i in chosen if self.finder.needs_links(*drafts[i])]
        links = dict(
            zip(unclear, link(self.reader.model, [drafts[i] for i in unclear]), strict=True)
        )
        found: list[list[Slot]] = [[] for _ in drafts]
        for i in chosen:
            slots = self.finder.find(*drafts[i], links.get(i)).slots
            found[i] = [slot for slot in slots if len({form for _, form in slot.forms}) > 1]
        return found

    def choose(
        self,
        drafts: Sequence[Turn],
        slots: Sequence[Sequence[Slot]],
        contexts: Sequence[Sequence[Turn]],
    ) -> list[str]:
        plans, cases = list(map(weighing.rivals, slots)), []
        for draft, own, choices, context in zip(drafts, slots, plans, contexts, strict=True):
            texts = [weighing.write(draft.target, own, choice) for choice in choices]
            here, there = [turn.source for turn in context], [turn.target for turn in context]
            cases.append(Case(draft.source, texts, here, there, [s.target[0] for s in own]))
        readings, texts = read_rivals(self.reader, cases), []
        for draft, own, choices, reading in zip(drafts, slots, plans, readings, strict=True):
            verdicts = weighing.weigh(own, choices, tempered(reading), self.margin)
            texts.append(weighing.write(draft.target, own, tuple(v.suggested for v in verdicts)))
        return texts
