"""What the subtitle formats share: speakers, sentences across cues, and balanced lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from anaphor.formats.document import Document, ReadOptions, Utterance, check_length, check_nesting
from anaphor.text.builder import Builder
from anaphor.text.excerpt import Excerpt
from anaphor.text.passage import Passage, cut, render
from anaphor.text.sentences import ends_sentence, has_words
from anaphor.text.spans import Edit, patch
from anaphor.text.wrapping import balance

DEFAULT_WIDTH = 42
_MAX_GAP = 2.0  # seconds of silence that a sentence may span
_MAX_CUES = 8  # in one sentence; captions without punctuation would otherwise never end one
_SPEAKER = re.compile(r"\s*(?:[-–—‐](?![-\d])|>>)\s*")
_LABEL = re.compile(r"\s*[A-Z][A-Z\d .'-]{1,24}:\s")
_ENCLOSED = re.compile(r"[\s-]*(?:\[.*\]|\(.*\)|[♪♫#].*|.*[♪♫])\s*")
_ELLIPSES = ("...", "…")


class Token(NamedTuple):
    """`place` is markup that wraps nothing; `voice` is markup that names a speaker."""

    kind: Literal["text", "spelt", "dash", "newline", "open", "close", "place", "voice"]
    raw: str
    value: str = ""  # a tag's name, or what is shown of something `spelt`

    @property
    def shown(self) -> str:
        if self.kind in ("text", "dash"):
            return self.raw
        return {"spelt": self.value, "newline": " "}.get(self.kind, "")


@dataclass(frozen=True)
class Cue:
    start: int  # of its text in the file
    line: int
    tokens: list[Token]  # together, the text exactly
    begins: float
    ends: float
    newline: str
    track: str = ""  # cues of different tracks never share a sentence


@dataclass
class _Turn:
    """What one speaker says in one cue, less the markup around it."""

    cue: Cue
    start: int
    end: int
    tokens: list[Token]
    voice: str
    indent: int  # the width of its dash

    @property
    def text(self) -> str:
        return _shown(self.tokens)


def tokenize(
    text: str, markup: re.Pattern[str], read: Callable[[re.Match[str]], Token]
) -> list[Token]:
    """What `read` makes of each piece of markup, and the text around them."""
    tokens, done = [], 0
    for match in markup.finditer(text):
        tokens += [Token("text", text[done : match.start()]), read(match)]
        done = match.end()
    return [token for token in (*tokens, Token("text", text[done:])) if token.raw]


def seconds(time: str) -> float:
    """Of h:m:s or m:s, with a fraction after a comma, a dot or a third colon."""
    parts = re.findall(r"\d{1,9}", time)
    fraction = float(f"0.{parts.pop()}") if re.search("[.,]", time) or len(parts) > 3 else 0.0
    return fraction + sum(int(part) * 60**i for i, part in enumerate(parts[::-1][:3]))


def read_cues(
    text: str, cues: Sequence[Cue], options: ReadOptions, escape: Callable[[str], str]
) -> Document[str]:
    for cue in cues:
        check_length(sum(len(token.raw) for token in cue.tokens), options, cue.line)
    turns = [turn for cue in cues for turn in _turns(cue, options)]
    punctuated = sum(ends_sentence(turn.text) for turn in turns) > 0.2 * len(turns)
    runs: list[list[_Turn]] = []
    latest: dict[str, list[_Turn]] = {}  # signs and songs may come between the cues of a dialogue
    for turn in turns:
        run = latest.get(turn.cue.track)
        if run and len(run) < _MAX_CUES and _runs_on(run[-1], turn, punctuated):
            _drop_ellipses(run[-1], turn)
            run.append(turn)
        else:
            latest[turn.cue.track] = [turn]
            runs.append(latest[turn.cue.track])

    def edits(translations: Sequence[Passage | None]) -> Iterator[Edit]:
        width = options.width or DEFAULT_WIDTH
        for run, new in zip(runs, translations, strict=True):
            if new:
                gaps = [-1, *(at for at, raw, _ in new.breaks if not raw), len(new.text)]
                for turn, before, after in zip(run, gaps, gaps[1:], strict=False):
                    part = cut(new, before + 1, after)
                    balance(part, width, turn.cue.newline, options.target_language, turn.indent)
                    yield turn.start, turn.end, render(part, escape)

    return Document(
        [_passage(run) for run in runs],
        lambda new: patch(text, edits(new)),
        lambda: [_utterance(run) for run in runs],
    )


def _utterance(run: Sequence[_Turn]) -> Utterance:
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


def _shown(tokens: Sequence[Token]) -> str:
    return "".join(token.shown for token in tokens)


def _turns(cue: Cue, options: ReadOptions) -> Iterator[_Turn]:
    """Join a cue's lines, but for those that start a speaker or describe a sound."""
    groups: list[list[Token]] = [[]]
    before = ""
    for is_newline, part in groupby(cue.tokens, lambda token: token.kind == "newline"):
        line = list(part)
        if not is_newline:
            shown = _shown(line)
            lyrics = before.count("♪") == shown.count("♪") == 1 and before.rstrip()[-1] != "♪"
            apart = not lyrics and (_ENCLOSED.fullmatch(shown) or _ENCLOSED.fullmatch(before))
            if apart or _SPEAKER.match(shown) or _LABEL.match(shown):
                groups.append([])
            before = shown
        for token in line:
            if token.kind == "voice":
                groups.append([])
            groups[-1].append(token)
    start, voice = cue.start, ""
    for group in groups:
        voice = next((token.raw for token in group if token.kind == "voice"), voice)
        if turn := _without_outer_markup(cue, start, _split_edges(group), voice, options):
            yield turn
        start += sum(len(token.raw) for token in group)


