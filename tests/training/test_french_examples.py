"""Where a French pronoun goes when it replaces a phrase, and what changes with it."""

import pytest

from anaphor.languages import load_language
from anaphor.training.data.example import Tagged
from anaphor.training.data.parses import Parse, Word
from anaphor.training.data.pronouns.placing import may_agree, target_edit

GRAMMAR = load_language("fr").grammar
LEMMAS = {"ai": "avoir", "a": "avoir", "est": "être"}
PARTICIPLE = "Tense=Past|VerbForm=Part"


def parsed(text, analysis):
    """Each word of the analysis is form/tag/role/head."""
    words, end = [], 0
    for form, tag, role, head in (item.split("/") for item in analysis.split()):
        start, features = text.index(form, end), PARTICIPLE if tag == "PART" else ""
        end, tag = start + len(form), "VERB" if features else tag
        words.append(Word(start, end, LEMMAS.get(form, form), tag, role, int(head), features))
    return Parse(text, words)


SAW = parsed(
    "J'ai vu le mur.",
    "J'/PRON/nsubj/2 ai/AUX/aux:tense/2 vu/PART/ROOT/2 le/DET/det/4 mur/NOUN/obj/2",
)
TAKE = parsed("Je prends le sac.", "Je/PRON/nsubj/1 prends/VERB/ROOT/1 le/DET/det/3 sac/NOUN/obj/1")
FULL = parsed(
    "Si le sac est plein.",
    "Si/SCONJ/mark/4 le/DET/det/2 sac/NOUN/nsubj/4 est/AUX/cop/4 plein/ADJ/ROOT/4",
)
GAVE = parsed(
    "Il m'a rendu le sac.",
    "Il/PRON/nsubj/3 m'/ADP/iobj/3 a/AUX/aux:tense/3 rendu/PART/ROOT/3 le/DET/det/5 sac/NOUN/obj/3",
)


@pytest.mark.parametrize(
    ("parse", "noun", "case", "features", "expected", "is_bound"),
    [
        (SAW, 4, "object", "Fem Sing", "Je l'ai vue.", False),
        (SAW, 4, "object", "Masc Plur", "Je les ai vus.", False),
        (TAKE, 3, "object", "Fem Sing", "Je la prends.", False),
        (FULL, 2, "subject", "Masc Sing", "S'il est plein.", True),
        (GAVE, 5, "object", "Masc Sing", None, False),
    ],
)
def test_a_phrase_becomes_its_pronoun(parse, noun, case, features, expected, is_bound):
    phrase, text = (noun - 1, noun), Tagged(parse.text, bytes(len(parse.text)))
    edit = target_edit(parse, noun, phrase, GRAMMAR.in_case(case), GRAMMAR)
    assert (edit and edit.apply(parse, text, features, 0, GRAMMAR).text) == expected
    assert may_agree(parse, phrase, GRAMMAR) == is_bound
