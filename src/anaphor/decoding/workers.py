"""A batch a core. Decoding steps are too small to share well between threads; batches are not."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event
from typing import TypeVar

import torch

Job = TypeVar("Job")
Result = TypeVar("Result")

# Workers are threads, so they share the weights. More than this would queue for Python's lock.
MAX_WORKERS = 8


def run_jobs(
    work: Callable[[Job, Event], Result], jobs: Sequence[Job], workers: int
) -> Iterator[tuple[Job, Result]]:
    """Yield each job with its result, as it finishes. `work` should stop once its event is set."""
    cancelled = Event()
    workers = min(workers, len(jobs))
    if workers <= 1:
        yield from ((job, work(job, cancelled)) for job in jobs)
        return
    threads = torch.get_num_threads()

    def start() -> None:
        torch.get_num_threads()  # PyTorch sets a thread up on first use, which would undo the next
        torch.set_num_threads(max(1, threads // workers))

    pool = ThreadPoolExecutor(workers, initializer=start)
    try:
        futures = {pool.submit(work, job, cancelled): job for job in jobs}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
