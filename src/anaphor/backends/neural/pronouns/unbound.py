"""An "it" or a "they" with no noun before it gets the neutral form, or else the masculine.

Training shows a model far more gendered pronouns than real text has, so alone it guesses a gender.
"""

from collections.abc import Sequence
from itertools import takewhile

from anaphor.backends.neural.pronouns.choices import apply_choice, new_opening
from anaphor.backends.neural.pronouns.history import ContextSentence
from anaphor.backends.neural.pronouns.revision import Rewrite, write_again
from anaphor.backends.neural.pronouns.slots import Slot, choosing_pronouns
from anaphor.backends.neural.pronouns.weigher import Weigher
from anaphor.engine.protocol import Engine
from anaphor.languages import load_language
from anaphor.languages.grammar import Grammar
from anaphor.text.words import split_words


def neutralise_unbound(
    engine: Engine, entries: Sequence[ContextSentence], rewrite: Rewrite
) -> None:
    """Change the unbound pronouns of the sentences that have no context, in place."""
    config = engine.config
    source = load_language(config.source_language)
    grammar = load_language(config.target_language).grammar
    if not config.context:
        return
    gendered = set(grammar.words) - set(grammar.neutral)
    choosing = choosing_pronouns(source.grammar, grammar) if grammar.forms else ()
    pronouns = {*source.grammar.neutral, *filter(source.grammar.is_only_plural, choosing)}
    unbound = {}
    for entry in entries:
        if entry.context or not any(w.lower in gendered for w in split_words(entry.target)):
            continue
        words = split_words(entry.source)
        opening = list(takewhile(lambda word: word.lower in source.words.function_words, words))
        if "," in entry.source:  # its noun may follow: "As it is old, the lamp flickers"
            del opening[1:]
        if starts := {word.start for word in opening if word.lower in pronouns}:
            unbound[entry] = starts
    if not unbound:
        return
    weigher = Weigher(engine, own_drafts=True)
    openings = {}
    for entry, found in zip(unbound, weigher.find([e.pair for e in unbound]), strict=True):
        forms = {s: _unmarked(s, grammar) for s in found.slots if s.source[0] in unbound[entry]}
        # Another gendered pronoun may stand for the same noun, and would then disagree.
        others = (slot for slot in found.slots if not forms.get(slot))
        if not all(slot.plural or slot.found == slot.neutral for slot in others):
            continue
        changed = {slot: form for slot, form in forms.items() if form not in ("", slot.found)}
        if not grammar.predicates_agree:
            entry.target = apply_choice(entry.target, [*changed], (*changed.values(),), grammar)
        elif changed:
            openings[entry] = new_opening(entry.target, *next(iter(changed.items())), grammar)
    write_again(weigher, openings, rewrite)


def _unmarked(slot: Slot, grammar: Grammar) -> str:
    """Return the form that says the least, or "" if there is none. French has no neuter, and uses
    "il"."""
    if slot.neutral or not grammar.predicates_agree:
        return slot.neutral
    first, *_ = grammar.of_number(plural=slot.plural)
    return next((form for features, form in slot.forms if features == first), "")
