"""The graphs of a model: one for each pass that the engine makes."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from onnx import TensorProto

from anaphor.engine.base import alignment_depth
from anaphor.engine.onnx.graph import Graph, Value
from anaphor.engine.onnx.layers import Attend, Layers, Memory
from anaphor.engine.onnx.padding import BLOCK
from anaphor.model.config import ModelConfig
from anaphor.model.tensors import Array


def write_graphs(config: ModelConfig, weights: Mapping[str, Array]) -> dict[str, Graph]:
    graphs = {}
    for write in (_encoder, _memories, _step, _decoder, _alignment, _losses):
        write(layers := Layers(config, weights))
        graphs[write.__name__.lstrip("_")] = layers.graph
    return graphs


def _encoder(layers: Layers) -> None:
    graph = layers.graph
    x, attend = graph.input("x"), layers.whole_attention("encoder", "source")
    for name in (f"encoder.layers.{i}" for i in range(layers.shape.encoder_layers)):
        x = layers.self_attention(x, f"{name}.attention", attend)
        x = layers.feed_forward(x, f"{name}.feed_forward")
    x = layers.norm(x, "encoder") if layers.is_t5 else x
    if layers.config.mentions:
        graph.output("mention_logits", layers.classifier(x, "source"))
    graph.output("states", x)


def _readers(config: ModelConfig) -> list[str]:
    """What reads the source: each decoder layer, and last the mention block."""
    names = [f"decoder.layers.{i}.cross" for i in range(config.architecture.decoder_layers)]
    return [*names, "mention.attention"] if config.mentions else names


def _projected(layers: Layers, readers: Sequence[str]) -> list[Value]:
    """The keys and then the values of each."""
    names = [f"{name}.{part}" for name in readers for part in "kv"]
    return [layers.padded(x, "source") for x in layers.linear(layers.graph.input("states"), *names)]


def _memories(layers: Layers) -> None:
    for i, value in enumerate(_projected(layers, _readers(layers.config))):
        layers.graph.output(f"memory.{i}", value)


def _with_biases(layers: Layers, values: Sequence[Value]) -> list[Memory]:
    memories = []
    for i, (keys, own) in enumerate(zip(values[::2], values[1::2], strict=True)):
        bias = "source_bias" if i < layers.shape.decoder_layers else "mention_bias"
        memories.append((keys, own, layers.graph.input(bias)))
    return memories


def _decode(layers: Layers, attend: Callable[[int], Attend], memories: Sequence[Memory]) -> Value:
    """The states before the mention block."""
    x = layers.graph.input("x")
    for i in range(layers.shape.decoder_layers):
        x = layers.self_attention(x, f"decoder.layers.{i}.attention", attend(i))
        x = layers.cross_attention(x, f"decoder.layers.{i}.cross", memories[i])
        x = layers.feed_forward(x, f"decoder.layers.{i}.feed_forward")
    return layers.norm(x, "decoder") if layers.is_t5 else x


def _decoder(layers: Layers) -> None:
    """Whole targets."""
    graph, attend = layers.graph, layers.whole_attention("decoder", "target")
    memories = _with_biases(layers, _projected(layers, _readers(layers.config)))
    states = _decode(layers, lambda _: attend, memories)
    if layers.config.mentions:
        graph.output("mention_logits", layers.classifier(states, "target"))
        states = layers.mention_block(states, memories[-1])
        graph.output("attention", _over_heads(graph, layers.attention_weights[-1]))
    graph.output("final", graph.times(states, layers.shape.output_scale))


def _alignment(layers: Layers) -> None:
    graph, attend = layers.graph, layers.whole_attention("decoder", "target")
    readers = _readers(layers.config)[: alignment_depth(layers.shape)]
    x, weights = graph.input("x"), []
    for i, memory in enumerate(_with_biases(layers, _projected(layers, readers))):
        if i:
            x = layers.feed_forward(x, f"decoder.layers.{i - 1}.feed_forward")
        x = layers.self_attention(x, f"decoder.layers.{i}.attention", attend)
        x = layers.cross_attention(x, f"decoder.layers.{i}.cross", memory)
        weights.append(layers.attention_weights[-1])
    graph.output("attention", _over_heads(graph, graph("Mean", *weights)))


def _over_heads(graph: Graph, weights: Value) -> Value:
    return graph("ReduceMean", weights, graph.constant([1]), keepdims=0)


def _losses(layers: Layers) -> None:
    """The logits and log-probabilities at `places`, [pairs, 2] of a row and a piece."""
    graph = layers.graph
    (logits,), places = (
        layers.linear(graph.input("final"), "output"),
        graph.input("places", np.int64),
    )
    graph.output("rough", graph("GatherND", logits, places))
    graph.output("gains", graph("GatherND", graph("LogSoftmax", logits), places))


def _step(layers: Layers) -> None:
    """One token for each hypothesis."""
    graph, count = layers.graph, 2 * len(_readers(layers.config))
    memories = _with_biases(layers, [graph.input(f"memory.{i}") for i in range(count)])
    bias = layers.position_bias("decoder")
    states = _decode(layers, lambda i: partial(_attend_to_past, layers, i, bias), memories)
    if layers.config.mentions:
        states = layers.mention_block(states, memories[-1])
    _best_pieces(layers, graph.times(states, layers.shape.output_scale))


def _attend_to_past(
    layers: Layers, layer: int, bias: Value, queries: Value, keys: Value, values: Value
) -> Value:
    """The new keys and values go into the caches of a `Past`. Each is bound to an input and to an
    output, so it is written in place."""
    graph, caches = layers.graph, []
    for i, new in enumerate((keys, values), 2 * layer):
        heads = graph.reshape(new, 0, layers.shape.heads, -1)
        written = graph(
            "ScatterND", graph.input(f"past.{i}"), graph.input("written", np.int64), heads
        )
        caches.append(graph.output(f"present.{i}", written))
    return layers.attention(queries, (caches[0], caches[1], bias), "target")


def _best_pieces(layers: Layers, states: Value) -> None:
    """The best `count` of the pieces that are open to all, and the logits of a sentence's own.

    Rounding costs more in this layer than in all the others, so the best are taken again.
    """
    graph, size = layers.graph, layers.graph.constant(BLOCK)
    (logits,) = layers.linear(states, "common")
    # TopK is slow on a long row. The best pieces lie in the blocks with the highest maxima.
    blocks, count = graph.reshape(logits, 0, -1, BLOCK), graph.input("count", np.int64)
    maxima = graph("ReduceMax", blocks, graph.constant([2]), keepdims=0)
    wanted = graph("Min", count, graph("Shape", maxima, start=1))
    _, chosen = graph.several(2, "TopK", maxima, wanted)
    near = graph("GatherND", blocks, graph.reshape(chosen, 0, -1, 1), batch_dims=1)
    rough, best = graph.several(2, "TopK", graph.reshape(near, 0, -1), count)
    starts = graph("Mul", graph("GatherElements", chosen, graph("Div", best, size), axis=1), size)
    places = graph("Add", starts, graph("Mod", best, size))
    gains = graph("GatherElements", graph("LogSoftmax", logits), places, axis=1)
    ids = graph("Gather", graph.weight("common.ids"), places)
    table = graph.input("output_rows", graph.weights["input_rows"].dtype)
    rows = graph("Cast", graph("Gather", table, ids), to=TensorProto.FLOAT)
    products = graph("Mul", rows, graph.reshape(states, 0, 1, -1))
    exact = graph("ReduceSum", products, graph.constant([2]), keepdims=0)
    exact = graph("Add", exact, graph("Gather", graph.weight("common.bias"), places))
    by_sentence = graph("Gather", states, graph.input("target.rows", np.int64))
    own = graph("FusedMatMul", by_sentence, graph.input("own_rows"), transB=1)
    for name, value in {
        "ids": ids,
        "rough": rough,
        "gains": gains,
        "exact": exact,
        "own": own,
    }.items():
        graph.output(name, value)
