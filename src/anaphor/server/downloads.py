"""Translated files, held in memory for a while under names that can't be guessed."""

import secrets
import time
from typing import NamedTuple
from urllib.parse import quote

from starlette.responses import Response

from anaphor.server.parameters import Refusal

_MAX_BYTES = 200_000_000
_OVERHEAD = 10_000  # bytes counted for each file, which also bounds their number


class Download(NamedTuple):
    name: str
    data: bytes
    expires: float

    def response(self) -> Response:
        return attachment(self.name, self.data)


def attachment(name: str, data: bytes) -> Response:
    """Never shown in place: a translated page would run with this server's origin."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
    return Response(data, headers=headers, media_type="application/octet-stream")


class Downloads:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._files: dict[str, Download] = {}

    def add(self, name: str, data: bytes) -> str:
        self.expire()
        if sum(len(file.data) + _OVERHEAD for file in self._files.values()) > _MAX_BYTES:
            raise Refusal(429, "Too many files are waiting to be fetched; try again later")
        token = secrets.token_urlsafe(24)
        self._files[token] = Download(name, data, time.monotonic() + self.seconds)
        return token

    def get(self, token: str) -> Download:
        self.expire()
        if token not in self._files:
            raise Refusal(400, "No such file; it may have expired")
        return self._files[token]

    def take(self, token: str) -> Download:
        file = self.get(token)
        del self._files[token]
        return file

    def expire(self) -> None:
        now = time.monotonic()
        self._files = {token: file for token, file in self._files.items() if file.expires > now}
