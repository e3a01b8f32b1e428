"""Runs the rules on a source and its translation, and traces what they find to the two files."""

import logging
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from anaphor.checking.finding import Finding
from anaphor.checking.pairing import Pair, Text, pair_up
from anaphor.checking.review import Review
from anaphor.checking.threshold import as_share
from anaphor.discourse.history import context_size
from anaphor.engine.protocol import Engine
from anaphor.progress import Progress, silent
from anaphor.rules.pronouns import Judgement, PronounRule
from anaphor.text.excerpt import Excerpt
from anaphor.text.lines import locate_lines
from anaphor.text.pairs import SentencePair
from anaphor.text.spans import Edit, patch

log = logging.getLogger(__name__)


def review_translation(
    engine: Engine,
    source: Text,
    target: Text,
    docids: Sequence[str] | None = None,
    threshold: float | None = None,
    context: int | None = None,
    progress: Progress = silent,
) -> Review:
    config = engine.config
    rule = PronounRule(engine, context_size(context, config), as_share(threshold))
    pairs = pair_up(source, target, docids, (config.source_language, config.target_language))
    lines = [line.start for line in locate_lines(target.text)]

    def warn(at: int) -> None:
        place = f"{target.name}:{bisect_right(lines, pairs[at].target.offsets[0])}"
        log.warning("%s: not checked: a sentence of over %d tokens", place, rule.max_tokens)

    texts = [SentencePair(pair.source.text, pair.target.text) for pair in pairs]
    findings: list[Finding] = []
    edits: list[Edit] = []
    for judgement in rule.judge(texts, [pair.document for pair in pairs], warn, progress):
        edits += (own := _edits(judgement, pairs[judgement.at].target))
        findings += _findings(judgement, pairs, lines, own)
    return Review(findings, source.text, target.text, patch(target.text, edits), pairs)


def _findings(
    judgement: Judgement, pairs: Sequence[Pair], lines: Sequence[int], edits: Sequence[Edit]
) -> Iterator[Finding]:
    source, target, _ = pairs[judgement.at]
    for i, slot in enumerate(judgement.found.slots):
        span, verdict = target.in_file(slot.target), judgement.verdicts[i]
        line, word = bisect_right(lines, span[0]), judgement.antecedents[i]
        earlier = pairs[judgement.at - word.back].source if word else source
        yield Finding(
            line=line,
            column=span[0] - lines[line - 1] + 1,
            source=source.text[slice(*slot.source)],
            found=slot.found,
            suggested=verdict.suggested,
            confidence=round(100 * verdict.confidence, 2),
            antecedent=earlier.text[slice(*word.span)] if word else None,
            flagged=judgement.flags[i],
            fixed=any(edit[:2] == span for edit in edits),
            odds={form: round(100 * share, 2) for form, share in verdict.odds.items()},
            span=span,
            source_span=source.in_file(slot.source),
            antecedent_span=earlier.in_file(word.span) if word else None,
        )


def _edits(judgement: Judgement, target: Excerpt) -> list[Edit]:
    """None if markup stands inside one of the words, as in karaoke."""
    edits = []
    for slot, form in zip(judgement.found.slots, judgement.repair or (), strict=False):
        if form != slot.found:
            start, end = target.in_file(slot.target)
            if end - start != len(slot.found):
                return []
            edits.append((start, end, form))
    return edits
