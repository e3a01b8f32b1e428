"""The one way from passages to their translations, for texts, files, streams and requests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain, groupby, islice, pairwise
from typing import AnyStr

from anaphor.discourse.history import Entry
from anaphor.engine.protocol import Advance, Engine, ignore
from anaphor.formats.document import Document
from anaphor.rules.violation import Violation
from anaphor.text.identification import release_identifier
from anaphor.text.normalisation import normalise
from anaphor.text.passage import Passage
from anaphor.translation.assembly import assemble
from anaphor.translation.draft import Draft
from anaphor.translation.drafting import Drafter
from anaphor.translation.hinting import Stretch, draft_stretches, hint_stretches
from anaphor.translation.job import Job
from anaphor.translation.revising import revise_drafts
from anaphor.translation.segmentation import Segment, is_unreadable, spell_out, split_passage

_WINDOW = 400_000  # characters translated together: enough to sort into even batches
_LONG = 60_000  # characters, whose search needs the memory more; a server's slices are shorter
Versions = list[Passage | None]  # a passage's translation, then its alternatives; None if unchanged
_Window = list[tuple[Job, Passage]]


def translate_documents(
    engine: Engine,
    work: Sequence[tuple[Job, Document[AnyStr]]],
    advance: Advance = ignore,
    *,
    window: int = _WINDOW,
) -> list[list[AnyStr]]:
    """Each document's translation, then its distinct alternatives.

    Jobs that search alike go through in the same batches, but share no context.
    """
    groups: dict[tuple[int, int], _Window] = defaultdict(list)
    earlier: list[list[Passage]] = []
    searches = [(job.options.beam, job.options.alternatives) for job, _ in work]
    for search, (job, document) in zip(searches, work, strict=True):
        earlier.append(job.take_earlier())
        groups[search] += [(job, passage) for passage in earlier[-1] + document.passages]
    done = {
        search: chain(
            *[
                next(_translate_window(engine, own, [len(own)], *search, advance))
                for own in _windows(group, window)
            ]
        )
        for search, group in groups.items()
    }
    results = []
    for search, (job, document), turns in zip(searches, work, earlier, strict=True):
        passages = list(islice(done[search], len(turns), len(turns) + len(document.passages)))
        ranks = range(1 + job.options.alternatives)
        texts = (document.write([versions[rank] for versions in passages]) for rank in ranks)
        results.append(list(dict.fromkeys(texts)))
        if document.read_captions:
            job.note_cues(document.captions(), document.read_captions(results[-1][0]))
    return results


def translate_parts(job: Job, parts: Sequence[Document[str]], advance: Advance) -> Iterator[str]:
    """Each part of a text as soon as it is done. The hints are decided from all of them."""
    earlier = job.take_earlier()
    window = [(job, p) for p in chain(earlier, *(part.passages for part in parts))]
    sizes = [len(earlier), *(len(part.passages) for part in parts)]
    slices = _translate_window(job.engine, window, sizes, job.options.beam, 0, advance)
    for part, done in zip(parts, islice(slices, 1, None), strict=True):
        yield part.write([versions[0] for versions in done])


def _windows(items: _Window, limit: int) -> Iterator[_Window]:
    start = size = 0
    for end, (_, passage) in enumerate(items, 1):
        size += len(passage.text) + 1
        if size >= limit or end == len(items):
            yield items[start:end]
            start, size = end, 0


def _translate_window(
    engine: Engine,
    window: _Window,
    sizes: Sequence[int],
    beam: int,
    alternatives: int,
    advance: Advance,
) -> Iterator[list[Versions]]:
    """In slices of so many passages."""
    window = [(job, job.protect(passage)) for job, passage in window]
    plans = [split_passage(passage, engine) for _, passage in window]
    if sum(len(passage.text) for _, passage in window) > _LONG:
        release_identifier()
    drafter, stretches = Drafter(engine, beam), _stretches(window, plans)
    stretch_of = {segment: stretch for stretch in stretches for segment in stretch.segments}
    hinted: set[Stretch] = set()
    trials: dict[Segment, Draft] = {}
    for start, end in pairwise(accumulate(sizes, initial=0)):
        runs = groupby(chain(*plans[start:end]), stretch_of.__getitem__)
        parts = {whole: Stretch(whole.decisions, list(segments)) for whole, segments in runs}
        trials |= hint_stretches(drafter, [whole for whole in parts if whole not in hinted])
        hinted |= parts.keys()
        size = sum(len(passage.text) for _, passage in window[start:end] if passage.line)
        step = _up_to(size, advance)
        drafts = draft_stretches(drafter, list(parts.values()), trials, step)
        versions = _finish(drafter, window[start:end], plans[start:end], drafts, alternatives)
        step(size)
        yield versions


def _up_to(left: int, advance: Advance) -> Advance:
    def step(characters: int) -> None:
        nonlocal left
        advance(min(characters, left))
        left -= min(characters, left)

    return step


def _finish(
    drafter: Drafter,
    window: _Window,
    plans: Sequence[list[Segment]],
    drafts: dict[Segment, Draft],
    alternatives: int,
) -> list[Versions]:
    """Choose the drafts' pronouns, report what is left, and put the passages together."""
    engine, passages = drafter.engine, [passage for _, passage in window]
    entries: dict[Segment, Entry] = {}
    for (job, passage), plan in zip(window, plans, strict=True):
        entries |= _add_to_history(job, passage, plan, drafts)
    revised = revise_drafts(drafter, {e: (s.sentence, drafts[s]) for s, e in entries.items()})
    for segment, entry in entries.items():
        drafts[segment] = revised[entry]
        segment.set_translation(drafts[segment].text)
    for (job, passage), plan in zip(window, plans, strict=True):
        _report(job, passage, plan, drafts)
    versions = [assemble(engine, passages, plans)]
    others = _alternatives(drafter, entries, alternatives) if alternatives else {}
    for rank in range(alternatives):
        for segment, texts in others.items():
            if rank < len(texts):
                segment.set_translation(texts[rank])
        versions.append(assemble(engine, passages, plans))
    for job in {job for job, _ in window}:
        job.history.settle()
    return list(map(list, zip(*versions, strict=True)))


