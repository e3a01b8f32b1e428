"""What every API of the server shares: the model, its languages, and the limits on a file."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from anaphor.discourse.terms.files import load_glossary
from anaphor.discourse.terms.glossary import Glossary
from anaphor.engine.loading import Engines
from anaphor.errors import AnaphorError
from anaphor.formats.document import Document
from anaphor.formats.table import EXTENSIONS, choose_format
from anaphor.server.detect import Detection, Detector
from anaphor.server.downloads import Downloads
from anaphor.server.parameters import Upload
from anaphor.server.settings import Settings
from anaphor.server.worker import Translation, Worker
from anaphor.text.signatures import refuse_extension, refuse_unsupported
from anaphor.translation.options import Options

Answer = dict[str, Any]


class Service:
    def __init__(self, engines: Engines, settings: Settings) -> None:
        self.engines, self.settings = engines, settings
        self.source, self.target = engines.config.source_language, engines.config.target_language
        self.glossaries = {
            name: load_glossary(path, self.source, self.target)
            for name, path in settings.glossaries.items()
        }
        self.detector = Detector(self.source, self.target)
        self.downloads = Downloads(settings.download_seconds)
        self.worker = Worker(engines.translating)
        self.characters = 0  # translated since the start

    async def glossary(self, terms: Mapping[str, str]) -> Glossary | None:
        if not terms:
            return None
        return await asyncio.to_thread(load_glossary, terms, self.source, self.target)

    async def read_texts(
        self, texts: Sequence[str], name: str, options: Options
    ) -> list[Document[str]]:
        format, reading = (
            choose_format(options.format),
            options.for_reading(name, self.engines.config),
        )
        return await asyncio.to_thread(lambda: [format.read_text(t, reading) for t in texts])

    async def read_file(self, file: Upload, options: Options) -> tuple[Document[bytes], str]:
        """With a name for its translation. The extension gives the format, if no option does."""
        path = PurePosixPath(re.sub(r"[^\w. -]", "_", re.split(r"[/\\]", file.name)[-1])[-120:])
        refuse_unsupported(file.data, path.name, is_archive=True)
        refuse_extension(path.name, path.suffix)
        if not options.format and path.suffix.lower() not in EXTENSIONS:
            raise AnaphorError(f"Invalid request: the file must end in {', '.join(EXTENSIONS)}")
        if len(file.data) > self.settings.max_file:
            raise AnaphorError(f"Invalid request: the file is over {self.settings.max_file} bytes")
        reading = options.for_reading(path.name, self.engines.config)
        reading = replace(reading, max_unpacked=self.settings.max_unpacked)
        format = choose_format(options.format or path.suffix[1:])
        document = await asyncio.to_thread(format.read, file.data, reading)
        # An archive may hold no more than a text file could, however well it is packed.
        if sum(len(p.text) for p in document.passages if p.line) > self.settings.max_file:
            cause = f"the file's text is over {self.settings.max_file} characters"
            raise AnaphorError(f"Invalid request: {cause}")
        return document, f"{path.stem}.{self.target}{path.suffix}"

    async def translate(self, request: Translation) -> list[list[Any]]:
        results = await asyncio.wrap_future(self.worker.translate(request))
        self.characters += request.size
        return results

    async def check_languages(
        self, source: str, target: str, documents: Sequence[Document[Any]]
    ) -> Detection | None:
        """What was detected, if that was asked for. Markup plays no part in it."""
        detected = None
        if source == "auto":
            text = " ".join(p.text for document in documents for p in document.passages)
            detected = await asyncio.to_thread(self.detector.to_translate, text)
            source = detected["language"]
        self.check_codes(source, target)
        return detected

    def check_codes(self, source: str, target: str) -> None:
        source_code, target_code = (re.split("[-_]", code.lower())[0] for code in (source, target))
        if source_code not in (self.source, "auto") or target_code != self.target:
            raise AnaphorError(
                f"{source[:20]} to {target[:20]} is not supported; "
                f"this server translates {self.source} to {self.target}"
            )
