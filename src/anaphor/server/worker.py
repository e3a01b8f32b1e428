"""The one thread that runs the model. Translations that wait together go through as one batch."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Condition, Thread
from typing import Any, TypeVar

from anaphor.engine.protocol import Engine
from anaphor.formats.document import Document
from anaphor.translation.driver import translate_documents
from anaphor.translation.job import Job
from anaphor.translation.options import Options

T = TypeVar("T")
_BATCH_CHARACTERS = 20_000  # so that a short request does not sit through many long ones


@dataclass
class Translation:
    """One request. Its texts give each other context."""

    documents: Sequence[Document[Any]]
    options: Options
    # For each text, its translation and then the alternatives.
    future: Future[list[list[Any]]] = field(default_factory=Future)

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
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._waiting: deque[Translation | _Call] = deque()
        self._changed, self._closed = Condition(), False
        self._thread = Thread(target=self._work, name="anaphor-model", daemon=True)
        self._thread.start()

    def translate(self, request: Translation) -> Future[list[list[Any]]]:
        self._add(request)
        return request.future

    def call(self, function: Callable[[], T]) -> Future[T]:
        """Run anything else that needs the model, in its turn."""
        self._add(request := _Call(function))
        return request.future

    def close(self) -> None:
        """Drop what waits, and stop what runs at its next step."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()
        for request in self._waiting:
            request.future.cancel()

    def raise_if_closed(self, *reported: object, **named: object) -> None:
        """A progress callback that ends long work once the worker is closed."""
        if self._closed:
            raise _Stopped

    def _add(self, request: Translation | _Call) -> None:
        with self._changed:
            self._waiting.append(request)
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
                self._translate([r for r in batch if r.future.set_running_or_notify_cancel()])
            elif first.future.set_running_or_notify_cancel():
                try:
                    first.future.set_result(first.function())
                except Exception as error:
                    first.future.set_exception(error)

    def _batch(self, first: Translation) -> list[Translation]:
        batch, size, rest = [first], first.size, deque[Translation | _Call]()
        for request in self._waiting:
            if isinstance(request, Translation) and size + request.size <= _BATCH_CHARACTERS:
                batch.append(request)
                size += request.size
            else:
                rest.append(request)
        self._waiting = rest
        return batch

    def _translate(self, requests: Sequence[Translation]) -> None:
        try:
            results = self.run_batch(requests) if requests else []
        except Exception as error:
            if len(requests) == 1:
                requests[0].future.set_exception(error)
            else:  # one request's fault must not fail the others
                for request in requests:
                    self._translate([request])
        else:
            for request, result in zip(requests, results, strict=True):
                request.future.set_result(result)

    def run_batch(self, requests: Sequence[Translation]) -> list[list[list[Any]]]:
        jobs = [(Job(self.engine, r.options, "<request>"), r.documents) for r in requests]
        work = [(job, document) for job, documents in jobs for document in documents]
        results = iter(translate_documents(self.engine, work, self.raise_if_closed))
        return [[next(results) for _ in request.documents] for request in requests]
