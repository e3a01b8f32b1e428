"""Weights in 8 bits."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.engine.onnx.session import make_session

# y = MatMulInteger(a, b), of uint8 and int8. As bytes, since importing `onnx` would slow the start.
_PROBE = bytes.fromhex(
    "080a3a380a180a01610a0162120179220d4d61744d756c496e74656765721201675a090a01611204"
    "0a0208025a090a016212040a02080362030a017942040a001015"
)


@cache
def has_narrow_sums() -> bool:
    """Whether this processor sums neighbouring products in 16 bits, as x86 does without VNNI."""
    a, b = np.full((4, 64), 255, np.uint8), np.full((64, 16), 127, np.int8)
    (sums,) = make_session(_PROBE, {}).run(None, {"a": a, "b": b})
    return bool((sums != 64 * 255 * 127).any())


def round_weight(layer: str, weight: NDArray[np.float32], *, narrow: bool) -> dict[str, Any]:
    """[outputs, inputs] to levels, [inputs, outputs], and a scale for each output.

    For `narrow` sums, no two neighbouring levels add up to more than 128.
    """
    peaks = np.abs(weight).max(1)
    if narrow:
        pairs = weight[:, 0:-1:2] + weight[:, 1::2]
        peaks = np.maximum(peaks, np.abs(pairs).max(1, initial=0))
    scales = np.maximum(peaks, np.float32(1e-20)) / np.float32(127)
    levels = np.rint(weight / scales[:, None]).astype(np.int8)
    return {f"{layer}.weight": np.ascontiguousarray(levels.T), f"{layer}.scales": scales}
