"""Drafts one sentence with a language model: asks, reads the reply, and places missing tags."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from anaphor.backends.chat.client import Client, Completion, Message
from anaphor.backends.chat.conversation import Conversation
from anaphor.backends.chat.history import History
from anaphor.backends.chat.prompt import Prompt
from anaphor.backends.chat.replies import ReplyReader
from anaphor.backends.chat.tags import TaggedSentence, without_codes
from anaphor.languages import Languages
from anaphor.text.hints import SourceSentence
from anaphor.text.pairs import SentencePair
from anaphor.text.scripts import scripts_of
from anaphor.translation.back_end import Candidate, Request
from anaphor.translation.guessing import find_words

_HISTORY_BYTES = 4000  # so that a request fits the 4,096 tokens that Ollama has by default
_VARIED = 0.7  # the temperature for alternatives, and for a second try that can't be told why
_NEAR = 2  # words beside a tag, among which its own word is looked for
_MOST_ASKED_TAGS = 6  # of a sentence, whose words are translated alone to find their place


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
        if best.fault and request.rejection and not completion.needs_less:
            best = await self._last_resort(conversation, request) or best
        elif suspects := _suspect_phrases(request, best):
            # Without the tags, the model shows whether they were the cause.
            plain = replace(request, tags=(), rejection=None)
            asking = conversation.messages(plain, earlier, unshown)
            other = self._read(plain, await self._ask(plain, asking, sampling), earlier)
            is_cured = any(other.text.count(own) < best.text.count(own) for own in suspects)
            if is_cured and not other.fault:
                known = [best.text[slice(*span)] for span in best.tags]
                best = await self._with_tags_found(conversation, request, other, known)
        elif request.rejection and not best.fault and len(best.tags) < len(request.tags):
            best = await self._with_tags_found(conversation, request, best)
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

    async def _last_resort(self, conversation: Conversation, request: Request) -> Candidate | None:
        """Ask for a sentence that has failed twice with no note and no paired tag, as those most
        often lead a model astray. If it never had any, the reply is sampled."""
        messages = conversation.messages(Request(SourceSentence(request.sentence.text)))
        sampling: dict[str, Any] = dict(self._prompt.sampling)
        if messages == conversation.messages(replace(request, rejection=None)):
            sampling |= {"temperature": _VARIED, "seed": 1}
        plain = replace(request, tags=())
        draft = self._read(plain, await self._ask(plain, messages, sampling), ())
        return None if draft.fault else await self._with_tags_found(conversation, request, draft)

    async def _with_tags_found(
        self,
        conversation: Conversation,
        request: Request,
        draft: Candidate,
        known: Sequence[str] = (),
    ) -> Candidate:
        """Place a draft's tags on the words that another draft had in them, which are `known`, or
        else have the words of each translated alone, and find those. The model has just seen its
        draft, so it mostly uses the same words."""
        source = request.sentence.text
        if not 0 < len(request.tags) <= _MOST_ASKED_TAGS:
            return draft
        whole = Request(SourceSentence(source), given=draft.text)
        spans = []
        for i, (start, end) in enumerate(request.tags):
            part = Request(SourceSentence(without_codes(source[start:end])))
            words = known[i] if known else source[start:end]
            if words not in draft.text and part.sentence.text:
                messages = conversation.messages(part, [whole])
                completion = await self._ask(part, messages, dict(self._prompt.sampling))
                words = self._read(part, completion, ()).text
            spans.append(find_words(SentencePair(source, draft.text), (start, end), words))
        return draft._replace(tags=tuple(spans), is_guessed=True)


def _suspect_phrases(request: Request, draft: Candidate) -> list[str]:
    """List the tagged phrases of a draft that show the tags to have misled the model. It has copied
    words that are no names, as if they were code, or it has written them beside their tags too."""
    source, suspects = request.sentence.text, []
    for span, (start, end) in zip(request.tags, draft.tags, strict=False):
        original, phrase = source[slice(*span)], draft.text[start:end]
        is_copied = phrase == original and any(word.islower() for word in phrase.split())
        near = {*draft.text[:start].split()[-_NEAR:], *draft.text[end:].split()[:_NEAR]}
        if is_copied or (phrase in near and source.lower().count(original.lower()) == 1):
            suspects.append(phrase)
    return suspects


def as_context(request: Request, candidate: Candidate) -> Request:
    """Turn a drafted request into context for the next ones. A faulty draft is no context."""
    return replace(request, given="" if candidate.fault else candidate.as_context)
