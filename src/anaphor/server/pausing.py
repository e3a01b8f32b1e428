"""An engine that stops often, so that other work can go first."""

from collections.abc import Callable, Sequence

from anaphor.engine.protocol import Advance, Engine, Found, ScoreRequest, ScoreResult
from anaphor.model.inputs import SourceSentence
from anaphor.progress import Progress
from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.text.spans import Span

Pause = Callable[[], None]  # it may use the engine itself, or raise to end the work
_SLICE = 32  # sentences that are aligned or tagged between two pauses


class PausingEngine:
    def __init__(self, engine: Engine, pause: Pause) -> None:
        self._engine, self._pause = engine, pause
        self.config, self.vocabulary = engine.config, engine.vocabulary
        self.identity = engine.identity

    def translate(
        self,
        sentences: Sequence[SourceSentence],
        beam: int,
        thorough: bool,
        advance: Advance,
        found: Found | None = None,
    ) -> list[list[str]]:
        def step(characters: int) -> None:
            advance(characters)
            self._pause()

        self._pause()
        return self._engine.translate(sentences, beam, thorough, step, found)

    def score(self, requests: Sequence[ScoreRequest], progress: Progress) -> list[ScoreResult]:
        def step(task: str, done: int, total: int | None, note: str = "") -> None:
            progress(task, done, total, note)
            self._pause()

        return self._engine.score(requests, step)

    def align(self, pairs: Sequence[SentencePair]) -> list[SoftAlignment]:
        results = []
        for start in range(0, len(pairs), _SLICE):
            self._pause()
            results += self._engine.align(pairs[start : start + _SLICE])
        return results

    def mentions(
        self, sources: Sequence[str], targets: Sequence[str] | None = None
    ) -> list[tuple[list[Span], list[Span]]]:
        results = []
        for start in range(0, len(sources), _SLICE):
            self._pause()
            part = slice(start, start + _SLICE)
            results += self._engine.mentions(sources[part], targets and targets[part])
        return results
