"""The output layer during search: each hypothesis's few best next pieces."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from anaphor.engine.pytorch.precision import make_linear
from anaphor.engine.search import Ints
from anaphor.network.bundle import Model
from anaphor.network.embeddings import Embedding
from anaphor.text.marks import PLACEHOLDERS, SEPARATOR

_BLOCK = 64
_SPARE = 1  # pieces rescored beyond those asked for
_LOG2_E = math.log2(math.e)


class Output:
    """The pieces open to every sentence, as one layer in the search's precision."""

    def __init__(self, model: Model, precision: str, *, shortlist: bool) -> None:
        vocabulary, specials = model.vocabulary, model.vocabulary.specials
        self.embedding = model.network.embedding
        self.writable = np.ones(len(vocabulary), bool)
        self.writable[vocabulary.unwritable()] = False
        # A baseline needs its unknown token for the letters that it lacks; ours have learnt them.
        self.writable[specials.unknown] = not vocabulary.added
        self.common = self.writable.copy()
        if shortlist and model.shortlist is not None:
            self.common &= np.isin(np.arange(len(vocabulary)), model.shortlist.numpy())
            self.common[specials.end] = True
        marks = [vocabulary.ids[m] for m in (SEPARATOR, *PLACEHOLDERS) if m in vocabulary.ids]
        self.common[marks] = False  # open only to a sentence that holds them
        ids = np.flatnonzero(self.common)
        self.size = len(ids)
        self.ids = torch.from_numpy(np.pad(ids, (0, -len(ids) % _BLOCK))).to(model.network.device)
        self.weight, self.bias = output_rows(self.embedding, self.ids)
        self.layer = make_linear(self.weight, self.bias, precision)

    def exact(self, states: Tensor, places: Tensor) -> Tensor:
        """The fp32 logits at a few `places`, [rows, few], of the layer."""
        logits = (F.embedding(places, self.weight) * states[:, None]).sum(2)
        if self.bias is not None:
            logits += self.bias[places]
        return logits.masked_fill_(places >= self.size, -math.inf)


def output_rows(embedding: Embedding, ids: Tensor) -> tuple[Tensor, Tensor | None]:
    """The output weights and biases of some pieces."""
    own, added = embedding.output_rows()
    is_added, first = ids >= len(own), ids.clamp(max=len(own) - 1)
    weight = own.detach()[first]
    weight[is_added] = added.detach()[ids[is_added] - len(own)]
    bias = embedding.bias
    weight.mul_(embedding.shape.output_scale)
    return weight, None if bias is None else bias.detach()[first] * ~is_added


class BatchOutput:
    """Adds, for each sentence alone, its source's own pieces, so that any name can be copied."""

    def __init__(self, output: Output, sources: Sequence[Sequence[int]]) -> None:
        self.output = output
        pieces = np.fromiter(chain.from_iterable(sources), np.int64)
        owners = np.repeat(np.arange(len(sources)), [len(source) for source in sources])
        rare = output.writable[pieces] & ~output.common[pieces]
        ids, columns = np.unique(pieces[rare], return_inverse=True)
        allowed = np.zeros((len(sources), len(ids)), bool)
        allowed[owners[rare], columns] = True
        self.ids = torch.from_numpy(ids).to(output.ids.device)
        self.weight, self.bias = output_rows(output.embedding, self.ids)
        self.barred = torch.where(torch.from_numpy(allowed), 0.0, -math.inf).to(self.ids.device)

    def keep(self, sentences: Ints) -> None:
        self.barred = self.barred[torch.from_numpy(sentences)]

    def best(self, states: Tensor, sentences: Ints, count: int) -> tuple[NDArray[np.float32], Ints]:
        """Log-probabilities and ids, both [rows, count] (or fewer), for `states`, [rows, width]."""
        output, rows = self.output, len(states)
        logits = output.layer(states)
        logits[:, output.size :] = -math.inf
        # topk is slow on a long row. The best pieces lie in the blocks with the highest maxima.
        blocks = logits.view(rows, -1, _BLOCK)
        chosen = blocks.amax(2).topk(min(count, blocks.shape[1])).indices
        near = blocks.gather(1, chosen[..., None].expand(-1, -1, _BLOCK)).flatten(1)
        best = near.topk(min(count + _SPARE, near.shape[1])).indices
        places = chosen.gather(1, best // _BLOCK) * _BLOCK + best % _BLOCK
        # Rounding costs more in this layer than in all the others, so the best are taken again.
        near, near_ids = output.exact(states, places), output.ids[places]
        logits.scatter_(1, places, near)
        own = F.linear(states, self.weight, self.bias) + self.barred[torch.from_numpy(sentences)]
        scores, columns = torch.cat([near, own], 1).topk(min(count, near.shape[1]))
        ids = torch.cat([near_ids, self.ids.expand(rows, -1)], 1).gather(1, columns)
        top = scores[:, :1]
        total = sum_exp(logits, top) + sum_exp(own, top)
        return (scores - top - total.log()).cpu().numpy(), ids.cpu().numpy()


def sum_exp(logits: Tensor, top: Tensor) -> Tensor:
    """Each row's sum of exp(logits - top), using up the logits.

    exp2 is three times as fast as exp, and both are slow where their result is denormal.
    """
    torch.add(top * -_LOG2_E, logits, alpha=_LOG2_E, out=logits)
    return logits.clamp_(min=-80).exp2_().sum(1, keepdim=True)
