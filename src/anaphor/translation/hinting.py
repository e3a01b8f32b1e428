"""Drafts that follow their document's decisions. Some of those need first drafts as evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from anaphor.discourse.decisions import Decisions, Sentence
from anaphor.discourse.terms.repeated import RepeatedNouns
from anaphor.engine.protocol import Advance, ScoreRequest, ignore
from anaphor.languages import load_language
from anaphor.model.config import ModelConfig
from anaphor.model.inputs import SourceSentence
from anaphor.progress import silent
from anaphor.rules.table import sentence_rules
from anaphor.rules.violation import Violation
from anaphor.text.normalisation import normalise_keeping_offsets
from anaphor.text.pairs import SentencePair
from anaphor.text.quotes import set_spaces
from anaphor.text.sentences import has_words
from anaphor.translation.draft import Draft
from anaphor.translation.drafting import Drafter
from anaphor.translation.segmentation import Segment

_PROBES = 8  # sentences of a document that are drafted with no level, to see the model's leaning
# Nats that a document's usual noun may cost. At a higher price the word has another sense here.
_SAME_SENSE = 2.0


@dataclass(eq=False)
class Stretch:
    """As much of one document as is translated at once."""

    decisions: Decisions
    segments: list[Segment]

    @property
    def open(self) -> list[Segment]:
        return [segment for segment in self.segments if segment.existing is None]


def hint_stretches(drafter: Drafter, stretches: Sequence[Stretch]) -> dict[Segment, Draft]:
    """Puts the hints into the segments' sentences. Gives the trial drafts that can stay."""
    for stretch in stretches:
        _add_hints(stretch, drafter.engine.config)
    return _settle_address(drafter, stretches)


def draft_stretches(
    drafter: Drafter,
    stretches: Sequence[Stretch],
    trials: Mapping[Segment, Draft],
    advance: Advance,
) -> dict[Segment, Draft]:
    """For the open segments, which have their hints."""
    segments = [segment for stretch in stretches for segment in stretch.open]
    drafts = {segment: trials[segment] for segment in segments if segment in trials}
    drafts |= _draft(drafter, [segment for segment in segments if segment not in trials], advance)
    if "term" in drafter.engine.config.hints:
        drafts |= _unify_nouns(drafter, stretches, drafts)
    return drafts


def _draft(drafter: Drafter, segments: Sequence[Segment], advance: Advance) -> dict[Segment, Draft]:
    drafts = drafter.translate([segment.sentence for segment in segments], advance)
    return {segment: drafts[segment.sentence] for segment in segments}


def _in_place(segment: Segment) -> Sentence:
    return Sentence(segment.sentence, segment.is_label, segment.is_separate)


def _add_hints(stretch: Stretch, config: ModelConfig) -> None:
    hinted = stretch.decisions.with_hints(list(map(_in_place, stretch.segments)))
    for segment, sentence in zip(stretch.segments, hinted, strict=True):
        segment.sentence = sentence
        if segment.existing is None:
            _spare_model(segment, stretch.decisions, config)


def _spare_model(segment: Segment, decisions: Decisions, config: ModelConfig) -> None:
    """Settle a segment that needs no model: bare values or names, or another language."""
    text = segment.sentence.text
    if not has_words(text):
        segment.existing = ""
        if decisions.values:
            segment.set_translation(" ".join(decisions.values.localise(text).split()))
            rule = sentence_rules(config.source_language, config.target_language)["values"]
            segment.notes = [v for v in rule(segment.sentence, text) if not v.can_mend]
    elif decisions.is_only_names(segment.sentence):
        segment.existing = text
        segment.set_translation(set_spaces(" ".join(text.split()), config.target_language))
    elif code := segment.foreign:
        name = load_language(code).name or f"the language {code}"
        segment.existing = ""
        segment.notes = [Violation("untranslated", f"kept as it is, as it seems to be in {name}")]


def _settle_address(drafter: Drafter, stretches: Sequence[Stretch]) -> dict[Segment, Draft]:
    """Gives those trial drafts that turn out to have their sentence's level."""
    probes = [_probes(stretch) for stretch in stretches]
    trials = _draft(drafter, [segment for own in probes for segment in own], ignore)
    kept = {}
    for stretch, own in zip(stretches, probes, strict=True):
        decisions, reader = stretch.decisions, stretch.decisions.address
        if not decisions.is_settled:
            pairs = [SentencePair(s.sentence.text, trials[s].as_context) for s in own]
            sources = [segment.sentence.text for segment in stretch.segments]
            decisions.settle(sources, reader.leaning(pairs), _given_votes(stretch))
        for segment in stretch.segments:
            segment.sentence = sentence = decisions.with_address(_in_place(segment))
            if segment in trials:
                shown = set(reader.forms(sentence.text, trials[segment].as_context).values())
                is_checked = shown == {sentence.address} and not reader.is_command(sentence.text)
                if is_checked or not sentence.address:
                    kept[segment] = trials[segment]
    return kept


def _given_votes(stretch: Stretch) -> list[int]:
    given = [SentencePair(s.sentence.text, s.existing) for s in stretch.segments if s.existing]
    return stretch.decisions.address.leaning(given)


def _probes(stretch: Stretch) -> list[Segment]:
    if stretch.decisions.is_settled or _given_votes(stretch):
        return []
    reader = stretch.decisions.address
    saying = [s for s in stretch.open if reader.says_you(s.sentence.text)]
    commands = [s for s in stretch.open if reader.is_command(s.sentence.text)]
    found = saying if len(saying) >= _PROBES else list(dict.fromkeys([*saying, *commands]))
    return found[:: 1 + (len(found) - 1) // _PROBES] if found else []


def _unify_nouns(
    drafter: Drafter, stretches: Sequence[Stretch], drafts: dict[Segment, Draft]
) -> dict[Segment, Draft]:
    """New drafts for the sentences whose noun differs from their document's, in the same sense."""
    nouns = RepeatedNouns(drafter.engine)
    wanted: dict[Segment, SourceSentence] = {}
    for stretch in stretches:
        earlier = stretch.decisions.translated
        earlier += (_pair(drafter, s, s.existing) for s in stretch.segments if s.existing)
        segments = [segment for segment in stretch.open if drafts[segment].text]
        pairs = [_pair(drafter, segment, drafts[segment].as_context) for segment in segments]
        for i, hints in nouns.hints([*earlier, *pairs], len(earlier)).items():
            segment = segments[i - len(earlier)]
            if (sentence := segment.sentence.with_hints(hints)) != segment.sentence:
                wanted[segment] = sentence
        earlier += pairs
    tried = dict(zip(wanted, drafter.once(list(wanted.values())), strict=True))
    tried = {s: new for s, new in tried.items() if not new.doubtful and not new.violations}
    requests = [
        ScoreRequest(
            _pair(drafter, s, "").source, [drafts[s].as_context, new.as_context], whole=False
        )
        for s, new in tried.items()
    ]
    results = zip(
        tried.items(), drafter.engine.score(requests, silent) if requests else [], strict=True
    )
    return {
        segment: replace(new, source=wanted[segment])
        for (segment, new), result in results
        if result.scores[1] - result.scores[0] <= _SAME_SENSE
    }


def _pair(drafter: Drafter, segment: Segment, target: str) -> SentencePair:
    return SentencePair(normalise_keeping_offsets(segment.sentence.text, drafter.language), target)
