"""How the "it" of a sentence gets the gender of its noun's translation."""

import pytest

from anaphor import Translator
from benchmarks.mock_server import MockServer, asked, mock_german

KEY = ("I put the key in the bag.", "Ich habe den Schlüssel in die Tasche gesteckt.")


def requests(text, answer, earlier=KEY, target="de", model="mock", **options):
    """The last turn of each request, with a model that gives this answer to any question."""

    def reply(body):
        is_question = "stand for" in body["messages"][-1]["content"]
        return answer if is_question else mock_german(asked(body))

    with MockServer(reply, [model]) as server:
        translator = Translator.load(server=server.url, target=target)
        translator.translate(text, earlier=[earlier], formality="free", **options)
    return [body["messages"][-1]["content"] for body in server.bodies]


@pytest.mark.parametrize(
    ("text", "answer", "sent"),
    [
        ("It is rusty.", "key", "He is rusty."),
        ("It's torn.", "The bag.", "She's torn."),
        ("Is it heavy?", "bag", "Is she heavy?"),
        ("Then I lost it.", "key", "Then I lost him."),
        ("I have it here.", "bag", "I have her here."),
        ("I think it fits.", "key", "I think he fits."),
        ("It broke, so I hid it and its tag.", "key", "He broke, so I hid him and his tag."),
        ("It opens the box, as it is locked.", "key", "He opens the box, as it is locked."),
        ("Make it shine.", "bag", "Make it shine."),
        ("It is rusty.", "nothing", "It is rusty."),
        ("It is rusty.", "door", "It is rusty."),
        ("It is rusty.", "Sorry, I can't tell if it is the key", "It is rusty."),
    ],
)
def test_it_is_sent_as_he_or_she_if_the_model_names_a_noun(text, answer, sent):
    question, turn = requests(text, answer)[:2]
    assert KEY[0] in question and turn == f"Translate this sentence into German:\n{sent}"


def test_a_neuter_noun_changes_nothing_and_french_has_its_own_genders():
    german = ("I sold the house.", "Ich habe das Haus verkauft.")
    french = ("I sold the house.", "J'ai vendu la maison.")
    assert requests("It was old.", "house", german)[1].endswith("It was old.")
    assert requests("It was old.", "house", french, "fr")[1].endswith("She was old.")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("It is late.", {}),
        ("I doubt it.", {}),
        ("It was a trap.", {}),
        ("I can live with it.", {}),
        ("The door is shut, as it broke.", {}),
        ("It is rusty.", {"earlier": ("I agree.", "Ich stimme zu.")}),
        ("It is rusty.", {"context": 0}),
        ("It is rusty.", {"target": "es"}),
        ("It is rusty.", {"model": "Hy-MT2-7B"}),
    ],
)
def test_nothing_is_asked_where_the_answer_could_not_help(text, options):
    turns = requests(text, "key", **options)
    assert turns[0].endswith(text) and not any("stand for" in turn for turn in turns)
