"""Drafts revised in the light of earlier sentences, and still in batches.

Only a sentence with an ambiguous pronoun reads its context, and it waits until that is final. So a
chain of pronouns holds however long it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from anaphor.documents.passage import Turn
from anaphor.documents.retry import Backend, Outcome, Request, as_read, rewritten


@dataclass(eq=False)
class Thread:
    """One document's last sentences. It carries them from one part of the document to the next."""

    turns: list[Turn] = field(default_factory=list)


def threads_of(documents: Iterable[str]) -> Iterable[Thread]:
    """The same thread for each run of equal ids."""
    last, thread = None, Thread()
    for document in documents:
        if document != last:
            last, thread = document, Thread()
        yield thread


@dataclass(eq=False)
class Step:
    """A sentence on its way from a draft to its final pronouns."""

    source: str  # as the model reads it
    outcome: Outcome
    request: Request | None = None  # None for a sentence of an earlier part
    before: Sequence["Step"] = ()
    wave: int = 0  # the one after which it is final

    @property
    def turn(self) -> Turn:
        return Turn(self.source, self.outcome.written or self.outcome.text or "")


class Waves:
    def __init__(self, backend: Backend, size: int) -> None:
        """`size`: the most earlier sentences that one reads."""
        self.backend, self.size = backend, size

    def step(self, request: Request, draft: Outcome, before: Sequence[Step] = ()) -> Step:
        return Step(as_read(request.text, self.backend.language), draft, request, before)

    def follow(self, steps: Sequence[Step], threads: Sequence[Thread]) -> None:
        """Revise sentences that are in order. `threads` has the document of each."""
        if not self.size:
            return
        pasts = {
            thread: [Step(source, Outcome(target)) for source, target in thread.turns]
            for thread in dict.fromkeys(threads)
        }
        for step, thread in zip(steps, threads, strict=True):
            if step.outcome.text is not None:  # what could not be translated is no context
                step.before = pasts[thread][-self.size :]
                pasts[thread].append(step)
        self.revise(steps)
        for thread, past in pasts.items():
            thread.turns = [step.turn for step in past[-self.size :]]

    def revise(self, steps: Sequence[Step]) -> None:
        """Each waits for those before it that may still change."""
        steps = [step for step in steps if step.before]
        if not steps:
            return
        reviser, waves = self.backend.reviser, defaultdict(list)
        for step, slots in zip(steps, reviser.find([step.turn for step in steps]), strict=True):
            if slots:
                step.wave = 1 + max(other.wave for other in step.before)
                waves[step.wave].append((step, slots))
        for _, wave in sorted(waves.items()):
            drafts = [step.turn for step, _ in wave]
            contexts = [[other.turn for other in step.before] for step, _ in wave]
            texts = reviser.choose(drafts, [slots for _, slots in wave], contexts)
            for (step, _), text in zip(wave, texts, strict=True):
                if step.request and text != step.turn.target:
                    step.outcome = rewritten(step.request, step.outcome, text)
