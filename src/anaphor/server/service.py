"""What each route does with its parameters. The answers have LibreTranslate's shapes."""

import asyncio
import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from anaphor.checking.checker import review_translation
from anaphor.checking.options import CheckOptions, parse_rules
from anaphor.checking.pairing import Pair, pair_up
from anaphor.checking.text import given_texts
from anaphor.discourse.terms.files import load_glossary
from anaphor.engine.loading import Engines
from anaphor.errors import AnaphorError
from anaphor.formats.document import Document
from anaphor.formats.table import EXTENSIONS, FORMATS, Format, choose_format
from anaphor.languages import load_language
from anaphor.server import requests
from anaphor.server.detect import Detection, Detector
from anaphor.server.downloads import Downloads
from anaphor.server.parameters import Parameters
from anaphor.server.settings import Settings
from anaphor.server.worker import Translation, Worker
from anaphor.text.normalisation import normalise_keeping_offsets
from anaphor.text.signatures import refuse_extension, refuse_unsupported
from anaphor.text.spans import Span
from anaphor.translation.options import Options

Answer = dict[str, Any]


class Service:
    def __init__(self, engines: Engines, settings: Settings) -> None:
        self.engines, self.settings = engines, settings
        self.source, self.target = engines.config.source_language, engines.config.target_language
        self.detector = Detector(self.source, self.target)
        self.downloads = Downloads(settings.download_seconds)
        self.worker = Worker(engines.translating)

    async def languages(self) -> list[Answer]:
        source, target = _language(self.source), _language(self.target)
        return [source | {"targets": [self.target]}, target | {"targets": []}]

    async def frontend_settings(self) -> Answer:
        return {
            "apiKeys": self.settings.api_key is not None,
            "keyRequired": self.settings.api_key is not None,
            "charLimit": self.settings.max_characters,
            "fileLimit": self.settings.max_file,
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
        return [self.detector(q if isinstance(q, str) else " ".join(q))]

    async def translate(self, given: Parameters) -> Answer:
        request = given.parse(requests.TextRequest)
        given.limit("q", "context", "keep")
        q, alternatives = request.q, int(request.alternatives)
        options = await self._options(request, alternatives=alternatives, earlier=request.context)
        format = choose_format(request.format)
        reading = options.for_reading("q", self.engines.config)
        texts = [q] if isinstance(q, str) else q
        documents = await asyncio.to_thread(lambda: [format.read_text(t, reading) for t in texts])
        detected = self._check_languages(request, documents)
        results = await asyncio.wrap_future(self.worker.translate(Translation(documents, options)))
        columns: dict[str, list[Any]] = {"translatedText": [result[0] for result in results]}
        if detected:
            columns["detectedLanguage"] = [detected] * len(results)
        if alternatives:
            columns["alternatives"] = [result[1:] for result in results]
        return {name: own[0] if isinstance(q, str) else own for name, own in columns.items()}

    async def translate_file(self, given: Parameters) -> str:
        """The token of the translation."""
        request = given.parse(requests.FileRequest)
        given.limit("keep")
        name, data = request.file.name, request.file.data
        path = PurePosixPath(re.sub(r"[^\w. -]", "_", re.split(r"[/\\]", name)[-1])[-120:])
        refuse_unsupported(data, path.name, is_archive=True)
        refuse_extension(path.name, path.suffix)
        if path.suffix.lower() not in EXTENSIONS:
            raise AnaphorError(f"Invalid request: the file must end in {', '.join(EXTENSIONS)}")
        if len(data) > self.settings.max_file:
            raise AnaphorError(f"Invalid request: the file is over {self.settings.max_file} bytes")
        options = await self._options(request, encoding=request.encoding)
        reading = options.for_reading(path.name, self.engines.config)
        reading = replace(reading, max_unpacked=self.settings.max_unpacked)
        documents = [await asyncio.to_thread(choose_format(path.suffix[1:]).read, data, reading)]
        # An archive may hold no more than a text file could, however well it is packed.
        if sum(len(p.text) for p in documents[0].passages if p.line) > self.settings.max_file:
            cause = f"the file's text is over {self.settings.max_file} characters"
            raise AnaphorError(f"Invalid request: {cause}")
        self._check_languages(request, documents)
        results = await asyncio.wrap_future(self.worker.translate(Translation(documents, options)))
        return self.downloads.add(f"{path.stem}.{self.target}{path.suffix}", results[0][0])

    async def check(self, given: Parameters) -> Answer:
        request = given.parse(requests.CheckRequest)
        given.limit("q", "keep")
        given.limit("translation")
        if (format := choose_format(request.format)).unpack:
            raise AnaphorError(f"Invalid request: can't check {format.name}")
        self._check_codes(request.source or self.source, request.target or self.target)
        languages = (self.source, self.target)
        options = CheckOptions(
            rules=parse_rules("pronouns" if request.rules is None else request.rules),
            formality=request.formality,
            glossary=await asyncio.to_thread(load_glossary, request.glossary, *languages),
            keep=tuple(request.keep),
            threshold=request.threshold,
        )

        def run() -> Answer:
            pairing = pair_up(*given_texts(request.q, request.translation, format), None, languages)
            review = review_translation(
                lambda: self.engines.scoring, pairing, options, self.worker.raise_if_closed
            )
            answer = review.to_dict() | {"fixedText": review.fixed}
            return answer | ({"mentions": self._mentions(review.pairs)} if request.mentions else {})

        return await asyncio.wrap_future(self.worker.call(run))

    async def _options(self, request: requests.TranslationRequest, **more: Any) -> Options:
        glossary = await asyncio.to_thread(
            load_glossary, request.glossary, self.source, self.target
        )
        keep, formality = tuple(request.keep), request.formality
        return Options(keep=keep, formality=formality, glossary=glossary, **more)

    def _mentions(self, pairs: list[Pair]) -> dict[str, list[Span]]:
        sources = [normalise_keeping_offsets(pair.source.text, self.source) for pair in pairs]
        targets = [normalise_keeping_offsets(pair.target.text, self.target) for pair in pairs]
        found = list(zip(pairs, self.engines.scoring.mentions(sources, targets), strict=True))
        return {
            "source": [pair.source.in_file(span) for pair, (spans, _) in found for span in spans],
            "translation": [p.target.in_file(span) for p, (_, spans) in found for span in spans],
        }

    def _check_languages(
        self, request: requests.TranslationRequest, documents: list[Document[Any]]
    ) -> Detection | None:
        """What was detected, if that was asked for. Markup plays no part in it."""
        source, detected = request.source, None
        if source == "auto":
            detected = self.detector(" ".join(p.text for d in documents for p in d.passages))
            source = detected["language"]
        self._check_codes(source, request.target)
        return detected

    def _check_codes(self, source: str, target: str) -> None:
        source_code, target_code = (re.split("[-_]", code.lower())[0] for code in (source, target))
        if source_code not in (self.source, "auto") or target_code != self.target:
            raise AnaphorError(
                f"{source[:20]} to {target[:20]} is not supported; "
                f"this server translates {self.source} to {self.target}"
            )


def _format(format: Format) -> Answer:
    shown = {"checked": not format.unpack, "blocks": format.in_blocks}
    shown["marked"] = format.paired_by in ("line", "time")  # the page can mark its words in place
    shown["archive"] = bool(format.unpack)
    return {"name": format.name, "extensions": format.extensions, **shown}


def _language(code: str) -> Answer:
    return {"code": code, "name": load_language(code).name or code}
