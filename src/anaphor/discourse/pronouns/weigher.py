"""Finds a translation's ambiguous pronouns, and weighs each against its rival forms."""

from collections.abc import Sequence
from typing import NamedTuple

from anaphor.discourse.pronouns import choices
from anaphor.discourse.pronouns.choices import Choice, Verdict, apply_choice
from anaphor.discourse.pronouns.scores import score_rivals, tempered_scores
from anaphor.discourse.pronouns.slots import Finder, Slot, Slots
from anaphor.engine.protocol import Engine, ScoreRequest, ScoreResult
from anaphor.progress import Progress, silent
from anaphor.text.normalisation import normalise_keeping_offsets
from anaphor.text.pairs import SentencePair


class Question(NamedTuple):
    pair: SentencePair
    slots: Sequence[Slot]
    context: Sequence[SentencePair]


class Weigher:
    def __init__(self, engine: Engine, *, own_drafts: bool) -> None:
        """The model's `own_drafts` need no normalising, and lean towards gendered forms."""
        config = engine.config
        self.engine, self.own_drafts = engine, own_drafts
        self.finder = Finder(config.source_language, config.target_language, neutral=own_drafts)
        self.margin = config.neutral_margin if own_drafts else 0.0

    def find(self, pairs: Sequence[SentencePair]) -> list[Slots]:
        unclear = [i for i, pair in enumerate(pairs) if self.finder.needs_alignment(*pair)]
        aligned = self.engine.align([self._normalised(*pairs[i]) for i in unclear])
        alignments = dict(zip(unclear, aligned, strict=True))
        return [self.finder.find(*pair, alignments.get(i)) for i, pair in enumerate(pairs)]

    def weigh(
        self, questions: Sequence[Question], progress: Progress = silent
    ) -> list[tuple[list[Verdict], ScoreResult]]:
        """A verdict on each slot, and the attention behind them."""
        plans = [choices.rival_choices(question.slots) for question in questions]
        results = score_rivals(self.engine, list(map(self._request, questions, plans)), progress)
        return [
            (
                choices.judge_slots(question.slots, plan, tempered_scores(result), self.margin),
                result,
            )
            for question, plan, result in zip(questions, plans, results, strict=True)
        ]

    def _request(self, question: Question, plan: Sequence[Choice]) -> ScoreRequest:
        (source, target), slots, context = question
        rivals = [self._normalised(source, apply_choice(target, slots, c)) for c in plan]
        context = [self._normalised(*pair) for pair in context]
        return ScoreRequest(
            rivals[0].source,
            [rival.target for rival in rivals],
            [pair.source for pair in context],
            [pair.target for pair in context],
            [slot.target[0] for slot in slots],
        )

    def _normalised(self, source: str, target: str) -> SentencePair:
        if not self.own_drafts:
            source = normalise_keeping_offsets(source, self.engine.config.source_language)
            target = normalise_keeping_offsets(target, self.engine.config.target_language)
        return SentencePair(source, target)
