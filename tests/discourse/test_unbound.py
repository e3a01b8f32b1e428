"""An "it" with no noun before it."""

from dataclasses import replace

import pytest
from fakes import FakeEngine, translate


@pytest.mark.parametrize(
    ("source", "draft", "wanted"),
    [
        ("It is broken.", "Er ist kaputt.", "Es ist kaputt."),
        ("But it's late.", "Aber sie ist spät.", "Aber es ist spät."),
        ("Is it far?", "Ist er weit?", "Ist es weit?"),
        ("The key is here, but it is bent.", "Der Schlüssel ist hier, aber er ist krumm.", None),
        ("As it is old, the lamp flickers.", "Da sie alt ist, flackert die Lampe.", None),
        ("She is late.", "Sie ist spät.", None),
        ("They are late.", "Sie sind spät.", None),
    ],
)
def test_it_gets_no_gender(source, draft, wanted):
    assert translate(source, change=lambda _: draft) == (wanted or draft)


def test_a_baseline_keeps_its_own_choice():
    engine = FakeEngine(lambda _: "Er ist kaputt.")
    engine.config = replace(engine.config, context=0)
    assert translate("It is broken.", engine=engine) == "Er ist kaputt."
