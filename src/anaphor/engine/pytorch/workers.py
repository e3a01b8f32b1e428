"""A batch a core. Decoding steps are too small to share well between threads; batches are not."""

import ctypes
import platform
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event
from typing import TypeVar

import torch

Result = TypeVar("Result")

# Workers are threads, so they share the weights. More than this would queue for Python's lock.
MAX_WORKERS = 8


def release_freed_memory() -> None:
    """glibc keeps what a thread has freed for that thread alone. Unless it is handed back, the
    workers' peak and the main thread's add up, though they never run at once."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def run_together(jobs: Sequence[Iterator[Result]]) -> Iterator[Result]:
    """Run each job in a thread, and yield what they yield.

    While the caller holds a result, and after an error or an interruption, each stops at its next.
    """
    if len(jobs) == 1:
        yield from jobs[0]
        return
    threads, cancelled, wanted = torch.get_num_threads(), Event(), Event()
    results: SimpleQueue[Result | Future[None]] = SimpleQueue()

    def work(job: Iterator[Result]) -> None:
        torch.get_num_threads()  # PyTorch sets a thread up on first use, which would undo the next
        torch.set_num_threads(max(1, threads // len(jobs)))
        for result in job:
            results.put(result)
            wanted.wait()
            if cancelled.is_set():
                return

    pool, running = ThreadPoolExecutor(len(jobs)), len(jobs)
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
        torch.set_num_threads(threads)
