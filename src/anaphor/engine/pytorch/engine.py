"""The network's passes, in PyTorch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from anaphor.engine.base import Floats, NetworkEngine, TokenPair, alignment_depth
from anaphor.engine.constrained import run_search
from anaphor.engine.pytorch.decoder import PyTorchDecoder
from anaphor.engine.pytorch.output import Output
from anaphor.engine.pytorch.precision import set_precision
from anaphor.engine.scoring import ScoringRow
from anaphor.engine.search import Finished, Search
from anaphor.model.inputs import Constraints, Tokens
from anaphor.model.stored import StoredModel
from anaphor.network.attention import RecordingMemory
from anaphor.network.batches import encode, pad, shift_right
from anaphor.network.folder import build_model
from anaphor.network.transformer import Tree


class PyTorchEngine(NetworkEngine):
    def __init__(self, model: StoredModel, precision: str, device: str) -> None:
        super().__init__(model, precision, workers=1)
        self.model = build_model(model)
        self.network = self.model.network.to(device)
        set_precision(self.network, precision)
        self.output = Output(self.network.embedding, self.pieces.common, precision)
        self.batch = 8192 if device.startswith("cuda") else 4096  # source tokens, at a beam of 4

    def search(
        self, sources: Sequence[Tokens], constraints: Sequence[Constraints | None], search: Search
    ) -> Iterator[Finished]:
        batch = self.batch * 4 // max(search.beam, 4)
        slots = min(batch, sum(map(len, sources)))
        decoder = PyTorchDecoder(self.model, self.output, self.pieces, slots)
        return run_search(decoder, sources, constraints, replace(search, batch=batch))

    @torch.inference_mode()
    def read(self, rows: Sequence[ScoringRow]) -> Sequence[tuple[Floats, Floats | None]]:
        network, source = self.network, encode(self.model, [row.source for row in rows])
        ids, positions, branches = (
            pad([getattr(row, name) for row in rows], 0, network.device)
            for name in ("ids", "positions", "branches")
        )
        reads = [RecordingMemory(memory) for memory in network.memories(source, ids)]
        _, states = network.decode(ids, reads, source.mentions, tree=Tree(positions, branches))
        scored = [
            (i * ids.shape[1] + at, piece) for i, r in enumerate(rows) for at, piece in r.scored
        ]
        places, pieces = torch.tensor(scored, device=network.device).T
        losses = self.output.losses(states.flatten(0, 1), places, pieces).cpu().numpy()
        parts = np.split(losses, np.cumsum([len(row.scored) for row in rows[:-1]], dtype=int))
        if network.mention is None:
            return [(part, None) for part in parts]
        weights = (reads[-1].weights() * source.mentions[:, None]).cpu().numpy()
        return [(parts[i], weights[i, row.focus]) for i, row in enumerate(rows)]

    @torch.inference_mode()
    def attend(self, pairs: Sequence[TokenPair]) -> Sequence[Floats]:
        source = encode(self.model, [source for source, _ in pairs])
        memories = self.network.memories(source, depth=alignment_depth(self.network.shape))
        reads = [RecordingMemory(memory) for memory in memories]
        self.network.decode(self._shifted(pairs), reads, source.mentions)
        return list(torch.stack([read.weights() for read in reads]).mean(0).cpu().numpy())

    @torch.inference_mode()
    def classify(self, pairs: Sequence[TokenPair], *, targets: bool) -> Sequence[list[Floats]]:
        network, source = self.network, encode(self.model, [source for source, _ in pairs])
        assert network.mention is not None and source.mention_logits is not None
        sides = [source.mention_logits]
        if targets:
            reads = network.memories(source)
            states, _ = network.decode(self._shifted(pairs), reads, source.mentions)
            sides.append(network.mention.target_classifier(states))
        return list(map(list, zip(*(side.cpu().numpy() for side in sides), strict=True)))

    def _shifted(self, pairs: Sequence[TokenPair]) -> Tensor:
        ids = pad([target.ids for _, target in pairs], 0, self.network.device)
        return shift_right(ids, self.vocabulary.specials.start)
