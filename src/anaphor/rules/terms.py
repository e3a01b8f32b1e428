"""A glossary's term or a name that is missing from the translation.

It looks for stems, so it passes a wrong ending. It flags a term that a pronoun rightly replaced.
"""

from collections.abc import Iterator

from anaphor.discourse.terms.forms import TargetForms
from anaphor.languages import load_language
from anaphor.model.inputs import Constraints, SourceSentence
from anaphor.rules.violation import Violation
from anaphor.text.folding import fold, is_present


class TermsRule:
    def __init__(self, source_language: str, target_language: str) -> None:
        self.forms = TargetForms(load_language(target_language))

    def __call__(self, sentence: SourceSentence, translation: str) -> Iterator[Violation]:
        hints = [hint for hint in sentence.hints if hint.kind in ("term", "name")]
        folded = fold(translation) if hints else ""
        for start, end, kind, value in hints:
            required = self.forms.required(value) if kind == "term" else ((fold(value).rstrip(),),)
            if not all(is_present(stems, folded) for stems in required):
                source = sentence.text[start:end]
                wanted = f'should be "{value}"' if kind == "term" else "should stay as it is"
                yield Violation("terms", f'"{source}" {wanted}', remedy=Constraints(required))