def _split_edges(tokens: list[Token]) -> list[Token]:
    """Make the spaces at the edges of text, and a speaker's dash, tokens of their own."""
    pieces: list[Token] = []
    spoken = False
    for token in tokens:
        if token.kind != "text":
            pieces.append(token)
            continue
        dash = None if spoken else _SPEAKER.match(token.raw)
        lead = dash.end() if dash else len(token.raw) - len(token.raw.lstrip())
        body = token.raw[lead:].rstrip()
        pieces.append(Token("dash" if dash else "text", token.raw[:lead]))
        pieces += [Token("text", body), Token("text", token.raw[lead + len(body) :])]
        spoken = spoken or bool(token.raw.strip())
    return [piece for piece in pieces if piece.raw]


def _without_outer_markup(
    cue: Cue, start: int, tokens: list[Token], voice: str, options: ReadOptions
) -> _Turn | None:
    """Leave markup that surrounds all the words where it is."""
    words = [i for i, token in enumerate(tokens) if token.shown.strip() and token.kind != "dash"]
    if not words:
        return None
    first, last = words[0], words[-1] + 1
    tokens = _join_line_styles(tokens, first, last)
    low, high = first, last
    stack: list[int] = []
    for i, token in enumerate(tokens):
        if token.kind == "open":
            stack.append(i)
            check_nesting(len(stack), options, cue.line)
        elif token.kind == "close" and stack and tokens[stack[-1]].value == token.value:
            opened = stack.pop()
            if first < i < last:
                low = min(low, opened)
            elif i >= last > opened > first:
                high = i + 1
    sizes = [len(token.raw) for token in tokens]
    start += sum(sizes[:low])
    indent = len(_shown(tokens[:low]).lstrip())
    return _Turn(cue, start, start + sum(sizes[low:high]), tokens[low:high], voice, indent)


def _join_line_styles(tokens: list[Token], first: int, last: int) -> list[Token]:
    """Read "<i>one</i>", a line break and "<i>two</i>" as one stretch of italics."""
    tokens = list(tokens)
    opened: dict[str, str] = {}
    for i, token in enumerate(tokens):
        if token.kind == "open":
            opened[token.value] = token.raw
        elif token.kind == "newline" and first < i < last:
            left, right = i - 1, i + 1
            while (tokens[left].kind, tokens[right].kind) == ("close", "open"):
                if opened.get(tokens[left].value) != tokens[right].raw:
                    break
                for j in (left, right):
                    tokens[j] = Token("newline", tokens[j].raw)
                left, right = left - 1, right + 1
    return tokens


def _runs_on(last: _Turn, turn: _Turn, punctuated: bool) -> bool:
    before, after = last.text.strip(), turn.text.strip()
    if turn.cue is last.cue or turn.indent or turn.voice != last.voice or _LABEL.match(after):
        return False
    if not -0.1 <= turn.cue.begins - last.cue.ends <= _MAX_GAP or _SPEAKER.match(after):
        return False
    if any(not has_words(text) or _ENCLOSED.fullmatch(text) for text in (before, after)):
        return False
    lower = after.lstrip(".… ")[:1].islower()
    if before.endswith(_ELLIPSES):
        return lower or after.startswith(_ELLIPSES)
    if ends_sentence(before) or before.endswith(("-", "—", ":")):
        return False
    # Where sentences have full stops, a cue without one goes on, unless it is a sign in capitals.
    return lower or before.endswith(",") or (punctuated and before.isupper() == after.isupper())


def _drop_ellipses(last: _Turn, turn: _Turn) -> None:
    """Dots that only say "continued" stay in the file and out of the sentence."""
    if last.tokens[-1].kind == "text":
        kept = re.sub(r"(?<![.\s])\s*(?:\.\.\.|…)$", "", last.tokens[-1].raw)
        last.end -= len(last.tokens[-1].raw) - len(kept)
        last.tokens[-1] = Token("text", kept)
    if turn.tokens[0].kind == "text":
        kept = re.sub(r"^(?:\.\.\.|…)\s*", "", turn.tokens[0].raw)
        turn.indent = len(turn.tokens[0].raw) - len(kept)
        turn.start += turn.indent
        turn.tokens[0] = Token("text", kept)


def _passage(run: list[_Turn]) -> Passage:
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
            else:
                builder.text(" " if kind == "newline" else raw)
        builder.forget_open()
    return builder.finish()
