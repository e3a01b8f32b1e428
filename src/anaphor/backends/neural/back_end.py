"""Drafts with a built-in model, or with any T5 or Marian checkpoint."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from anaphor.backends.neural.draft import Draft
from anaphor.backends.neural.drafting import Drafter
from anaphor.backends.neural.pronouns.history import ContextSentence, History
from anaphor.backends.neural.pronouns.judge import PronounRule
from anaphor.backends.neural.revising import revise_drafts
from anaphor.backends.neural.ticking import TickingEngine
from anaphor.backends.neural.unifying import unify_terms
from anaphor.engine.loading import Engines
from anaphor.text.normalisation import normalise, sentence_case
from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.text.sentences import split_clauses
from anaphor.text.spans import Span
from anaphor.translation.back_end import (
    Abilities,
    Advance,
    Candidate,
    Drafts,
    Monitor,
    Request,
    Run,
)

_BATCH_WORK = 10**11  # the characters of a batch, times the size of the model's decoder
_SMALLEST_BATCH = 4000  # characters


class NeuralBackEnd:
    """Drafts with an engine. It makes its own further tries, so it asks the loop for none."""

    def __init__(self, engines: Engines) -> None:
        self.engines, self._config = engines, engines.config
        shape = self._config.architecture
        self.languages = self._config.source_language, self._config.target_language
        self.identity = engines.identity
        self.abilities = Abilities(
            hints=frozenset(self._config.hints),
            context=self._config.context,
            batch=max(_SMALLEST_BATCH, _BATCH_WORK // (shape.decoder_layers * shape.width**2)),
            spells=partial(engines.vocabulary.spells, side="source"),
            split=self._split,
            aligner=self,
            scorer=self,
        )

    def draft(self, runs: Sequence[Run], monitor: Monitor) -> Drafts:
        engine = TickingEngine(self.engines.translating, monitor.advance)
        searches: dict[tuple[int, int], list[Run]] = defaultdict(list)
        for run in runs:
            searches[run.beam, run.alternatives].append(run)
        drafts: dict[Request, Sequence[Candidate]] = {}
        for (beam, alternatives), own in searches.items():
            drafts |= _draft_runs(Drafter(engine, beam), own, alternatives, monitor.advance)
        return drafts

    def align(self, pairs: Sequence[SentencePair], advance: Advance) -> list[SoftAlignment]:
        if not pairs:
            return []
        recase = partial(sentence_case, language=self.languages[0])
        engine = TickingEngine(self.engines.translating, advance)
        return engine.align([SentencePair(*map(recase, pair)) for pair in pairs])

    def pronoun_judge(self, advance: Advance = lambda characters: None) -> PronounRule:
        """Give the rule that weighs the pronouns of anyone's translation."""
        return PronounRule(TickingEngine(self.engines.scoring, advance))

    def mentions(
        self, pairs: Sequence[SentencePair], advance: Advance
    ) -> list[tuple[list[Span], list[Span]]]:
        """Find the words on both sides of each pair that the classifiers take for mentions."""
        engine = TickingEngine(self.engines.scoring, advance)
        return engine.mentions([pair.source for pair in pairs], [pair.target for pair in pairs])

    def _split(self, text: str) -> list[Span]:
        language, limit = self.languages[0], self._config.architecture.max_length // 4

        def fits(part: str, tokens: int) -> bool:
            if len(part) > 16 * tokens:
                return False
            return self.engines.vocabulary.count(sentence_case(part, language), "source") <= tokens

        if fits(text, limit):
            return [(0, len(text))]
        # Parts are kept well below the limit: near it, models begin to skip clauses.
        return split_clauses(text, language, partial(fits, tokens=limit // 3))


def _draft_runs(
    drafter: Drafter, runs: Sequence[Run], alternatives: int, advance: Advance
) -> dict[Request, list[Candidate]]:
    """Draft each sentence alone, and then choose its terms and pronouns in its context."""
    requests = [request for run in runs for request in run.open]
    alone = drafter.translate([request.sentence for request in requests], advance)
    drafts = {request: alone[request.sentence] for request in requests}
    if "term" in drafter.engine.config.hints:
        drafts |= unify_terms(drafter, runs, drafts)
    placed = dict(item for run in runs for item in _in_context(run, drafts, drafter.language))
    revised = revise_drafts(drafter, {own: (r.sentence, drafts[r]) for r, own in placed.items()})
    drafts |= {request: revised[own] for request, own in placed.items()}
    candidates = {request: [_candidate(draft)] for request, draft in drafts.items()}
    for request, others in _runners_up(drafter, placed, alternatives):
        texts = dict.fromkeys(text for text in others if text and text != drafts[request].text)
        candidates[request] += list(map(Candidate, texts))[:alternatives]
    return candidates


def _candidate(draft: Draft) -> Candidate:
    fault = draft.reason if draft.text is None else ""
    return Candidate(draft.text or "", fault=fault, as_context=draft.as_context)


def _in_context(
    run: Run, drafts: Mapping[Request, Draft], language: str
) -> Iterator[tuple[Request, ContextSentence]]:
    """Link each draft to the sentences before it. A label, or a failed draft, is no context."""
    history = History(run.context)
    for request in run.requests:
        if request.is_separate:
            history.clear()
        target = drafts[request].as_context if request.given is None else request.given
        if target:
            source = normalise(request.sentence.text, language)
            own = (ContextSentence if request.is_label else history.add)(source, target)
            if request.given is None:
                yield request, own


def _runners_up(
    drafter: Drafter, placed: Mapping[Request, ContextSentence], count: int
) -> Iterator[tuple[Request, list[str | None]]]:
    """Find each sentence's next best translations, with their pronouns chosen in its context."""
    if not count:
        return
    # Some will differ only in a pronoun, and become the same.
    found = drafter.runners_up([request.sentence for request in placed], 2 * count + 1)
    rivals = {
        request: {replace(own, target=d.as_context): (request.sentence, d) for d in drafts}
        for (request, own), drafts in zip(placed.items(), found, strict=True)
    }
    revised = revise_drafts(drafter, {k: v for some in rivals.values() for k, v in some.items()})
    for request, some in rivals.items():
        yield request, [revised[own].text for own in some]
