"""The output layer. Whatever its precision, the logits that count most are taken in fp32."""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from anaphor.engine.pytorch.precision import FloatLinear
from anaphor.engine.search import Ints
from anaphor.network.embeddings import Embedding

_SPARE = 1  # pieces rescored beyond those asked for
_ROWS = 256  # of logits at a time, in scoring


class Output:
    def __init__(self, embedding: Embedding, common: Ints, precision: str) -> None:
        """`common` are the pieces that are open to every sentence."""
        own, added = (rows.detach() for rows in embedding.output_rows())
        self.weight = torch.cat([own, added]) * embedding.shape.output_scale
        bias = own.new_zeros(len(own)) if embedding.bias is None else embedding.bias.detach()
        self.bias = F.pad(bias, (0, len(added)))
        self.ids = torch.from_numpy(common).to(own.device)
        self.common = FloatLinear(self.weight[self.ids], self.bias[self.ids], precision)
        self.all = FloatLinear(self.weight, self.bias, precision)

    def exact(self, states: Tensor, ids: Tensor) -> Tensor:
        """[rows, width] and [rows, few] to the logits of those pieces, [rows, few]."""
        return (self.weight[ids] @ states[..., None])[..., 0] + self.bias[ids]

    def best(self, states: Tensor, own: Ints, count: int) -> tuple[NDArray[np.float32], Ints]:
        """Log-probabilities and ids, both [rows, count] or fewer. `own` is of `OpenPieces`."""
        logits, own_ids = self.common(states), torch.from_numpy(own).to(states.device)
        places = logits.topk(min(count + _SPARE, logits.shape[1])).indices
        ids = torch.cat([self.ids[places], own_ids], 1)
        exact = self.exact(states, ids.clamp(min=0)).masked_fill_(ids < 0, -math.inf)
        total = torch.cat([logits.scatter_(1, places, -math.inf), exact], 1).logsumexp(1, True)
        scores, columns = exact.topk(min(count, exact.shape[1]))
        return (scores - total).cpu().numpy(), ids.gather(1, columns).clamp(min=0).cpu().numpy()

    def losses(self, states: Tensor, places: Tensor, pieces: Tensor) -> Tensor:
        """Of each piece, given the row of `states` at its place."""
        losses = []
        for part, wanted in zip(places.split(_ROWS), pieces.split(_ROWS), strict=True):
            distinct, which = part.unique(return_inverse=True)
            logits, exact = self.all(states[distinct]), self.exact(states[part], wanted[:, None])
            logits[which, wanted] = exact[:, 0]
            losses.append(logits.logsumexp(1)[which] - exact[:, 0])
        return torch.cat(losses)
