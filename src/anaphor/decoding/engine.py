"""A model made ready to translate sentences: precision, batches and workers."""

import re
from collections.abc import Callable, Sequence
from threading import Event

import torch

from anaphor.decoding import scoring
from anaphor.decoding.output import Output
from anaphor.decoding.search import Hypothesis, Search, beam_search
from anaphor.decoding.workers import MAX_WORKERS, run_jobs
from anaphor.documents.marks import PLACEHOLDERS
from anaphor.documents.passage import Links
from anaphor.model.bundle import Model
from anaphor.model.inputs import Inputs, by_length

# Source tokens in a batch, times the beam.
_BATCH = {"cpu": 8192, "cuda": 32_768, "mps": 16_384}
_MARGIN, _FREE_TOKENS = 2.0, 2.0  # chosen on development data; see docs/performance.md


class Engine:
    """`precision` is that of the model's layers. In fp32 the search takes no shortcut."""

    def __init__(self, model: Model, precision: str) -> None:
        self.model = model
        self.exact = precision == "fp32"
        self.inputs = Inputs(model.config, model.vocabulary)
        self.output = Output(model, precision, shortlist=not self.exact)
        self.language = model.config.source_language
        self.max_tokens = model.config.architecture.max_length // 4

    def spells(self, character: str) -> bool:
        return self.model.vocabulary.spells(character, "source")

    def count_tokens(self, text: str) -> int:
        return len(self.model.vocabulary.encode(text, "source")[0])

    def link(self, pairs: Sequence[tuple[str, str]]) -> list[Links]:
        return scoring.link(self.model, pairs)

    def translate(
        self, texts: Sequence[str], beam: int, thorough: bool, advance: Callable[[int], None]
    ) -> list[list[str]]:
        """For each sentence its translations that ended, best first."""
        exact = self.exact or thorough
        search = Search(beam) if exact else Search(beam, _MARGIN, _FREE_TOKENS)
        stand_ins = [{} if self.model.config.placeholders else _stand_ins(text) for text in texts]
        sources = [
            self.inputs.source("".join(names.get(c, c) for c in text) if names else text)
            for text, names in zip(texts, stand_ins, strict=True)
        ]
        device = self.model.network.device.type
        workers = min(torch.get_num_threads(), MAX_WORKERS) if device == "cpu" else 1
        lengths = [len(source) for source in sources]
        # A short text is still cut into a batch for each worker.
        budget = min(_BATCH[device] // max(beam, 4), max(256, sum(lengths) // workers))
        batches = list(by_length(lengths, budget))[::-1]  # long ones first, to finish together

        def work(batch: list[int], cancelled: Event) -> list[list[Hypothesis]]:
            chosen = [sources[i] for i in batch]
            return beam_search(self.model, self.output, chosen, search, cancelled)

        results: list[list[str]] = [[] for _ in texts]
        decode = self.model.vocabulary.decode
        for batch, found in run_jobs(work, batches, workers):
            for i, hypotheses in zip(batch, found, strict=True):
                results[i] = [_put_back(decode(h.ids), stand_ins[i]) for h in hypotheses if h.ended]
            advance(sum(len(texts[i]) for i in batch))
        return results


def _stand_ins(text: str) -> dict[str, str]:
    """Names such as X1, which a model that never saw our placeholders still tends to copy."""
    letter = next((c for c in "XYZQ" if not re.search(rf"{c}\d", text)), "X")
    return {mark: f"{letter}{i}" for i, mark in enumerate(PLACEHOLDERS, 1) if mark in text}


def _put_back(text: str, stand_ins: dict[str, str]) -> str:
    for mark, name in stand_ins.items():
        text = text.replace(name, mark)
    return text
