"""Drafts with any language model that a server offers through OpenAI's chat completions."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from anaphor.backends.chat.client import Client
from anaphor.backends.chat.connection import start
from anaphor.backends.chat.conversation import Conversation
from anaphor.backends.chat.drafter import Drafter, as_context
from anaphor.backends.chat.history import NEAREST, History, Lane, lanes
from anaphor.backends.chat.prompt import Prompt, load_prompt, prompt_for
from anaphor.backends.chat.pronouns import ask_for_nouns, with_gender
from anaphor.errors import AnaphorError
from anaphor.files import StrPath, fingerprint
from anaphor.languages import Languages
from anaphor.languages.tags import english_name
from anaphor.text.sentences import split_clauses
from anaphor.text.spans import Span
from anaphor.translation.back_end import Abilities, Candidate, Drafts, Monitor, Request, Run

MAX_PARALLEL = 512
_TURNS = 24  # the most earlier sentences in sight
_LONGEST = 1500  # bytes of a sentence; with its translation it fits TranslateGemma's 2,000 tokens
_BATCH = 5000  # characters for each request that runs at once
_TICK = 0.05  # seconds between the chances to cancel
_Found = tuple[Request, list[Candidate]]


def connect(
    url: str, model: str | None, languages: Languages, prompt: StrPath | None, parallel: int
) -> "ChatBackEnd":
    """Reach a server, and choose its model and the prompt for it unless they are named."""
    if not 1 <= parallel <= MAX_PARALLEL:
        raise AnaphorError(f"parallel must be between 1 and {MAX_PARALLEL}, not {parallel}")
    named = None if prompt is None else load_prompt(prompt)
    client = Client(url, model)
    return ChatBackEnd(client, named or prompt_for(client.model), languages, parallel)


class ChatBackEnd:
    """Asks for one sentence a request, so that no line can shift or merge with another."""

    def __init__(self, client: Client, prompt: Prompt, languages: Languages, parallel: int) -> None:
        for tag in languages:
            if english_name(tag) == tag:
                raise AnaphorError(f"unknown language {tag!r:.30}; give a tag such as es or pt-BR")
        if languages[0] == languages[1]:
            name = english_name(languages[0])
            raise AnaphorError(f"the source and the target are both {name}; see --from and --to")
        self._client, self._prompt, self._parallel = client, prompt, parallel
        self._drafter = Drafter(client, prompt, languages)
        self.languages = languages
        # Neither the address nor `parallel` counts, so a run resumes on a server that has moved.
        self.identity = fingerprint("chat", client.model, repr(prompt))
        self.abilities = Abilities(
            tags=True,
            hints=prompt.hints,
            context=_TURNS if prompt.turns else NEAREST if prompt.notes.before else 0,
            retries=1,
            batch=_BATCH * parallel,
            split=self._split,
        )

    def between(self, languages: Languages) -> "ChatBackEnd":
        """Give a back end with the same model for another pair of languages."""
        return ChatBackEnd(self._client, self._prompt, languages, self._parallel)

    def draft(self, runs: Sequence[Run], monitor: Monitor) -> Drafts:
        drafts: dict[Request, Sequence[Candidate]] = {}
        arrivals: SimpleQueue[_Found | None] = SimpleQueue()
        work = start(self._draft_runs(runs, arrivals.put))
        work.add_done_callback(lambda _: arrivals.put(None))
        try:
            while True:
                monitor.advance(0)
                with suppress(Empty):
                    if (found := arrivals.get(timeout=_TICK)) is None:
                        work.result()  # raises what stopped it
                        return drafts
                    request, drafts[request] = found
                    monitor.found({request: drafts[request]})
                    monitor.advance(0 if request.rejection else len(request.sentence.text))
        finally:
            work.cancel()

    async def _draft_runs(self, runs: Sequence[Run], tell: Callable[[_Found], None]) -> None:
        waiting = lanes(runs, self._parallel)
        tasks = [asyncio.create_task(self._work(waiting, tell)) for _ in range(self._parallel)]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _work(self, waiting: Iterator[Lane], tell: Callable[[_Found], None]) -> None:
        """Draft one lane after another, until none is left."""
        for lane in waiting:
            run, before, requests = lane
            history = History(run.context)
            conversation = Conversation(self._prompt, self.languages, run.about)
            for request in before:
                history.add(request, self._drafter.history_bytes)
            # These questions go first, as each would push the history out of a server's cache.
            nouns = await ask_for_nouns(self._client, conversation, lane) if run.context else {}
            for request in requests:
                if request.given is None:
                    asked = with_gender(conversation, request, history, nouns.get(request, ""))
                    candidates = await self._drafter.draft(
                        conversation, asked, history, run.alternatives
                    )
                    tell((request, candidates))
                    request = as_context(asked, candidates[0])
                history.add(request, self._drafter.history_bytes)

    def _split(self, text: str) -> list[Span]:
        def fits(part: str) -> bool:
            return len(part.encode(errors="replace")) <= _LONGEST

        return [(0, len(text))] if fits(text) else split_clauses(text, self.languages[0], fits)
