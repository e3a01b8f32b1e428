"""ASS and SSA. Only the text of Dialogue events changes; drawings and comments stay."""

import logging
import re
from collections.abc import Iterator

from anaphor.errors import AnaphorError
from anaphor.formats.document import Document, ReadOptions
from anaphor.formats.subtitles.cues import Cue, Token, seconds, shown, tokenize
from anaphor.formats.subtitles.passages import read_cues
from anaphor.text.lines import locate_lines
from anaphor.text.passage import ATOM

log = logging.getLogger(__name__)

_USUAL_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_TOKEN = re.compile(r"\{[^{}]*\}|\\[Nnh{}]")
# Overrides that change how the following words look, and that a later one can take back.
_STYLE = re.compile(
    r"\\(fn|r|alpha|[1-4][ac]|bord|blur|be|fs[cp]?[xy]?|fr[xyz]?|shad|[ibusc])([^\\}]*)"
)
_DRAWING = re.compile(r"\\p(\d+)")
_KARAOKE = re.compile(r"\{(?:\\[kK][fot]?[\d.]+)+\}")
_SIGN_STYLE = re.compile(r"(?i)(?<!de)sign|title(?<!subtitle)|typeset|on.?screen|\bts\b")
_NEW_FONT = re.compile(r"\\N\{[^{}]*?\\(?:fs\d|fn)")
_PLACED = re.compile(r"\\(?:pos|move)\(")


def read(text: str, options: ReadOptions) -> Document[str]:
    if text.strip() and not re.search(r"\[(?:events|script info)\]", text, re.IGNORECASE):
        raise AnaphorError(f"{options.name}: no [Events] section; try another --format")
    cues, section, names = [], "", _fields(_USUAL_FIELDS)
    for line in locate_lines(text):
        kind, _, rest = line.text.partition(":")
        kind = kind.strip().lower()
        if kind.startswith("[") and kind.endswith("]"):
            section = kind
        elif section == "[events]" and kind == "format":
            names = _fields(rest)
            if names[-1] != "text":
                raise AnaphorError(f"{options.name}:{line.number}: the last field must be Text")
        elif section == "[events]" and kind == "dialogue":
            values = rest.split(",", len(names) - 1)
            if len(values) < len(names):
                cause = f"{len(values)} fields, expected {len(names)}"  # players skip it too
                if options.warns:
                    log.warning("%s:%d: left as it is: %s", options.name, line.number, cause)
                continue
            event = dict(zip(names, values, strict=True))
            begins, ends = (seconds(event.get(key, "")) for key in ("start", "end"))
            track = ",".join(event.get(key, "") for key in ("layer", "style", "name", "actor"))
            tokens = list(_tokens(event["text"]))
            start = line.end - len(event["text"])
            is_sign = _is_sign(event, tokens)
            cues.append(Cue(start, line.number, tokens, begins, ends, "\\N", track, is_sign))
    return read_cues(text, cues, options, _escape)


def _fields(line: str) -> list[str]:
    return [name.strip().lower() for name in line.split(",")]


def _is_sign(event: dict[str, str], tokens: list[Token]) -> bool:
    """Nothing in the format marks a sign, but its style's name or its typesetting shows one."""
    labels = " ".join(event.get(key, "") for key in ("style", "name", "actor", "effect"))
    if _SIGN_STYLE.search(labels) or _NEW_FONT.search(event["text"]):
        return True
    return bool(_PLACED.search(event["text"])) and not re.search("[.,!?…]", shown(tokens))


def _tokens(text: str) -> Iterator[Token]:
    drawing = False
    has_pairs = re.fullmatch(r"(?:\{\})*", "".join(re.findall(r"\\([{}])", text)))
    changed: list[str] = []  # for each block still in force, the styles that it set
    for kind, raw, _ in tokenize(text, _TOKEN, lambda match: Token("place", match[0])):
        if kind == "text":
            yield Token("place" if drawing else "text", raw)
        elif raw == "\\h":
            yield Token("spelt", raw, "\u00a0")
        elif raw in ("\\{", "\\}"):
            # As tags, they let their words be translated; as text they would mark a placeholder.
            tag = Token("open" if raw[1] == "{" else "close", raw, "braces")
            yield tag if has_pairs else Token("spelt", raw, ATOM)
        elif _KARAOKE.fullmatch(raw):
            yield Token("time", raw)
        elif raw[0] == "\\":
            yield Token("newline", raw)
        elif scales := _DRAWING.findall(raw):
            drawing = bool(scales[-1].strip("0"))
            yield Token("place", raw)
        else:
            yield _override(raw, changed)


def _override(raw: str, changed: list[str]) -> Token:
    """Two blocks wrap the words between them if the second sets again all that the first did."""
    found = _STYLE.findall(re.sub(r"\\\w+\([^()]*\)", "", raw))
    styles = " ".join(sorted({"1c" if name == "c" else name for name, _ in found}))
    if changed and styles in (changed[-1], "r"):
        return Token("close", raw, changed.pop())
    if styles in ("", "r"):
        return Token("place", raw)
    changed.append(styles)
    return Token("open", raw, styles)


def _escape(text: str) -> str:
    """Renderers share no escape for these, so they become characters that look like them."""
    return text.translate(str.maketrans("{}\\", "()∖"))
