"""The engine protocol on a PyTorch network: its precision, batches and workers."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import torch

from anaphor.engine.constrained import run_search
from anaphor.engine.conversion import Conversion
from anaphor.engine.protocol import Advance, ScoreRequest, ScoreResult
from anaphor.engine.pytorch.alignment import align_by_attention
from anaphor.engine.pytorch.decoder import PyTorchDecoder
from anaphor.engine.pytorch.output import Output
from anaphor.engine.pytorch.precision import set_precision
from anaphor.engine.pytorch.scorer import Scorer
from anaphor.engine.pytorch.tagging import tag_mentions
from anaphor.engine.pytorch.workers import MAX_WORKERS, release_freed_memory, run_together
from anaphor.engine.search import Finished, Search
from anaphor.model.inputs import Inputs, SourceSentence
from anaphor.network.bundle import Model
from anaphor.progress import Progress
from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.text.spans import Span

_BATCH = {"cpu": 2560, "cuda": 8192, "mps": 4096}  # source tokens, at a beam of 4
_WORKER_TOKENS = 128  # less than this is not worth a worker
_PRUNING = (2.0, 2.0)  # Search's margin and free tokens; see docs/performance.md


class PyTorchEngine:
    """Takes the model over, in this precision. In fp32 the search takes no shortcut."""

    def __init__(self, model: Model, precision: str, device: torch.device | str = "cpu") -> None:
        set_precision(model.network.to(device), precision)
        self.model, self.precision, self.exact = model, precision, precision == "fp32"
        self.config, self.vocabulary = model.config, model.vocabulary
        self.conversion = Conversion(Inputs(model.config, model.vocabulary))

    @cached_property
    def _output(self) -> Output:
        return Output(self.model, self.precision, shortlist=not self.exact)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.model, self.precision)

    def translate(
        self, sentences: Sequence[SourceSentence], beam: int, thorough: bool, advance: Advance
    ) -> list[list[str]]:
        if not sentences:
            return []
        sources, output = list(map(self.conversion.to_tokens, sentences)), self._output
        lengths, device = [len(source) for source in sources], self.model.network.device.type
        cores = min(torch.get_num_threads(), MAX_WORKERS) if device == "cpu" else 1
        workers = max(1, min(cores, len(sources), sum(lengths) // _WORKER_TOKENS))
        pruning = (math.inf, math.inf) if self.exact or thorough else _PRUNING
        search = Search(beam, *pruning, _BATCH[device] * 4 // max(beam, 4))
        order = sorted(range(len(sources)), key=lengths.__getitem__)

        def work(share: list[int]) -> Iterator[Finished]:
            slots = min(search.batch, sum(lengths[i] for i in share))
            decoder = PyTorchDecoder(self.model, output, slots)
            constraints = [sentences[i].constraints for i in share]
            for done in run_search(decoder, [sources[i] for i in share], constraints, search):
                yield {share[i]: hypotheses for i, hypotheses in done.items()}

        results: list[list[str]] = [[] for _ in sentences]
        if workers > 1:
            release_freed_memory()
        # Dealt out in advance: rounding depends a little on the batch, and runs must repeat.
        for done in run_together([work(order[i::workers]) for i in range(workers)]):
            for i, hypotheses in done.items():
                ended = (hypothesis.ids for hypothesis in hypotheses if hypothesis.ended)
                results[i] = [self.conversion.to_text(ids, sentences[i]) for ids in ended]
            advance(sum(len(sentences[i].text) for i in done))
        if workers > 1:
            release_freed_memory()
        return results

    def score(self, requests: Sequence[ScoreRequest], progress: Progress) -> list[ScoreResult]:
        return self._scorer.score(requests, progress) if requests else []

    def align(self, pairs: Sequence[SentencePair]) -> list[SoftAlignment]:
        return align_by_attention(self.model, pairs)

    def mentions(
        self, sources: Sequence[str], targets: Sequence[str] | None = None
    ) -> list[tuple[list[Span], list[Span]]]:
        return tag_mentions(self.model, sources, targets)
