"""Sentences translated in the light of earlier ones, and still in batches.

Only a sentence with an ambiguous pronoun reads its context, and it waits until that is translated.
So a chain of pronouns holds however long it is, and all else goes through in one batch.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from anaphor.documents.passage import Turn
from anaphor.documents.retry import Guarded, Outcome, Request, as_read
from anaphor.languages import load_language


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
class _Step:
    source: str  # as the model reads it
    request: Request | None = None  # None for a sentence of an earlier part
    before: Sequence["_Step"] = ()
    target: str = ""
    wave: int = 0


class Waves:
    def __init__(self, guarded: Guarded, size: int) -> None:
        """`size`: the most earlier sentences that one reads."""
        self.guarded, self.backend, self.size = guarded, guarded.backend, size
        words = load_language(self.backend.language).grammar.words
        # With no table of pronouns, any sentence may need its context.
        self.ambiguous = re.compile(rf"\b(?:{'|'.join(words)})\b" if words else "", re.IGNORECASE)

    def translate(
        self, requests: Sequence[Request], threads: Sequence[Thread], advance: Callable[[int], None]
    ) -> list[tuple[Request, Outcome]]:
        """Each request as it was made, with its context. `threads` has the document of each."""
        if not self.size:
            outcomes = self.guarded.translate(requests, advance)
            return [(request, outcomes[request]) for request in requests]
        pasts = {
            thread: [_Step(source, target=target, wave=-1) for source, target in thread.turns]
            for thread in dict.fromkeys(threads)
        }
        steps = [self._plan(r, pasts[thread]) for r, thread in zip(requests, threads, strict=True)]
        done = {}
        for wave in _schedule(steps):
            ready = [
                step.request._replace(context=_turns(step.before)) for step in wave if step.request
            ]
            outcomes = self.guarded.translate(ready, advance)
            for step, request in zip(wave, ready, strict=True):
                done[step] = request, (outcome := outcomes[request])
                step.target = outcome.written or outcome.text or ""
        for thread, past in pasts.items():
            thread.turns = [Turn(step.source, step.target) for step in past[-self.size :]]
        return [done[step] for step in steps]

    def _plan(self, request: Request, past: list[_Step]) -> _Step:
        step = _Step(as_read(request.text, self.backend.language), request)
        if self.ambiguous.search(request.text):
            near = past[-self.size :]
            step.before = near[len(near) - self.backend.reach([other.source for other in near]) :]
            step.wave = 1 + max((other.wave for other in step.before), default=-1)
        past.append(step)
        return step


def _turns(steps: Sequence[_Step]) -> tuple[Turn, ...]:
    """Without those that could not be translated."""
    return tuple(Turn(step.source, step.target) for step in steps if step.target)


def _schedule(steps: Sequence[_Step]) -> list[list[_Step]]:
    """The steps in waves, each after those that it reads."""
    waves: dict[int, list[_Step]] = {}
    for step in steps:
        waves.setdefault(step.wave, []).append(step)
    return [waves[number] for number in sorted(waves)]
