"""A file's translation that goes on where it was interrupted.

The engine's results are written to a journal as they come. A second run takes the same way through
the document as the first, and is given those results at once. So no format and no decision of a
document has to be saved, and the output is that of an unbroken run.
"""

import base64
import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import astuple
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from anaphor.engine.protocol import Advance, Attention, Engine, Found, ScoreRequest, ScoreResult
from anaphor.files import checksum, fingerprint, is_stream, remove_partial, write_parts
from anaphor.model.inputs import SourceSentence
from anaphor.progress import Progress
from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.translation.options import Options
from anaphor.translation.report import Report
from anaphor.translation.sources import ShowProgress, translate_path
from anaphor.version import __version__

log = logging.getLogger(__name__)
Item = TypeVar("Item")
_SCORED, _ALIGNED = 32, 128  # at a time, which takes a few seconds


def translate_to_file(
    engine: Engine,
    path: Path,
    output: Path,
    options: Options,
    show: ShowProgress,
    report: Report | None = None,
) -> None:
    """`output` appears only once it is whole. Until then, the journal lies beside it."""
    if is_stream(output) or not path.is_file():
        write_parts(output, translate_path(engine, path, options, show, report))
        return
    target = output.resolve()
    settings = vars(options) | {"glossary": options.glossary and options.glossary.digest}

    def parts() -> Iterator[bytes]:
        run = fingerprint(__version__, engine.identity, checksum(path), path.suffixes, settings)
        with closing(_Journal(journal, run)) as kept:
            if kept.earlier:
                log.info("%s: going on where an earlier run stopped", path)
            yield from translate_path(_ResumingEngine(engine, kept), path, options, show, report)

    journal = target.with_name(f".{target.name[:100]}.{fingerprint(target.name)[:6]}.resume")
    write_parts(output, parts())
    journal.unlink(missing_ok=True)
    remove_partial(target.parent, target.name)


class _Journal:
    """A line that names the run, and then a line of JSON for each result."""

    def __init__(self, path: Path, run: str) -> None:
        self.path, self.run = path, run.encode()
        self.earlier: dict[str, Any] = {}
        self._file: IO[bytes] | None = None
        with suppress(FileNotFoundError), path.open("rb") as file:
            for line in file if file.readline().strip() == self.run else ():
                with suppress(ValueError, TypeError):  # a kill may have cut it short
                    self.earlier.update([json.loads(line)])

    def add(self, key: str, value: Any) -> None:
        if self._file is None:
            self._file = self.path.open("ab" if self.earlier else "wb", buffering=0)
            self._file.write(b"" if self.earlier else self.run)
        self._file.write(b"\n" + json.dumps([key, value]).encode())

    def close(self) -> None:
        if self._file:
            self._file.close()


class _ResumingEngine:
    def __init__(self, engine: Engine, journal: _Journal) -> None:
        self._engine, self._journal = engine, journal
        self.config, self.vocabulary = engine.config, engine.vocabulary
        self.identity, self.mentions = engine.identity, engine.mentions

    def translate(
        self,
        sentences: Sequence[SourceSentence],
        beam: int,
        thorough: bool,
        advance: Advance,
        found: Found | None = None,
    ) -> list[list[str]]:
        keys = [fingerprint(repr(sentence), beam, thorough) for sentence in sentences]
        known = {
            i: self._journal.earlier[k] for i, k in enumerate(keys) if k in self._journal.earlier
        }
        left = [i for i in range(len(keys)) if i not in known]
        tell = found or (lambda i, texts: None)
        for i, texts in known.items():
            tell(i, texts)
        advance(sum(len(sentences[i].text) for i in known))

        def keep(i: int, texts: list[str]) -> None:
            self._journal.add(keys[left[i]], texts)
            tell(left[i], texts)

        new = self._engine.translate([sentences[i] for i in left], beam, thorough, advance, keep)
        known |= zip(left, new, strict=True)
        return [known[i] for i in range(len(keys))]

    def score(self, requests: Sequence[ScoreRequest], progress: Progress) -> list[ScoreResult]:
        def run(some: Sequence[ScoreRequest]) -> Iterator[Any]:
            return map(astuple, self._engine.score(some, progress))

        return [
            ScoreResult(
                scores,
                [[Attention(back, (a, b), w) for back, (a, b), w in own] for own in attention],
                sentences,
            )
            for scores, attention, sentences in self._results(requests, run, _SCORED)
        ]

    def align(self, pairs: Sequence[SentencePair]) -> list[SoftAlignment]:
        def run(some: Sequence[SentencePair]) -> Iterator[Any]:
            for source, target, weights in self._engine.align(some):
                yield source, target, base64.b64encode(weights.tobytes()).decode()

        alignments = []
        for source, target, data in self._results(pairs, run, _ALIGNED):
            source, target = ([(start, end) for start, end in side] for side in (source, target))
            weights = np.frombuffer(base64.b64decode(data), np.float32)
            weights = weights.reshape(len(target), len(source))
            alignments.append(SoftAlignment(source, target, weights))
        return alignments

    def _results(
        self, items: Sequence[Item], run: Callable[[Sequence[Item]], Iterator[Any]], size: int
    ) -> list[Any]:
        """Each item's, as JSON has it. Items of like length are run together."""
        texts, earlier = list(map(repr, items)), self._journal.earlier
        keys = list(map(fingerprint, texts))
        known = {i: earlier[key] for i, key in enumerate(keys) if key in earlier}
        left = sorted((i for i in range(len(keys)) if i not in known), key=lambda i: len(texts[i]))
        for some in (left[start : start + size] for start in range(0, len(left), size)):
            for i, value in zip(some, run([items[i] for i in some]), strict=True):
                self._journal.add(keys[i], value)
                known[i] = value
        return [known[i] for i in range(len(keys))]
