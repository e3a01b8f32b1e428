"""What each route does with its parameters. The answers have LibreTranslate's shapes."""

import asyncio
import io
import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from anaphor.checking.pairing import FORMATS as CHECKED_FORMATS
from anaphor.checking.review import Review
from anaphor.decoding.tagging import find_pair_mentions
from anaphor.documents.earlier import require_turns
from anaphor.documents.encoding import decode_text
from anaphor.documents.formats import FORMATS, choose_format, read_document
from anaphor.documents.passage import Document, Span
from anaphor.documents.retry import legible
from anaphor.errors import AnaphorError
from anaphor.languages import load_language
from anaphor.server.detect import Detection, Detector
from anaphor.server.downloads import Downloads
from anaphor.server.parameters import Parameters
from anaphor.server.settings import Settings
from anaphor.server.worker import Translation, Worker
from anaphor.translator import Translator

_MAX_ALTERNATIVES = 10
_EXTENSIONS = [extension for extensions in FORMATS.values() for extension in extensions]
Answer = dict[str, Any]


class Service:
    def __init__(self, translator: Translator, settings: Settings) -> None:
        self.translator, self.settings = translator, settings
        self.source, self.target = translator.source_language, translator.target_language
        self.detector = Detector(self.source, self.target)
        self.downloads = Downloads(settings.download_seconds)
        self.worker = Worker(translator._pipeline(4, None, ()))

    def languages(self) -> list[Answer]:
        source, target = _language(self.source), _language(self.target)
        return [source | {"targets": [self.target]}, target | {"targets": []}]

    def frontend_settings(self) -> Answer:
        return {
            "apiKeys": self.settings.api_key is not None,
            "keyRequired": self.settings.api_key is not None,
            "charLimit": self.settings.max_characters,
            "frontendTimeout": 500,
            "suggestions": False,
            "filesTranslation": True,
            "supportedFilesFormat": _EXTENSIONS,
            "language": {"source": _language(self.source), "target": _language(self.target)},
        }

    async def detect(self, given: Parameters) -> list[Detection]:
        q = given.texts("q")
        given.limit("q")
        return [self.detector(q if isinstance(q, str) else " ".join(q))]

    async def translate(self, given: Parameters) -> Answer:
        q, earlier = given.texts("q"), given.structure("context")
        given.limit("q", "context")
        require_turns(earlier)
        alternatives = int(given.number("alternatives", _MAX_ALTERNATIVES) or 0)
        texts = [q] if isinstance(q, str) else q
        documents = await self._read(texts, choose_format(given.get("format", "text")), "q")
        detected = self._check_languages(given, documents)
        job = Translation(documents, earlier, alternatives)
        results = await asyncio.wrap_future(self.worker.translate(job))
        columns: dict[str, list[Any]] = {"translatedText": [result[0] for result in results]}
        if detected:
            columns["detectedLanguage"] = [detected] * len(results)
        if alternatives:
            columns["alternatives"] = [result[1:] for result in results]
        return {
            name: values[0] if isinstance(q, str) else values for name, values in columns.items()
        }

    async def translate_file(self, given: Parameters) -> str:
        """The token of the translation."""
        name, data = given.upload("file")
        path = PurePosixPath(re.sub(r"[^\w. -]", "_", re.split(r"[/\\]", name)[-1])[-120:])
        if path.suffix.lower() not in _EXTENSIONS:
            raise AnaphorError(f"Invalid request: the file must end in {', '.join(_EXTENSIONS)}")
        if len(data) > self.settings.max_file:
            raise AnaphorError(f"Invalid request: the file is over {self.settings.max_file} bytes")
        text = decode_text(io.BytesIO(data), path.name, given.get("encoding", "") or None)
        documents = await self._read([text], choose_format(path.suffix[1:]), path.name)
        self._check_languages(given, documents)
        results = await asyncio.wrap_future(self.worker.translate(Translation(documents)))
        return self.downloads.add(f"{path.stem}.{self.target}{path.suffix}", results[0][0].encode())

    async def check(self, given: Parameters) -> Answer:
        source, translation = given.texts("q"), given.texts("translation")
        given.limit("q")
        given.limit("translation")
        format, threshold = (
            choose_format(given.get("format", "text")),
            given.number("threshold", 100),
        )
        if format not in CHECKED_FORMATS:
            raise AnaphorError(f"Invalid request: can't check {format}")
        self._check_codes(given.get("source", self.source), given.get("target", self.target))

        def run() -> Answer:
            review = self.translator.check(
                source,
                translation,
                format=format,
                threshold=threshold,
                progress=self.worker.proceed,
            )
            answer = review.to_dict() | {"fixedText": review.fixed}
            return answer | ({"mentions": self._mentions(review)} if wants_mentions else {})

        wants_mentions = given.values.get("mentions") in (True, "true", "1")
        return await asyncio.wrap_future(self.worker.call(run))

    def _mentions(self, review: Review) -> dict[str, list[Span]]:
        texts = [
            (legible(source.text, self.source), legible(target.text, self.target))
            for source, target, _ in review.pairs
        ]
        model = self.translator._model(self.translator._scoring_precision)
        found = list(zip(review.pairs, find_pair_mentions(model, texts), strict=True))
        return {
            "source": [pair.source.in_file(span) for pair, sides in found for span in sides[0]],
            "translation": [
                pair.target.in_file(span) for pair, sides in found for span in sides[1]
            ],
        }

    async def _read(self, texts: list[str], format: str, name: str) -> list[Document]:
        options = replace(self.translator._options(None), name=name)
        return await asyncio.to_thread(lambda: [read_document(t, format, options) for t in texts])

    def _check_languages(self, given: Parameters, documents: list[Document]) -> Detection | None:
        """What was detected, if that was asked for. Markup plays no part in it."""
        source, detected = given.get("source"), None
        if source == "auto":
            detected = self.detector(" ".join(p.text for d in documents for p in d.passages))
            source = detected["language"]
        self._check_codes(source, given.get("target"))
        return detected

    def _check_codes(self, source: str, target: str) -> None:
        here, there = (re.split("[-_]", code.lower())[0] for code in (source, target))
        if here not in (self.source, "auto") or there != self.target:
            raise AnaphorError(
                f"{source[:20]} to {target[:20]} is not supported; "
                f"this server translates {self.source} to {self.target}"
            )


def _language(code: str) -> Answer:
    return {"code": code, "name": load_language(code).name or code}
