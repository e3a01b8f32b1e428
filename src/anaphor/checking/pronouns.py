"""Runs the pronoun rule, and traces its flags and its fixes to the two files."""

import logging
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anaphor.checking.finding import Finding, RuleFinding
from anaphor.checking.fixing import safe_edits
from anaphor.checking.options import CheckOptions
from anaphor.checking.pairing import Pair, Pairing
from anaphor.checking.threshold import as_share
from anaphor.discourse.history import context_size
from anaphor.engine.protocol import Engine
from anaphor.progress import Progress
from anaphor.rules.pronouns import Judgement, PronounRule
from anaphor.text.excerpt import Excerpt
from anaphor.text.lines import locate_lines
from anaphor.text.pairs import SentencePair
from anaphor.text.spans import Edit, Span

log = logging.getLogger(__name__)


class Pronouns(NamedTuple):
    examined: list[Finding]
    flags: list[RuleFinding]
    edits: list[Edit]
    skipped: int  # sentences at which a limit was reached


def check_pronouns(
    engine: Engine,
    pairing: Pairing,
    pairs: Sequence[Pair],
    options: CheckOptions,
    progress: Progress,
) -> Pronouns:
    size, target = context_size(options.context, engine.config), pairing.target
    threshold = engine.config.threshold if options.threshold is None else options.threshold
    rule = PronounRule(engine, size, as_share(threshold))
    lines, skipped = [line.start for line in locate_lines(target.text)], set()

    def warn(at: int, cause: str) -> None:
        skipped.add(at)
        line = bisect_right(lines, pairs[at].target.offsets[0])
        log.warning("%s:%d: %s", target.name, line, cause)

    texts = [SentencePair(pair.source.text, pair.target.text) for pair in pairs]
    judgements = list(rule.judge(texts, [pair.document for pair in pairs], warn, progress))
    groups = [own for j in judgements if (own := _edits(j, pairs[j.at].target))]
    edits = safe_edits(target, pairing.languages, groups)
    fixed = {(start, end) for start, end, _ in edits}
    found = [(f, texts[j.at]) for j in judgements for f in _findings(j, pairs, lines, fixed)]
    flags = [
        RuleFinding("pronouns", f.line, f.column, _describe(f), *pair)
        for f, pair in found
        if f.flagged
    ]
    return Pronouns([finding for finding, _ in found], flags, edits, len(skipped))


def _describe(finding: Finding) -> str:
    why = f'; "{finding.source}" refers to "{finding.antecedent}"' if finding.antecedent else ""
    sure = f"({finding.confidence:.0f}% sure)"
    return f'"{finding.found}" should be "{finding.suggested}" {sure}{why}'


def _findings(
    judgement: Judgement, pairs: Sequence[Pair], lines: Sequence[int], fixed: set[Span]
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
            fixed=span in fixed,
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
