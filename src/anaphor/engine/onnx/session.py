"""Runs graphs."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import onnxruntime
from numpy.typing import NDArray
from onnxruntime import InferenceSession, OrtValue

onnxruntime.disable_telemetry_events()
_FATAL = 4  # errors are raised, and need not be printed too


@cache
def _share_one_arena() -> None:
    """With one each, every session would keep its own peak. With none, pages fault at each step."""
    kinds = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    memory = onnxruntime.OrtMemoryInfo("Cpu", *kinds)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def make_session(
    graph: bytes, weights: Mapping[str, NDArray[Any]], threads: int = 1
) -> InferenceSession:
    """It keeps its own copy of the `weights`, laid out for this processor."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, _FATAL
    # The graph is written as it should run, and a pass over it would only delay the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # shapes seldom repeat
    _share_one_arena()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    values = [OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
    if values:
        options.add_external_initializers(list(weights), values)
    return InferenceSession(graph, options, ["CPUExecutionProvider"])
