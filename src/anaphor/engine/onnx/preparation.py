"""A model's weights in the form that its graphs take, with those graphs."""

import json
from collections.abc import Iterator

import numpy as np

from anaphor.engine.onnx.graphs import write_graphs
from anaphor.engine.onnx.padding import BLOCK, HIDDEN
from anaphor.engine.onnx.rounding import round_weight
from anaphor.engine.search import Ints
from anaphor.model.config import Architecture
from anaphor.model.stored import StoredModel
from anaphor.model.tensors import Array

_TABLES = ("input_rows", "output_rows", "output.bias")  # which the engine reads itself


def prepare(model: StoredModel, common: Ints, precision: str, *, narrow: bool) -> dict[str, Array]:
    """`common` are the pieces open to every sentence; `narrow` is as for `round_weight`."""
    weights: dict[str, Array] = {}
    for name, weight in _weights(model, common):
        layer = name.removesuffix(".weight")
        if precision == "int8" and name.endswith("_rows"):
            weights[name] = weight.astype(np.float16)
        elif layer == name or weight.ndim == 1:
            weights[name] = weight
        elif precision == "int8" and "classifier" not in name:
            weights |= round_weight(layer, weight, narrow=narrow)
        else:
            weights[name] = np.ascontiguousarray(weight.T)
    prepared = {name: weights[name] for name in _TABLES if name in weights}
    for name, graph in write_graphs(model.config, weights).items():
        prepared[f"{name}.graph"] = np.frombuffer(graph.serialise(), np.uint8)
        prepared[f"{name}.needs"] = np.frombuffer(json.dumps(graph.external).encode(), np.uint8)
        prepared |= {needed: weights[needed] for needed in graph.external}
    return prepared


def _weights(model: StoredModel, common: Ints) -> Iterator[tuple[str, Array]]:
    shape, embedding = model.config.architecture, {}
    positions = dict.fromkeys(
        ("encoder", "decoder"), np.zeros((shape.position_buckets, shape.heads))
    )
    for name, weight in model.weights():
        if name.startswith("embedding."):
            embedding[name.removeprefix("embedding.")] = weight
        elif name.endswith(".positions.weight"):
            positions[name.partition(".")[0]] = weight
        else:
            yield from _unstacked(name, weight, shape)
    for stack, table in positions.items():  # one more bucket, for a key that must not be seen
        yield f"{stack}.positions", np.vstack([table, [HIDDEN] * shape.heads]).astype(np.float32)
    rows = np.concatenate([embedding.pop("weight"), embedding.pop("added")])
    yield "input_rows", rows
    if not shape.tied:
        rows = np.concatenate([embedding.pop("output"), embedding.pop("added_output")])
        yield "output_rows", rows
    bias = np.zeros(len(rows), np.float32)
    if "bias" in embedding:
        bias[: shape.vocabulary_size] = embedding["bias"]
        yield "output.bias", bias
    yield "output.weight", rows
    filling = (0, -len(common) % BLOCK)
    yield "common.ids", (ids := np.pad(common, filling))
    yield "common.weight", rows[ids]
    yield "common.bias", np.pad(bias[common], filling, constant_values=-np.inf)


def _unstacked(name: str, weight: Array, shape: Architecture) -> Iterator[tuple[str, Array]]:
    """Stacked layers apart, since cutting their outputs would copy them."""
    block, layer, kind = name.rsplit(".", 2)
    parts = [*layer] if layer in ("qkv", "kv") else [layer]
    if shape.gated and layer == "up" and block.endswith("feed_forward"):
        parts = ["gate", "up"]
    for part, own in zip(parts, np.split(weight, len(parts)), strict=True):
        is_scaled = part == "q" and shape.family != "t5"
        yield f"{block}.{part}.{kind}", own * shape.head_width**-0.5 if is_scaled else own
