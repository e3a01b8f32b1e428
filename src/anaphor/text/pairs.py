"""A sentence with its translation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anaphor.text.spans import Span


class SentencePair(NamedTuple):
    source: str
    target: str


class SoftAlignment(NamedTuple):
    """How strongly each target token is tied to each source token. `weights`: [target, source]."""

    source: list[Span]
    target: list[Span]
    weights: NDArray[np.float32]
