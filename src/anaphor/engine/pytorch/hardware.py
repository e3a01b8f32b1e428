"""Which device, how many threads, and which precision is fastest here."""

import os

import torch

from anaphor.errors import AnaphorError


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda", "mps"):
        raise AnaphorError(f"unknown device {name!r}; use auto, cpu, cuda, cuda:N or mps")
    counts = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": torch.mps.device_count()}
    if (device.index or 0) >= counts[device.type]:
        raise AnaphorError(f"there is no {name} device here; use --device cpu")
    return device


def set_threads(threads: int | None) -> int:
    """Use `threads`, or by default this process's share of the cores, and say how many."""
    if threads is None and "LOCAL_WORLD_SIZE" in os.environ:  # torchrun sets one thread for each
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        threads = max(1, (cores or 1) // int(os.environ["LOCAL_WORLD_SIZE"]))
    if threads is not None:
        if threads < 1:
            raise AnaphorError(f"threads must be at least 1, not {threads}")
        torch.set_num_threads(threads)
    return torch.get_num_threads()


def cpu_has(*features: str) -> bool:
    """Whether the processor has any of these features, as PyTorch names them."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(feature) for feature in features)


def has_amx(device: torch.device) -> bool:
    return device.type == "cpu" and cpu_has("amx_bf16")


def has_fast_bf16(device: torch.device) -> bool:
    """Without hardware for it, bf16 is many times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # Intel's AVX-512 has bf16 too, but trains a third slower in it. Only AMD has SSE4a.
    on_amd = cpu_has("avx512_bf16") and cpu_has("sse4a")
    return has_amx(device) or (device.type == "cpu" and on_amd)
