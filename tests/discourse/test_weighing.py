"""The scores of rival pronouns, and the choice among them."""

import numpy as np
import pytest
from checkpoints import SOURCES, TARGETS, onnx_engine, random_model

from anaphor.backends.neural.pronouns.choices import judge_slots, rival_choices
from anaphor.backends.neural.pronouns.scores import score_rivals
from anaphor.backends.neural.pronouns.slots import Slot
from anaphor.backends.neural.pronouns.weigher import Question, Weigher
from anaphor.engine.protocol import ScoreRequest, ScoreResult
from anaphor.progress import silent
from anaphor.text.pairs import SentencePair


def test_leaving_out_the_common_start_keeps_the_differences():
    engine = onnx_engine(random_model(context=1))
    for count in (3, 11):
        rivals = [f"{TARGETS[0]} {'ist ' * i}alt" for i in range(count)]
        request = ScoreRequest(SOURCES[0], rivals, SOURCES[1:2], TARGETS[1:2])
        whole = engine.score([request], silent)[0].scores
        part = score_rivals(engine, [request])[0].scores
        assert np.diff(part) == pytest.approx(np.diff(whole), abs=1e-3)


@pytest.mark.parametrize(
    ("earlier", "read"),
    [
        (["I have a lamp.", "Here is my key.", "Look!"], 2),
        (["I have a lamp.", "Ask the old man.", "It was cheap."], 3),
        (["Hello.", "I have a lamp."], 1),
        (["Hello.", "Look!"], 2),
        ([], 0),
    ],
)
def test_context_is_read_back_to_the_nearest_sentence_that_names_a_thing(earlier, read):
    engine, requests = onnx_engine(random_model(context=3)), []
    engine.score = lambda some, _: requests.extend(some) or [ScoreResult([0.0, 0.0])]
    context = [SentencePair(source, "Satz.") for source in earlier]
    question = Question(SentencePair("It is old.", "Es ist alt."), (), context)
    Weigher(engine, own_drafts=True).costs([question], ["Er ist alt."])
    assert requests[0].source_context == earlier[len(earlier) - read :]


def test_a_gendered_form_must_beat_the_neutral_one_by_the_margin():
    forms = (("Masc", "er"), ("Masc", "ihn"), ("Fem", "sie"), ("Neut", "es"))
    slots = [Slot((0, 2), (0, 2), "es", forms, False, False, "es")]
    choices = rival_choices(slots)
    scores = [{"es": 3.0, "er": 9.0, "ihn": 2.0, "sie": 5.0}[form] for (form,) in choices]
    (plain,), (wary,) = (judge_slots(slots, choices, scores, margin) for margin in (0, 2))
    assert (plain.suggested, wary.suggested) == ("ihn", "es")
    assert set(plain.odds) == {"es", "ihn", "sie"}
    assert [plain.confidence, wary.confidence] == pytest.approx([1 / (1 + np.exp(-1))] * 2)


@pytest.mark.parametrize(("found", "suggested"), [("er", "er"), ("sie", "es")])
def test_the_margin_spares_a_draft_that_the_context_confirms(found, suggested):
    forms = (("Masc", "er"), ("Fem", "sie"), ("Neut", "es"))
    slots = [Slot((0, 2), (0, 2), found, forms, False, False, "es")]
    choices = rival_choices(slots)
    scores = [{"es": 3.0, "er": 2.0, "sie": 2.5}[form] for (form,) in choices]
    assert judge_slots(slots, choices, scores, 2)[0].suggested == suggested


def test_a_start_costs_less_than_a_sentence_that_ends_there_or_goes_on():
    engine, words = onnx_engine(random_model(context=1)), TARGETS[0].split()
    starts = [" ".join(words[:count]) for count in (1, 2)]
    open_, ended = engine.score(
        [ScoreRequest(SOURCES[0], starts, ends=ends) for ends in (False, True)], silent
    )
    assert 0 < open_.scores[0] < open_.scores[1] < ended.scores[1]
    assert open_.scores[0] < ended.scores[0]


def test_a_known_antecedent_outweighs_the_margin_but_not_a_sure_network():
    forms = (("Masc", "er"), ("Fem", "sie"), ("Neut", "es"))
    slots = [Slot((0, 2), (0, 2), "es", forms, False, False, "es")]
    choices = rival_choices(slots)
    for cost, suggested in ((1.0, "sie"), (4.0, "es")):
        scores = [{"es": 0.0, "er": 0.5, "sie": cost}[form] for (form,) in choices]
        assert judge_slots(slots, choices, scores, 1.5, ["Fem"])[0].suggested == suggested
