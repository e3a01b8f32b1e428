"""`formality` and `glossary` in requests, over a fake engine."""

import pytest
from fakes import HintedEngine
from serving import fetch, post, running, upload


@pytest.fixture(scope="module")
def server():
    with running(HintedEngine()) as address:
        yield address


def test_a_text_and_a_file_take_a_level_and_a_glossary(server):
    text, glossary = "I gave you the lamp, which is old.", {"lamp": "Funzel"}
    expected = "I gave du the Funzel, which is old."
    answer = post(f"{server}/translate", q=text, formality="informal", glossary=glossary)
    assert answer == (200, {"translatedText": expected})
    fields = {"formality": "informal", "glossary": '{"lamp": "Funzel"}'}
    _, answer = upload(f"{server}/translate_file", "a.txt", text.encode(), **fields)
    assert fetch(answer["translatedFileUrl"])[2].decode() == expected


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"formality": "more"}, "formality must be one of"),
        ({"glossary": ["lamp"]}, "glossary must be an object of strings"),
        ({"glossary": '"terms.tsv"'}, "glossary must be an object of strings"),
        ({"glossary": {"lamp": " "}}, "a term on both sides"),
    ],
)
def test_bad_ones_are_refused(server, fields, cause):
    status, answer = post(f"{server}/translate", q="A lamp.", **fields)
    assert status == 400 and cause in answer["error"]
