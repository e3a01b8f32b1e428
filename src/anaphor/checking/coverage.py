"""How much of two texts was paired, and whether a check of them can mean anything."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass

from anaphor.checking.pairing import Pairing
from anaphor.discourse.foreign import foreign_language
from anaphor.discourse.words import split_words
from anaphor.errors import AnaphorError
from anaphor.languages import load_language

log = logging.getLogger(__name__)
_LEAST = 50.0  # percent of each side that must be paired
_SAMPLE = 200  # blocks whose language is looked at


@dataclass(frozen=True)
class Coverage:
    source: float = 100.0  # the percentage of its characters that have a counterpart
    translation: float = 100.0
    sentences: int = 0  # of the source, among those
    skipped: int = 0  # sentences whose pronouns a limit kept from being weighed in full

    def __str__(self) -> str:
        skipped = f", {self.skipped} not in full" if self.skipped else ""
        return (
            f"paired {math.floor(self.source)}% of the source and {math.floor(self.translation)}% "
            f"of the translation; sentences examined: {self.sentences}{skipped}"
        )


def measure_coverage(pairing: Pairing, *, reports_gaps: bool) -> Coverage:
    """Refuses texts of which little is paired, unless a rule `reports_gaps` one by one."""
    sizes = [(len(b.source.text.strip()), len(b.target.text.strip())) for b in pairing.blocks]
    shares = []
    for side in (0, 1):
        total = sum(size[side] for size in sizes)
        paired = sum(size[side] for size in sizes if all(size))
        shares.append(round(100 * paired / total, 2) if total else 100.0)
    count = sum(len(sources) for sources, targets in pairing.sentences if targets)
    coverage = Coverage(shares[0], shares[1], count)
    is_timed = pairing.source.format.paired_by == "time"  # then a gap may be a fault of pairing
    if shares[1] < _LEAST or (shares[0] < _LEAST and (is_timed or not reports_gaps)):
        raise AnaphorError(f"{pairing.target.name}: too little to check: {coverage}")
    return coverage


def refuse_swapped(pairing: Pairing) -> None:
    source, target = pairing.languages
    blocks = pairing.blocks[:: 1 + len(pairing.blocks) // _SAMPLE]
    names = [load_language(code).name or code for code in pairing.languages]
    is_source_wrong = _is_in([block.source.text for block in blocks], target, source)
    is_target_wrong = _is_in([block.target.text for block in blocks], source, target)
    if is_source_wrong and is_target_wrong:
        raise AnaphorError(
            f"{pairing.source.name} is in {names[1]} and {pairing.target.name} in {names[0]}: "
            "the sides look swapped; give the source first"
        )
    if is_source_wrong:
        log.warning("%s seems to be in %s, not %s", pairing.source.name, names[1], names[0])
    if is_target_wrong:
        log.warning("%s seems to be in %s, not %s", pairing.target.name, *names)


def _is_in(texts: Sequence[str], other: str, expected: str) -> bool:
    """The identifier is slow to load, so function words must raise the doubt first."""
    sample = " ".join(text[:200] for text in texts)
    words = [word.lower for word in split_words(sample)]
    own, foreign = (
        sum(word in known for word in words)
        for known in (load_language(code).words.function_words for code in (expected, other))
    )
    return foreign > own and foreign_language(sample, expected, other) == other
