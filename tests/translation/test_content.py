"""A hint never costs content."""

import pytest
from fakes import HintedEngine, translate

from anaphor.discourse.terms.files import load_glossary
from anaphor.model.inputs import constraints_of

SOURCE = "Sorry about the short notice."


def told(hinted, plain):
    return HintedEngine(lambda s: [hinted if s.address or s.hints else plain])


@pytest.mark.parametrize(
    ("hinted", "plain", "wins"),
    [
        ("Sorry, bitte verzeihen Sie mir das.", "Sorry für die short notice.", "plain"),
        ("Sorry.", "Sorry für die short notice.", "plain"),
        ("Sorry, bitte verzeihen Sie mir das.", "Sorry, das tut mir sehr leid.", "hinted"),
        ("Sorry, verzeihen Sie die short notice.", "Sorry für die short notice.", "hinted"),
    ],
)
def test_a_hinted_draft_that_drops_what_the_plain_one_has_is_refused(hinted, plain, wins):
    result = translate(SOURCE, engine=told(hinted, plain), formality="formal")
    assert result == {"plain": plain, "hinted": hinted}[wins]


def test_the_plain_draft_may_not_show_the_wrong_level():
    engine = told("Sorry.", "Sorry für die short notice.")
    translate(SOURCE, engine=engine, formality="formal")
    assert "dich" in constraints_of(engine.sentences[-1]).barred


def test_a_draft_of_the_usual_length_is_not_made_twice():
    engine = told("Entschuldigung für die kurze Frist.", "")
    translate(SOURCE, engine=engine, formality="formal")
    assert len(engine.sentences) == 1


@pytest.mark.parametrize(("hinted", "stays"), [("Short Frist.", True), ("Frist.", False)])
def test_a_term_gives_way_only_to_two_words(hinted, stays):
    engine, glossary = told(hinted, "Sorry für die short Zeit."), {"notice": "Frist"}
    result = translate(SOURCE, engine=engine, glossary=load_glossary(glossary, "en", "de"))
    assert (result == hinted) is stays
