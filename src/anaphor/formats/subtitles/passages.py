"""Cues to passages, and their translations back into the cues."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from anaphor.formats.document import Caption, Document, ReadOptions, Utterance, check_length
from anaphor.formats.subtitles.cues import Cue, Token, shown, spelling
from anaphor.formats.subtitles.rolling import unroll
from anaphor.formats.subtitles.runs import drop_ellipses, join_turns
from anaphor.formats.subtitles.turns import Turn, split_turns
from anaphor.formats.subtitles.word_times import mark_spans, restore_times
from anaphor.text.builder import Builder
from anaphor.text.excerpt import Excerpt
from anaphor.text.passage import Passage, cut, render
from anaphor.text.spans import Edit, patch
from anaphor.text.wrapping import balance

DEFAULT_WIDTH = 42


def read_cues(
    text: str, cues: Sequence[Cue], options: ReadOptions, escape: Callable[[str], str]
) -> Document[str]:
    for cue in cues:
        check_length(cue.end - cue.start, options, cue.line)
    repeats = _rolling_turns(cues, options)
    turns = list(repeats) or [turn for cue in cues for turn in split_turns(cue, options)]
    for turn in turns:
        turn.tokens = mark_spans(turn.tokens)
    runs = join_turns(turns, options.source_language)
    for run in runs if not repeats else ():
        drop_ellipses(run)

    def edits(translations: Sequence[Passage | None]) -> Iterator[Edit]:
        width = options.width or DEFAULT_WIDTH
        for run, new in zip(runs, translations, strict=True):
            for turn, part in _share_out(run, new) if new else ():
                if not repeats and not turn.cue.is_sign:
                    balance(part, width, turn.cue.newline, options.target_language, turn.indent)
                for place in (turn, *repeats.get(turn, ())):
                    is_styled = place is turn or _has_styles(place)
                    own = replace(part, tags=list(part.tags) if is_styled else [])
                    restore_times(own, mark_spans(place.tokens))
                    yield place.start, place.end, render(own, escape)

    def write(translations: Sequence[Passage | None]) -> str:
        changes = list(edits(translations))
        return patch(text, [*changes, *(_sources(cues, changes) if options.bilingual else ())])

    passages = list(map(_passage, runs))
    return Document(passages, write, lambda: list(map(_utterance, runs)), lambda: _captions(cues))


def _captions(cues: Sequence[Cue]) -> list[Caption]:
    captions = []
    for cue in cues:
        parts = groupby(cue.tokens, lambda token: token.kind == "newline")
        if lines := [text for _, line in parts if (text := " ".join(shown(line).split()))]:
            captions.append(Caption(lines, cue.begins, cue.ends, cue.line, cue.start, cue.is_sign))
    return captions


def _rolling_turns(cues: Sequence[Cue], options: ReadOptions) -> dict[Turn, list[Turn]]:
    """Each turn where it first appears, with its repeats. Empty unless the captions roll."""
    lines = unroll(cues) or []
    turns = [list(split_turns(line.cue, options)) for line in lines]
    repeats: dict[Turn, list[Turn]] = {}
    for own, line in zip(turns, lines, strict=True):
        first = turns[line.origin]
        if first is not own and len(first) == len(own) and all(turn in repeats for turn in first):
            for turn, repeat in zip(first, own, strict=True):
                repeats[turn].append(repeat)
        else:
            repeats.update((turn, []) for turn in own)
    return repeats


def _has_styles(turn: Turn) -> bool:
    return any(token.kind in ("open", "close", "place") for token in mark_spans(turn.tokens))


def _passage(run: list[Turn]) -> Passage:
    builder = Builder(run[0].cue.line)
    for turn in run:
        if turn is not run[0]:
            builder.line_break("", ends_sentence=False)
        for kind, raw, value in turn.tokens:
            if kind == "spelt":
                builder.spelt(value, raw)
            elif kind == "open":
                builder.open(value, raw)
            elif kind == "close":
                builder.close(value, raw)
            elif kind in ("place", "voice"):
                builder.place(raw)
            elif kind == "newline" and turn.cue.is_sign:
                builder.line_break(raw, ends_sentence=False)
            elif kind != "time":
                builder.text(" " if kind == "newline" else raw)
        builder.forget_open()
    return builder.finish()


def _share_out(run: Sequence[Turn], translation: Passage) -> Iterator[tuple[Turn, Passage]]:
    gaps = [-1, *(at for at, raw, _ in translation.breaks if not raw), len(translation.text)]
    for turn, before, after in zip(run, gaps, gaps[1:], strict=False):
        part = cut(translation, before + 1, after)
        if turn.trails_off and re.search(r"[^\s.][,;:.]$", part.text):  # the dots are the pause
            part.raw[len(part.text) - 1] = ""
        yield turn, part


def _sources(cues: Sequence[Cue], changes: Sequence[Edit]) -> Iterator[Edit]:
    """Each translated cue's own text, to stand under its translation."""
    starts = [cue.start for cue in cues]
    for i in {bisect_right(starts, start) - 1 for start, _, _ in changes}:
        tokens = [token for token in mark_spans(cues[i].tokens) if _is_repeatable(token)]
        lines = (list(line) for _, line in groupby(tokens, lambda token: token.kind == "newline"))
        kept = [spelling(line) for line in lines if line[0].kind != "newline"]
        source = "".join(cues[i].newline + line for line in kept if line.strip())
        yield cues[i].end, cues[i].end, source


def _is_repeatable(token: Token) -> bool:
    """Times must go on rising, and a cue's position or drawing is there already."""
    return token.kind != "time" and (token.kind != "place" or token.raw.startswith("</"))


def _utterance(run: Sequence[Turn]) -> Utterance:
    parts = []
    for turn in run:
        offsets: list[int] = []
        at = turn.start
        for token in turn.tokens:
            size = len(token.shown)
            offsets += range(at, at + size) if token.raw == token.shown else [at] * size
            at += len(token.raw)
        if offsets:
            parts.append(Excerpt(turn.text, offsets))
    return Utterance(Excerpt.join(parts), run[0].cue.begins, run[-1].cue.ends)
