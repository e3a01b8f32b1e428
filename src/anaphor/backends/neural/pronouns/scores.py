"""Scores a sentence's rival translations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from anaphor.engine.protocol import Engine, ScoreRequest, ScoreResult
from anaphor.progress import Progress, silent

_BRANCHES = 8  # rivals in one row


def score_rivals(
    engine: Engine, requests: Sequence[ScoreRequest], progress: Progress = silent
) -> list[ScoreResult]:
    """Score any number of targets for each source. Only the differences between scores count."""

    def parts(request: ScoreRequest) -> Iterator[ScoreRequest]:
        whole = len(request.targets) > _BRANCHES
        for start in range(0, len(request.targets), _BRANCHES):
            targets = request.targets[start : start + _BRANCHES]
            focus = () if start else request.focus
            yield replace(request, targets=targets, focus=focus, whole=whole)

    def weighing(task: str, done: int, total: int | None, note: str = "") -> None:
        progress("Weighing", done, total)

    plans = [list(parts(request)) for request in requests]
    scored = iter(engine.score([part for plan in plans for part in plan], weighing))
    results = []
    for plan in plans:
        results.append(first := next(scored))
        first.scores += (score for _ in plan[1:] for score in next(scored).scores)
    return results
