"""The one way from passages to their translations, for texts, files, streams and requests."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import AnyStr

from anaphor.discourse.history import Entry, History, context_size
from anaphor.discourse.pronouns.revision import revise_pronouns
from anaphor.engine.protocol import Advance, Engine, ignore
from anaphor.formats.document import Document
from anaphor.model.inputs import SourceSentence
from anaphor.text.normalisation import normalise
from anaphor.text.passage import Passage
from anaphor.text.protection import Protector
from anaphor.translation.assembly import assemble
from anaphor.translation.drafting import Draft, Drafter, revised_draft
from anaphor.translation.options import Options
from anaphor.translation.segmentation import Segment, existing_pairs, split_passage

log = logging.getLogger(__name__)
_WINDOW = 400_000  # characters translated together: enough to sort into even batches
Versions = list[Passage | None]  # a passage's translation, then its alternatives; None if unchanged


class Job:
    """A text, a file, a stream or a request. It may come in parts, which share its history."""

    def __init__(self, engine: Engine, options: Options, name: str = "<text>") -> None:
        self.options, self.name = options, "<earlier>"
        self.history = History(context_size(options.context, engine.config))
        self.protect = Protector(partial(engine.vocabulary.spells, side="source"), options.keep)
        # An untranslated turn's pronouns need the turns before it, but one can't go back for ever.
        for turn in options.earlier[-4 * self.history.size :] if self.history.size else ():
            if isinstance(turn, str):
                passages = list(map(Passage, turn.splitlines()))
            else:
                passages = [Passage(" ".join(turn[0].split()), target=turn[1])]
            _translate_window(engine, [(self, p) for p in passages], options.beam, 0, ignore)
        self.name = name


_Window = list[tuple[Job, Passage]]


def translate_documents(
    engine: Engine, work: Sequence[tuple[Job, Document[AnyStr]]], advance: Advance = ignore
) -> list[list[AnyStr]]:
    """Each document's translation, then its distinct alternatives.

    Jobs that search alike go through in the same batches, but share no context.
    """
    groups: dict[tuple[int, int], _Window] = defaultdict(list)
    searches = [(job.options.beam, job.options.alternatives) for job, _ in work]
    for search, (job, document) in zip(searches, work, strict=True):
        groups[search] += ((job, passage) for passage in document.passages)
    done = {
        search: chain(*[_translate_window(engine, w, *search, advance) for w in _windows(group)])
        for search, group in groups.items()
    }
    results = []
    for search, (job, document) in zip(searches, work, strict=True):
        passages = list(islice(done[search], len(document.passages)))
        ranks = range(1 + job.options.alternatives)
        texts = (document.write([versions[rank] for versions in passages]) for rank in ranks)
        results.append(list(dict.fromkeys(texts)))
    return results


def _windows(items: _Window) -> Iterator[_Window]:
    start = size = 0
    for end, (_, passage) in enumerate(items, 1):
        size += len(passage.text) + 1
        if size >= _WINDOW or end == len(items):
            yield items[start:end]
            start, size = end, 0


def _translate_window(
    engine: Engine, window: _Window, beam: int, alternatives: int, advance: Advance
) -> list[Versions]:
    left = sum(len(passage.text) for _, passage in window)

    def step(characters: int) -> None:
        nonlocal left
        advance(min(characters, left))
        left -= min(characters, left)

    jobs = [job for job, _ in window]
    passages = [job.protect(passage) for job, passage in window]
    plans = [list(split_passage(p, engine)) if p.target is None else [] for p in passages]
    drafter = Drafter(engine, beam)
    drafts = drafter.translate([segment.sentence for plan in plans for segment in plan], step)
    entries: dict[Segment, Entry] = {}
    for job, passage, plan in zip(jobs, passages, plans, strict=True):
        entries |= _add_to_history(engine, job, passage, plan, drafts)
    revise_pronouns(engine, list(entries.values()))
    for segment, entry in entries.items():
        sentence = segment.sentence
        segment.set_translation(revised_draft(sentence, drafts[sentence], entry.target).text)
    versions = [assemble(engine, passages, plans)]
    others = _alternatives(drafter, entries, alternatives) if alternatives else {}
    for rank in range(alternatives):
        for segment, texts in others.items():
            if rank < len(texts):
                segment.set_translation(texts[rank])
        versions.append(assemble(engine, passages, plans))
    for job in set(jobs):
        job.history.settle()
    step(left)
    return list(map(list, zip(*versions, strict=True)))


def _add_to_history(
    engine: Engine,
    job: Job,
    passage: Passage,
    segments: Sequence[Segment],
    drafts: Mapping[SourceSentence, Draft],
) -> dict[Segment, Entry]:
    """What could not be translated gets a warning, and is no context."""
    for pair in existing_pairs(passage, engine) if passage.target else ():
        job.history.add(*pair, passage.document)
    entries = {}
    for segment in segments:
        draft, (start, end) = drafts[segment.sentence], segment.span
        if draft.text is None:
            place = f"{job.name}:{passage.line}" + (f" ({passage.id})" if passage.id else "")
            excerpt = passage.spelling(start, min(end, start + 40))[:60]
            log.warning("%s: kept the source, as %s: %r", place, draft.reason, excerpt)
        else:
            source = normalise(segment.sentence.text, engine.config.source_language)
            entries[segment] = job.history.add(source, draft.as_context, passage.document)
    return entries


def _alternatives(
    drafter: Drafter, entries: Mapping[Segment, Entry], count: int
) -> dict[Segment, list[str]]:
    """Each sentence's next best translations, with their pronouns chosen in its context."""
    # Some will differ only in a pronoun, and become the same.
    found = drafter.runners_up([segment.sentence for segment in entries], 2 * count + 1)
    rivals = {
        segment: [(draft, replace(entry, target=draft.as_context)) for draft in drafts]
        for (segment, entry), drafts in zip(entries.items(), found, strict=True)
    }
    revise_pronouns(drafter.engine, [entry for some in rivals.values() for _, entry in some])
    others = {}
    for segment, some in rivals.items():
        texts = (revised_draft(segment.sentence, draft, entry.target).text for draft, entry in some)
        best = segment.translation or " ".join(segment.sentence.text.split())
        others[segment] = [text for text in dict.fromkeys(texts) if text and text != best]
    return others
