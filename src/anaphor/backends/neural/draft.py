"""Chooses a sentence's translation, made without context, among the results of a search."""

from collections.abc import Sequence
from dataclasses import dataclass

from anaphor.backends.neural.capitals import with_opening_capital
from anaphor.model.config import ModelConfig
from anaphor.rules.guard import doubt, find_fault
from anaphor.rules.table import judge
from anaphor.text.finding import Finding
from anaphor.text.hints import SourceSentence
from anaphor.text.quotes import join_elisions
from anaphor.text.sentences import ends_sentence
from anaphor.translation.typography import set_typography

FRAGMENT_WORDS = 6


@dataclass
class Draft:
    text: str | None = None
    doubtful: bool = True
    reason: str = ""  # why there is no text
    written: str = ""  # as the model wrote it, if in one piece
    findings: Sequence[Finding] = ()
    source: SourceSentence | None = None  # if it was drafted with more hints than its segment has

    @property
    def faults(self) -> tuple[bool, bool, int]:
        """Rank drafts: the better one has the lesser value."""
        return self.text is None, self.doubtful, sum(v.can_mend for v in self.findings)

    @property
    def as_context(self) -> str:
        return self.written or self.text or ""

    def breaks(self, rule: str) -> bool:
        return any(v.rule == rule and v.can_mend for v in self.findings)


class Chooser:
    def __init__(self, config: ModelConfig) -> None:
        self.languages = config.source_language, config.target_language
        self.language = config.target_language
        # Without hints for names, a name would be lost with its capital.
        self.lowers_capitals = "name" in config.hints

    def judge(self, sentence: SourceSentence, text: str) -> list[Finding]:
        return judge(sentence, text, self.languages)

    def choose(self, sentence: SourceSentence, candidates: Sequence[str]) -> Draft:
        """Return the best candidate that is sound, and if possible beyond doubt and within the
        rules."""
        is_open = not ends_sentence(sentence.text)
        is_part = sentence.is_part or (is_open and sentence.text.count(" ") < FRAGMENT_WORDS)
        expected, best = sentence.spelt("term"), Draft(reason="the result never ended")
        for rank, written in enumerate(candidates):
            candidate = join_elisions(written, self.language)
            if self.lowers_capitals:
                candidate = with_opening_capital(sentence.text, candidate)
            drops_stop = is_part and is_open and not candidate.rstrip().endswith("..")
            text = candidate.rstrip().removesuffix(".") if drops_stop else candidate
            text = set_typography(sentence.text, text, self.languages)
            if reason := find_fault(sentence, text, self.languages):
                best.reason = best.reason if rank else reason
                continue
            is_doubtful = doubt(expected, text, is_part=is_part)
            draft = Draft(text, is_doubtful, "", candidate, self.judge(sentence, text))
            best = min(best, draft, key=lambda draft: draft.faults)
            if not any(best.faults):
                break
        return best
