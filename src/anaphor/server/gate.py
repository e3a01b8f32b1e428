"""What guards a route: the key, the size of the queue, a client that has left, and errors."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from anaphor.errors import AnaphorError
from anaphor.server.parameters import Parameters, Refusal, read_parameters
from anaphor.server.requests import KeyedRequest
from anaphor.server.settings import Settings

log = logging.getLogger(__name__)
Route = Callable[[Parameters], Awaitable[Any]]  # gives a response, or a value for JSON
_KEY_SCHEME = "deepl-auth-key"


class Gate:
    def __init__(self, settings: Settings) -> None:
        self.settings, self._inside = settings, 0

    @contextmanager
    def place(self) -> Iterator[None]:
        if self._inside >= self.settings.max_waiting:
            raise Refusal(429, "Too many requests are waiting; try again later")
        self._inside += 1
        try:
            yield
        finally:
            self._inside -= 1

    async def answer(self, request: Request, run: Route, files: int = 1) -> Response:
        try:
            with self.place():  # from before the body is read, so that memory is bounded too
                given = await read_parameters(request, self.settings, files)
                self._check_key(request, given)
                answer = await _unless_left(request, run(given))
            return answer if isinstance(answer, Response) else JSONResponse(answer)
        except asyncio.CancelledError:  # Uvicorn would print a traceback for each
            return error_response(request, Refusal(503, "The server is stopping"))
        except Exception as error:
            return error_response(request, error)

    def _check_key(self, request: Request, given: Parameters) -> None:
        if key := self.settings.api_key:
            scheme, _, sent = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != _KEY_SCHEME:
                fields = given.parse(KeyedRequest)
                sent = fields.api_key or fields.auth_key
            if not secrets.compare_digest(sent.encode(), key.encode()):
                raise Refusal(403, "Invalid API key")


async def _unless_left(request: Request, work: Awaitable[Any]) -> Any:
    """Once the body is read, all that can still arrive is that the client has gone."""
    tasks = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if tasks[0] not in done:
            raise Refusal(400, "The client has left")
        return tasks[0].result()
    finally:
        for task in tasks:
            task.cancel()


def explain(error: BaseException) -> str:
    """For the client. A fault of ours goes to the log instead."""
    if isinstance(error, AnaphorError):
        return str(error)
    log.error("a request failed: %r", error)
    return "The server failed on this request"


def error_response(request: Request, error: Exception) -> Response:
    name = "message" if request.url.path.startswith("/v2/") else "error"
    if isinstance(error, HTTPException):
        return JSONResponse({name: error.detail}, error.status_code, error.headers)
    status = 400 if isinstance(error, AnaphorError) else 500
    status = error.status if isinstance(error, Refusal) else status
    headers = {"Retry-After": "1"} if status == 429 else None
    return JSONResponse({name: explain(error)}, status, headers)
