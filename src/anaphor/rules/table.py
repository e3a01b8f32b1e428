"""The rules that judge one sentence and need no model."""

from functools import cache

from anaphor.rules.address import AddressRule
from anaphor.rules.terms import TermsRule
from anaphor.rules.untranslated import UntranslatedRule
from anaphor.rules.values import ValuesRule
from anaphor.rules.violation import Rule


@cache
def sentence_rules(source_language: str, target_language: str) -> dict[str, Rule]:
    languages = (source_language, target_language)
    return {
        "values": ValuesRule(*languages),
        "address": AddressRule(*languages),
        "terms": TermsRule(*languages),
        "untranslated": UntranslatedRule(*languages),
    }
