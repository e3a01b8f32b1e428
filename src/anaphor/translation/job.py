"""One text, file, stream or request under way."""

import logging
from collections.abc import Sequence
from functools import partial

from anaphor.discourse.decisions import Decisions
from anaphor.discourse.history import History, context_size
from anaphor.engine.protocol import Engine
from anaphor.formats.document import Caption
from anaphor.rules.subtitles import check_subtitles
from anaphor.text.passage import Passage
from anaphor.text.protection import Protector
from anaphor.translation.options import Options
from anaphor.translation.report import SHOWN, Level, Note, Report

log = logging.getLogger(__name__)


class Job:
    """It may come in parts, which share its history and its decisions."""

    def __init__(
        self, engine: Engine, options: Options, name: str = "<text>", report: Report | None = None
    ) -> None:
        self.engine, self.options, self.name, self.report = engine, options, name, report
        self.history = History(context_size(options.context, engine.config))
        self.protect = Protector(partial(engine.vocabulary.spells, side="source"), options.keep)
        self._earlier = options.earlier if self.history.size else ()
        self._decisions: tuple[int, Decisions] | None = None
        self._noted = -1  # the last document whose level is in the report
        for warning in options.unlearnt(engine.config):
            log.warning("%s", warning)

    def take_earlier(self) -> list[Passage]:
        """The turns before its text, once."""
        passages: list[Passage] = []
        # An untranslated turn's pronouns need the turns before it, but one can't go back for ever.
        for turn in self._earlier[-4 * self.history.size :]:
            if isinstance(turn, str):
                passages += map(Passage, turn.splitlines())
            else:
                passages.append(Passage(" ".join(turn[0].split()), target=turn[1]))
        self._earlier = ()
        for passage in passages:
            passage.line = 0
        return passages

    def decisions(self, document: int) -> Decisions:
        """With no context, each call gives new ones, so that each sentence decides for itself."""
        if self.history.size and self._decisions and self._decisions[0] == document:
            return self._decisions[1]
        formality = self.options.formality
        if formality == "auto" and not self.history.size:
            formality = "free"
        config, is_word = self.engine.config, self.engine.vocabulary.has_word
        languages = (config.source_language, config.target_language)
        decisions = Decisions(languages, config.hints, is_word, formality, self.options.glossary)
        self._decisions = document, decisions
        return decisions

    def note_level(self, passage: Passage, address: str) -> None:
        level = Level(self.name, passage.line, "formal" if address == "formal" else "informal")
        if (
            self.report
            and self.report.is_kept
            and address
            and passage.line
            and self._noted != passage.document
        ):
            self.report.levels.append(level)
            self._noted = passage.document

    def note_cues(self, sources: Sequence[Caption], targets: Sequence[Caption]) -> None:
        """Those that break a limit. One that is as it was is no fault of the translation."""
        unchanged = {(cue.begins, cue.text) for cue in sources}
        changed = [cue for cue in targets if (cue.begins, cue.text) not in unchanged]
        for cue, source, message in check_subtitles(sources, changed, self.options.limits):
            source = source or cue
            self.note(Passage("", source.line), "subtitles", message, source.text, cue.text)

    def note(
        self, passage: Passage, rule: str, message: str, source: str, translation: str
    ) -> None:
        """Tell the user of a line that a person should look at."""
        if not passage.line:  # an earlier turn, whose translation nobody sees
            return
        note = Note(self.name, passage.line, passage.id, rule, message, source, translation)
        if self.report is not None:
            self.report.add(note)
        if self.report is None or self.report.counts.total() <= SHOWN:
            log.warning("%s: %s", note.place, message)
