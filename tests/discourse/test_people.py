"""Which nouns get a gender hint. Each case is written as the fake engine shows its hints."""

import re

import pytest
from fakes import HintedEngine, hinted, neural
from hypothesis import given
from hypothesis import strategies as st

from anaphor.translation.options import Options
from anaphor.translation.sources import translate_text


def plain(text):
    return re.sub(r":Fem|:Masc|[<>]", "", text)


@pytest.mark.parametrize(
    "text",
    [
        "The pilot:Fem landed. She was tired. Later the pilot:Fem slept.",
        "The nurse:Masc knocked. He had my results.",
        "Tom phoned the doctor:Fem. She came at once.",
        "The lawyer:Fem was late because her train broke down.",
        "Our new manager:Fem starts on Monday. Please welcome her.",
        "Our designer:Fem, Julia Stone, will call.",
        "Julia Weber, our designer:Fem, will call.",
        "As a teacher:Fem, she is strict.",
        "My sister is a doctor:Fem and my brother is a nurse:Masc.",
        "She studied in Graz. Novak:Fem became a writer:Fem and translator:Fem.",
        "She won twice. The singer:Fem lives in Graz.",
        "They chose her as their leader:Fem.",
        "She left. As a teacher:Fem, Novak's aim was clear.",
        "Her work as a teacher:Fem was praised.",
        "She won. They say that Novak:Fem is both a painter:Fem and a poet:Fem.",
        "She won. It was the author:Fem's first book.",
        "After the 1980 Olympics, she left. Novak:Fem became a dentist:Fem.",
        "A female pilot landed. The pilot:Fem slept.",
        "Laura Weber\nHead:Fem of design",
        "The doctor:Fem came. She left. The other doctor stayed.",
        "The doctor:Fem came. She left. The doctor:Masc said that he had no time.",
    ],
)
def test_a_noun_takes_the_gender_that_the_document_shows(text):
    assert plain_names(hinted(plain(text))) == text


def plain_names(text):
    return re.sub("[<>]", "", text)


@pytest.mark.parametrize(
    "text",
    [
        "The doctor came at noon.",
        "She went to the clinic. The doctor was late.",
        "The doctor examined her.",
        "Anna phoned the doctor. She was worried.",
        "The driver must show his or her licence.",
        "She is looking for a teacher.",
        "She thinks I am a teacher.",
        "The driver stopped. A woman got in. She paid the driver.",
        "The doctor came. It rained. It was dark. Nobody spoke. Time passed. She left.",
    ],
)
def test_with_no_evidence_nothing_is_forced(text):
    assert hinted(text) == text


def test_evidence_stops_at_a_documents_end_and_with_no_context():
    lines = ["The doctor came.", "She left."]
    for options in (Options(docids=["a", "b"]), Options(context=0)):
        assert translate_text(neural(HintedEngine()), lines, options) == lines


def test_an_earlier_turn_is_evidence():
    earlier = [("The judge said she was busy.", "Die Richterin sagte, sie sei beschäftigt.")]
    assert hinted("The judge left.", earlier=earlier) == "The judge:Fem left."


WORDS = "the a as and , . ( ) 's was she her he him doctor singer Anna Novak Mrs Will May in of I"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=14))
def test_any_order_of_words_is_read_and_only_hinted(words):
    text = " ".join(words).replace(" 's", "'s")
    assert re.findall(r"\w+", plain(hinted(text)).lower()) == re.findall(r"\w+", text.lower())
