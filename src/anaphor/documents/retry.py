"""Translates sentences under the guard: what fails is tried another way, then another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from anaphor.documents.guard import doubt, fault
from anaphor.documents.marks import PLACEHOLDERS, SEPARATOR
from anaphor.documents.passage import Links, Span, Turn, patch
from anaphor.documents.sentences import ends_sentence, split_at, split_clauses
from anaphor.languages import load_language

_QUOTES = str.maketrans("‘’‚´", "''''")
_FRAGMENT_WORDS = 6


class Reviser(Protocol):
    """What documents need of a model that reads context."""

    def find(self, drafts: Sequence[Turn]) -> Sequence[Sequence[Any]]:
        """For each draft, the places where context could change it."""
        ...

    def choose(
        self,
        drafts: Sequence[Turn],
        slots: Sequence[Sequence[Any]],
        contexts: Sequence[Sequence[Turn]],
    ) -> list[str]: ...


class Backend(Protocol):
    """What documents need of a model."""

    language: str  # of the source
    target_language: str
    max_tokens: int  # of a sentence that is translated whole

    @property
    def reviser(self) -> Reviser: ...

    def spells(self, character: str) -> bool: ...

    def count_tokens(self, text: str) -> int: ...

    def translate(
        self, texts: Sequence[str], beam: int, thorough: bool, advance: Callable[[int], None]
    ) -> list[list[str]]:
        """Candidates for each text, best first. `advance` is told the characters done."""
        ...

    def link(self, pairs: Sequence[tuple[str, str]]) -> list[Links]: ...


class Request(NamedTuple):
    text: str
    is_part: bool = False  # a clause of a longer sentence


@dataclass
class Outcome:
    text: str | None = None
    doubtful: bool = True
    reason: str = ""  # why there is no text
    written: str = ""  # as the model wrote it, if in one piece


def quiet(text: str, language: str) -> str:
    """Text in capitals as ordinary text of the same length; models translate capitals badly."""
    if not _is_loud(text):
        return text
    capitals = load_language(language).capitals
    lowered = "".join(c.lower() if len(c.lower()) == 1 else c for c in text)
    lowered = re.sub(r"\w+", lambda m: m[0].upper() if m[0].upper() in capitals else m[0], lowered)
    first = next(i for i, character in enumerate(text) if character.isupper())
    return lowered[:first] + text[first] + lowered[first + 1 :]


def legible(text: str, language: str) -> str:
    """As a model reads it best, and of the same length."""
    return re.sub(r"\s", " ", quiet(text, language).translate(_QUOTES)).replace(SEPARATOR, " ")


def as_read(text: str, language: str) -> str:
    return _plain(quiet(text, language))


def rewritten(request: Request, outcome: Outcome, written: str) -> Outcome:
    """The outcome with a few words changed."""
    new = _choose(request, [written])
    return outcome if new.text is None else new


def _plain(text: str) -> str:
    """As the model reads it: vocabularies know typographic apostrophes badly or not at all."""
    return " ".join(text.translate(_QUOTES).split())


def _is_loud(text: str) -> bool:
    return text.isupper() and sum(map(str.isupper, text)) > 3


class Guarded:
    def __init__(self, backend: Backend, beam: int) -> None:
        self.backend, self.beam = backend, beam

    def translate(
        self, requests: Sequence[Request], advance: Callable[[int], None]
    ) -> dict[Request, Outcome]:
        unique = list(dict.fromkeys(requests))
        outcomes = dict(zip(unique, self._whole(unique, False, advance), strict=True))
        for way in (self._thoroughly, self._by_clauses, self._greedily, self._around_spans):
            poor = way in (self._greedily, self._around_spans)  # mere doubt doesn't justify these
            failed = [r for r, o in outcomes.items() if o.text is None or (o.doubtful and not poor)]
            for request, outcome in zip(failed, way(failed) if failed else [], strict=True):
                better = outcomes[request].text is None or not outcome.doubtful
                if outcome.text is not None and better:
                    outcomes[request] = outcome
        return outcomes

    def rivals(self, requests: Sequence[Request], count: int) -> list[list[Outcome]]:
        """Each one's best sound translations, at most `count`, from a search without pruning."""
        texts = [as_read(request.text, self.backend.language) for request in requests]
        found = self.backend.translate(texts, max(self.beam, count), True, lambda characters: None)
        chosen = (
            [_choose(r, [text]) for text in some] for r, some in zip(requests, found, strict=True)
        )
        return [[outcome for outcome in some if not outcome.doubtful][:count] for some in chosen]

    def _whole(
        self,
        requests: Sequence[Request],
        thorough: bool,
        advance: Callable[[int], None] = lambda characters: None,
        beam: int | None = None,
    ) -> list[Outcome]:
        language = self.backend.language
        texts = [as_read(request.text, language) for request in requests]
        if thorough:  # a model that rambles on a fragment often stops after a full stop
            texts = [text + "." * text[-1].isalnum() for text in texts]
        beam = beam or (2 * max(self.beam, 4) if thorough else self.beam)
        found = self.backend.translate(texts, beam, thorough, advance)
        return [_choose(request, results) for request, results in zip(requests, found, strict=True)]

    def _thoroughly(self, requests: Sequence[Request]) -> list[Outcome]:
        return self._whole(requests, True)

    def _greedily(self, requests: Sequence[Request]) -> list[Outcome]:
        """A loop costs little a token, so a beam may seek it out where a greedy search ends."""
        return self._whole(requests, True, beam=1)

    def _by_clauses(self, requests: Sequence[Request]) -> list[Outcome]:
        def clauses(text: str) -> list[Span]:
            spans = split_at(text, r"[,;:]\s+|\s[-–—]+\s")
            if len(spans) > 1 or text.count(" ") < 2 * _FRAGMENT_WORDS:
                return spans
            return split_clauses(text, self.backend.language, lambda part: part != text)

        return self._in_parts(requests, clauses)

    def _around_spans(self, requests: Sequence[Request]) -> list[Outcome]:
        return self._in_parts(requests, lambda text: split_at(text, f"[{PLACEHOLDERS}][.,;:!?]*"))

    def _in_parts(
        self, requests: Sequence[Request], split: Callable[[str], list[Span]]
    ) -> list[Outcome]:
        plans = [
            {(a, b): Request(text[a:b], True) for a, b in split(text) if (a, b) != (0, len(text))}
            for text, _ in requests
        ]
        parts = list(dict.fromkeys(part for plan in plans for part in plan.values()))
        done = dict(zip(parts, self._whole(parts, False), strict=True))
        again = [part for part in parts if done[part].text is None]
        done.update(zip(again, self._whole(again, True), strict=True))
        outcomes = []
        for request, plan in zip(requests, plans, strict=True):
            found = [done[part] for part in plan.values()]
            if not found or any(outcome.text is None for outcome in found):
                outcomes.append(Outcome())
                continue
            edits = [(*span, done[part].text or "") for span, part in plan.items()]
            outcomes.append(Outcome(patch(request.text, edits), any(o.doubtful for o in found)))
        return outcomes


def _choose(request: Request, candidates: Sequence[str]) -> Outcome:
    """The best candidate that is sound, and if possible beyond doubt."""
    source = request.text
    is_open = not ends_sentence(source)
    is_part = request.is_part or (is_open and source.count(" ") < _FRAGMENT_WORDS)
    outcome = Outcome(reason="the result never ended")
    for rank, candidate in enumerate(candidates):
        text = " ".join(candidate.split())
        if is_part and is_open and not text.endswith(".."):
            text = text.removesuffix(".")
        if _is_loud(source):
            text = text.upper()
        if text == _plain(source):
            text = " ".join(source.split())
        elif "’" in source and "'" not in source:
            text = re.sub(r"(?<=\w)'(?=\w)", "’", text)
        if reason := fault(source, text):
            outcome.reason = outcome.reason if rank else reason
        elif not doubt(source, text, is_part=is_part):
            return Outcome(text, False, written=candidate)
        elif outcome.text is None:
            outcome.text, outcome.written = text, candidate
    return outcome
