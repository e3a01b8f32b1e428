"""Remembers an engine's answers, so that a second run pays only for what it asks anew."""

import pickle
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from anaphor.engine.loading import Engines
from anaphor.engine.protocol import Advance, Engine, ScoreRequest, ScoreResult
from anaphor.files import fingerprint
from anaphor.model.directions import Direction
from anaphor.progress import Progress
from anaphor.text.hints import SourceSentence
from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.text.spans import Span

Item = TypeVar("Item")


class RememberingEngine:
    """Answers from a database where it can. In int8 a result depends a little on its batch, so
    this also keeps two runs alike wherever they ask the same."""

    def __init__(self, engine: Callable[[], Engine], engines: Engines, store: Path | None) -> None:
        self._engine, self._identity = engine, engines.identity
        self.config, self.vocabulary = engines.config, engines.vocabulary
        self._store = sqlite3.connect(store or ":memory:", timeout=60)
        self._store.execute("create table if not exists answers (key primary key, answer)")

    def translate(
        self, sentences: Sequence[SourceSentence], beam: int, thorough: bool, advance: Advance
    ) -> list[list[str]]:
        return self._answers(
            f"translate {beam} {thorough}",
            sentences,
            lambda new: self._engine().translate(new, beam, thorough, advance),
        )

    def score(self, requests: Sequence[ScoreRequest], progress: Progress) -> list[ScoreResult]:
        return self._answers("score", requests, lambda new: self._engine().score(new, progress))

    def align(self, pairs: Sequence[SentencePair]) -> list[SoftAlignment]:
        return self._answers("align", pairs, lambda new: self._engine().align(new))

    def mentions(
        self, sources: Sequence[str], targets: Sequence[str] | None = None
    ) -> list[tuple[list[Span], list[Span]]]:
        return self._engine().mentions(sources, targets)

    def _answers(
        self, kind: str, items: Sequence[Item], ask: Callable[[list[Item]], Sequence[Any]]
    ) -> list[Any]:
        keys = [fingerprint(self._identity, kind, repr(item)) for item in items]
        if new := {key: item for key, item in zip(keys, items, strict=True) if not self._row(key)}:
            rows = list(zip(new, map(pickle.dumps, ask(list(new.values()))), strict=True))
            with self._store:
                self._store.executemany("insert or ignore into answers values (?, ?)", rows)
        return [pickle.loads(self._row(key)[0]) for key in keys]

    def _row(self, key: str) -> Any:
        return self._store.execute("select answer from answers where key = ?", [key]).fetchone()


class RememberingEngines(Engines):
    """Translates with a remembering engine. The model is only prepared once it is needed."""

    def __init__(self, model: str, target: str, store: Path | None, threads: int | None) -> None:
        super().__init__(model, threads=threads, wanted=Direction("en", target))
        self._remembering = RememberingEngine(lambda: self._engine(self._precision), self, store)

    @property
    def translating(self) -> Engine:
        return self._remembering
