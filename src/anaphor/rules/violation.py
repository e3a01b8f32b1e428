"""What a rule finds in one sentence's translation."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from anaphor.model.inputs import Constraints, SourceSentence


class Violation(NamedTuple):
    rule: str
    message: str
    at: int = 0  # in the translation
    remedy: Constraints | None = None  # under which a search could not make it again
    can_mend: bool = True  # False if the doubt lies in the source, so that no other draft helps


# The source sentence holds the document's decisions, as its hints.
Rule = Callable[[SourceSentence, str], Iterable[Violation]]
