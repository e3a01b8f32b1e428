"""The one thread that runs the model. Translations that wait together go through as one batch."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Condition
from threading import Thread as SystemThread
from typing import Any, TypeVar

from anaphor.documents.context import Thread
from anaphor.documents.earlier import Earlier, recall
from anaphor.documents.passage import Document
from anaphor.documents.pipeline import Pipeline

T = TypeVar("T")
_BATCH_CHARACTERS = 20_000  # so that a short request does not sit through many long ones


@dataclass
class Translation:
    """Its texts are one document. It gets a thread of its own, so no context is ever shared."""

    documents: Sequence[Document]
    earlier: Sequence[Earlier] = ()
    alternatives: int = 0
    # For each text, its translation and then the alternatives.
    future: Future[list[list[str]]] = field(default_factory=Future)

    @property
    def size(self) -> int:
        return sum(len(p.text) for document in self.documents for p in document.passages)


@dataclass
class _Call:
    function: Callable[[], Any]
    future: Future[Any] = field(default_factory=Future)


class _Stopped(Exception):
    pass


class Worker:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self._waiting: deque[Translation | _Call] = deque()
        self._changed, self._closed = Condition(), False
        self._thread = SystemThread(target=self._work, name="anaphor-model", daemon=True)
        self._thread.start()

    def translate(self, job: Translation) -> Future[list[list[str]]]:
        self._add(job)
        return job.future

    def call(self, function: Callable[[], T]) -> Future[T]:
        """Run anything else that needs the model, in its turn."""
        self._add(job := _Call(function))
        return job.future

    def close(self) -> None:
        """Drop what waits, and stop what runs at its next step."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()
        for job in self._waiting:
            job.future.cancel()

    def proceed(self, *reported: object, **named: object) -> None:
        """A progress callback that ends a long job once the worker is closed."""
        if self._closed:
            raise _Stopped

    def _add(self, job: Translation | _Call) -> None:
        with self._changed:
            self._waiting.append(job)
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                first = self._waiting.popleft()
                batch = [] if isinstance(first, _Call) else self._batch(first)
            if isinstance(first, Translation):
                self._translate([job for job in batch if job.future.set_running_or_notify_cancel()])
            elif first.future.set_running_or_notify_cancel():
                try:
                    first.future.set_result(first.function())
                except Exception as error:
                    first.future.set_exception(error)

    def _batch(self, first: Translation) -> list[Translation]:
        batch, size, rest = [first], first.size, deque[Translation | _Call]()
        for job in self._waiting:
            if (
                isinstance(job, Translation)
                and job.alternatives == first.alternatives
                and size + job.size <= _BATCH_CHARACTERS
            ):
                batch.append(job)
                size += job.size
            else:
                rest.append(job)
        self._waiting = rest
        return batch

    def _translate(self, jobs: Sequence[Translation]) -> None:
        try:
            results = self._run(jobs) if jobs else []
        except Exception as error:
            if len(jobs) == 1:
                jobs[0].future.set_exception(error)
            else:  # one request's fault must not fail the others
                for job in jobs:
                    self._translate([job])
        else:
            for job, result in zip(jobs, results, strict=True):
                job.future.set_result(result)

    def _run(self, jobs: Sequence[Translation]) -> list[list[list[str]]]:
        passages, threads = [], []
        for job in jobs:
            recall(self.pipeline, job.earlier, thread := Thread())
            own = [passage for document in job.documents for passage in document.passages]
            passages += own
            threads += [thread] * len(own)
        versions = self.pipeline.versions(
            passages, "<request>", self.proceed, threads, jobs[0].alternatives
        )
        streams = list(map(iter, versions))

        def write(document: Document) -> list[str]:
            texts = (document.write([next(done) for _ in document.passages]) for done in streams)
            return list(dict.fromkeys(texts))

        return [list(map(write, job.documents)) for job in jobs]
