"""Translates sentences under the guard: what fails is tried another way, then another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from anaphor.engine.protocol import Advance, Engine, ignore
from anaphor.model.inputs import Constraints, SourceSentence
from anaphor.rules.table import sentence_rules
from anaphor.rules.violation import Violation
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
    violations: Sequence[Violation] = ()

    @property
    def faults(self) -> tuple[bool, bool, int]:
        """The better of two drafts has the lesser."""
        return self.text is None, self.doubtful, len(self.violations)

    @property
    def as_context(self) -> str:
        return self.written or self.text or ""


class Drafter:
    def __init__(self, engine: Engine, beam: int) -> None:
        self.engine, self.beam, self.language = engine, beam, engine.config.source_language
        self.rules = sentence_rules(self.language, engine.config.target_language).values()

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
        broken = {s: bound for s, d in drafts.items() if (bound := self._constrained(s, d))}
        for sentence, draft in zip(broken, self._constrainedly(list(broken.values())), strict=True):
            drafts[sentence] = min(drafts[sentence], draft, key=lambda draft: draft.faults)
        return drafts

    def once(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        """With no second try."""
        return self._whole(sentences, False)

    def revised(self, sentence: SourceSentence, draft: Draft, written: str) -> Draft:
        """The draft with a few words changed."""
        new = draft if written == draft.as_context else self._choose(sentence, [written])
        return draft if new.text is None else new

    def runners_up(self, sentences: Sequence[SourceSentence], count: int) -> list[list[Draft]]:
        """Each one's best sound translations, at most `count`, from a search without pruning."""
        inputs = list(map(self._normalised, sentences))
        results = self.engine.translate(inputs, max(self.beam, count), True, ignore)
        chosen = (
            [self._choose(s, [text]) for text in some]
            for s, some in zip(sentences, results, strict=True)
        )
        return [[draft for draft in some if not any(draft.faults)][:count] for some in chosen]

    def _whole(
        self,
        sentences: Sequence[SourceSentence],
        thorough: bool,
        advance: Advance = ignore,
        beam: int | None = None,
    ) -> list[Draft]:
        inputs = list(map(self._normalised, sentences))
        if thorough:  # a model that rambles on a fragment often stops after a full stop
            inputs = [replace(s, text=f"{s.text}.") if s.text[-1].isalnum() else s for s in inputs]
        beam = beam or (2 * max(self.beam, 4) if thorough else self.beam)
        results = self.engine.translate(inputs, beam, thorough, advance) if inputs else []
        return list(map(self._choose, sentences, results))

    def _normalised(self, sentence: SourceSentence) -> SourceSentence:
        def moved(at: int) -> int:
            return len(plain_typography(f"{sentence.text[:at]}.")) - 1

        hints = tuple(h._replace(start=moved(h.start), end=moved(h.end)) for h in sentence.hints)
        return replace(sentence, text=normalise(sentence.text, self.language), hints=hints)

    def _constrained(self, sentence: SourceSentence, draft: Draft) -> SourceSentence | None:
        """The sentence under what would mend its draft, and keep what is right in it."""
        if not any(violation.remedy for violation in draft.violations):
            return None
        # An empty translation lacks all that is required.
        violations = (*draft.violations, *self._judge(sentence, ""))
        remedies = [violation.remedy for violation in violations if violation.remedy]
        barred = "".join(remedy.barred for remedy in remedies)
        required = tuple(dict.fromkeys(stems for r in remedies for stems in r.required))
        if "term" not in self.engine.config.hints:  # it would not know where a string belongs
            required = ()
        return (
            replace(sentence, constraints=Constraints(required, barred))
            if required or barred
            else None
        )

    def _constrainedly(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        return self._whole(sentences, False, beam=2 * max(self.beam, 4))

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
            {span: s.part(*span) for span in split(s.text) if span != (0, len(s.text))}
            for s in sentences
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
            text, is_doubtful = patch(sentence.text, edits), any(d.doubtful for d in results)
            drafts.append(Draft(text, is_doubtful, violations=self._judge(sentence, text)))
        return drafts

    def _judge(self, sentence: SourceSentence, text: str) -> list[Violation]:
        return [violation for rule in self.rules for violation in rule(sentence, text)]

    def _choose(self, sentence: SourceSentence, candidates: Sequence[str]) -> Draft:
        """The best candidate that is sound, and if possible beyond doubt and within the rules."""
        is_open = not ends_sentence(sentence.text)
        is_part = sentence.is_part or (is_open and sentence.text.count(" ") < _FRAGMENT_WORDS)
        # The guard compares lengths and numbers, so it gets the source with what the hints ask for.
        asked = ((h.start, h.end, h.value) for h in sentence.hints if h.kind != "gender")
        expected, best = patch(sentence.text, asked), Draft(reason="the result never ended")
        for rank, candidate in enumerate(candidates):
            text = _like_source(sentence.text, candidate, drop_stop=is_part and is_open)
            if reason := fault(expected, text):
                best.reason = best.reason if rank else reason
                continue
            is_doubtful = doubt(expected, text, is_part=is_part)
            draft = Draft(text, is_doubtful, "", candidate, self._judge(sentence, text))
            best = min(best, draft, key=lambda draft: draft.faults)
            if not any(best.faults):
                break
        return best


def _like_source(source: str, candidate: str, *, drop_stop: bool) -> str:
    """With the source's capitals and apostrophes."""
    text = " ".join(candidate.split())
    if drop_stop and not text.endswith(".."):
        text = text.removesuffix(".")
    if is_all_capitals(source):
        text = text.upper()
    if text == plain_typography(source):
        return " ".join(source.split())
    if "’" in source and "'" not in source:
        return re.sub(r"(?<=\w)'(?=\w)", "’", text)
    return text
