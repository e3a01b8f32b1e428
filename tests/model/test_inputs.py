"""How much context a model is given."""

from dataclasses import replace

from checkpoints import random_model

from anaphor.model.inputs import Inputs


def test_earlier_sentences_share_a_budget_but_the_nearest_may_exceed_it():
    model = random_model(context=3)
    size = len(model.vocabulary.encode(short := "the lamp is old.", "source")[0]) + 1
    inputs = Inputs(replace(model.config, context_tokens=2 * size), model.vocabulary)
    assert inputs.reach([]) == 0
    assert inputs.reach([short] * 5) == 2
    assert inputs.reach([short, short * 4]) == 1
    assert inputs.reach([short, short * 99]) == 0
    assert inputs.reach([short] * 2, [short, short * 99]) == 0
    assert Inputs(model.config, model.vocabulary).reach(["a"] * 5) == 3
