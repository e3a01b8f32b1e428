"""Where a pronoun stands when it replaces a phrase, and what else changes with it."""

import re
from dataclasses import dataclass

from anaphor.languages.grammar import Features, Forms, Grammar
from anaphor.training.data.example import MENTION, Tagged
from anaphor.training.data.parses import Parse

VERBS = ("VERB", "AUX")
_HELPERS = (
    "aux",
    "cop",
)  # how the roles of auxiliaries and copulas start, in Universal Dependencies


@dataclass(frozen=True)
class Edit:
    """Words `cut` go, and a pronoun comes in place of word `at`, or before it if that stays."""

    cut: tuple[int, ...]
    at: int
    forms: Forms
    ending: str = ""
    participle: int | None = None  # that must then agree with it

    def apply(
        self, parse: Parse, text: Tagged, features: Features, bits: int, grammar: Grammar
    ) -> Tagged:
        form = self.forms.form(features) + self.ending
        for i in sorted({*self.cut, self.at, self.participle or self.at}, reverse=True):
            start, end = parse.words[i][:2]
            if i == self.participle:
                # A missing ending shows only in what comes next, so that is marked too.
                following = re.match(r"\s*\S?", text.text[end:])
                rest = following[0] if following else ""
                new = grammar.inflect_participle(parse.form(i), features) + rest
                text = text.put(start, end + len(rest), new, bits & ~MENTION)
            elif i != self.at:
                text = text.put(parse.words[i - 1].end, end, "")
            else:
                if i not in self.cut:
                    text, end = text.put(start, start, " "), start
                opens = i == 0 or (parse.words[i - 1].tag == "PUNCT" and parse.form(i - 1) != ",")
                capital = parse.text[start].isupper() and opens
                text = text.put(start, end, form.capitalize() if capital else form, bits)
                for edit in grammar.elide(text.text, start, start + len(form)):
                    text = text.put(*edit)
        return text


def source_place(parse: Parse, start: int, case: str, grammar: Grammar) -> int | None:
    if start == 0:
        return 0
    before = parse.words[start - 1]
    if before.tag in ("PRON", "PROPN", "DET") or parse.text[before.start] in "'’":
        return None  # "give me it" and "where's it" are seldom said
    if before.role in grammar.particle_roles:
        return start - 1
    return start if case != "object" or before.tag in VERBS else None


def target_edit(
    parse: Parse, noun: int, phrase: tuple[int, ...], forms: Forms, grammar: Grammar
) -> Edit | None:
    if not grammar.objects_lead:
        at = _leading_place(parse, phrase[0], forms.case, grammar)
        return None if at is None else Edit(phrase, at, forms)
    verb = parse.words[noun].head
    first = min([verb, *_helpers(parse, verb)])
    if forms.case == "subject":
        return Edit(phrase, phrase[0], forms) if takes_subject(parse, noun) else None
    before, head = parse.words[first - 1], parse.words[verb]
    is_command = not first or parse.words[first].feature("Mood") == "Imp"
    is_crowded = before.tag == "PRON" and before.role not in grammar.in_case("subject").roles
    is_crowded |= parse.bare(first - 1) in grammar.clitics
    if head.tag != "VERB" or verb > noun or is_command or is_crowded or before.tag == "PUNCT":
        return None
    if first == verb:
        return None if head.feature("Tense") == "Past" else Edit(phrase, first, forms)
    is_perfect = all(parse.words[k].lemma == grammar.perfect for k in _helpers(parse, verb))
    return Edit(phrase, first, forms, participle=verb) if is_perfect else None


def takes_subject(parse: Parse, i: int) -> bool:
    """Whether a pronoun could be this subject: not inverted, doubled, or said to be a noun."""
    head = parse.words[i].head
    is_doubled = any(parse.form(k).startswith("-") for k in parse.children(head))
    is_first = i < min([head, *_helpers(parse, head)])
    return is_first and not is_doubled and parse.words[head].tag in (*VERBS, "ADJ")


def may_agree(parse: Parse, gone: tuple[int, ...], grammar: Grammar) -> bool:
    """Whether an adjective or a participle may agree with these words."""

    def agrees(k: int) -> bool:
        word = parse.words[k]
        if word.tag == "VERB" and word.feature("VerbForm") == "Part":
            return {parse.words[h].lemma for h in _helpers(parse, k)} != {grammar.perfect}
        return word.tag == "ADJ" and word.role not in grammar.modifier_roles

    others = (k for k in range(len(parse.words)) if k not in gone)
    return grammar.predicates_agree and any(map(agrees, others))


def _helpers(parse: Parse, i: int) -> list[int]:
    return [k for k in parse.children(i) if parse.words[k].role.startswith(_HELPERS)]


def _leading_place(parse: Parse, start: int, case: str, grammar: Grammar) -> int | None:
    """It leads the words that follow the verb and the subject."""
    subjects = grammar.in_case("subject").roles
    for at in range(start, -1, -1):
        before = parse.words[at - 1]
        if at == 0 or before.tag in ("PUNCT", "CCONJ"):
            return at if at == start and case == "subject" else None
        if before.tag in (*VERBS, "SCONJ") or before.role in subjects or not grammar.pronouns_lead:
            return at
        if before.tag == "PRON" and case == "indirect":
            return at
        if before.tag not in ("PRON", "ADV", "PART"):
            return None
    return None
