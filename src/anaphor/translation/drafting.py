"""Asks a back end for drafts, judges them, and asks again for those that have findings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from anaphor.languages import Languages
from anaphor.rules.guard import find_fault
from anaphor.rules.table import judge
from anaphor.text.finding import Finding
from anaphor.translation.back_end import (
    Advance,
    BackEnd,
    Candidate,
    Monitor,
    Rejection,
    Request,
    Run,
)
from anaphor.translation.hinting import Stretch, remembered
from anaphor.translation.sentences import Sentence

_EXCERPT = 40  # characters of a sentence that name it in a message
_GUESSED = Finding(
    "markup", "a tag or placeholder was placed by a guess; check where it stands", can_mend=False
)


class _Verdict(NamedTuple):
    """What the guard and the rules make of one reply."""

    sound: list[Candidate]
    findings: list[Finding]  # of the first sound candidate, or why there is none
    rejection: Rejection | None  # if another try might do better

    @property
    def faults(self) -> tuple[bool, int]:
        """Rank verdicts: the better one has the lesser value."""
        return not self.sound, len(self.rejection.findings) if self.rejection else 0


def draft_stretches(back_end: BackEnd, stretches: Sequence[Stretch], advance: Advance) -> None:
    """Give each open sentence its sound candidates and its findings."""
    verdicts: dict[Sentence, _Verdict] = {}
    pending: dict[Sentence, Rejection | None] = {
        s: None for stretch in stretches for s in stretch.sentences if s.given is None
    }
    for _ in range(1 + back_end.abilities.retries):
        if not pending:
            break
        asked = {s: replace(s.request(), given=None, rejection=r) for s, r in pending.items()}
        runs = [_run(stretch, asked) for stretch in stretches]
        drafts = back_end.draft([run for run in runs if run.open], Monitor(advance))
        pending = {}
        for sentence, request in asked.items():
            new = _judge(sentence, drafts[request], back_end)
            best = min(verdicts.get(sentence, new), new, key=lambda verdict: verdict.faults)
            verdicts[sentence] = best
            sentence.candidates, sentence.findings, _ = best
            if best.rejection:
                pending[sentence] = new.rejection
    for stretch in stretches:
        said = [*stretch.discourse.before, *map(_as_context, stretch.sentences)]
        stretch.discourse.before = remembered(said, back_end.languages[0])
        _check_consistency(stretch)


def _check_consistency(stretch: Stretch) -> None:
    """Compare each draft with what its document has said before. Given sentences only teach."""
    for sentence in stretch.sentences:
        text = sentence.given or (sentence.translation if sentence.candidates else "")
        if text and sentence.passage.line:
            found = stretch.discourse.consistency(sentence.source.text, text, sentence.passage)
            sentence.findings += found if sentence.given is None else []


def _as_context(sentence: Sentence) -> Request:
    request = sentence.request()
    return replace(request, given="") if request.given is None else request


def _run(stretch: Stretch, asked: dict[Sentence, Request]) -> Run:
    job = stretch.discourse.job
    requests = [asked.get(s) or _as_context(s) for s in stretch.sentences]
    options, before = job.options, stretch.discourse.before
    return Run([*before, *requests], job.context, options.beam, options.alternatives, options.about)


def _judge(sentence: Sentence, candidates: Sequence[Candidate], back_end: BackEnd) -> _Verdict:
    languages = back_end.languages
    candidates = candidates or [Candidate("", fault="the model gave no draft")]
    faults = [_fault(sentence, candidate, languages) for candidate in candidates]
    sound = [own for own, fault in zip(candidates, faults, strict=True) if not fault]
    if not sound:
        start, end = sentence.span
        excerpt = sentence.passage.spelling(start, min(end, start + _EXCERPT))[:60]
        kept = Finding("untranslated", f"kept the source, as {faults[0]}: {excerpt!r}")
        return _Verdict([], [kept], Rejection(candidates[0], [Finding("guard", faults[0])]))
    findings = judge(sentence.source, sound[0].text, languages)
    if sound[0].doubt:
        findings.append(Finding("untranslated", sound[0].doubt))
    if sound[0].is_guessed:
        findings.append(_GUESSED)
    mendable = [finding for finding in findings if finding.can_mend]
    if back_end.abilities.tags and len(sound[0].tags) != len(sentence.tags):
        mendable.append(Finding("markup", "a tag is missing, repeated or out of place"))
    return _Verdict(sound, findings, Rejection(sound[0], mendable) if mendable else None)


def _fault(sentence: Sentence, candidate: Candidate, languages: Languages) -> str:
    return candidate.fault or find_fault(sentence.source, candidate.text, languages)
