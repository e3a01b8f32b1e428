"""Reading a contrastive suite in ContraPro's layout, its extracted files, and scores for it."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from anaphor.errors import AnaphorError
from anaphor.text.decoding import read_lines, read_text


@dataclass(frozen=True)
class ContrastiveSet:
    pronoun: str  # the reference's, in lower case
    distance: int | None  # in sentences, to the antecedent
    size: int  # the reference and its variants


def read_suite(path: Path) -> list[ContrastiveSet]:
    try:
        records = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise AnaphorError(f"{path}:{error.lineno}: not JSON: {error.msg}") from None
    if not isinstance(records, list) or not records:
        raise AnaphorError(f"{path}: expected a list of contrastive sets")
    sets = []
    for number, record in enumerate(records, 1):
        fields = record if isinstance(record, dict) else {}
        pronoun, errors, distance = map(fields.get, ("ref pronoun", "errors", "ante distance"))
        if not isinstance(pronoun, str) or not isinstance(errors, list) or not errors:
            raise AnaphorError(f"{path}: set {number} needs a 'ref pronoun' and a list of 'errors'")
        if isinstance(distance, float) and (distance.is_integer() or math.isnan(distance)):
            distance = None if math.isnan(distance) else int(distance)  # as pandas writes them
        if distance is not None and not (str(distance).isascii() and str(distance).isdigit()):
            raise AnaphorError(f"{path}: set {number} has the 'ante distance' {distance!r}")
        known = None if distance is None else int(distance)
        sets.append(ContrastiveSet(pronoun.strip().lower(), known, 1 + len(errors)))
    return sets


def extracted(suite: Path, kind: str, language: str) -> Path:
    """Where the suite's `text` or `context` in a language lies."""
    own = suite.with_name(f"{suite.stem}.{kind}.{language}")
    return own if own.is_file() else suite.with_name(f"contrapro.{kind}.{language}")


def _require_count(path: Path, found: int, what: str, sets: list[ContrastiveSet]) -> None:
    lines = sum(item.size for item in sets)
    if found != lines:
        raise AnaphorError(
            f"{path}: {found} {what}, but the suite's {len(sets)} sets need {lines}: "
            "one for each reference and each variant"
        )


def read_sentences(path: Path, sets: list[ContrastiveSet]) -> list[str]:
    if not path.is_file():
        raise AnaphorError(f"{path}: no such file; extract the suite's text with its own script")
    lines = read_lines(path)
    _require_count(path, len(lines), "lines", sets)
    return lines


def read_context(path: Path, lines: int, encoding: str | None = None) -> list[list[str]]:
    """The earlier sentences of each of `lines` lines. Blank ones lie before a document's start."""
    context = read_lines(path, encoding)
    size, rest = divmod(len(context), max(lines, 1))
    if rest or bool(size) != bool(lines):
        raise AnaphorError(
            f"{path}: {len(context)} lines of context for {lines} lines; each needs the same number"
        )
    return [[s for s in context[i * size : (i + 1) * size] if s.strip()] for i in range(lines)]


def read_scores(path: Path, sets: list[ContrastiveSet]) -> list[float]:
    lines = read_lines(path)
    while lines and not lines[-1].strip():
        lines.pop()
    scores = []
    for number, line in enumerate(lines, 1):
        try:
            scores.append(float(line))
        except ValueError:
            raise AnaphorError(f"{path}:{number}: {line[:40]!r} is not a number") from None
    _require_count(path, len(scores), "scores", sets)
    return scores
