"""File formats. Each is a module with one function, `read(text, options) -> Document`."""

from importlib import import_module
from pathlib import Path

from anaphor.documents.passage import Document, Options
from anaphor.errors import AnaphorError

# The format's name, which is its module's too, and the extensions that choose it.
FORMATS = {
    "lines": (".txt",),
    "paragraphs": (),
    "srt": (".srt",),
    "vtt": (".vtt",),
    "ass": (".ass", ".ssa"),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
}
_ALIASES = {"webvtt": "vtt", "text": "lines"} | {
    extension[1:]: name for name, extensions in FORMATS.items() for extension in extensions
}

MAX_SIZE = 50_000_000  # characters of a document; `lines` is streamed and has no such limit
MAX_PASSAGE = 100_000  # characters of a line, a paragraph or a cue
MAX_NESTING = 200


def choose_format(name: str | None, path: Path | None = None) -> str:
    """The format that is named, or else the one that the file's extension suggests."""
    if name is None:
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix if path else ""
        return _ALIASES.get(suffix[1:], "lines")
    chosen = _ALIASES.get(name.lower(), name.lower())
    if chosen not in FORMATS:
        raise AnaphorError(f"unknown format {name!r}; use one of {', '.join(FORMATS)}")
    return chosen


def read_document(text: str, format: str, options: Options) -> Document:
    if len(text) > MAX_SIZE:
        raise AnaphorError(f"{options.name}: over {MAX_SIZE:,} characters; split the file")
    document: Document = import_module(f"{__name__}.{format}").read(text, options)
    for passage in document.passages:
        check_length(len(passage.text), options, passage.line)
    return document


def check_length(characters: int, options: Options, line: int) -> None:
    if characters > MAX_PASSAGE:
        raise AnaphorError(
            f"{options.name}:{line}: a line or paragraph of over {MAX_PASSAGE:,} characters"
        )


def check_nesting(depth: int, options: Options, line: int) -> None:
    if depth > MAX_NESTING:
        raise AnaphorError(f"{options.name}:{line}: markup nested over {MAX_NESTING} deep")
