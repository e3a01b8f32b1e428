"""One sentence's rival translations, and what their scores say about each pronoun."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from anaphor.checking.slots import POLITE, Slot, Slots
from anaphor.documents.passage import patch
from anaphor.languages import Grammar

Choice = tuple[str, ...]  # a form for each slot
_MAX_RIVALS = 24


@dataclass(frozen=True)
class Verdict:
    odds: dict[str, float]  # of each form; they add up to 1
    suggested: str
    confidence: float  # that it beats the form found, or the next best if it is that one


def rivals(slots: Sequence[Slot]) -> list[Choice]:
    """What was found; each pronoun changed alone; and changed with all that share its gender.

    The last kind is needed because two wrong pronouns for one noun would support each other.
    """
    found = tuple(slot.found for slot in slots)
    alone, together = [found], []
    for i, slot in enumerate(slots):
        for gender, form in slot.forms:
            alone.append((*found[:i], form, *found[i + 1 :]))
            if form != slot.found:
                others = [_follow(other, slot, gender) for other in slots]
                together.append((*others[:i], form, *others[i + 1 :]))
    alone = list(dict.fromkeys(alone))
    return list(dict.fromkeys([*alone, *together]))[: max(len(alone), _MAX_RIVALS)]


def _follow(slot: Slot, leader: Slot, gender: str) -> str:
    if slot.plural or leader.plural or not slot.genders & leader.genders or gender in slot.genders:
        return slot.found
    return next((form for other, form in slot.forms if other == gender), slot.found)


def write(text: str, slots: Sequence[Slot], choice: Choice) -> str:
    return patch(text, ((*slot.target, form) for slot, form in zip(slots, choice, strict=True)))


def weigh(
    slots: Sequence[Slot], choices: Sequence[Choice], scores: Sequence[float]
) -> list[Verdict]:
    """`scores` are negative log-probabilities. A form is as likely as its best sentence."""
    verdicts, least = [], min(scores)
    for i, slot in enumerate(slots):
        best: dict[str, float] = {}
        for choice, score in zip(choices, scores, strict=True):
            best[choice[i]] = max(best.get(choice[i], 0.0), math.exp(least - score))
        # "sie" may be a subject or an object. Of a gender's two forms, only one can be grammatical.
        shown = {
            max((form for g, form in slot.forms if g == gender), key=best.__getitem__)
            for gender, _ in slot.forms
        }
        total = sum(best[form] for form in shown)
        odds = {form: best[form] / total for form in best if form in shown}
        first, *rest = sorted(odds, key=lambda form: (-odds[form], form != slot.found))
        beaten = odds[slot.found] if first != slot.found else odds[rest[0]] if rest else 0.0
        verdicts.append(Verdict(odds, first, odds[first] / (odds[first] + beaten)))
    return verdicts


def repair(
    text: str, found: Slots, verdicts: Sequence[Verdict], flags: Sequence[bool], grammar: Grammar
) -> Choice | None:
    """The flagged words changed, with the possessives that must agree. None if that is not sure."""
    slots = found.slots
    choice = [
        v.suggested if flag else s.found for s, v, flag in zip(slots, verdicts, flags, strict=True)
    ]
    for slot, verdict, flag in zip(slots, verdicts, flags, strict=True):
        if not flag or slot.possessive or POLITE in slot.genders:
            continue
        new = {gender for gender, form in slot.forms if form == verdict.suggested}
        if any(genders & slot.genders and not genders & new for genders in found.strays):
            return None
        following = re.match(r",\s+(\w+)", text[slot.target[1] :])
        if following and following[1].lower() in grammar.relatives:
            return None  # "er, der ..." would need its clause rewritten
        for i, (other, opinion) in enumerate(zip(slots, verdicts, strict=True)):
            shares = other.genders & slot.genders and not other.plural and not flags[i]
            if not shares or other.genders & new:
                continue
            # It may stand for the same noun. The model must be clear on whether it does.
            if other.possessive and opinion.suggested == _follow(other, slot, min(new)):
                choice[i] = opinion.suggested
            elif opinion.suggested != other.found:
                return None
    return tuple(choice)
