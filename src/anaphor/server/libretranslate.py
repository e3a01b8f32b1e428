"""LibreTranslate's API, and /check in its manner."""

from typing import Any

from anaphor.checking.options import CheckOptions, parse_rules
from anaphor.checking.text import given_texts
from anaphor.errors import AnaphorError
from anaphor.formats.table import EXTENSIONS, FORMATS, Format, choose_format
from anaphor.languages import load_language
from anaphor.server import requests
from anaphor.server.detect import Detection
from anaphor.server.parameters import Parameters
from anaphor.server.reviewing import review_texts
from anaphor.server.service import Answer, Service
from anaphor.server.worker import Translation
from anaphor.translation.options import Options


class LibreTranslate:
    def __init__(self, service: Service) -> None:
        self.service, self.source, self.target = service, service.source, service.target

    async def languages(self) -> list[Answer]:
        source, target = _language(self.source), _language(self.target)
        return [source | {"targets": [self.target]}, target | {"targets": []}]

    async def frontend_settings(self) -> Answer:
        settings = self.service.settings
        return {
            "apiKeys": settings.api_key is not None,
            "keyRequired": settings.api_key is not None,
            "charLimit": settings.max_characters,
            "fileLimit": settings.max_file,
            "frontendTimeout": 500,
            "suggestions": False,
            "filesTranslation": True,
            "supportedFilesFormat": EXTENSIONS,
            "formats": list(map(_format, FORMATS)),
            "language": {"source": _language(self.source), "target": _language(self.target)},
        }

    async def detect(self, given: Parameters) -> list[Detection]:
        q = given.parse(requests.DetectRequest).q
        given.limit("q")
        return [self.service.detector(q if isinstance(q, str) else " ".join(q))]

    async def translate(self, given: Parameters) -> Answer:
        request, service = given.parse(requests.TextRequest), self.service
        given.limit("q", "context", "keep")
        q, alternatives = request.q, int(request.alternatives)
        options = await self._options(
            request, format=request.format, alternatives=alternatives, earlier=request.context
        )
        documents = await service.read_texts([q] if isinstance(q, str) else q, "q", options)
        detected = await service.check_languages(request.source, request.target, documents)
        results = await service.translate(Translation(documents, options))
        columns: dict[str, list[Any]] = {"translatedText": [result[0] for result in results]}
        if detected:
            columns["detectedLanguage"] = [detected] * len(results)
        if alternatives:
            columns["alternatives"] = [result[1:] for result in results]
        return {name: own[0] if isinstance(q, str) else own for name, own in columns.items()}

    async def translate_file(self, given: Parameters) -> str:
        """The token of the translation."""
        request, service = given.parse(requests.FileRequest), self.service
        given.limit("keep")
        options = await self._options(request, encoding=request.encoding)
        document, name = await service.read_file(request.file, options)
        await service.check_languages(request.source, request.target, [document])
        results = await service.translate(Translation([document], options))
        return service.downloads.add(name, results[0][0])

    async def check(self, given: Parameters) -> Answer:
        request, service = given.parse(requests.CheckRequest), self.service
        given.limit("q", "keep")
        given.limit("translation")
        if (format := choose_format(request.format)).unpack:
            raise AnaphorError(f"Invalid request: can't check {format.name}")
        service.check_codes(request.source or self.source, request.target or self.target)
        options = CheckOptions(
            rules=parse_rules("pronouns" if request.rules is None else request.rules),
            formality=request.formality,
            glossary=await service.glossary(request.glossary),
            keep=tuple(request.keep),
            threshold=request.threshold,
        )
        texts = given_texts(request.q, request.translation, format)
        _, review, mentions = await review_texts(
            service, texts, options, with_mentions=request.mentions
        )
        answer = review.to_dict() | {"fixedText": review.fixed}
        return answer | ({"mentions": mentions} if request.mentions else {})

    async def _options(self, request: requests.TranslationRequest, **more: Any) -> Options:
        keep, glossary = tuple(request.keep), await self.service.glossary(request.glossary)
        return Options(keep=keep, formality=request.formality, glossary=glossary, **more)


def _format(format: Format) -> Answer:
    shown = {"checked": not format.unpack, "archive": bool(format.unpack)}
    return {"name": format.name, "extensions": format.extensions, **shown}


def _language(code: str) -> Answer:
    return {"code": code, "name": load_language(code).name or code}
