"""Gold coreference chains, read from JSON Lines or CoNLL-U and found again in a source's lines."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from anaphor.errors import AnaphorError
from anaphor.languages import Language
from anaphor.text.decoding import read_lines
from anaphor.text.spans import Span

_BRACKET = re.compile(r"\(([^()\[-]+)[^()]*(\))?|([^()\[]+)[^()]*\)")
_ESCAPE = re.compile(r"-[LR][RSC]B-|&\w+;")  # of a bracket or a sign, by a tokeniser
_DISTINCT = 30  # letters of a sentence that can't be found again by chance
_NEAR = 400  # letters within which a shorter one must follow the last


class Place(NamedTuple):
    line: int
    word: int


@dataclass
class _Document:
    tokens: list[str] = field(default_factory=list)
    sentences: list[Span] = field(default_factory=list)
    chains: dict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))


def read_chains(
    path: Path, source: Sequence[Sequence[str]], language: Language
) -> list[list[Place]]:
    """Each chain's heads among the `source`'s words, in order.

    Sentences are matched by their letters, so tokenising may differ, and so may what each covers.
    """
    lines = read_lines(path)
    is_json = next((line for line in lines if line.strip()), "").lstrip().startswith("{")
    documents = list((_json_lines if is_json else _conllu)(lines, path))
    if not any(document.chains for document in documents):
        raise AnaphorError(f"{path}: no coreference chains")
    letters, places = "", []
    for number, words in enumerate(source):
        for i, word in enumerate(words):
            letters += (own := _letters(word))
            places += [Place(number, i)] * len(own)
    chains = []
    for document in documents:
        found = _locate(document, letters)
        for spans in document.chains.values():
            heads = (_head(document.tokens, span, language) for span in spans)
            chains.append(sorted({places[found[head]] for head in heads if head in found}))
    if not any(chains):
        raise AnaphorError(f"{path}: none of its sentences is in the source")
    return [chain for chain in chains if len(chain) > 1]


def _letters(token: str) -> str:
    return "".join(filter(str.isalnum, _ESCAPE.sub("", token).lower()))


def _locate(document: _Document, letters: str) -> dict[int, int]:
    """For each token that is found, where its last letter stands."""
    found, at = {}, 0
    for start, end in document.sentences:
        parts = list(map(_letters, document.tokens[start:end]))
        text = "".join(parts)
        offset = letters.find(text, at, at + len(text) + _NEAR)
        if offset < 0 and len(text) >= _DISTINCT:
            offset = letters.find(text)
        for i, part in enumerate(parts if offset >= 0 else (), start):
            offset = at = offset + len(part)
            if part:
                found[i] = offset - 1
    return found


def _head(tokens: Sequence[str], span: Span, language: Language) -> int:
    """The last word before any preposition, clause or comma."""
    classes, (start, end) = language.words, span
    for i in range(start + 1, end):
        word, lead = tokens[i].lower(), tokens[i - 1].lower()
        is_stop = word in classes.function_words or word in (",", "(", "-lrb-", ":")
        is_stop |= (
            i > start + 1
            and word.endswith(classes.past_endings)
            and i + 1 < end
            and tokens[i + 1].lower() in classes.function_words
        )
        if is_stop and lead not in classes.function_words:
            end = i
            break
    return next((i for i in reversed(range(start, end)) if _letters(tokens[i])), start)


def _json_lines(lines: Sequence[str], path: Path) -> Iterator[_Document]:
    """A document a line: its `tokens`, its `sentences` as spans, and its `mentions`."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            document = _Document(list(map(str, record["tokens"])))
            document.sentences = [(int(start), int(end)) for start, end in record["sentences"]]
            for mention in record["mentions"]:
                is_entity = mention.get("mention") not in ("clause", "vp")
                if is_entity and mention["coref_class"] != "empty" and len(mention["span"]) == 1:
                    start, end = map(int, mention["span"][0])
                    if not 0 <= start < end <= len(document.tokens):
                        raise ValueError(f"the span {start} to {end} is outside its tokens")
                    document.chains[mention["coref_class"]].append((start, end))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise AnaphorError(f"{path}:{number}: not a document with mentions: {cause}") from None
        yield document


def _conllu(lines: Sequence[str], path: Path) -> Iterator[_Document]:
    """With CorefUD's brackets: `Entity=(e1-thing-2` opens a mention, and `Entity=e1)` closes it."""
    document, start = _Document(), 0
    opened: dict[str, list[int]] = defaultdict(list)
    for number, line in enumerate([*lines, ""], 1):
        size, columns = len(document.tokens), line.split("\t")
        if not line.strip():
            document.sentences.append((start, start := size))
        elif re.match(r"#\s*newdoc\b", line):
            yield document
            document, start = _Document(), 0
        elif not line.startswith("#"):
            if len(columns) != 10:
                raise AnaphorError(f"{path}:{number}: {len(columns)} columns, where CoNLL-U has 10")
            if columns[0].isdigit():  # a word, not a range or an empty node
                document.tokens.append(columns[1])
            entity = re.search(r"(?:^|\|)Entity=([^|]*)", columns[9])
            for new, is_closed, old in _BRACKET.findall(entity[1]) if entity else ():
                if new:
                    opened[new].append(size)
                if is_closed or old:
                    if not opened[new or old]:
                        raise AnaphorError(f"{path}:{number}: {old} closes, but was never opened")
                    if (first := opened[new or old].pop()) < len(document.tokens):
                        document.chains[new or old].append((first, len(document.tokens)))
    yield document
