"""Mending the added letters."""

from anaphor.model.spelling import respell


def test_only_a_spelling_that_nobody_knows_is_mended():
    known, added = {"Ärzte", "Öster", "Äpfel", "Öl"}, "ÄÖ"
    text = "Örztekammer, Ästerreich, Äste, Ärzte, Ä, Äl, Ökonom und Herr Öpfel"
    mended = "Ärztekammer, Österreich, Äste, Ärzte, Ä, Äl, Ökonom und Herr Öpfel"
    assert respell(text, "Mr Öpfel", added, known) == mended
