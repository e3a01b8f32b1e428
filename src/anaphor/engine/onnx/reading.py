"""The decoder over whole targets, and the losses of their tokens."""

from collections.abc import Sequence

import numpy as np

from anaphor.engine.base import Floats
from anaphor.engine.onnx.network import Network, Source, joined
from anaphor.engine.onnx.padding import Padding, bias, buckets
from anaphor.engine.search import Ints
from anaphor.model.inputs import Tokens
from anaphor.model.tensors import Array

_ROWS = 128  # of logits at a time
Rows = Sequence[Sequence[int]]


def target_feeds(
    network: Network,
    source: Source,
    ids: Rows,
    positions: Rows | None = None,
    branches: Rows | None = None,
) -> dict[str, Array]:
    """For the graphs that read `ids`, which are shifted right. The rest is as in a `ScoringRow`."""
    shape, padding = network.shape, Padding.of(list(map(len, ids)))
    own = padding.places if positions is None else joined(positions)
    places, padded = np.arange(padding.length), padding.pad(own)
    seen = (places <= places[:, None])[None]
    if branches is not None:
        keys = padding.pad(joined(branches))[:, None]
        seen = seen & ((keys == keys.transpose(0, 2, 1)) | (keys == 0))
    return {
        **padding.feeds("target", shape.heads),
        **source.padding.feeds("source", shape.heads),
        "x": network.embed(joined(ids), own),
        "buckets": buckets(padded[:, None] - padded[..., None], seen, shape, causal=True),
        "states": source.states,
        **(masks := source.masks()),
        "has_mentions": masks["any_mention"][padding.sentences],
    }


def context_bias(source: Source, sources: Sequence[Tokens], ids: Rows, separator: int) -> Floats:
    """A layer reads only the sentence that it is translating, with the prefix and the end."""
    ends = source.padding.pad(joined([tokens.ids for tokens in sources])) == separator
    words = source.padding.pad(joined([tokens.words for tokens in sources]))
    keys = np.where(words | ends, ends.cumsum(1) - ends, -1)[:, None]
    queries = (Padding.of(list(map(len, ids))).pad(joined(ids)) == separator).cumsum(1)[..., None]
    return bias(source.real[:, None] & ((keys == queries) | (keys < 0)))


def losses(network: Network, states: Floats, scored: Ints) -> Floats:
    """For each of `scored`, [pairs, 2]: the loss of a piece, given a row of `states`.

    The logits of those pieces are taken again, without the output layer's rounding.
    """
    pairs, which_pair = np.unique(scored, axis=0, return_inverse=True)
    rows, which = np.unique(pairs[:, 0], return_inverse=True)
    pieces, parts = pairs[:, 1], []
    for first in range(0, len(rows), _ROWS):
        inside = (first <= which) & (which < first + _ROWS)
        places = np.column_stack([which[inside] - first, pieces[inside]])
        found = network.run(
            "losses", {"final": states[rows[first : first + _ROWS]], "places": places}
        )
        parts.append([found["rough"], found["gains"]])
    rough, gains = np.concatenate(parts, 1, dtype=np.float64)
    exact = (states[pairs[:, 0]] * network.output_rows[pieces]).sum(1) + network.output_bias[pieces]
    exact = exact - rough + gains  # relative to the rough total, in which their shares are replaced
    rest = (1 - np.bincount(which, np.exp(gains))).clip(min=0)
    totals = rest + np.bincount(which, np.exp(exact))
    return (np.log(totals)[which] - exact)[which_pair.ravel()].astype(np.float32)