def _stretches(window: _Window, plans: Sequence[list[Segment]]) -> list[Stretch]:
    stretches: list[Stretch] = []
    for (job, passage), plan in zip(window, plans, strict=True):
        for segment in plan:
            decisions = job.decisions(passage.document)
            if not stretches or stretches[-1].decisions is not decisions:
                stretches.append(Stretch(decisions, []))
            stretches[-1].segments.append(segment)
    return stretches


def _add_to_history(
    job: Job, passage: Passage, segments: Sequence[Segment], drafts: Mapping[Segment, Draft]
) -> dict[Segment, Entry]:
    """A label, and what could not be translated, is no context."""
    entries = {}
    if passage.is_separate:
        job.history.clear()
    for segment in segments:
        source = normalise(segment.sentence.text, job.engine.config.source_language)
        target = drafts[segment].as_context if segment.existing is None else segment.existing
        entry = Entry(source, target)
        if target and not segment.is_label:
            entry = job.history.add(source, target, passage.document)
        if target and segment.existing is None:
            entries[segment] = entry
    return entries


def _report(
    job: Job, passage: Passage, segments: Sequence[Segment], drafts: Mapping[Segment, Draft]
) -> None:
    if not segments and passage.target is None and is_unreadable(passage):
        text = passage.spelling(0, len(passage.text))
        job.note(
            passage, "untranslated", "kept as it is, as the model can't read its script", text, text
        )
    for segment in segments:
        violations, (start, end) = segment.notes, segment.span
        if draft := drafts.get(segment):
            job.note_level(passage, segment.sentence.address)
            violations = draft.violations
            if draft.text is None:
                excerpt = passage.spelling(start, min(end, start + 40))[:60]
                message = f"kept the source, as {draft.reason}: {excerpt!r}"
                violations = [Violation("untranslated", message)]
        for rule, message, *_ in violations:
            texts = (message, segment.sentence.text, segment.translation or segment.sentence.text)
            job.note(passage, rule, *(spell_out(text, segment, passage) for text in texts))


def _alternatives(
    drafter: Drafter, entries: Mapping[Segment, Entry], count: int
) -> dict[Segment, list[str]]:
    """Each sentence's next best translations, with their pronouns chosen in its context."""
    # Some will differ only in a pronoun, and become the same.
    found = drafter.runners_up([segment.sentence for segment in entries], 2 * count + 1)
    rivals = {
        segment: {replace(entry, target=d.as_context): (segment.sentence, d) for d in drafts}
        for (segment, entry), drafts in zip(entries.items(), found, strict=True)
    }
    revised = revise_drafts(
        drafter, {e: own for some in rivals.values() for e, own in some.items()}
    )
    others = {}
    for segment, some in rivals.items():
        texts = (revised[entry].text for entry in some)
        best = segment.translation or " ".join(segment.sentence.text.split())
        others[segment] = [text for text in dict.fromkeys(texts) if text and text != best]
    return others
