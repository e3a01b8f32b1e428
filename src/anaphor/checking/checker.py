"""Runs the rules on a source and its translation, and traces what they find to the two files."""

import logging
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace

from anaphor.checking.coverage import measure_coverage, refuse_swapped
from anaphor.checking.finding import RuleFinding
from anaphor.checking.options import RULES, CheckOptions
from anaphor.checking.pairing import Pairing
from anaphor.checking.pronouns import Pronouns, check_pronouns
from anaphor.checking.review import Review
from anaphor.checking.sentences import Located, check_sentences
from anaphor.engine.protocol import Engine
from anaphor.errors import AnaphorError
from anaphor.languages import load_language
from anaphor.progress import Progress, silent
from anaphor.rules.subtitles import Limits, check_subtitles
from anaphor.text.lines import locate_lines
from anaphor.text.spans import patch
from anaphor.text.values.reading import value_reader

log = logging.getLogger(__name__)


def review_translation(
    load: Callable[[], Engine], pairing: Pairing, options: CheckOptions, progress: Progress = silent
) -> Review:
    """Only the pronoun rule has the engine loaded, and only once the input is found good."""
    source, target = pairing.source, pairing.target
    refuse_swapped(pairing)
    coverage = measure_coverage(pairing, reports_gaps=options.runs("untranslated"))
    options = _fitting(options, pairing)
    pairs, lines = pairing.pairs(), [line.start for line in locate_lines(target.text)] or [0]
    pronouns = Pronouns([], [], [], 0)
    if options.runs("pronouns"):
        pronouns = check_pronouns(load(), pairing, pairs, options, progress)
    located = list(check_sentences(pairing, options))
    if options.runs("subtitles"):
        located += _check_cues(pairing, options.limits)
    findings = list(pronouns.flags)
    for at, rule, *texts in located:
        line = bisect_right(lines, at)
        findings.append(RuleFinding(rule, line, at - lines[line - 1] + 1, *texts))
    return Review(
        pronouns.examined,
        source.text,
        target.text,
        patch(target.text, pronouns.edits),
        pairs,
        sorted(findings, key=lambda finding: (finding.line, finding.column)),
        replace(coverage, skipped=pronouns.skipped),
        options.rules,
        pronouns.edits,
    )


def _fitting(options: CheckOptions, pairing: Pairing) -> CheckOptions:
    """Without a rule that can't apply, and with a warning for each choice that is of no use."""
    if options.rules and options.runs("subtitles") and pairing.target.format.paired_by != "time":
        cause = f"{pairing.target.name}: the rule subtitles is for subtitles only"
        if options.rules == ("subtitles",):
            raise AnaphorError(cause)
        if options.rules != RULES:
            log.warning("%s", cause)
        options = replace(options, rules=tuple(r for r in options.rules if r != "subtitles"))
    for name, rule, is_given in (
        ("the glossary", "terms", bool(options.glossary)),
        ("the list of terms to keep", "terms", bool(options.keep)),
        ("the formality", "address", options.formality != "auto"),
        ("a limit for subtitles", "subtitles", options.limits != Limits()),
    ):
        if is_given and not options.runs(rule):
            log.warning("%s is not used without the rule %s", name, rule)
    for code in pairing.languages:
        if options.runs("values") and not value_reader(code):
            log.warning("values are not checked, as there are no tables for the language %s", code)
    if options.runs("address") and not load_language(pairing.languages[1]).address.pronouns:
        log.warning("address is not checked, as there are no tables for the translation's language")
    return options


def _check_cues(pairing: Pairing, limits: Limits) -> Iterator[Located]:
    sources, targets = pairing.source.captions, pairing.target.captions
    for cue, source, message in check_subtitles(sources, targets, limits, pairing.timing.to_source):
        yield Located(cue.start, "subtitles", message, source.text if source else "", cue.text)
