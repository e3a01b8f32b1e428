"""Readers for parallel corpora: line files, TSV, JSON Lines, and WMT's SGM and XML."""

import html
import json
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.languages import load_language
from anaphor.text.decoding import iter_lines, read_text
from anaphor.text.quotes import set_apostrophes
from anaphor.training.recipe import Corpus, Data

_HEADER_LINES = 6  # a title may stand above a TSV file's header


class Pair(NamedTuple):
    source: str
    target: str
    document: str = ""


def corpus_files(corpus: Corpus, data: Data) -> list[Path]:
    names = (corpus.path, corpus.source, corpus.target, corpus.docids)
    folder = data.recipe_folder if corpus.beside_recipe else data.folder
    paths = [Path(folder).expanduser() / name for name in names if name]
    for path in paths:
        if not path.is_file():
            where = "beside the recipe" if corpus.beside_recipe else f"data.folder is {folder!r}"
            raise AnaphorError(f"{path}: no such file ({where})")
    return paths


def read_corpus(corpus: Corpus, data: Data) -> Iterator[Pair]:
    paths, encoding = corpus_files(corpus, data), corpus.encoding or None
    kind = Path(paths[0].name.lower().removesuffix(".gz")).suffix
    languages = (data.source_language, data.target_language)
    if not corpus.path:
        pairs = _sgm(paths, encoding) if kind in (".sgm", ".sgml") else _lines(paths, encoding)
    elif kind == ".tsv":
        pairs = _tsv(paths[0], encoding, languages)
    elif kind in (".jsonl", ".ndjson"):
        pairs = _json_lines(paths[0], encoding, languages)
    elif kind == ".xml":
        pairs = _xml(paths[0], encoding, languages)
    else:
        raise AnaphorError(f"{paths[0]}: a corpus in one file must be .tsv, .jsonl or .xml")
    apostrophe = load_language(data.target_language).apostrophe
    for source, target, document in islice(pairs, corpus.limit or None):
        # Vocabularies lack the low single mark, and translating sets quotation marks itself.
        target = set_apostrophes(re.sub("‚([^‘]*)‘", r"'\1'", target), apostrophe)
        yield Pair(" ".join(source.split()), " ".join(target.split()), document.strip())


def _lines(paths: list[Path], encoding: str | None) -> Iterator[Pair]:
    for row in zip_longest(*(iter_lines(path, encoding) for path in paths)):
        if None in row:
            counts = {str(p): range(sum(1 for _ in iter_lines(p, encoding))) for p in paths}
            require_equal_lengths(counts)
        yield Pair(*row)


def _tsv(path: Path, encoding: str | None, languages: tuple[str, str]) -> Iterator[Pair]:
    """Source, target and an optional document id; a header may give another order.

    Quotation marks are text. The exception is a whole field quoted as spreadsheets do it: with
    doubled marks inside, or under a header that is quoted too.
    """
    names = [("source", "src", languages[0]), ("target", "tgt", languages[1])]
    names.append(("document", "docid", "doc"))
    columns, width, start, quoted = [0, 1, 2], 0, 0, False
    for number, line in enumerate(islice(iter_lines(path, encoding), _HEADER_LINES), 1):
        header = [field.strip(' "').lower() for field in line.split("\t")]
        if all(any(name in known for name in header) for known in names[:2]):
            columns = [i for known in names for i, name in enumerate(header) if name in known][:3]
            width, start, quoted = len(header), number, line.startswith('"')
            break
    for number, line in islice(enumerate(iter_lines(path, encoding), 1), start, None):
        if not line.strip():
            yield Pair("", "")
            continue
        fields = [_unquote(field, quoted) for field in line.split("\t")]
        width = width or min(max(len(fields), 2), 3)
        if len(fields) < 2 or any(fields[width:]) or len(fields) <= max(columns[:2]):
            raise AnaphorError(
                f"{path}:{number}: {len(fields)} tab-separated fields, expected {width} "
                "(source, target and an optional document id)"
            )
        yield Pair(*(fields[i] for i in columns if i < len(fields)))


def _unquote(field: str, always: bool) -> str:
    if (always or '""' in field[1:-1]) and re.fullmatch(r'"(?:[^"]|"")*"', field):
        return field[1:-1].replace('""', '"')
    return field


def _json_lines(path: Path, encoding: str | None, languages: tuple[str, str]) -> Iterator[Pair]:
    for number, line in enumerate(iter_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise AnaphorError(f"{path}:{number}: not JSON: {error.msg}") from None
        texts = record.get("translation", record) if isinstance(record, dict) else None
        for keys in (("source", "target"), languages):
            if isinstance(texts, dict) and all(
                isinstance(texts.get(k, 0), str | None) for k in keys
            ):
                source, target = (texts[key] or "" for key in keys)
                yield Pair(source, target, str(record.get("document", "")))
                break
        else:
            raise AnaphorError(
                f"{path}:{number}: expected strings under source and target, "
                f"or under {' and '.join(languages)}"
            )


_SGM = re.compile(r"<doc\s([^>]*)>|<seg\b([^>]*)>(.*?)</seg\s*>", re.IGNORECASE | re.DOTALL)
_SGM_ID = re.compile(r"""\b(?:doc)?id\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)


def _sgm(paths: list[Path], encoding: str | None) -> Iterator[Pair]:
    """WMT's SGM is not XML: it holds bare ampersands. Segments pair up by their ids."""
    sides: list[dict[tuple[str, str], str]] = []
    for path in paths[:2]:
        segments: dict[tuple[str, str], str] = {}
        document = ""
        for match in _SGM.finditer(read_text(path, encoding)):
            found = _SGM_ID.search(match[1] or match[2] or "")
            name = "".join(found.groups("")) if found else str(len(segments))
            if match[1]:
                document = name
            else:
                text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), match[3])
                segments.setdefault((document, name), text)  # the first of several references
        if not segments:
            raise AnaphorError(f"{path}: no <seg> elements")
        sides.append(segments)
    sources, targets = sides
    require_equal_lengths({str(paths[0]): sources, str(paths[1]): targets})
    for key, source in sources.items():
        if key not in targets:
            raise AnaphorError(f"{paths[1]}: no segment {key[1]} in document {key[0]}")
        yield Pair(source, targets[key], key[0])


def _xml(path: Path, encoding: str | None, languages: tuple[str, str]) -> Iterator[Pair]:
    try:
        root = ElementTree.fromstring(read_text(path, encoding).lstrip())
    except ElementTree.ParseError as error:
        raise AnaphorError(f"{path}:{error.position[0]}: not XML: {error.msg}") from None
    found = False
    for document in root.iter("doc"):
        # A test set of the other direction serves too, with its sides swapped.
        texts = [*document.findall("src"), *document.findall("ref")]
        sides = [next((t for t in texts if t.get("lang") == code), None) for code in languages]
        if sides[0] is None or sides[1] is None:
            continue  # test suites inside WMT's files have no reference
        found = True
        targets = {seg.get("id"): "".join(seg.itertext()) for seg in sides[1].iter("seg")}
        for seg in sides[0].iter("seg"):
            target = targets.get(seg.get("id"), "")
            yield Pair("".join(seg.itertext()), target, document.get("id", ""))
    if not found:
        raise AnaphorError(f"{path}: no <doc> with text in both {' and '.join(languages)}")
