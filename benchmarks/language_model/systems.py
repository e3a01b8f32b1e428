"""The systems that are compared: a bare prompt, and Anaphor with any back end."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from anaphor.backends.chat.client import Client, Completion, Message
from anaphor.backends.chat.connection import start
from anaphor.files import fingerprint
from anaphor.translator import Translator

BARE = "Translate the following English text into German. Reply with the translation only."
_XLIFF = (
    '<xliff version="1.2"><file original="a" datatype="xml" source-language="en"><body>'
    '<trans-unit id="1"><source>{}</source></trans-unit></body></file></xliff>'
)


class RecordingClient(Client):
    """Keeps each reply in a file, so that a run resumes and no row asks anything twice.

    Rows share no replies, as the server would lack a replayed one in its cache, and count its
    tokens again with the next request.
    """

    def __init__(self, url: str, model: str | None, path: Path) -> None:
        super().__init__(url, model)
        self._path, self.row, self.tokens = path, "", 0
        lines = path.read_text().splitlines() if path.exists() else []
        self._known = {key: Completion(*fields) for key, fields in map(json.loads, lines)}

    async def complete(
        self, messages: Sequence[Message], max_tokens: int, sampling: Mapping[str, Any]
    ) -> Completion:
        key = self.row + fingerprint(self.model, messages, sampling)
        if key not in self._known:
            self._known[key] = await super().complete(messages, max_tokens, sampling)
            with self._path.open("a") as file:
                file.write(json.dumps([key, self._known[key]]) + "\n")
        self.tokens += self._known[key].tokens
        return self._known[key]


@dataclass(frozen=True)
class Case:
    """Some consecutive lines of a document, with what a system is told about them."""

    lines: Sequence[str]
    expected: Any = None  # whatever its row scores it by
    instruction: str = ""  # for the bare prompt
    options: dict[str, Any] = field(default_factory=dict)  # the same, for Anaphor
    has_tags: bool = False  # whether its line is XLIFF's inline markup


class System(Protocol):
    def __call__(self, case: Case) -> list[str]: ...


class BarePrompt:
    """Asks for one line a request, with no context, and takes the reply as it comes."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def __call__(self, case: Case) -> list[str]:
        instruction = f"{BARE} {case.instruction}".strip()
        replies = []
        for line in case.lines:
            messages = [{"role": "user", "content": f"{instruction}\n\n{line}"}]
            reply = start(self._client.complete(messages, 48 + len(line), {})).result()
            replies.append(" ".join(reply.text.split()))
        return replies


class WithAnaphor:
    """Translates each case as a document of its own, with the default options but for its own."""

    def __init__(self, translator: Translator) -> None:
        self._translator = translator

    def __call__(self, case: Case) -> list[str]:
        if not case.has_tags:
            return self._translator.translate(list(case.lines), **case.options)
        written = self._translator.translate(_XLIFF.format(*case.lines), format="xliff")
        target = written.partition("<target")[2].partition(">")[2]
        return [target.partition("</target>")[0]]
