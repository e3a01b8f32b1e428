"""A frozen linear layer in int8. ONNX Runtime runs it, as PyTorch has no public kernel for it."""

from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor

from anaphor.engine.onnx.graph import Graph
from anaphor.engine.onnx.rounding import has_narrow_sums, round_weight
from anaphor.engine.onnx.session import make_session

_POOL = ThreadPoolExecutor()


class Int8Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        graph = Graph(round_weight("layer", weight.detach().numpy(), narrow=has_narrow_sums()))
        graph.output("y", graph.int8_product(graph.round(graph.input("x")), "layer"))
        weights = {name: graph.weights[name] for name in graph.external}
        self.session = make_session(graph.serialise(), weights)
        self.bias = None if bias is None else bias.detach()

    def __call__(self, x: Tensor) -> Tensor:
        """[rows, inputs] to [rows, outputs]."""
        # Each of hundreds of sessions would have threads of its own, so ours share the rows out.
        parts = (
            x.detach().float().contiguous().chunk(min(torch.get_num_threads(), len(x) // 32 + 1))
        )
        y = torch.cat(list(_POOL.map(self._run, parts))) if parts[1:] else self._run(parts[0])
        return y if self.bias is None else y.add_(self.bias)

    def _run(self, x: Tensor) -> Tensor:
        return torch.from_numpy(self.session.run(["y"], {"x": x.numpy()})[0])
