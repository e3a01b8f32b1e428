"""An "it" with no noun before it gets the neutral form.

Training shows a model far more gendered pronouns than real text has, so alone it guesses a gender.
"""

from collections.abc import Sequence
from itertools import takewhile

from anaphor.discourse.history import Entry
from anaphor.discourse.pronouns.choices import apply_choice
from anaphor.discourse.pronouns.weigher import Weigher
from anaphor.discourse.words import split_words
from anaphor.engine.protocol import Engine
from anaphor.languages import load_language


def neutralise_unbound(engine: Engine, entries: Sequence[Entry]) -> None:
    """Changes those of the entries that have no context in place."""
    config = engine.config
    source, target = load_language(config.source_language), load_language(config.target_language)
    if not config.context or target.grammar.predicates_agree:
        return
    gendered = set(target.grammar.words) - set(target.grammar.neutral)
    unbound = {}
    for entry in entries:
        if entry.context or not any(w.lower in gendered for w in split_words(entry.target)):
            continue
        words = split_words(entry.source)
        opening = list(takewhile(lambda word: word.lower in source.words.function_words, words))
        if "," in entry.source:  # its noun may follow: "As it is old, the lamp flickers"
            del opening[1:]
        if starts := {word.start for word in opening if word.lower in source.grammar.neutral}:
            unbound[entry] = starts
    if not unbound:
        return
    weigher = Weigher(engine, own_drafts=True)
    for entry, found in zip(unbound, weigher.find([e.pair for e in unbound]), strict=True):
        slots = [slot for slot in found.slots if slot.neutral and slot.source[0] in unbound[entry]]
        # Another gendered pronoun may stand for the same noun, and would then disagree.
        if all(slot in slots or slot.plural or slot.found == slot.neutral for slot in found.slots):
            choice = tuple(slot.neutral for slot in slots)
            entry.target = apply_choice(entry.target, slots, choice, target.grammar)
