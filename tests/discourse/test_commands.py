"""A command with no pronoun shows its level by its verb."""

import re

import pytest

from anaphor.discourse.address import address_reader
from anaphor.rules.address import AddressRule
from anaphor.text.hints import SourceSentence


@pytest.mark.parametrize(
    ("language", "source", "target", "verb"),
    [
        ("de", "Come on, Jo.", "Komm schon, Jo.", "Komm"),
        ("de", "Please wait.", "Bitte warte.", "warte"),
        ("de", "Jo, close the door.", "Jo, schließ die Tür.", "schließ"),
        ("de", "Wait, I know.", "Warte, ich weiß es.", "Warte"),
        ("de", "Buy a hat.", "Kauf einen Hut.", "Kauf"),
        ("de", "Tell me.", "Sagt mir das.", "Sagt"),
        ("de", "Go on.", "Geht Sie weiter.", "Geht"),
        ("de", "Call before you go.", "Bevor Sie gehen, rufen Sie an.", None),
        ("de", "Stop, I say.", "Halt, sage ich.", None),
        ("de", "Enter a number.", "Bitte eine Zahl eingeben.", None),
        ("de", "Don't matter.", "Aber es ist egal.", None),
        ("de", "Open the file", "Datei öffnen", None),
        ("de", "Have fun!", "Viel Spaß!", None),
        ("de", "I hear him.", "Höre ihn.", None),
        ("fr", "Give me the key.", "Donne-moi la clé.", "Donne-moi"),
        ("fr", "Don't say that.", "Ne dis pas ça.", "dis"),
        ("fr", "Give me the key.", "Donnez-moi la clé.", None),
        ("fr", "Don't talk to him.", "Ne lui parlez pas.", None),
        ("fr", "Follow the focus", "Suivre le focus", None),
        ("es", "Give me the key.", "Dame la llave.", None),
    ],
)
def test_an_informal_verb_is_a_finding_under_formal_address_only(language, source, target, verb):
    rule = AddressRule("en", language)
    found = [own.message for own in rule(SourceSentence(source, address="formal"), target)]
    assert found == ([f'"{verb}" is not formal'] if verb else [])
    if verb and "Sie" not in target:
        assert not list(rule(SourceSentence(source, address="informal"), target))


@pytest.mark.parametrize(
    ("language", "informal", "formal"),
    [("de", "Warte hier.", "Warten Sie hier."), ("fr", "Reste ici.", "Restez ici.")],
)
def test_a_second_search_may_not_write_such_a_verb(language, informal, formal):
    reader = address_reader("en", language)
    barred = reader.barred("formal", "Wait here.")
    assert re.search(barred, informal) and not re.search(barred, formal)
    assert not re.search(reader.barred("formal", "It waits here."), informal)
