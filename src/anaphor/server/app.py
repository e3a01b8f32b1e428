"""The routes, and what guards them: the key, the size of the queue, and the shape of errors."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from anaphor.engine.loading import Engines
from anaphor.errors import AnaphorError
from anaphor.server.parameters import Parameters, Refusal, read_parameters
from anaphor.server.requests import KeyedRequest
from anaphor.server.service import Service
from anaphor.server.settings import Settings

log = logging.getLogger(__name__)
STATIC = Path(__file__).parent / "static"
_SWEEP_SECONDS = 60
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"


def make_app(engines: Engines, settings: Settings) -> FastAPI:
    service = Service(engines, settings)
    gate = _Gate(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async def sweep() -> None:
            while True:
                await asyncio.sleep(_SWEEP_SECONDS)
                service.downloads.expire()

        sweeper = asyncio.create_task(sweep())
        yield
        sweeper.cancel()
        await asyncio.to_thread(service.worker.close)

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    if settings.origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=settings.origins, allow_methods=["*"], allow_headers=["*"]
        )
    for kind in (AnaphorError, HTTPException):
        app.add_exception_handler(kind, lambda request, error: _error(error))
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/")
    async def page() -> Response:
        return FileResponse(STATIC / "index.html", headers={"Content-Security-Policy": _POLICY})

    @app.get("/health")
    async def health() -> Response:
        return JSONResponse({"status": "ok"})

    app.api_route("/languages", methods=["GET", "POST"])(service.languages)  # some clients post
    app.get("/frontend/settings")(service.frontend_settings)

    for run in (service.translate, service.detect, service.check):
        app.add_route(f"/{run.__name__}", partial(gate.answer, run=run), ["POST"])

    @app.post("/translate_file")
    async def translate_file(request: Request) -> Response:
        async def run(given: Parameters) -> dict[str, str]:
            token = await service.translate_file(given)
            name = quote(service.downloads.get(token).name)
            return {"translatedFileUrl": f"{request.base_url}download_file/{token}/{name}"}

        return await gate.answer(request, run)

    @app.get("/download_file/{token}/{name}")
    async def download_file(token: str) -> Response:
        file = service.downloads.get(token)
        # Never shown in place: a translated page would run with this server's origin.
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
        }
        return Response(file.data, headers=headers, media_type="application/octet-stream")

    return app


class _Gate:
    """Counts a request from before its body is read, so that memory is bounded too."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.inside = settings, 0

    async def answer(
        self, request: Request, run: Callable[[Parameters], Awaitable[Any]]
    ) -> Response:
        if self.inside >= self.settings.max_waiting:
            raise Refusal(429, "Too many requests are waiting; try again later")
        self.inside += 1
        try:
            given = await read_parameters(request, self.settings)
            key = self.settings.api_key
            sent = given.parse(KeyedRequest).api_key if key else ""
            if key and not secrets.compare_digest(sent.encode(), key.encode()):
                raise Refusal(403, "Invalid API key")
            return JSONResponse(await run(given))
        except AnaphorError:
            raise
        except Exception as error:
            log.error("%s failed: %r", request.url.path, error)
            return _error(Refusal(500, "The server failed on this request"))
        finally:
            self.inside -= 1


def _error(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    status = error.status if isinstance(error, Refusal) else 400
    headers = {"Retry-After": "1"} if status == 429 else None
    return JSONResponse({"error": str(error)}, status, headers)
