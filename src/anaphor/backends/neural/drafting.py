"""Translates sentences under the guard and the rules: what fails is tried another way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from anaphor.backends.neural.capitals import lower_rare_capitals
from anaphor.backends.neural.coverage import count_left_out
from anaphor.backends.neural.draft import FRAGMENT_WORDS, Chooser, Draft
from anaphor.backends.neural.nouns.agreement import Agreement
from anaphor.backends.neural.nouns.openings import Openings
from anaphor.discourse.address import address_reader
from anaphor.discourse.terms.forms import Stems
from anaphor.engine.protocol import Advance, Engine, ignore
from anaphor.model.inputs import Constraints, constrain, constraints_of
from anaphor.rules.terms import TermsRule
from anaphor.text.hints import SourceSentence
from anaphor.text.marks import PLACEHOLDERS
from anaphor.text.normalisation import normalise, plain_typography
from anaphor.text.sentences import split_at, split_clauses
from anaphor.text.spans import Span, patch

_Drafts = dict[SourceSentence, Draft]
_HINTED = ("address", "terms", "values")  # the rules that judge what hints ask for
_SHORT = 0.75  # of the length that a translation into the language has on average


class Drafter:
    def __init__(self, engine: Engine, beam: int) -> None:
        self.engine, self.beam, self.language = engine, beam, engine.config.source_language
        self.chooser, self.agreement = Chooser(engine.config), Agreement(engine)
        self.address = address_reader(*self.chooser.languages)
        self.terms = TermsRule(*self.chooser.languages)
        self.openings = Openings(self.language, engine.config.target_language)

    def translate(self, sentences: Sequence[SourceSentence], advance: Advance) -> _Drafts:
        unique = list(dict.fromkeys(sentences))
        drafts = dict(zip(unique, self._whole(unique, False, advance), strict=True))
        # A wide search of a long sentence costs as much as twenty drafts, so doubt is not enough.
        _retry(
            drafts, self._thoroughly, lambda s, d: d.doubtful and (not d.text or _is_short(s.text))
        )
        _retry(drafts, self._by_clauses, lambda _, draft: draft.doubtful)
        for way in (self._greedily, self._around_spans):
            _retry(drafts, way, lambda _, draft: draft.text is None)
        _retry(drafts, partial(self._strictly, drafts), lambda _, d: any(map(d.breaks, _HINTED)))
        _retry(drafts, self._around_values, lambda _, draft: draft.breaks("values"))
        if self.chooser.lowers_capitals:
            _retry(drafts, self._in_lower_case, lambda s, d: d.text == s.text and any(d.faults))
        _retry(
            drafts,
            self._by_clauses,
            lambda s, d: d.breaks("untranslated") or (s.is_part and d.breaks("values")),
        )
        drafts |= self._with_all_content(drafts)
        written = {s: draft.as_context for s, draft in drafts.items() if draft.text}
        for sentence, text in self.agreement.mend(written).items():
            drafts[sentence] = self.revised(sentence, drafts[sentence], text)
        return self._with_genders(drafts)

    def _with_all_content(self, drafts: _Drafts) -> _Drafts:
        """Return a plain draft for each sentence whose hints have cost it some of its words."""
        texts = {s: d.as_context for s, d in drafts.items() if d.text and self._may_lack(s, d.text)}
        lost = {s: count for s, count in count_left_out(self.engine, texts).items() if count}
        found = self._judged_as(list(lost), self.once(list(map(self._plain, lost))))
        pairs = zip(lost, found, strict=True)
        plain = {s: draft for s, draft in pairs if not (draft.doubtful or draft.breaks("address"))}
        left = count_left_out(self.engine, {s: draft.as_context for s, draft in plain.items()})
        # One word is weak evidence, and not worth a term or a value.
        return {s: d for s, d in plain.items() if lost[s] - left[s] > (d.faults > drafts[s].faults)}

    def _may_lack(self, sentence: SourceSentence, text: str) -> bool:
        """Say whether a hinted draft is worth aligning: it is short for its source, or addresses
        someone although its source does not."""
        reader, source = self.address, sentence.text
        if not self.engine.config.hints or not (sentence.address or sentence.hints):
            return False
        if len(text) < _SHORT * (reader.target.length or 1) * len(sentence.spelt("term")):
            return True
        is_unasked = not (reader.says_you(source) or reader.is_command(source))
        return is_unasked and bool(reader.forms(source, text))

    def _plain(self, sentence: SourceSentence) -> SourceSentence:
        """Take away the hints that may reword a sentence, and bar the wrong level instead."""
        genders = tuple(hint for hint in sentence.hints if hint.kind == "gender")
        bare = SourceSentence(sentence.text, sentence.is_part, "", genders)
        return constrain(bare, Constraints(barred=self._barred(sentence)))

    def _barred(self, sentence: SourceSentence) -> str:
        """Make a pattern for the words of address that a sentence must not have."""
        level = "formal" if sentence.address == "formal" else "informal"
        return self.address.barred(level, sentence.text) if sentence.address else ""

    def once(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        """Draft each sentence with one search, and no second try."""
        return self._whole(sentences, False)

    def revised(self, sentence: SourceSentence, draft: Draft, written: str) -> Draft:
        """Return the draft with its text replaced by `written`, unless the guard rejects that."""
        new = draft if written == draft.as_context else self.chooser.choose(sentence, [written])
        return draft if new.text is None else new

    def continued(self, sentences: Sequence[SourceSentence], starts: Sequence[str]) -> list[Draft]:
        """Translate each sentence so that it begins with the given text."""
        bound = list(map(_from_start, sentences, starts))
        drafts = self._with_genders(self._written_on(bound))
        return [drafts[sentence] for sentence in bound]

    def _written_on(self, bound: Sequence[SourceSentence]) -> _Drafts:
        """Draft sentences whose start is fixed, and try once more where that breaks a rule."""
        drafts = dict(zip(bound, self.once(bound), strict=True))
        _retry(drafts, partial(self._strictly, drafts), lambda _, draft: any(draft.faults))
        return drafts

    def _with_genders(self, drafts: _Drafts) -> _Drafts:
        """Write each draft again after every term whose article had the wrong gender, one term a
        round."""
        for _ in range(max((len(sentence.hints) for sentence in drafts), default=0)):
            found = ((s, self.openings.mend(s, d.as_context)) for s, d in drafts.items() if d.text)
            if not (mended := {sentence: parts for sentence, parts in found if parts}):
                break
            written = self._written_on([_from_start(s, start) for s, (start, _) in mended.items()])
            for sentence, (start, rest) in mended.items():
                old, new = drafts[sentence], written[_from_start(sentence, start)]
                is_sound = new.faults <= old.faults
                drafts[sentence] = new if is_sound else self.revised(sentence, old, start + rest)
        return drafts

    def runners_up(self, sentences: Sequence[SourceSentence], count: int) -> list[list[Draft]]:
        """Find each sentence's best sound translations, at most `count`, in a search without
        pruning."""
        inputs = [self._input(sentence, all_hints=False) for sentence in sentences]
        results = self.engine.translate(inputs, max(self.beam, count), True, ignore)
        chosen = (
            [self.chooser.choose(s, [text]) for text in some]
            for s, some in zip(sentences, results, strict=True)
        )
        return [[draft for draft in some if not any(draft.faults)][:count] for some in chosen]

    def _whole(
        self,
        sentences: Sequence[SourceSentence],
        thorough: bool,
        advance: Advance = ignore,
        beam: int | None = None,
        *,
        all_hints: bool = False,
    ) -> list[Draft]:
        inputs = [self._input(sentence, all_hints=all_hints) for sentence in sentences]
        if thorough:  # a model that rambles on a fragment often stops after a full stop
            inputs = [replace(s, text=f"{s.text}.") if s.text[-1].isalnum() else s for s in inputs]
        beam = beam or (2 * max(self.beam, 4) if thorough else self.beam)
        results = self.engine.translate(inputs, beam, thorough, advance) if inputs else []
        return list(map(self.chooser.choose, sentences, results))

    def _input(self, sentence: SourceSentence, *, all_hints: bool) -> SourceSentence:
        """Prepare a sentence for the model. Values get no hint at first: a model words most of them
        better unaided."""

        def moved(at: int) -> int:
            return len(plain_typography(f"{sentence.text[:at]}.")) - 1

        shown = (hint for hint in sentence.hints if all_hints or hint.kind != "value")
        hints = tuple(h._replace(start=moved(h.start), end=moved(h.end)) for h in shown)
        sentence = replace(sentence, text=normalise(sentence.text, self.language), hints=hints)
        # A model that is told a level addresses someone at any cost. The rule sees a wrong level,
        # though it can't tell "du" from "ihr".
        is_spared = not all_hints and sentence.address != "group"
        if sentence.is_impersonal or (is_spared and self.address.is_about_others(sentence.text)):
            sentence = replace(sentence, address="")
        if not self.chooser.lowers_capitals:
            return sentence
        return lower_rare_capitals(sentence, self.language, self.engine.vocabulary.has_word)

    def _judged_as(self, sentences: Sequence[SourceSentence], drafts: list[Draft]) -> list[Draft]:
        """Judge drafts of other wordings as translations of these sentences."""
        return [
            self.chooser.choose(sentence, [draft.written] if draft.text else [])
            for sentence, draft in zip(sentences, drafts, strict=True)
        ]

    def _around_values(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        """Draft with a placeholder for each value, which no model can then alter."""
        hidden, tables = [], []
        for sentence in sentences:
            free = (mark for mark in PLACEHOLDERS if mark not in sentence.text)
            values = list(zip(free, (h for h in sentence.hints if h.kind == "value"), strict=False))
            # Spaces fill each span up, so that the other hints keep their offsets.
            text = patch(
                sentence.text, ((h.start, h.end, m.rjust(h.end - h.start)) for m, h in values)
            )
            hidden.append(replace(sentence, text=text))
            tables.append({ord(mark): hint.value for mark, hint in values})
        return [
            self.chooser.choose(sentence, [draft.written.translate(table)] if draft.text else [])
            for sentence, draft, table in zip(sentences, self.once(hidden), tables, strict=True)
        ]

    def _strictly(self, drafts: _Drafts, sentences: Sequence[SourceSentence]) -> list[Draft]:
        """Search widely with all hints, and with constraints against what each draft got wrong."""
        bound = [self._constrained(sentence, drafts[sentence]) for sentence in sentences]
        return self._whole(bound, False, beam=2 * max(self.beam, 4), all_hints=True)

    def _constrained(self, sentence: SourceSentence, draft: Draft) -> SourceSentence:
        """Add the constraints that would mend a sentence's draft and keep what is right in it."""
        barred = self._barred(sentence) if draft.breaks("address") else ""
        required: dict[Stems, None] = {}
        # A model that has not learnt terms would not know where a required string belongs.
        if (barred or draft.breaks("terms")) and "term" in self.engine.config.hints:
            for text in (draft.text or "", ""):  # first the missing ones, and then all
                missing = self.terms.missing(sentence, text)
                required |= dict.fromkeys(stems for _, own in missing for stems in own)
        if not required and not barred:
            return sentence
        start = (constraints_of(sentence) or Constraints()).start
        return constrain(sentence, Constraints(tuple(required), barred, start))

    def _thoroughly(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        return self._whole(sentences, True)

    def _in_lower_case(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        """Draft with no opening capital, for which the model took a whole sentence for a name."""
        lowered = [replace(s, text=s.text[0].lower()[0] + s.text[1:]) for s in sentences]
        return self._judged_as(sentences, self.once(lowered))

    def _greedily(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        """Search with a beam of one. A loop costs little for each token, so a wider beam may seek
        it out."""
        return self._whole(sentences, True, beam=1)

    def _by_clauses(self, sentences: Sequence[SourceSentence]) -> list[Draft]:
        def clauses(text: str) -> list[Span]:
            spans = split_at(text, r"[,;:]\s+|\s[-–—]+\s")
            if len(spans) > 1 or _is_short(text):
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
            drafts.append(Draft(text, is_doubtful, findings=self.chooser.judge(sentence, text)))
        return drafts


def _is_short(text: str) -> bool:
    return text.count(" ") < 2 * FRAGMENT_WORDS


def _from_start(sentence: SourceSentence, start: str) -> SourceSentence:
    return constrain(sentence, Constraints(start=start))


def _retry(
    drafts: _Drafts,
    way: Callable[[Sequence[SourceSentence]], list[Draft]],
    needs_it: Callable[[SourceSentence, Draft], bool],
) -> None:
    if failed := [sentence for sentence, draft in drafts.items() if needs_it(sentence, draft)]:
        for sentence, draft in zip(failed, way(failed), strict=True):
            drafts[sentence] = min(drafts[sentence], draft, key=lambda draft: draft.faults)
