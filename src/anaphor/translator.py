"""The translator: document to sentences, through the model, and back to a document."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, overload

from anaphor.checking.pairing import Text, pair_up
from anaphor.checking.threshold import as_share
from anaphor.documents.context import threads_of
from anaphor.documents.earlier import Earlier, recall
from anaphor.documents.formats import choose_format, read_document
from anaphor.documents.passage import Options, Span
from anaphor.documents.pipeline import Pipeline
from anaphor.documents.streams import Job, counting
from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.files import StrPath, refuse_overwrite, write_parts
from anaphor.model.names import DEFAULT_MODEL, find_folder
from anaphor.progress import Progress, silent

if TYPE_CHECKING:
    from anaphor.checking.review import Review
    from anaphor.decoding.engine import Engine
    from anaphor.decoding.scoring import Reader
    from anaphor.model.bundle import Model

log = logging.getLogger(__name__)
MAX_BEAM = 64
_TASK = "Translating"


class Translator:
    """Make one with `Translator.load`. It may be shared between threads."""

    def __init__(self, name: StrPath, precision: str, device: str, threads: int | None) -> None:
        folder = find_folder(name)
        from anaphor.decoding.hardware import choose_device, set_threads
        from anaphor.decoding.precision import choose_precision
        from anaphor.model.folder import load_model

        set_threads(threads)
        self._name = folder.resolve() if folder else name
        self._device = choose_device(device)
        self._precision = choose_precision(precision, self._device)
        self._scoring_precision = choose_precision(precision, self._device, scoring=True)
        self._unused: Model | None = load_model(name)
        self._config = self._unused.config
        self._models: dict[str, Model] = {}
        self._engine: Engine | None = None
        self._reading: Reader | None = None
        self._lock = Lock()

    @classmethod
    def load(
        cls,
        model: StrPath = DEFAULT_MODEL,
        *,
        precision: str = "auto",
        device: str = "auto",
        threads: int | None = None,
    ) -> "Translator":
        """`model` is a shipped name, a folder or a Hugging Face id.

        `threads` sets PyTorch's thread count, which is shared by the whole process.
        """
        return cls(model, precision, device, threads)

    @property
    def source_language(self) -> str:
        return self._config.source_language

    @property
    def target_language(self) -> str:
        return self._config.target_language

    @property
    def context(self) -> int:
        """How many earlier sentences the model can use. Asking for more gives this many."""
        return self._config.context

    @overload
    def translate(
        self,
        text: str,
        *,
        format: str = ...,
        beam: int = ...,
        context: int | None = ...,
        docids: Sequence[str] | None = ...,
        earlier: Sequence[Earlier] = ...,
        keep: Iterable[str] = ...,
        width: int | None = ...,
        progress: Progress = ...,
    ) -> str: ...

    @overload
    def translate(
        self,
        text: list[str] | tuple[str, ...],
        *,
        format: str = ...,
        beam: int = ...,
        context: int | None = ...,
        docids: Sequence[str] | None = ...,
        earlier: Sequence[Earlier] = ...,
        keep: Iterable[str] = ...,
        width: int | None = ...,
        progress: Progress = ...,
    ) -> list[str]: ...

    def translate(
        self,
        text: str | Sequence[str],
        *,
        format: str = "lines",
        beam: int = 4,
        context: int | None = None,
        docids: Sequence[str] | None = None,
        earlier: Sequence[Earlier] = (),
        keep: Iterable[str] = (),
        width: int | None = None,
        progress: Progress = silent,
    ) -> str | list[str]:
        """Translate a text, or a list of texts into a list as long.

        It is all one document, unless `docids` names that of each item of a list, or of each line
        of a text. `earlier` has the turns that came before it, oldest first: each a text and its
        translation, or a text alone. Terms in `keep` are not translated. `width` is the line length
        of subtitles and paragraphs.
        """
        texts = [text] if isinstance(text, str) else list(text)
        pipeline = self._pipeline(beam, context, keep)
        options = self._options(width)
        documents = [read_document(item, choose_format(format), options) for item in texts]
        if not isinstance(text, str):
            for number, document in enumerate(documents):
                for passage in document.passages:
                    passage.line += number
        passages = [passage for document in documents for passage in document.passages]
        if docids is not None:
            units = passages if isinstance(text, str) else texts
            require_equal_lengths({"the text": units, "docids": docids})
        if docids is None or isinstance(text, str):
            ids = docids or [""] * len(passages)
        else:
            ids = [name for name, d in zip(docids, documents, strict=True) for _ in d.passages]
        threads = list(threads_of(ids))
        if threads:
            recall(pipeline, earlier, threads[0])
        advance = counting(passages, lambda done: progress(_TASK, round(100 * done), 100))
        done = iter(pipeline.translate(passages, options.name, advance, threads))
        results = [
            document.write([next(done) for _ in document.passages]) for document in documents
        ]
        return results[0] if isinstance(text, str) else results

    def translate_file(
        self,
        path: StrPath,
        output: StrPath,
        *,
        format: str | None = None,
        encoding: str | None = None,
        beam: int = 4,
        context: int | None = None,
        docids: Sequence[str] | None = None,
        keep: Iterable[str] = (),
        width: int | None = None,
        progress: Progress = silent,
    ) -> Path:
        """Write the translation of a file, in UTF-8. `output` appears only once it is whole."""
        path, output = Path(path), Path(output)
        refuse_overwrite(output, path)
        job = Job(
            self._pipeline(beam, context, keep), self._options(width), format, encoding, docids
        )
        write_parts(
            output, job.translate_file(path, lambda done: progress(_TASK, round(100 * done), 100))
        )
        return output

    def score(
        self,
        sources: Sequence[str],
        targets: Sequence[str],
        *,
        source_context: Sequence[Sequence[str]] | None = None,
        target_context: Sequence[Sequence[str]] | None = None,
        progress: Progress = silent,
    ) -> list[float]:
        """Each target's summed negative log-probability given its source; lower is likelier.

        A context holds, for each pair, its earlier sentences, oldest first.
        """
        from anaphor.decoding.scoring import score

        if isinstance(sources, str) or isinstance(targets, str):
            raise AnaphorError("score takes two lists of sentences, not strings")
        given = {"source_context": source_context, "target_context": target_context}
        contexts = {name: value for name, value in given.items() if value is not None}
        require_equal_lengths({"sources": sources, "targets": targets, **contexts})
        if contexts and not self.context:
            log.warning("this model was trained without context, and ignores the one given")
        elif len(contexts) == 1:
            log.warning(
                "context is ignored unless source_context and target_context are both given"
            )
        here, there = (
            [[item] if isinstance(item, str) else item for item in value or ()]
            for value in given.values()
        )
        precision = self._scoring_precision
        return score(self._model(precision), sources, targets, progress, here, there, precision)

    def check(
        self,
        source: str | Sequence[str],
        translation: str | Sequence[str],
        *,
        format: str = "lines",
        docids: Sequence[str] | None = None,
        threshold: float | None = None,
        context: int | None = None,
        progress: Progress = silent,
    ) -> "Review":
        """Weigh the ambiguous pronouns of anyone's translation: two texts, or two lists of lines.

        A disagreement is flagged if its confidence, up to 100, reaches the `threshold`.
        """
        here, there = (
            Text(_as_text(text, name), name, choose_format(format), "")
            for text, name in ((source, "the source"), (translation, "the translation"))
        )
        return self._check(here, there, docids, threshold, context, progress)

    def _check(
        self,
        source: Text,
        translation: Text,
        docids: Sequence[str] | None,
        threshold: float | None,
        context: int | None,
        progress: Progress,
    ) -> "Review":
        from anaphor.checking.checker import Checker

        settings = self._context_size(context), as_share(threshold)
        here = source._replace(language=self.source_language)
        pairs = pair_up(here, translation._replace(language=self.target_language), docids)
        checker = Checker(self._reader(), pairs, *settings)
        return checker.review(source.text, translation.text, translation.name, progress)

    def mentions(self, texts: Sequence[str]) -> list[list[Span]]:
        """The words that the source classifier takes for mentions, as character offsets."""
        from anaphor.decoding.tagging import find_mentions

        if isinstance(texts, str):
            raise AnaphorError("mentions takes a list of texts, not a string")
        return find_mentions(self._model(self._scoring_precision), texts)

    def _options(self, width: int | None) -> Options:
        if width is not None and width < 1:
            raise AnaphorError(f"width must be at least 1, not {width}")
        return Options("<text>", self.source_language, self.target_language, width)

    def _context_size(self, wanted: int | None) -> int:
        if wanted is not None and wanted < 0:
            raise AnaphorError(f"context must be at least 0, not {wanted}")
        return self.context if wanted is None else min(wanted, self.context)

    def _pipeline(self, beam: int, context: int | None, keep: Iterable[str]) -> Pipeline:
        from anaphor.decoding.engine import Engine

        if not 1 <= beam <= MAX_BEAM:
            raise AnaphorError(f"beam must be between 1 and {MAX_BEAM}, not {beam}")
        size = self._context_size(context)
        if self._engine is None:
            self._engine = Engine(self._model(self._precision), self._precision)
        terms = [keep] if isinstance(keep, str) else keep
        return Pipeline(self._engine, beam=beam, keep=terms, context=size)

    def _reader(self) -> "Reader":
        from anaphor.decoding.scoring import Reader

        if self._reading is None:
            self._reading = Reader(self._model(self._scoring_precision), self._scoring_precision)
        return self._reading

    def _model(self, precision: str) -> "Model":
        """The model in one precision. The fp32 weights are let go, and read again if needed."""
        from anaphor.decoding.precision import lower
        from anaphor.model.folder import load_model

        with self._lock:
            if precision not in self._models:
                model, self._unused = self._unused or load_model(self._name), None
                lower(model.network.to(self._device), precision)
                self._models[precision] = model
            return self._models[precision]


def _as_text(lines: str | Sequence[str], name: str) -> str:
    if isinstance(lines, str):
        return lines
    for number, line in enumerate(lines, 1):
        if "\n" in line:
            raise AnaphorError(f"item {number} of {name} holds a line break; give one line in each")
    return "".join(f"{line}\n" for line in lines)
