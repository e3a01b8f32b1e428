"""Finds a translation's ambiguous pronouns, and weighs each against its rival forms."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from anaphor.backends.neural.pronouns import choices
from anaphor.backends.neural.pronouns.antecedents import antecedent_features
from anaphor.backends.neural.pronouns.choices import Choice, Verdict, apply_choice
from anaphor.backends.neural.pronouns.history import reach
from anaphor.backends.neural.pronouns.scores import score_rivals
from anaphor.backends.neural.pronouns.slots import Finder, Slot, Slots
from anaphor.discourse.empty_pronouns import may_be_empty
from anaphor.engine.protocol import Engine, ScoreRequest, ScoreResult
from anaphor.languages.grammar import Features
from anaphor.progress import Progress, silent
from anaphor.text.normalisation import normalise_keeping_offsets
from anaphor.text.pairs import SentencePair
from anaphor.text.spans import patch

_READ_ON = 3  # words of a draft after its last pronoun; the rest costs time and tells little
_AGREES = 0.7  # nats; if a new pronoun costs the rest of its sentence more, some word agreed


class Question(NamedTuple):
    pair: SentencePair
    slots: Sequence[Slot]
    context: Sequence[SentencePair]


class Weigher:
    def __init__(self, engine: Engine, *, own_drafts: bool) -> None:
        """Set up for the model's `own_drafts`, which need no normalising and lean towards gendered
        forms, or for anyone's."""
        config = engine.config
        self.engine, self.own_drafts = engine, own_drafts
        self.finder = Finder(config.source_language, config.target_language, neutral=own_drafts)
        self.grammar, self.language = self.finder.target, config.source_language
        self.margin = config.neutral_margin if own_drafts else 0.0

    def find(self, pairs: Sequence[SentencePair]) -> list[Slots]:
        unclear = [i for i, pair in enumerate(pairs) if self.finder.needs_alignment(*pair)]
        aligned = self.engine.align([self._normalised(*pairs[i]) for i in unclear])
        alignments = dict(zip(unclear, aligned, strict=True))
        return [self.finder.find(*pair, alignments.get(i)) for i, pair in enumerate(pairs)]

    def weigh(
        self, questions: Sequence[Question], progress: Progress = silent
    ) -> list[tuple[list[Verdict], ScoreResult]]:
        """Give a verdict on each slot, with the attention behind it.

        Where other words agree with a pronoun, they would favour the form that they were written
        for. So there each slot is weighed alone, on the sentence's opening.
        """
        if not self.grammar.predicates_agree:
            if self.own_drafts:
                questions = [_opening(q, q.slots, _READ_ON) for q in questions]
            return self._weigh(questions, progress, ends=not self.own_drafts)
        parts = [_opening(question, [slot]) for question in questions for slot in question.slots]
        answers, merged = iter(self._weigh(parts, progress, ends=False)), []
        for question in questions:
            verdicts, results = zip(*islice(answers, len(question.slots)), strict=True)
            attention = [own for result in results for own in result.attention]
            merged.append((list(chain(*verdicts)), replace(results[0], attention=attention)))
        return merged

    def costs(
        self, questions: Sequence[Question], others: Sequence[str], *, ends: bool = True
    ) -> list[float]:
        """Say by how many nats each other translation is less likely than the question's own."""
        requests = [
            self._request(question._replace(slots=()), [question.pair.target, other], ends=ends)
            for question, other in zip(questions, others, strict=True)
        ]
        return [r.scores[1] - r.scores[0] for r in score_rivals(self.engine, requests)]

    def can_change_alone(self, question: Question, choice: Choice) -> bool:
        """Say whether no other word must change with these, to judge by the rest of the
        sentence."""
        if not self.grammar.predicates_agree:
            return True
        changed = choices.changes(question.slots, choice)
        if len(changed) != 1:
            return not changed
        ((slot, form),), text = changed, question.pair.target
        mended = apply_choice(text, [slot], (form,), self.grammar)
        if mended != patch(text, [(*slot.target, form)]):
            return False
        part = _opening(question, [slot])
        start = choices.new_opening(text, slot, form, self.grammar)
        (whole,), (own,) = self.costs([question], [mended]), self.costs([part], [start], ends=False)
        return whole - own < _AGREES

    def _weigh(
        self, questions: Sequence[Question], progress: Progress, *, ends: bool
    ) -> list[tuple[list[Verdict], ScoreResult]]:
        plans, requests = [choices.rival_choices(question.slots) for question in questions], []
        for question, plan in zip(questions, plans, strict=True):
            (_, target), slots, _ = question
            rivals = [apply_choice(target, slots, choice, self.grammar) for choice in plan]
            requests.append(self._request(question, rivals, ends=ends))
        results = score_rivals(self.engine, requests, progress)
        known = self._antecedents(questions, results)
        return [
            (choices.judge_slots(q.slots, plan, result.scores, self.margin, own), result)
            for q, plan, result, own in zip(questions, plans, results, known, strict=True)
        ]

    def _antecedents(
        self, questions: Sequence[Question], results: Sequence[ScoreResult]
    ) -> list[list[Features]]:
        sentences = (
            [self._normalised(*pair) for pair in (*question.context, question.pair)]
            for question in questions
        )
        found = antecedent_features(self.engine, list(zip(sentences, results, strict=True)))
        return [
            [
                ""
                if may_be_empty(question.pair.source[slot.source[1] :], self.language)
                else features
                for slot, features in zip(question.slots, own, strict=False)
            ]
            for question, own in zip(questions, found, strict=True)
        ]

    def _request(self, question: Question, targets: Sequence[str], *, ends: bool) -> ScoreRequest:
        rivals = [self._normalised(question.pair.source, target) for target in targets]
        context = [self._normalised(*pair) for pair in question.context]
        context = context[-reach([pair.source for pair in context], self.language) :]
        return ScoreRequest(
            rivals[0].source,
            [rival.target for rival in rivals],
            [pair.source for pair in context],
            [pair.target for pair in context],
            [slot.target[0] for slot in question.slots],
            ends=ends,
        )

    def _normalised(self, source: str, target: str) -> SentencePair:
        if not self.own_drafts:
            source = normalise_keeping_offsets(source, self.language)
            target = normalise_keeping_offsets(target, self.engine.config.target_language)
        return SentencePair(source, target)


def _opening(question: Question, slots: Sequence[Slot], words: int = 1) -> Question:
    source, target = question.pair
    start = choices.opening(target, slots[-1], words)
    return Question(SentencePair(source, start), slots, question.context)
