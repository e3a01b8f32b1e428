"""What PyTorch finds on this machine."""

import torch

from anaphor.engine.workers import count_threads


def count_gpus(kind: str) -> int:
    if kind == "mps":
        return torch.mps.device_count()
    return torch.cuda.device_count() if torch.cuda.is_available() else 0


def set_threads(threads: int | None) -> int:
    torch.set_num_threads(threads := count_threads(threads))
    return threads


def cpu_has(*features: str) -> bool:
    """Whether the processor has any of these features, as PyTorch names them."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(feature) for feature in features)


def has_amx(device: torch.device | str) -> bool:
    return torch.device(device).type == "cpu" and cpu_has("amx_bf16")


def has_fast_bf16(device: torch.device | str) -> bool:
    """Without hardware for it, bf16 is many times slower than fp32."""
    kind = torch.device(device).type
    if kind == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # Intel's AVX-512 has bf16 too, but trains a third slower in it. Only AMD has SSE4a.
    on_amd = cpu_has("avx512_bf16") and cpu_has("sse4a")
    return has_amx(device) or (kind == "cpu" and on_amd)
