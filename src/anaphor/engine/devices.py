"""Which device and precision a run takes. PyTorch is imported only for a GPU."""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path

from anaphor.errors import AnaphorError, require

PRECISIONS = ("auto", "fp32", "bf16", "int8")
_DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # of NVIDIA, of AMD, and under WSL


def choose_device(name: str) -> str:
    """`cpu`, or PyTorch's name for a GPU that is there."""
    if not re.fullmatch(r"auto|(?:cpu|cuda|mps)(?::\d+)?", name):
        raise AnaphorError(f"unknown device {name!r}; use auto, cpu, cuda, cuda:N or mps")
    if name.startswith("cpu") or (name == "auto" and not _may_have_gpu()):
        return "cpu"
    require("gpu", "torch")
    from anaphor.engine.pytorch.hardware import count_gpus

    if name == "auto":
        return "cuda" if count_gpus("cuda") else "cpu"
    kind, _, index = name.partition(":")
    if int(index or 0) >= count_gpus(kind):
        raise AnaphorError(f"there is no {name} device here; use --device cpu")
    return name


def _may_have_gpu() -> bool:
    """Asking PyTorch takes seconds."""
    has_driver = any(Path(path).exists() for path in _DRIVERS) or shutil.which("nvidia-smi")
    return bool(has_driver and find_spec("torch"))


def choose_precision(name: str, device: str, *, scoring: bool = False) -> str:
    """Resolve `auto`. Scores are compared to small margins, so they stay fp32 unless asked."""
    if name not in PRECISIONS:
        raise AnaphorError(f"unknown precision {name!r}; use one of {', '.join(PRECISIONS)}")
    if name == "int8" and device != "cpu":
        raise AnaphorError(f"there is no int8 kernel for {device}; use fp32 or bf16")
    if name != "auto":
        return name
    if scoring:
        return "fp32"
    if device == "cpu":
        return "int8"
    from anaphor.engine.pytorch.hardware import has_fast_bf16

    return "bf16" if has_fast_bf16(device) else "fp32"
