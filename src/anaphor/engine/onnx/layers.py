"""The Transformer's parts as ONNX operators. `network/` has the same in PyTorch.

A batch is one matrix with a row for each real token. Only attention sees it padded.
"""

from collections.abc import Callable, Mapping

import numpy as np

from anaphor.engine.onnx.graph import Graph, Value
from anaphor.model.config import ModelConfig
from anaphor.model.tensors import Array

Attend = Callable[[Value, Value, Value], Value]  # queries, keys and values to what is read
Memory = tuple[Value, Value, Value]  # keys and values, [batch, heads, keys, head width]; their bias


class Layers:
    def __init__(self, config: ModelConfig, weights: Mapping[str, Array]) -> None:
        self.config, self.shape, self.graph = config, config.architecture, Graph(weights)
        self.is_t5 = self.shape.family == "t5"
        self.attention_weights: list[Value] = []  # of each call of `attention`

    def linear(self, x: Value, *layers: str) -> list[Value]:
        """Several layers on the same rows, which are rounded once."""
        graph = self.graph
        if self._is_int8(layers[0]):
            rounded = graph.round(x)
            products = [graph.int8_product(rounded, layer) for layer in layers]
        else:
            products = [graph("MatMul", x, graph.weight(f"{layer}.weight")) for layer in layers]
        return list(map(self._biased, products, layers))

    def _is_int8(self, layer: str) -> bool:
        return f"{layer}.scales" in self.graph.weights

    def _biased(self, x: Value, layer: str) -> Value:
        has_bias = f"{layer}.bias" in self.graph.weights
        return self.graph("Add", x, self.graph.weight(f"{layer}.bias")) if has_bias else x

    def norm(self, x: Value, name: str) -> Value:
        graph, epsilon = self.graph, self.shape.norm_epsilon
        weight = graph.weight(f"{name}.norm.weight")
        if self.is_t5:
            return graph("SimplifiedLayerNormalization", x, weight, epsilon=epsilon)
        bias = graph.weight(f"{name}.norm.bias")
        return graph("LayerNormalization", x, weight, bias, epsilon=epsilon)

    def _sublayer(self, x: Value, name: str, change: Callable[[Value], Value]) -> Value:
        if self.is_t5 or name.startswith("mention."):
            return self.graph("Add", x, change(self.norm(x, name)))
        return self.norm(self.graph("Add", x, change(x)), name)

    def self_attention(self, x: Value, name: str, attend: Attend) -> Value:
        def change(x: Value) -> Value:
            read = attend(*self.linear(x, f"{name}.q", f"{name}.k", f"{name}.v"))
            return self.linear(read, f"{name}.out")[0]

        return self._sublayer(x, name, change)

    def cross_attention(self, x: Value, name: str, memory: Memory) -> Value:
        def change(x: Value) -> Value:
            read = self.attention(self.linear(x, f"{name}.q")[0], memory, "target")
            return self.linear(read, f"{name}.out")[0]

        return self._sublayer(x, name, change)

    def feed_forward(self, x: Value, name: str) -> Value:
        graph, up, down = self.graph, f"{name}.up", f"{name}.down"

        def change(x: Value) -> Value:
            if self.shape.gated:
                gate, value = self.linear(x, f"{name}.gate", up)
                return self.linear(graph("Mul", self._activation(gate), value), down)[0]
            if self.is_t5 and self.shape.activation == "relu" and self._is_int8(up):
                # A row's scale passes through a ReLU, so the wide rows need not be scaled.
                rounded, one = graph.round(x), graph.constant(1, np.float32)
                hidden = graph.round(
                    graph.int8_product(rounded._replace(scales=one), up), relu=True
                )
                scales = graph("Mul", hidden.scales, rounded.scales)
                return graph.int8_product(hidden._replace(scales=scales), down)
            return self.linear(self._activation(*self.linear(x, up)), down)[0]

        return self._sublayer(x, name, change)

    def _activation(self, x: Value) -> Value:
        graph, kind = self.graph, self.shape.activation
        if kind == "relu":
            return graph("Relu", x)
        if kind == "silu":
            return graph("Mul", x, graph("Sigmoid", x))
        return graph("Gelu", x, approximate="tanh" if kind == "gelu_new" else "none")

    def padded(self, x: Value, side: str) -> Value:
        """[rows, inner] to [batch, heads, length, head width], by that side's `Padding`."""
        heads = self.graph.reshape(x, -1, self.shape.head_width)
        return self.graph("Gather", heads, self.graph.input(f"{side}.spread", np.int64))

    def attention(self, queries: Value, memory: Memory, side: str) -> Value:
        """[rows, inner] to the same. The scale of the scores is part of the queries' weights."""
        graph, shape, (keys, values, bias) = self.graph, self.shape, memory
        scores = graph("FusedMatMul", self.padded(queries, side), keys, transB=1)
        self.attention_weights.append(weights := graph("Softmax", graph("Add", scores, bias)))
        heads = graph.reshape(graph("MatMul", weights, values), -1, shape.head_width)
        rows = graph("Gather", heads, graph.input(f"{side}.collect", np.int64))
        return graph.reshape(rows, 0, -1)

    def position_bias(self, stack: str) -> Value:
        """The input `buckets`, [batch, queries, keys], to [batch, heads, queries, keys]."""
        graph = self.graph
        table, buckets = graph.weight(f"{stack}.positions"), graph.input("buckets", np.int64)
        return graph("Transpose", graph("Gather", table, buckets), perm=[0, 3, 1, 2])

    def whole_attention(self, stack: str, side: str) -> Attend:
        """Of all the tokens of a side over each other."""
        bias = self.position_bias(stack)

        def attend(queries: Value, keys: Value, values: Value) -> Value:
            memory = self.padded(keys, side), self.padded(values, side), bias
            return self.attention(queries, memory, side)

        return attend

    def mention_block(self, states: Value, memory: Memory) -> Value:
        graph = self.graph
        result = self.cross_attention(states, "mention.attention", memory)
        result = self.feed_forward(result, "mention.feed_forward")
        if self.config.mentions and self.config.mentions.gate:
            gate = graph("Sigmoid", self.classifier(states, "target"))
            result = graph("Add", states, graph("Mul", gate, graph("Sub", result, states)))
        return graph("Where", graph.input("has_mentions", bool), result, states)

    def classifier(self, states: Value, side: str) -> Value:
        """[rows, width] to [rows, 1]."""
        graph, name = self.graph, f"mention.{side}_classifier"
        x = graph("LayerNormalization", states, graph.constant([1] * self.shape.width, np.float32))
        return self.linear(graph("Relu", *self.linear(x, f"{name}.up")), f"{name}.down")[0]
