"""The pronoun rule, on the shipped model."""

import pytest


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        (
            "I have a new table. It is very big.",
            "Ich habe einen neuen Tisch. Es ist sehr groß.",
            "Ich habe einen neuen Tisch. Er ist sehr groß.",
        ),
        (
            "Where is the key? I have lost it.",
            "Wo ist der Schlüssel? Ich habe es verloren.",
            "Wo ist der Schlüssel? Ich habe ihn verloren.",
        ),
        (
            "Here is the bottle. Can you open it?",
            "Hier ist die Flasche. Können Sie ihn öffnen?",
            "Hier ist die Flasche. Können Sie sie öffnen?",
        ),
        (
            "The city is growing. It has lost its charm.",
            "Die Stadt wächst. Es hat seinen Charme verloren.",
            "Die Stadt wächst. Sie hat ihren Charme verloren.",
        ),
        (
            "The children sleep, because they are tired.",
            "Die Kinder schlafen, weil Sie müde sind.",
            "Die Kinder schlafen, weil sie müde sind.",
        ),
        (
            "Take the coat. It is raining.",
            "Nimm den Mantel. Er regnet.",
            "Nimm den Mantel. Es regnet.",
        ),
        (
            "WHERE IS THE LAMP? IT IS BROKEN.",
            "WO IST DIE LAMPE? ER IST KAPUTT.",
            "WO IST DIE LAMPE? SIE IST KAPUTT.",
        ),
    ],
)
def test_errors_are_mended_and_right_text_is_left(translator, source, wrong, right):
    assert translator.check(source, wrong).fixed == right
    review = translator.check(source, right)
    assert review.pronouns and not review.flagged and review.fixed == right


def test_pronouns_of_people_are_not_examined(translator):
    source = ["She says that you know him.", "He knows that it is late."]
    target = ["Sie sagt, dass Sie ihn kennen.", "Er weiß, dass es spät ist."]
    assert [(f.line, f.found) for f in translator.check(source, target).pronouns] == [(2, "es")]
