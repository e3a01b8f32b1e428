"""Writes ONNX graphs. Large weights are only named in them, and are given to each session."""

from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Value = str  # the name of a tensor in the graph
_OPERATOR_SETS = {"": 21, "com.microsoft": 1}
_MICROSOFT = {"FusedMatMul", "MatMulIntegerToFloat"}


class Rounded(NamedTuple):
    """A matrix as `(levels - zero) * scales`. `levels`: [rows, inputs]; `scales`: [rows, 1]."""

    levels: Value
    scales: Value
    zero: int


class Graph:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.weights, self._numbers = weights, count()
        self._nodes: list[NodeProto] = []
        self._inputs: dict[str, ValueInfoProto] = {}
        self._outputs: list[ValueInfoProto] = []
        self._constants: dict[str, TensorProto] = {}
        self.external: list[str] = []  # the weights that a session needs

    def input(self, name: str, dtype: DTypeLike = np.float32) -> Value:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs[name] = helper.make_tensor_value_info(name, kind, None)
        return name

    def output(self, name: str, value: Value) -> Value:
        """Renames the value, which an `Identity` would copy. Later nodes must use the new name."""
        for node in self._nodes:
            for names in (node.input, node.output):
                if value in names:
                    names[:] = [name if other == value else other for other in names]
        self._outputs.append(helper.make_empty_tensor_value_info(name))
        return name

    def constant(self, value: ArrayLike, dtype: DTypeLike = np.int64) -> Value:
        name = f"{np.dtype(dtype)} {value!r}"
        if name not in self._constants:
            self._constants[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def weight(self, name: str) -> Value:
        if name not in self._constants:
            array = self.weights[name]
            if not name.endswith(".weight") or array.ndim < 2:
                self._constants[name] = numpy_helper.from_array(np.asarray(array), name)
                return name
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(name=name, dims=array.shape, data_type=kind)
            tensor.data_location = TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="given")
            self._constants[name] = tensor
            self.external.append(name)
        return name

    def several(self, outputs: int, kind: str, *inputs: Value, **attributes: Any) -> list[Value]:
        names = [f"{kind} {next(self._numbers)}" for _ in range(outputs)]
        domain = "com.microsoft" if kind in _MICROSOFT else ""
        self._nodes.append(helper.make_node(kind, inputs, names, domain=domain, **attributes))
        return names

    def __call__(self, kind: str, *inputs: Value, **attributes: Any) -> Value:
        return self.several(1, kind, *inputs, **attributes)[0]

    def reshape(self, x: Value, *shape: int) -> Value:
        """A size of 0 stays as it is."""
        return self("Reshape", x, self.constant(shape))

    def times(self, x: Value, factor: float) -> Value:
        return x if factor == 1 else self("Mul", x, self.constant(factor, np.float32))

    def round(self, x: Value, *, relu: bool = False) -> Rounded:
        """[rows, inputs] in 8 bits. With `relu`, negatives become 0 and no bit goes to the sign.

        Each row has its own scale. One for all would be cheaper, but T5's outliers make it coarse,
        and a sentence's translation would depend on the rest of its batch.
        """
        zero, top = (0, 255) if relu else (128, 127)
        peaks = self("ReduceMax", x if relu else self("Abs", x), self.constant([1]), keepdims=0)
        # Whatever levels a row of zeros gets, its scale of zero undoes them.
        scales = self.times(self("Relu", peaks) if relu else peaks, 1 / top)
        zeros = ""
        if zero:
            filling = numpy_helper.from_array(np.array([zero], np.uint8))
            zeros = self("ConstantOfShape", self("Shape", scales), value=filling)
        levels = self("QuantizeLinear", x, scales, zeros, axis=0)
        return Rounded(levels, self.reshape(scales, -1, 1), zero)

    def int8_product(self, x: Rounded, layer: str) -> Value:
        """[rows, outputs], by the weights that `round_weight` gave for the `layer`."""
        weight, scales = self.weight(f"{layer}.weight"), self.weight(f"{layer}.scales")
        zero = self.constant(x.zero, np.uint8)
        return self("MatMulIntegerToFloat", x.levels, weight, x.scales, scales, zero)

    def serialise(self) -> bytes:
        inputs, constants = list(self._inputs.values()), list(self._constants.values())
        graph = helper.make_graph(self._nodes, "anaphor", inputs, self._outputs, constants)
        sets = [helper.make_opsetid(*item) for item in _OPERATOR_SETS.items()]
        return helper.make_model(graph, ir_version=10, opset_imports=sets).SerializeToString()
