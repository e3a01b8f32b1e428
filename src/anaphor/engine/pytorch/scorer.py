"""The scores of given translations, and the mention block's attention as it reads them."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from anaphor.engine.protocol import BATCH_TOKENS, ScoreRequest, ScoreResult
from anaphor.engine.pytorch.output import output_rows, sum_exp
from anaphor.engine.pytorch.precision import make_linear
from anaphor.engine.scoring import ScoringRow
from anaphor.model.inputs import Inputs, by_length
from anaphor.network.attention import RecordingMemory
from anaphor.network.batches import encode, pad
from anaphor.network.bundle import Model
from anaphor.network.transformer import Tree
from anaphor.progress import Progress

_OUTPUT_ROWS = 256  # of logits at a time


class Scorer:
    """`precision` is that of the model's layers."""

    def __init__(self, model: Model, precision: str) -> None:
        self.model, self.inputs = model, Inputs(model.config, model.vocabulary)
        self.embedding = embedding = model.network.embedding
        own, added = embedding.output_rows()
        bias = None if embedding.bias is None else F.pad(embedding.bias, (0, len(added)))
        self.layer = make_linear(torch.cat([own, added]), bias, precision)

    @torch.inference_mode()
    def score(self, requests: Sequence[ScoreRequest], progress: Progress) -> list[ScoreResult]:
        network, rows = self.model.network, [ScoringRow(r, self.inputs) for r in requests]
        results, done = [ScoreResult(sentences=row.sentences) for row in rows], 0
        for batch in by_length([max(len(r.source), len(r.ids)) for r in rows], BATCH_TOKENS):
            chosen = [rows[i] for i in batch]
            source = encode(self.model, [row.source for row in chosen])
            ids, positions, branches = (
                pad([getattr(row, name) for row in chosen], 0, network.device)
                for name in ("ids", "positions", "branches")
            )
            reads = [RecordingMemory(memory) for memory in network.memories(source, ids)]
            _, states = network.decode(ids, reads, source.mentions, tree=Tree(positions, branches))
            losses = iter(self._losses(states, chosen).tolist())
            wanted = network.mention is not None and any(row.focus for row in chosen)
            weights = (reads[-1].weights() * source.mentions[:, None]).cpu() if wanted else None
            for at, (i, row) in enumerate(zip(batch, chosen, strict=True)):
                for target in row.targets:
                    results[i].scores.append(sum(next(losses) for _ in target.ids[row.first :]))
                if weights is not None:
                    focused = weights[at, row.focus].tolist()
                    results[i].attention = [list(row.attention(own)) for own in focused]
            done += len(batch)
            progress("Scoring", done, len(requests))
        return results

    def _losses(self, states: Tensor, rows: Sequence[ScoringRow]) -> Tensor:
        """Of each target's scored tokens in turn. `states`: [batch, length, width]."""
        pairs = [
            (at * states.shape[1] + place, piece)
            for at, row in enumerate(rows)
            for target, places in zip(row.targets, row.places, strict=True)
            for place, piece in zip(places[row.first :], target.ids[row.first :], strict=True)
        ]
        places, pieces = torch.tensor(pairs, device=states.device).T
        states, losses = states.flatten(0, 1), []
        parts = zip(places.split(_OUTPUT_ROWS), pieces.split(_OUTPUT_ROWS), strict=True)
        for part, wanted in parts:
            distinct, which = part.unique(return_inverse=True)
            logits = self.layer(states[distinct] * self.embedding.shape.output_scale)
            # Whatever the layer's precision, the logits that count most are taken in fp32.
            weight, bias = output_rows(self.embedding, wanted)
            exact = (states[part] * weight).sum(1) + (0 if bias is None else bias)
            logits[which, wanted] = exact
            top = logits.amax(1, keepdim=True)
            losses.append((top + sum_exp(logits, top).log())[which, 0] - exact)
        return torch.cat(losses)
