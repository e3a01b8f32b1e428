"""Gives each sentence the decisions of its document, as hints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from anaphor.discourse.decisions import Decisions, PlacedSentence
from anaphor.discourse.terms.defined import defined_terms
from anaphor.languages import Languages
from anaphor.languages.tags import english_name
from anaphor.rules.table import sentence_rules
from anaphor.text.finding import Finding
from anaphor.text.pairs import SentencePair
from anaphor.text.sentences import has_words
from anaphor.translation.back_end import Candidate, Request
from anaphor.translation.job import Discourse
from anaphor.translation.sentences import Sentence
from anaphor.translation.typography import set_marks

_NEAR = 40  # characters beside a sentence in which other words are looked for
_RECENT, _MOST_TERMS = 60, 200  # sentences that a back end is given as what came before


@dataclass(eq=False)
class Stretch:
    """As many sentences of one document as are handled at once."""

    discourse: Discourse
    sentences: list[Sentence]


def hint_stretches(stretches: Sequence[Stretch], languages: Languages) -> None:
    """Put the hints into the sentences, and settle those that need no model."""
    for stretch in stretches:
        decisions = stretch.discourse.decisions
        hinted = decisions.with_hints(list(map(_placed, stretch.sentences)))
        for sentence, source in zip(stretch.sentences, hinted, strict=True):
            sentence.source = source
            if sentence.given is None:
                _spare_model(sentence, decisions, languages)
        _settle_address(stretch)


def remembered(requests: Sequence[Request], code: str) -> list[Request]:
    """Choose the sentences that later ones are drafted after: the last ones, and before those the
    last use of each defined term, so that it keeps its translation however seldom it recurs."""
    old = [request for request in requests[:-_RECENT] if request.given]
    terms = defined_terms([request.sentence.text for request in old], code)
    clear = ([i for i, use in uses if use.is_clear] for uses in terms)
    last = sorted({places[-1] for places in clear})[-_MOST_TERMS:]
    return [*(old[i] for i in last), *requests[-_RECENT:]]


def _placed(sentence: Sentence) -> PlacedSentence:
    return PlacedSentence(sentence.source, sentence.is_label, sentence.is_separate)


def _spare_model(sentence: Sentence, decisions: Decisions, languages: Languages) -> None:
    """Settle a sentence that is only values or names, or is in another language."""
    text = sentence.source.text
    if not has_words(text):
        sentence.given = ""
        if decisions.values:
            sentence.candidates = [Candidate(" ".join(decisions.values.localise(text).split()))]
            findings = sentence_rules(*languages)["values"](sentence.source, text)
            sentence.findings = [finding for finding in findings if not finding.can_mend]
    elif decisions.is_only_names(sentence.source):
        sentence.given = text
        sentence.candidates = [Candidate(set_marks(text, languages[1]))]
    elif code := sentence.foreign:
        name = english_name(code)
        sentence.given = ""
        sentence.findings = [Finding("untranslated", f"kept as it is, as it seems to be in {name}")]


def _settle_address(stretch: Stretch) -> None:
    decisions = stretch.discourse.decisions
    if not decisions.is_settled:
        given = [SentencePair(s.source.text, s.given) for s in stretch.sentences if s.given]
        sources = [sentence.source.text for sentence in stretch.sentences]
        decisions.settle(sources, decisions.address.leaning(given))
    for sentence in stretch.sentences:
        source = decisions.with_address(_placed(sentence))
        is_impersonal = _stands_alone(sentence) and decisions.address.is_impersonal(source.text)
        sentence.source = replace(source, is_impersonal=is_impersonal)
        if sentence.given is None:
            stretch.discourse.job.note_level(sentence.passage, source.address)


def _stands_alone(sentence: Sentence) -> bool:
    """Say whether a sentence is all of its passage, and that passage is not spoken."""
    passage, (start, end) = sentence.passage, sentence.span
    is_spoken = passage.room and not passage.id  # a subtitle has a limit, but no key
    rest = f"{passage.text[max(start - _NEAR, 0) : start]} {passage.text[end : end + _NEAR]}"
    return not (is_spoken or sentence.source.is_part or has_words(rest))
