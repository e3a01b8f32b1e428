"""All that a caller can choose for one check."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from anaphor.checking.threshold import as_share
from anaphor.discourse.address import check_formality
from anaphor.discourse.terms.glossary import Glossary
from anaphor.errors import AnaphorError
from anaphor.rules.subtitles import Limits

RULES = ("pronouns", "values", "address", "terms", "untranslated", "subtitles")


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    rules: tuple[str, ...] | None = None  # None checks pronouns, and gives only them in JSON
    formality: str = "auto"
    glossary: Glossary | None = None
    keep: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
    threshold: float | None = None  # by default the model's own
    context: int | None = None

    def __post_init__(self) -> None:
        as_share(self.threshold or 0)
        check_formality(self.formality)

    def runs(self, rule: str) -> bool:
        return rule in (self.rules or ("pronouns",))


def parse_rules(rules: str | Iterable[str] | None) -> tuple[str, ...] | None:
    """From names in a list, or with commas between them."""
    if rules is None:
        return None
    listed = rules if isinstance(rules, str) else ",".join(map(str, rules))
    names = listed.replace(",", " ").split()
    for name in names or [""]:
        if name not in (*RULES, "all"):
            raise AnaphorError(f"unknown rule {name!r:.30}; use {', '.join(RULES)} or all")
    return tuple(rule for rule in RULES if rule in names or "all" in names)
