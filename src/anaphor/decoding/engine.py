"""A model made ready to translate sentences: precision, batches and workers."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import torch

from anaphor.decoding.linking import link
from anaphor.decoding.output import Output
from anaphor.decoding.revision import Reviser
from anaphor.decoding.scoring import Reader
from anaphor.decoding.search import Finished, Search, beam_search
from anaphor.decoding.workers import MAX_WORKERS, release_freed_memory, run_together
from anaphor.documents.marks import PLACEHOLDERS
from anaphor.documents.passage import Links
from anaphor.model.bundle import Model
from anaphor.model.inputs import Inputs
from anaphor.model.spelling import respell

_BATCH = {"cpu": 2560, "cuda": 8192, "mps": 4096}  # source tokens, at a beam of 4
_WORKER_TOKENS = 128  # less than this is not worth a worker
_PRUNING = (2.0, 2.0)  # Search's margin and free tokens; see docs/performance.md


class Engine:
    """`precision` is that of the model's layers. In fp32 the search takes no shortcut."""

    def __init__(self, model: Model, precision: str) -> None:
        self.model, self.precision = model, precision
        self.exact = precision == "fp32"
        self.inputs = Inputs(model.config, model.vocabulary)
        self.output = Output(model, precision, shortlist=not self.exact)
        self.spellings = frozenset(model.config.spellings)
        self.language = model.config.source_language
        self.target_language = model.config.target_language
        self.max_tokens = model.config.architecture.max_length // 4

    @cached_property
    def reviser(self) -> Reviser:
        return Reviser(Reader(self.model, self.precision))

    def spells(self, character: str) -> bool:
        return self.model.vocabulary.spells(character, "source")

    def count_tokens(self, text: str) -> int:
        return len(self.model.vocabulary.encode(text, "source")[0])

    def link(self, pairs: Sequence[tuple[str, str]]) -> list[Links]:
        return link(self.model, pairs)

    def translate(
        self, texts: Sequence[str], beam: int, thorough: bool, advance: Callable[[int], None]
    ) -> list[list[str]]:
        """For each sentence its translations that ended, best first."""
        if not texts:
            return []
        stand_ins = [{} if self.model.config.placeholders else _stand_ins(text) for text in texts]
        sources = [
            self.inputs.source("".join(names.get(c, c) for c in text) if names else text)
            for text, names in zip(texts, stand_ins, strict=True)
        ]
        lengths, device = [len(source) for source in sources], self.model.network.device.type
        cores = min(torch.get_num_threads(), MAX_WORKERS) if device == "cpu" else 1
        workers = max(1, min(cores, len(sources), sum(lengths) // _WORKER_TOKENS))
        pruning = (math.inf, math.inf) if self.exact or thorough else _PRUNING
        search = Search(beam, *pruning, _BATCH[device] * 4 // max(beam, 4))
        order = sorted(range(len(sources)), key=lengths.__getitem__)

        def work(share: list[int]) -> Iterator[Finished]:
            for done in beam_search(self.model, self.output, [sources[i] for i in share], search):
                yield {share[i]: hypotheses for i, hypotheses in done.items()}

        results: list[list[str]] = [[] for _ in texts]
        vocabulary = self.model.vocabulary
        if workers > 1:
            release_freed_memory()
        # Dealt out in advance: rounding depends a little on the batch, and runs must repeat.
        for done in run_together([work(order[i::workers]) for i in range(workers)]):
            for i, hypotheses in done.items():
                for text in (vocabulary.decode(h.ids) for h in hypotheses if h.ended):
                    spelt = respell(text, texts[i], vocabulary.added, self.spellings)
                    results[i].append(_put_back(spelt, stand_ins[i]))
            advance(sum(len(texts[i]) for i in done))
        if workers > 1:
            release_freed_memory()
        return results


def _stand_ins(text: str) -> dict[str, str]:
    """Names such as X1, which a model that never saw our placeholders still tends to copy."""
    letter = next((c for c in "XYZQ" if not re.search(rf"{c}\d", text)), "X")
    return {mark: f"{letter}{i}" for i, mark in enumerate(PLACEHOLDERS, 1) if mark in text}


def _put_back(text: str, stand_ins: dict[str, str]) -> str:
    for mark, name in stand_ins.items():
        text = text.replace(name, mark)
    return text
