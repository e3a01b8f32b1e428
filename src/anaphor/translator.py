"""The public class, and the one place that chooses a back end."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, overload

from anaphor.backends.neural.back_end import NeuralBackEnd
from anaphor.checking.checker import review_translation
from anaphor.checking.pairing import pair_up
from anaphor.checking.review import Review
from anaphor.checking.text import given_texts
from anaphor.engine.loading import Engines
from anaphor.engine.mentions import find_mentions
from anaphor.engine.protocol import Engine
from anaphor.engine.scoring import score_pairs
from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.files import StrPath, refuse_overwrite
from anaphor.formats.table import choose_format
from anaphor.model.catalogue import choose_model
from anaphor.model.directions import parse_direction
from anaphor.progress import Progress, silent
from anaphor.text.spans import Span
from anaphor.translation.back_end import BackEnd
from anaphor.translation.options import Options
from anaphor.translation.outputs import translate_to_file
from anaphor.translation.sources import ShowProgress, translate_text
from anaphor.translation.unused import warn_of_unused

log = logging.getLogger(__name__)


class Translator:
    """Translates and checks with one model. Make one with `load`; threads may share it."""

    def __init__(self, back_end: BackEnd) -> None:
        self.back_end = back_end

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
        server: str | None = None,
        prompt: StrPath | None = None,
        parallel: int = 1,
    ) -> "Translator":
        """Load a model by its shipped name, a folder or a Hugging Face id.

        Without it, the codes `source` and `target` choose one; they are "en" and "de" by default.
        `threads` is how many cores it uses; by default all.

        With the URL of an OpenAI-compatible `server`, drafts come from its `model` instead, with
        the `prompt` of that name or file, and `parallel` requests at once.
        """
        if server is not None:
            from anaphor.backends.chat.back_end import connect

            wanted = parse_direction(source, target)
            languages = wanted.source or "en", wanted.target or "de"
            name = None if model is None else str(model)
            return cls(connect(server, name, languages, prompt, parallel))
        if prompt is not None or parallel != 1:
            raise AnaphorError("--prompt and --parallel go with --server")
        chosen, wanted = choose_model(model, source, target)
        return cls(NeuralBackEnd(Engines(chosen, precision, device, threads, wanted)))

    @property
    def source_language(self) -> str:
        return self.back_end.languages[0]

    @property
    def target_language(self) -> str:
        return self.back_end.languages[1]

    @property
    def context(self) -> int:
        """Say how many earlier sentences the model can use. Asking for more gives this many."""
        return self.back_end.abilities.context

    @overload
    def translate(self, text: str, *, progress: Progress = ..., **keywords: Any) -> str: ...

    @overload
    def translate(
        self,
        text: list[str] | tuple[str, ...],
        *,
        progress: Progress = ...,
        **keywords: Any,
    ) -> list[str]: ...

    def translate(
        self, text: str | Sequence[str], *, progress: Progress = silent, **keywords: Any
    ) -> str | list[str]:
        """Translate a text, or a list of texts into a list as long.

        It is all one document, unless `docids` says otherwise. The keywords are the fields of
        `Options`; `memory` is one file or several, and `previous` is two files.
        """
        options = self._options(keywords)
        results = translate_text(self.back_end, text, options, _percent(progress))
        return results[0] if isinstance(text, str) else results

    def translate_file(
        self,
        path: StrPath,
        output: StrPath,
        *,
        progress: Progress = silent,
        **keywords: Any,
    ) -> Path:
        """Write the translation of a file, in UTF-8. `output` appears only once it is whole.

        If it is interrupted, the same call goes on where it stopped.
        """
        path, output = Path(path), Path(output)
        refuse_overwrite(output, path)
        options = self._options(keywords, path)
        translate_to_file(self.back_end, path, output, options, _percent(progress))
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
        """Give each target's summed negative log-probability; a lower one is likelier.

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
        return score_pairs(self._scoring_engine("score"), sources, targets, progress, *earlier)

    def check(
        self,
        source: str | Sequence[str],
        translation: str | Sequence[str] | None = None,
        *,
        progress: Progress = silent,
        **keywords: Any,
    ) -> Review:
        """Judge anyone's translation: two texts, two lists of lines, or one XLIFF or PO text.

        The keywords are the fields of `Options`. By default every rule that applies is run.
        """
        options = self._options(keywords)
        texts = given_texts(source, translation, choose_format(options.format))
        pairing = pair_up(*texts, options.docids, self.back_end.languages)
        scorer = self.back_end.abilities.scorer
        load = scorer.pronoun_judge if scorer else None
        return review_translation(load, pairing, options, progress)

    def mentions(self, texts: Sequence[str]) -> list[list[Span]]:
        """Find the words that the source classifier takes for mentions, as character offsets."""
        if isinstance(texts, str):
            raise AnaphorError("mentions takes a list of texts, not a string")
        return find_mentions(self._scoring_engine("mentions"), texts)

    def _options(self, keywords: dict[str, Any], path: Path | None = None) -> Options:
        options = Options.from_keywords(self.back_end.languages, **keywords)
        warn_of_unused(options, [path], is_built_in=isinstance(self.back_end, NeuralBackEnd))
        return options

    def _scoring_engine(self, purpose: str) -> Engine:
        if not isinstance(self.back_end, NeuralBackEnd):
            raise AnaphorError(f"{purpose} needs a built-in model; this one can only translate")
        return self.back_end.engines.scoring


def _percent(progress: Progress) -> ShowProgress:
    return lambda done: progress("Translating", round(100 * done), 100)
