"""The shipped French model on real text. In int8 throughout, so that it is prepared only once."""

import pytest

from anaphor import Translator


@pytest.fixture(scope="module")
def french():
    return Translator.load(target="fr-CA", precision="int8")


def test_pronouns_and_their_adjectives_follow_the_noun(french):
    lines = ["Where are the bottles?", "They are full.", "Here is the glass.", "It is clean."]
    translated = french.translate(lines)
    assert translated[:2] == ["Où sont les bouteilles\u00a0?", "Elles sont pleines."]
    assert translated[3] == "Il est propre."


@pytest.mark.parametrize(("formality", "word"), [("formal", "votre"), ("informal", "ton")])
def test_address(french, formality, word):
    assert f"{word} passeport" in french.translate("Where is your passport?", formality=formality)


def test_people_terms_values_and_added_letters(french):
    text = "The director is my sister. The tank costs $1,250.50. It is empty."
    result = french.translate(text, glossary={"tank": "cuve"}).replace("\u00a0", " ")
    assert all(part in result for part in ("directrice", "sœur", "La cuve", "250,50 $. Elle"))


def test_check_finds_a_pronoun_and_an_address(french, caplog):
    source = "I bought two chairs. They work well. Do you want them?"
    wrong = "J'ai acheté deux chaises. Ils fonctionnent bien. Tu les veux\u00a0?"
    review = french.check(source, wrong, rules="all", formality="formal")
    assert [finding.rule for finding in review.findings] == ["pronouns", "address"]
    assert "Elles fonctionnent" in review.fixed and not caplog.records
