"""The routes, and what guards them: the key, the size of the queue, and the shape of errors."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from anaphor.errors import AnaphorError
from anaphor.server.parameters import Parameters, Refusal, read_parameters
from anaphor.server.service import Service
from anaphor.server.settings import Settings
from anaphor.translator import Translator

log = logging.getLogger(__name__)
STATIC = Path(__file__).parent / "static"
_SWEEP_SECONDS = 60
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"


def make_app(translator: Translator, settings: Settings) -> FastAPI:
    service = Service(translator, settings)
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

    @app.api_route("/languages", methods=["GET", "POST"])  # some clients post
    async def languages() -> Response:
        return JSONResponse(service.languages())

    @app.get("/frontend/settings")
    async def frontend_settings() -> Response:
        return JSONResponse(service.frontend_settings())

    @app.post("/translate")
    async def translate(request: Request) -> Response:
        return await gate.answer(request, service.translate)

    @app.post("/detect")
    async def detect(request: Request) -> Response:
        return await gate.answer(request, service.detect)

    @app.post("/check")
    async def check(request: Request) -> Response:
        return await gate.answer(request, service.check)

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
            if key and not secrets.compare_digest(given.get("api_key", "").encode(), key.encode()):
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
    return JSONResponse(
        {"error": str(error)}, status, {"Retry-After": "1"} if status == 429 else None
    )
