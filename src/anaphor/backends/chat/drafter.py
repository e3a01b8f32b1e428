"""Drafts one sentence with a language model: asks, reads the reply, and places missing tags."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from anaphor.backends.chat.client import Client, Completion, Message
from anaphor.backends.chat.conversation import Conversation
from anaphor.backends.chat.history import History
from anaphor.backends.chat.placing import misled_phrases, with_slips_mended, with_tags_found
from anaphor.backends.chat.prompt import Prompt
from anaphor.backends.chat.replies import ReplyReader
from anaphor.backends.chat.tags import TaggedSentence
from anaphor.languages import Languages
from anaphor.text.hints import SourceSentence
from anaphor.text.pairs import SentencePair
from anaphor.text.scripts import scripts_of
from anaphor.translation.back_end import Candidate, Request

_HISTORY_BYTES = 4000  # so that a request fits the 4,096 tokens that Ollama has by default
_VARIED = 0.7  # the temperature for alternatives, and for a second try that can't be told why


class Drafter:
    """Drafts sentences with one model and one prompt, in one pair of languages."""

    def __init__(self, client: Client, prompt: Prompt, languages: Languages) -> None:
        self._client, self._prompt = client, prompt
        self._reader = ReplyReader(languages)
        self.history_bytes = _HISTORY_BYTES  # it shrinks when the server's context is too small
        # Tokenizers cut other scripts much finer.
        self._tokens_a_byte = 1 if "Latn" in scripts_of(languages[1]) else 3

    async def draft(
        self, conversation: Conversation, request: Request, history: History, alternatives: int
    ) -> list[Candidate]:
        """Give a sentence's best candidate, and then up to so many alternatives."""
        earlier, unshown = self._context(request, history)
        messages = conversation.messages(request, earlier, unshown)
        sampling: dict[str, Any] = dict(self._prompt.sampling)
        if request.rejection and not self._prompt.again:
            sampling |= {"temperature": _VARIED, "seed": 0}
        completion = await self._ask(request, messages, sampling)
        if completion.needs_less and messages != (shortest := conversation.shortest(request)):
            if completion.is_too_long and earlier:
                self.history_bytes //= 2
            completion = await self._ask(request, messages := shortest, sampling)
        best = self._read(request, completion, earlier)
        phrase = partial(self._phrase, conversation)
        if best.fault and request.rejection and not completion.needs_less:
            if not (other := await self._last_resort(conversation, request)).fault:
                best = await with_tags_found(phrase, request, other)
        elif suspects := misled_phrases(request, best):
            # Without the tags, the model shows whether they were the cause.
            plain = replace(request, tags=(), rejection=None)
            asking = conversation.messages(plain, earlier, unshown)
            other = self._read(plain, await self._ask(plain, asking, sampling), earlier)
            is_cured = any(other.text.count(own) < best.text.count(own) for own in suspects)
            if is_cured and not other.fault:
                known = [best.text[slice(*span)] for span in best.tags]
                best = await with_tags_found(phrase, request, other, known)
        elif request.rejection and not best.fault and len(best.tags) < len(request.tags):
            best = await with_tags_found(phrase, request, best)
        else:
            best = await with_slips_mended(phrase, request, best)
        if best.fault:
            return [best]
        candidates = {best.text: best}
        for seed in range(1, 1 + alternatives):
            varied = sampling | {"temperature": _VARIED, "seed": seed}
            other = self._read(request, await self._ask(request, messages, varied), earlier)
            if not other.fault:
                candidates.setdefault(other.text, other)
        return list(candidates.values())

    def _context(self, request: Request, history: History) -> tuple[list[Request], list[Request]]:
        """Choose the earlier sentences that are shown as turns, and those that are only quoted."""
        if request.rejection and request.rejection.candidate.fault:
            return [], []  # they may be what led the model astray
        nearest = [] if request.is_separate else history.nearest
        if not self._prompt.turns:
            return [], nearest
        return list(history.turns), [own for own in nearest if own.given is None]

    async def _ask(
        self, request: Request, messages: Sequence[Message], sampling: dict[str, Any]
    ) -> Completion:
        """Ask for a reply, within a number of tokens that stops a runaway early."""
        size = len(TaggedSentence(request.sentence.spelt("term")).text.encode(errors="replace"))
        limit = 48 + self._tokens_a_byte * size + 10 * len(request.tags)
        return await self._client.complete(messages, limit, sampling)

    def _read(
        self, request: Request, completion: Completion, earlier: Sequence[Request]
    ) -> Candidate:
        if completion.fault:
            return Candidate("", fault=completion.fault)
        return self._reader.read(request, completion.text, earlier)

    async def _last_resort(self, conversation: Conversation, request: Request) -> Candidate:
        """Ask for a sentence that has failed twice with no note and no paired tag, as those most
        often lead a model astray. The reply is sampled, as a greedy one may loop each time."""
        messages = conversation.messages(Request(SourceSentence(request.sentence.text)))
        sampling = self._prompt.sampling | {"temperature": _VARIED, "seed": 1}
        plain = replace(request, tags=())
        return self._read(plain, await self._ask(plain, messages, sampling), ())

    async def _phrase(self, conversation: Conversation, phrase: str, pair: SentencePair) -> str:
        """Translate some words of a sentence alone, as the turn after that sentence."""
        part = Request(SourceSentence(phrase))
        whole = Request(SourceSentence(pair.source), given=pair.target)
        messages = conversation.messages(part, [whole])
        completion = await self._ask(part, messages, dict(self._prompt.sampling))
        return self._read(part, completion, ()).text


def as_context(request: Request, candidate: Candidate) -> Request:
    """Turn a drafted request into context for the next ones. A faulty draft is no context."""
    return replace(request, given="" if candidate.fault else candidate.as_context)
