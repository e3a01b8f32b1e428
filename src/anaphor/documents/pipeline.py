"""Passages in, translated passages out: protect, split, translate, and put together again."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle

from anaphor.documents.assembly import Assembly, Sentence
from anaphor.documents.context import Step, Thread, Waves
from anaphor.documents.marks import PLACEHOLDERS
from anaphor.documents.passage import ATOM, Passage
from anaphor.documents.protect import Protector
from anaphor.documents.retry import Backend, Guarded, Request, as_read, quiet
from anaphor.documents.sentences import split_clauses, split_sentences

log = logging.getLogger(__name__)

_WINDOW = 400_000  # characters translated together: enough to sort into even batches
Advance = Callable[[int], None]


class Pipeline:
    def __init__(
        self, backend: Backend, *, beam: int = 4, keep: Iterable[str] = (), context: int = 0
    ) -> None:
        self.backend = backend
        self.guarded = Guarded(backend, beam)
        self.waves = Waves(backend, context)
        self.protect = Protector(backend.spells, keep)

    def translate(
        self,
        passages: Sequence[Passage],
        name: str,
        advance: Advance = lambda characters: None,
        threads: Sequence[Thread] | None = None,
    ) -> list[Passage | None]:
        """None for a passage that did not change. `advance` is told the characters done.

        `threads` has each passage's document; by default they are all of one, which starts here.
        """
        threads = [Thread()] * len(passages) if threads is None else threads
        return self.versions(passages, name, advance, threads, 0)[0]

    def versions(
        self,
        passages: Sequence[Passage],
        name: str,
        advance: Advance,
        threads: Sequence[Thread],
        alternatives: int,
    ) -> list[list[Passage | None]]:
        """The translation, then alternatives: each has every sentence's next best, if any."""
        results: list[list[Passage | None]] = [[] for _ in range(1 + alternatives)]
        for window in _windows(passages):
            theirs = threads[len(results[0]) : len(results[0]) + len(window)]
            found = self._translate_window(window, theirs, name, advance, alternatives)
            for result, version in zip(results, found, strict=True):
                result += version
        return results

    def sentences(self, passage: Passage) -> list[str]:
        """As the model reads them."""
        found = self._sentences(self.protect(passage))
        return [as_read(sentence.request.text, self.backend.language) for sentence in found]

    def _translate_window(
        self,
        window: list[Passage],
        threads: Sequence[Thread],
        name: str,
        advance: Advance,
        alternatives: int,
    ) -> list[list[Passage | None]]:
        passages = [self.protect(passage) for passage in window]
        plans = [list(self._sentences(passage)) for passage in passages]
        left = sum(len(passage.text) for passage in window)

        def step(characters: int) -> None:
            nonlocal left
            advance(min(characters, left))
            left -= min(characters, left)

        flat = [sentence for plan in plans for sentence in plan]
        owners = [i for i, plan in enumerate(plans) for _ in plan]
        drafts = self.guarded.translate([sentence.request for sentence in flat], step)
        steps = [self.waves.step(sentence.request, drafts[sentence.request]) for sentence in flat]
        self.waves.follow(steps, [threads[i] for i in owners])
        for sentence, done, i in zip(flat, steps, owners, strict=True):
            sentence.take(done.outcome.text)
            if done.outcome.text is None:
                start, end = sentence.span
                excerpt = passages[i].spelling(start, min(end, start + 40))[:60]
                where = f"{name}:{passages[i].line}"
                log.warning("%s: kept the source, as %s: %r", where, done.outcome.reason, excerpt)
        versions = [self._assemble(passages, plans)]
        if alternatives:
            others = self._alternatives(flat, steps, alternatives)
            for rank in range(alternatives):
                for sentence, texts in zip(flat, others, strict=True):
                    sentence.take(texts[rank] if rank < len(texts) else sentence.translation)
                versions.append(self._assemble(passages, plans))
        step(left)
        return versions

    def _alternatives(
        self, sentences: Sequence[Sentence], steps: Sequence[Step], count: int
    ) -> list[list[str]]:
        """Each sentence's next best translations, with their pronouns chosen in its context."""
        # Some will differ only in a pronoun, and become the same.
        found = self.guarded.rivals([sentence.request for sentence in sentences], 2 * count + 1)
        rivals = [
            [self.waves.step(sentence.request, draft, step.before) for draft in drafts]
            for sentence, step, drafts in zip(sentences, steps, found, strict=True)
        ]
        self.waves.revise([rival for some in rivals for rival in some])
        texts = (dict.fromkeys(rival.outcome.text for rival in some) for some in rivals)
        return [
            [text for text in some if text and text != step.outcome.text]
            for step, some in zip(steps, texts, strict=True)
        ]

    def _assemble(
        self, passages: Sequence[Passage], plans: Sequence[Sequence[Sentence]]
    ) -> list[Passage | None]:
        assemblies = []
        for passage, plan in zip(passages, plans, strict=True):
            changed = [sentence for sentence in plan if sentence.translation is not None]
            assemblies.append(Assembly(passage, changed) if changed else None)
        unlinked = [item for assembly in filter(None, assemblies) for item in assembly.unlinked]
        language = self.backend.language
        pairs = [(quiet(here, language), quiet(there, language)) for _, here, there in unlinked]
        for (piece, _, _), links in zip(unlinked, self.backend.link(pairs), strict=True):
            piece.links = links
        return [
            assembly.finish(self.backend.target_language) if assembly else None
            for assembly in assemblies
        ]

    def _sentences(self, passage: Passage) -> Iterator[Sentence]:
        backend = self.backend

        def fits(text: str, tokens: int) -> bool:
            if len(text) > 16 * tokens:
                return False
            return backend.count_tokens(quiet(text, backend.language)) <= tokens

        for start, end in split_sentences(passage, backend.language):
            text = passage.text[start:end]
            whole = fits(text, backend.max_tokens)
            # Parts are kept well below the limit: near it, models begin to skip clauses.
            parts = [(0, len(text))]
            if not whole:
                parts = split_clauses(
                    text, backend.language, lambda x: fits(x, backend.max_tokens // 3)
                )
            for a, b in parts:
                yield Sentence((start + a, start + b), Request(_number(text[a:b]), not whole))


def _number(text: str) -> str:
    """Give each atom a placeholder. Past the last they repeat, and are told apart by order."""
    marks = cycle(PLACEHOLDERS)
    return re.sub(ATOM, lambda _: next(marks), text)


def _windows(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    window: list[Passage] = []
    size = 0
    for passage in passages:
        window.append(passage)
        size += len(passage.text) + 1
        if size >= _WINDOW:
            yield window
            window, size = [], 0
    if window:
        yield window
