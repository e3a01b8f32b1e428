"""Translates sentences under the guard: what fails is tried another way, then another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from anaphor.engine.protocol import Advance, Engine, ignore
from anaphor.model.inputs import SourceSentence
from anaphor.text.marks import PLACEHOLDERS
from anaphor.text.normalisation import is_all_capitals, normalise, plain_typography
from anaphor.text.sentences import ends_sentence, split_at, split_clauses
from anaphor.text.spans import Span, patch
from anaphor.translation.guard import doubt, fault

_FRAGMENT_WORDS = 6


@dataclass
class Draft:
    text: str | None = None
    doubtful: bool = True
    reason: str = ""  # why there is no text
    written: str = ""  # as the model wrote it, if in one piece

    @property
    def as_context(self) -> str:
        return self.written or self.text or ""


def revised_draft(sentence: SourceSentence, draft: Draft, written: str) -> Draft:
    """The draft with a few words changed."""
    new = draft if written == draft.as_context else _choose(sentence, [written])
    return draft if new.text is None else new


class Drafter:
    def __init__(self, engine: Engine, beam: int) -> None:
        self.engine, self.beam, self.language = engine, beam, engine.config.source_language

    def translate(
        self, sentences: Sequence[SourceSentence], advance: Advance
    ) -> dict[SourceSentence, Draft]:
        unique = list(dict.fromkeys(sentences))
        drafts = dict(zip(unique, self._whole(unique, False, advance), strict=True))
        for way in (self._thoroughly, self._by_clauses, self._greedily, self._around_spans):
            last_resort = way in (self._greedily, self._around_spans)  # mere doubt is not enough
            failed = [
                s for s, d in drafts.items() if d.text is None or (d.doubtful and not last_resort)
            ]
            for sentence, draft in zip(failed, way(failed) if failed else [], strict=True):
                better = drafts[sentence].text is None or not draft.doubtful
                if draft.text is not None and better:
                    drafts[sentence] = draft
        return drafts

    def runners_up(self, sentences: Sequence[SourceSentence], count: int) -> list[list[Draft]]:
        """Each one's best sound translations, at most `count`, from a search without pruning."""
        inputs = [replace(s, text=normalise(s.text, self.language)) for s in sentences]
        results = self.engine.translate(inputs, max(self.beam, count), True, ignore)
        chosen = (
            [_choose(s, [text]) for text in some]
            for s, some in zip(sentences, results, strict=True)
        )
        return [[draft for draft in some if not draft.doubtful][:count] for some in chosen]

    def _whole(
        self,
        sentences: Sequence[SourceSentence],
        thorough: bool,
        advance: Advance = ignore,
        beam: int | None = None,
    ) -> list[Draft]:
        inputs = [replace(s, text=normalise(s.text, self.language)) for s in sentences]
        if thorough:  # a model that rambles on a fragment often stops after a full stop
            inputs = [replace(s, text=f"{s.text}.") if s.text[-1].isalnum() else s for s in inputs]
        beam = beam or (2 * max(self.beam, 4) if thorough else self.beam)
        return list(map(_choose, sentences, self.engine.translate(inputs, beam, thorough, advance)))

    def _thoroughly(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        return self._whole(sentences, True)

    def _greedily(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        """A loop costs little a token, so a beam may seek it out where a greedy search ends."""
        return self._whole(sentences, True, beam=1)

    def _by_clauses(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        def clauses(text: str) -> list[Span]:
            spans = split_at(text, r"[,;:]\s+|\s[-–—]+\s")
            if len(spans) > 1 or text.count(" ") < 2 * _FRAGMENT_WORDS:
                return spans
            return split_clauses(text, self.language, lambda part: part != text)

        return self._in_parts(sentences, clauses)

    def _around_spans(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        return self._in_parts(sentences, lambda text: split_at(text, f"[{PLACEHOLDERS}][.,;:!?]*"))

    def _in_parts(
        self, sentences: Sequence[SourceSentence], split: Callable[[str], list[Span]]
    ) -> list[Draft]:
        plans = [
            {
                (a, b): SourceSentence(text[a:b], True)
                for a, b in split(text)
                if (a, b) != (0, len(text))
            }
            for text in (sentence.text for sentence in sentences)
        ]
        parts = list(dict.fromkeys(part for plan in plans for part in plan.values()))
        done = dict(zip(parts, self._whole(parts, False), strict=True))
        again = [part for part in parts if done[part].text is None]
        done.update(zip(again, self._whole(again, True), strict=True))
        drafts = []
        for sentence, plan in zip(sentences, plans, strict=True):
            results = [done[part] for part in plan.values()]
            if not results or any(draft.text is None for draft in results):
                drafts.append(Draft())
                continue
            edits = [(*span, done[part].text or "") for span, part in plan.items()]
            drafts.append(Draft(patch(sentence.text, edits), any(d.doubtful for d in results)))
        return drafts


def _choose(sentence: SourceSentence, candidates: Sequence[str]) -> Draft:
    """The best candidate that is sound, and if possible beyond doubt."""
    source = sentence.text
    is_open = not ends_sentence(source)
    is_part = sentence.is_part or (is_open and source.count(" ") < _FRAGMENT_WORDS)
    draft = Draft(reason="the result never ended")
    for rank, candidate in enumerate(candidates):
        text = " ".join(candidate.split())
        if is_part and is_open and not text.endswith(".."):
            text = text.removesuffix(".")
        if is_all_capitals(source):
            text = text.upper()
        if text == plain_typography(source):
            text = " ".join(source.split())
        elif "’" in source and "'" not in source:
            text = re.sub(r"(?<=\w)'(?=\w)", "’", text)
        if reason := fault(source, text):
            draft.reason = draft.reason if rank else reason
        elif not doubt(source, text, is_part=is_part):
            return Draft(text, False, written=candidate)
        elif draft.text is None:
            draft.text, draft.written = text, candidate
    return draft
