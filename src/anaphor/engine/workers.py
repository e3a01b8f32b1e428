"""A batch a core. Decoding steps are too small to share well between threads; batches are not."""

import ctypes
import math
import os
import platform
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event
from typing import TypeVar

from anaphor.errors import AnaphorError

Result = TypeVar("Result")

# Workers are threads, so they share the weights. More than this would queue for Python's lock.
MAX_WORKERS = 8
_WORKER_TOKENS = 96  # less than this is not worth a worker


def count_threads(threads: int | None) -> int:
    """By default OMP_NUM_THREADS, or else this process's share of the cores."""
    if threads is not None:
        if threads < 1:
            raise AnaphorError(f"threads must be at least 1, not {threads}")
        return threads
    processes, chosen = os.environ.get("LOCAL_WORLD_SIZE"), os.environ.get("OMP_NUM_THREADS", "")
    if chosen.isdecimal() and not processes:  # torchrun sets it to 1 unasked
        return max(1, int(chosen))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, (cores or 1) // int(processes or 1))


def share_out(lengths: Sequence[int], tokens: int, workers: int) -> list[list[int]]:
    """Indices in batches of like length, the longest first, and as many for each worker.

    A batch has about `tokens` at most, and with its padding at most twice that, or one item.
    """
    total = sum(lengths)
    workers = max(1, min(workers, total // _WORKER_TOKENS))
    size = total / max(1, workers * math.ceil(total / (workers * tokens)))
    batches: list[list[int]] = []
    done, share = 0, -1
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        own = int((done + lengths[i] / 2) / size)
        if own != share or (len(batches[-1]) + 1) * lengths[batches[-1][0]] > 2 * tokens:
            batches.append([])
        batches[-1].append(i)
        done, share = done + lengths[i], own
    return batches


def release_freed_memory() -> None:
    """glibc keeps what a thread has freed for that thread alone. Unless it is handed back, the
    workers' peak and the main thread's add up, though they never run at once."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def run_together(jobs: Sequence[Iterator[Result]], workers: int) -> Iterator[Result]:
    """Run the jobs in so many threads, and yield what they yield.

    While the caller holds a result, and after an error or an interruption, each stops at its next.
    """
    if min(len(jobs), workers) <= 1:
        for job in jobs:
            yield from job
        return
    cancelled, wanted = Event(), Event()
    results: SimpleQueue[Result | Future[None]] = SimpleQueue()

    def work(job: Iterator[Result]) -> None:
        for result in () if cancelled.is_set() else job:
            results.put(result)
            wanted.wait()
            if cancelled.is_set():
                return

    pool, running = ThreadPoolExecutor(workers), len(jobs)
    try:
        for job in jobs:
            pool.submit(work, job).add_done_callback(results.put)
        while running:
            wanted.set()
            if isinstance(result := results.get(), Future):
                result.result()
                running -= 1
            else:
                wanted.clear()
                yield result
    finally:
        cancelled.set()
        wanted.set()
        pool.shutdown()
