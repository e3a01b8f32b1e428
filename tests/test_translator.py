"""The public class, with the shipped models on real text."""

import re
from concurrent.futures import ThreadPoolExecutor

import pysubs2
import pytest
from conftest import ROOT

from anaphor import Translator
from anaphor.model.catalogue import DEFAULT_MODEL


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The doctors in Austria buy oil.", ["Ärzte", "Österreich", "Öl"]),
        ("He flew from Austria to Egypt.", ["Österreich", "Ägypten"]),
        ("Open the window.", ["Öffne"]),
        ("The dog sleeps. The cat eats. The bird sings.", ["Hund", "Katze", "Vogel"]),
        ("THE DOOR IS CLOSED", ["DIE TÜR IST"]),
        ("Ms. Dvořák paid ¥300 for 10⁶ grains of rice 🍚", ["Dvořák", "¥300", "10⁶", "Reis", "🍚"]),
        ("Dear {{name}}, your order %1$s costs ${sum}.", ["{{name}}", "%1$s", "${sum}", "kostet"]),
        ("Send the file to me@example.org or run `ls -l`.", ["me@example.org", "`ls -l`", "Datei"]),
    ],
)
def test_what_must_come_out(translator, caplog, text, words):
    result = translator.translate(text)
    assert [result.count(word) for word in words] == [1] * len(words), result
    assert not caplog.records


@pytest.mark.parametrize(
    ("lines", "starts"),
    [
        (["I have a new lamp.", "It is big.", "It was cheap.", "It is red.", "It is old."], "Sie"),
        (["Here is the key.", "It is very small."], "Er"),
        (["She gave me a book.", "It is very old."], "Es"),
        (["I bought a bag.", "It is snowing."], "Es"),
    ],
)
def test_pronouns_agree_along_a_chain(translator, lines, starts):
    assert {line.split()[0] for line in translator.translate(lines)[1:]} == {starts}


def test_an_antecedent_three_sentences_back(translator):
    text = "We saw the bridge. I was tired. Nobody spoke. It was built in 1900."
    assert "Sie wurde" in translator.translate(text)


def test_context_stops_where_it_is_told_to(translator):
    lines = ["I have a new lamp.", "It was cheap."]
    alone = translator.translate(lines[1])
    assert translator.translate(lines)[1] != alone
    assert translator.translate(lines, context=0)[1] == alone
    assert translator.translate(lines, docids=["a", "b"])[1] == alone


@pytest.mark.parametrize(
    ("noun", "translation", "pronoun"),
    [
        ("car", "einen neuen Wagen", "Er "),
        ("car", "ein neues Auto", "Es "),
        ("computer", "einen neuen Rechner", "Er "),
        ("computer", "ein neues Gerät", "Es "),
    ],
)
def test_the_gender_is_that_of_the_earlier_translation(translator, noun, translation, pronoun):
    earlier = [(f"I have a new {noun}.", f"Ich habe {translation}.")]
    assert translator.translate("It is very fast.", earlier=earlier).startswith(pronoun)


def test_the_default_model():
    assert DEFAULT_MODEL == "en-de-base"
    key, pronoun = Translator.load().translate(["Here is the key.", "It is very small."])
    assert "Schlüssel" in key and pronoun.startswith("Er ist ")


def test_a_file_takes_earlier_turns(translator, tmp_path):
    (tmp_path / "a.txt").write_text("It is very fast.\n")
    for translation, pronoun in (("einen neuen Rechner", "Er "), ("ein neues Gerät", "Es ")):
        earlier = [("I have a new computer.", f"Ich habe {translation}.")]
        output = translator.translate_file(tmp_path / "a.txt", tmp_path / "b.txt", earlier=earlier)
        assert output.read_text("utf-8").startswith(pronoun)


def test_the_demo_has_each_of_its_mentions_right(translator):
    letter = (ROOT / "examples" / "letter.txt").read_text("utf-8")
    result = translator.translate(letter, glossary=ROOT / "examples" / "terms.tsv")
    for words in ("Die Pilotin", "die Kähne", "du die Laterne", "? Sie ist", "19:15", "Hope"):
        assert words in result


@pytest.mark.parametrize(
    ("formality", "words"), [("formal", "Haben Sie Ihren"), ("informal", "Hast du deinen")]
)
def test_formality(translator, formality, words):
    assert words in translator.translate("Have you found your key?", formality=formality)


def test_kept_terms(translator):
    assert "Blue House" in translator.translate("We live in the Blue House.", keep=["Blue House"])


def test_markup_follows_its_words_when_they_move(translator):
    result = translator.translate("I have <b>sold</b> the <i>old house</i>.", format="html")
    assert result == "Ich habe das <i>alte Haus</i> <b>verkauft</b>."


def test_a_very_long_sentence_keeps_every_number(translator):
    text = ", and ".join(f"on day {i} the crew cleaned the deck" for i in range(101, 141)) + "."
    assert re.findall(r"\d+", translator.translate(text)) == [str(i) for i in range(101, 141)]


def test_subtitles_as_another_reader_sees_them(translator, tmp_path):
    source = ROOT / "examples" / "harbour.srt"
    output = translator.translate_file(source, tmp_path / "out.srt")
    before, after = (pysubs2.load(str(path)) for path in (source, output))
    assert [(cue.start, cue.end) for cue in after] == [(cue.start, cue.end) for cue in before]
    assert "Kapitän" in after[0].text
    assert [line[:2] for line in after[2].plaintext.split("\n")] == ["- ", "- "]
    assert all(len(line) <= 42 for cue in after for line in cue.plaintext.split("\n"))


def test_the_classifier_finds_mentions(translator):
    text = "She sold the old boat to Kowalski for 500 euros."
    (spans,) = translator.mentions([text])
    assert [text[a:b] for a, b in spans] == ["She", "boat", "Kowalski", "500", "euros"]


def test_threads_may_share_a_translator(translator):
    texts = [f"Room {i} is empty. " * i for i in range(1, 7)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(translator.translate, texts)) == translator.translate(texts)
