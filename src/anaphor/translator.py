"""The public class."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack, overload

from anaphor.checking.checker import review_translation
from anaphor.checking.options import CheckOptions, parse_rules
from anaphor.checking.pairing import pair_up
from anaphor.checking.review import Review
from anaphor.checking.text import given_texts
from anaphor.discourse.terms.files import Terms, load_glossary
from anaphor.engine.loading import Engines
from anaphor.engine.mentions import find_mentions
from anaphor.engine.scoring import score_pairs
from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.files import StrPath, refuse_overwrite
from anaphor.formats.table import choose_format
from anaphor.model.catalogue import choose_model
from anaphor.model.directions import ANY, Direction
from anaphor.progress import Progress, silent
from anaphor.rules.subtitles import Limits
from anaphor.text.spans import Span
from anaphor.translation.options import Earlier, Options
from anaphor.translation.resuming import translate_to_file
from anaphor.translation.sources import ShowProgress, translate_text

log = logging.getLogger(__name__)


class Choices(TypedDict, total=False):
    """The keywords that `translate` and `translate_file` share."""

    format: str | None  # by default "lines" for a text, and by its extension for a file
    beam: int  # by default 4
    context: int | None  # earlier sentences to use; by default the model's own number
    docids: Sequence[str] | None  # the document of each item of a list, or of each line of a text
    earlier: Sequence[Earlier]  # turns before it, oldest first: a text, with its translation or not
    keep: Iterable[str]  # terms that are not translated
    formality: str  # auto (the default), formal, informal or free
    glossary: Terms | None  # source terms with their targets, or a TSV, CSV or TBX file of them
    width: int | None  # the line length of subtitles and paragraphs
    max_cps: float  # characters a second, over which a subtitle gets a warning
    max_lines: int  # and lines
    bilingual: bool  # subtitles show the source under the translation


class Translator:
    """Make one with `Translator.load`. It may be shared between threads."""

    def __init__(
        self,
        name: StrPath,
        precision: str,
        device: str,
        threads: int | None,
        wanted: Direction = ANY,
    ) -> None:
        self._engines = Engines(name, precision, device, threads, wanted)
        self._config = self._engines.config

    @classmethod
    def load(
        cls,
        model: StrPath | None = None,
        *,
        source: str | None = None,
        target: str | None = None,
        precision: str = "auto",
        device: str = "auto",
        threads: int | None = None,
    ) -> "Translator":
        """`model` is a shipped name, a folder or a Hugging Face id.

        Without it, the codes `source` and `target` choose one; they are "en" and "de" by default.
        `threads` is how many cores it uses; by default all.
        """
        name, wanted = choose_model(model, source, target)
        return cls(name, precision, device, threads, wanted)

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
        self, text: str, *, progress: Progress = ..., **choices: Unpack[Choices]
    ) -> str: ...

    @overload
    def translate(
        self,
        text: list[str] | tuple[str, ...],
        *,
        progress: Progress = ...,
        **choices: Unpack[Choices],
    ) -> list[str]: ...

    def translate(
        self, text: str | Sequence[str], *, progress: Progress = silent, **choices: Unpack[Choices]
    ) -> str | list[str]:
        """Translate a text, or a list of texts into a list as long.

        It is all one document, unless `docids` says otherwise. `Choices` lists the keywords.
        """
        options = self._options(**choices)
        results = translate_text(self._engines.translating, text, options, _percent(progress))
        return results[0] if isinstance(text, str) else results

    def translate_file(
        self,
        path: StrPath,
        output: StrPath,
        *,
        encoding: str | None = None,
        progress: Progress = silent,
        **choices: Unpack[Choices],
    ) -> Path:
        """Write the translation of a file, in UTF-8. `output` appears only once it is whole.

        If it is interrupted, the same call goes on where it stopped.
        """
        path, output = Path(path), Path(output)
        refuse_overwrite(output, path)
        options, engine = self._options(encoding=encoding, **choices), self._engines.translating
        translate_to_file(engine, path, output, options, _percent(progress))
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
        earlier = (
            [[item] if isinstance(item, str) else item for item in value or ()]
            for value in given.values()
        )
        return score_pairs(self._engines.scoring, sources, targets, progress, *earlier)

    def check(
        self,
        source: str | Sequence[str],
        translation: str | Sequence[str] | None = None,
        *,
        rules: str | Iterable[str] | None = None,
        formality: str = "auto",
        glossary: Terms | None = None,
        keep: Iterable[str] = (),
        max_cps: float = Limits.max_cps,
        width: int = Limits.width,
        max_lines: int = Limits.max_lines,
        format: str = "lines",
        docids: Sequence[str] | None = None,
        threshold: float | None = None,
        context: int | None = None,
        progress: Progress = silent,
    ) -> Review:
        """Judge anyone's translation: two texts, two lists of lines, or one XLIFF or PO text.

        `rules` are names, or "all"; by default only pronouns are weighed. One is flagged if the
        model's confidence, up to 100, reaches the `threshold`.
        """
        texts = given_texts(source, translation, choose_format(format))
        languages = (self.source_language, self.target_language)
        options = CheckOptions(
            rules=parse_rules(rules),
            formality=formality,
            glossary=None if glossary is None else load_glossary(glossary, *languages),
            keep=(keep,) if isinstance(keep, str) else tuple(keep),
            limits=Limits(max_cps, width, max_lines),
            threshold=threshold,
            context=context,
        )
        pairing = pair_up(*texts, docids, languages)
        return review_translation(lambda: self._engines.scoring, pairing, options, progress)

    def mentions(self, texts: Sequence[str]) -> list[list[Span]]:
        """The words that the source classifier takes for mentions, as character offsets."""
        if isinstance(texts, str):
            raise AnaphorError("mentions takes a list of texts, not a string")
        return find_mentions(self._engines.scoring, texts)

    def _options(
        self, keep: Iterable[str] = (), glossary: Terms | None = None, **choices: Any
    ) -> Options:
        if glossary is not None:
            choices["glossary"] = load_glossary(
                glossary, self.source_language, self.target_language
            )
        return Options(keep=(keep,) if isinstance(keep, str) else tuple(keep), **choices)


def _percent(progress: Progress) -> ShowProgress:
    return lambda done: progress("Translating", round(100 * done), 100)
