"""Several processes that torchrun started. PyTorch is imported only under it."""

import os
from datetime import timedelta


def under_torchrun() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ


def own_device(device: str) -> str:
    """The processes of a machine take its GPUs in turn."""
    if under_torchrun() and device in ("auto", "cuda"):
        from torch import cuda

        if cuda.is_available():
            return f"cuda:{int(os.environ['LOCAL_RANK']) % cuda.device_count()}"
    return device


def sum_over_processes(count: int) -> int:
    """Waits for the others: torchrun would stop them all once one exits with an error."""
    if not under_torchrun():
        return count
    from torch import distributed, tensor

    distributed.init_process_group("gloo", timeout=timedelta(days=30))
    distributed.all_reduce(total := tensor(count))
    distributed.destroy_process_group()
    return int(total)
