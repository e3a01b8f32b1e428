"""WebVTT. The header, notes, styles, regions, cue ids and settings are never touched."""

import html
import re

from anaphor.errors import AnaphorError
from anaphor.formats.document import Document, ReadOptions
from anaphor.formats.subtitles.cues import Cue, Token, seconds, tokenize
from anaphor.formats.subtitles.passages import read_cues
from anaphor.formats.subtitles.srt import TIMING
from anaphor.text.lines import locate_lines, newline_of
from anaphor.text.passage import ATOM

_READING = r"<rt\b[^<>]*>(?:[^<>\r\n]|</?(?:[biu]|c[^<>]*)>)*+(?:</rt>)?+"
_TOKEN = re.compile(
    r"(?P<newline>\r*\n|\r)|(?P<entity>&#?\w{1,32};|&)"
    # A reading belongs to its base: it closes the ruby, or several are kept with their bases.
    rf"|(?P<rubies><ruby\b[^<>]*>(?:[^<>\r\n]*+{_READING}){{2,}}+[^<>\r\n]*</ruby>)"
    rf"|(?P<reading>{_READING}\s*</ruby>)|{_READING}"
    r"|<(?P<close>/?)(?P<name>[A-Za-z]+|(?=\d))[^<>\r\n]*>|(?P<bare><)"
)


def read(text: str, options: ReadOptions) -> Document[str]:
    lines = locate_lines(text)
    timings = [TIMING.match(line.text) for line in lines]
    if text.strip() and not text.lstrip().startswith("WEBVTT") and not any(timings):
        raise AnaphorError(f"{options.name}:1: no WEBVTT header; try another --format")
    cues = []
    for i, timing in enumerate(timings):
        if timing is None:
            if "-->" in lines[i].text and re.search(r"\d:\d", lines[i].text):
                raise AnaphorError(f"{options.name}:{i + 1}: can't read this timing line")
            continue
        # Only an empty line ends a cue, but a line of spaces after its words is meant to.
        stop, spoken = i + 1, False
        while stop < len(lines) and not timings[stop] and lines[stop].text:
            if spoken and lines[stop].text.isspace():
                break
            spoken = spoken or not lines[stop].text.isspace()
            stop += 1
        if spoken:
            first, last = lines[i + 1], lines[stop - 1]
            tokens = tokenize(text[first.start : last.end], _TOKEN, _markup)
            begins, ends = map(seconds, timing.groups())
            cues.append(Cue(first.start, first.number, tokens, begins, ends, newline_of(lines)))
    return read_cues(text, cues, options, _escape)


def _escape(text: str) -> str:
    """WebVTT gives a backslash no meaning, but players read ASS's overrides in any subtitle."""
    return html.escape(text, quote=False).replace("\\", "&#92;")


def _markup(match: re.Match[str]) -> Token:
    raw, name = match[0], match["name"]
    if match["entity"] or match["bare"]:
        return Token("spelt", raw, html.unescape(raw))
    if match["rubies"]:
        return Token("spelt", raw, ATOM)
    if match["reading"]:
        return Token("close", raw, "ruby")
    if name == "":
        return Token("time", raw)
    if name == "v":
        return Token("place" if match["close"] else "voice", raw)
    if name:
        return Token("close" if match["close"] else "open", raw, name)
    return Token("newline" if match["newline"] else "place", raw)
