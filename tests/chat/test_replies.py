"""What is taken from a model's reply, and what is refused."""

import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anaphor import Translator
from anaphor.backends.chat.replies import ReplyReader
from anaphor.text.hints import SourceSentence
from anaphor.text.marks import PLACEHOLDERS
from anaphor.text.pairs import SentencePair
from anaphor.translation.back_end import Candidate, Rejection, Request
from anaphor.translation.guessing import find_words
from benchmarks.mock_server import MockServer, asked

SOURCE, TARGET = "The ferry is late again today.", "Die Fähre hat heute wieder Verspätung."


def read(reply, source=SOURCE, languages=("en", "de"), **fields):
    return ReplyReader(languages).read(Request(SourceSentence(source), **fields), reply)


@pytest.mark.parametrize(
    "reply",
    [
        "Sure! Here is the translation:\n\n{}",
        "Here is the German translation: {}",
        "Hier ist die Übersetzung:\n{}",
        "German: {}",
        "**Deutsch:** {}",
        "English: The ferry is late again today.\nGerman: {}",
        '"{}"',
        "```text\n{}\n```",
        "{}\n\nNote: ferries are feminine in German.",
        "{}\n\nLet me know if you need more!",
        "It is about a ship.</think>{}<|im_end|>",
    ],
)
def test_talk_that_stands_apart_is_dropped(reply):
    assert read(reply.format(TARGET))[:3] == (TARGET, (), "")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("I'm sorry, but I can't assist with that.", "declined"),
        ("Dabei kann ich leider nicht helfen.", "declined"),
        ("Das kann ich nicht übersetzen.", "talked about translating"),
        (f"Sure! {TARGET}", "chatter"),
        (f"{TARGET}\nDie Fähre ist heute wieder spät dran.", "several lines"),
        ("Die Fähre ist spät. / Die Fähre verspätet sich.", "alternatives"),
        (f"{TARGET} (The ferry is late again today.)", "a note"),
        (f"{TARGET} Ich hoffe, das hilft!", "went on"),
        ("<think>The user wants German", "thinking"),
        (SOURCE, "a copy"),
        ("The ferry has been delayed once more.", "not in German"),
        ("Le ferry est encore en retard aujourd'hui.", "not in German"),
        ("渡轮今天又晚点了。", "not in German"),
        ("Die Fähre hat heute wieder 延迟.", "not in German"),
        ("Die Fähre\x00 hat Verspätung.", "not text"),
        ("Die Fähre \ud800 hat Verspätung.", "not text"),
        ("Die <x1/> hat heute wieder Verspätung.", "invented"),
        ("sehr " * 9, "repeated itself"),
        ("…", "empty"),
    ],
)
def test_a_reply_that_is_no_translation_is_refused(reply, cause):
    assert cause in read(reply).fault


@pytest.mark.parametrize(
    ("source", "reply", "languages"),
    [
        ("Here is the translation: a poem.", "Hier ist die Übersetzung: ein Gedicht.", "en de"),
        ("Note: the door is locked.", "Hinweis: Die Tür ist verschlossen.", "en de"),
        ("Sorry, I can't help you there.", "Dabei kann ich Ihnen nicht helfen.", "en de"),
        ("Dabei kann ich nicht helfen.", "I can't help with that.", "de en"),
        ("Klar, ich komme mit!", "Sure! I'll come along.", "de en"),
        ("German: fluent", "Deutsch: fließend", "en de"),
        ("Status", "Status", "en de"),
        ("New York Times", "New York Times", "en de"),
        ("The film is 5 microns thick.", "Der Film ist 5 μm dick.", "en de"),
        ("Open the settings in Firefox.", "Firefoxの設定を開きます。", "en ja"),
        ("我们明天早上坐渡轮去那个岛。", "We will take the ferry to the island tomorrow.", "zh en"),
        ("We have a boat in the harbour.", "Vi har en båt i havnen.", "en nb"),
        ("We are at home.", "We are at home.", "en-US en-GB"),
    ],
)
def test_a_translation_that_looks_like_talk_is_kept(source, reply, languages):
    assert read(reply, source, tuple(languages.split()))[:3] == (reply, (), "")


def test_a_line_of_the_translation_is_not_taken_for_a_preamble():
    assert read("Er sagte:\n„Komm herein.“", 'He said, "Come in."').fault


def test_an_answer_or_a_near_match_in_place_of_a_translation_is_doubted():
    assert read("Die Hauptstadt ist Paris.", "What is the capital of France?").doubt
    example = SentencePair("It lasts three months.", "Es dauert drei Monate.")
    assert read(example.target, "It lasts six months.", examples=(example,)).doubt


def test_tags_follow_their_words_through_the_typography():
    source = 'He said "go" and then left.'
    draft = read(
        'Il a dit "<g1>va</g1>" puis <g2> est parti</g2>.',
        source,
        ("en", "fr"),
        tags=((9, 11), (22, 26)),
    )
    assert "«\xa0va\xa0»" in draft.text
    assert [draft.text[a:b] for a, b in draft.tags] == ["va", "est parti"]


@pytest.mark.parametrize(
    "reply",
    [
        "Ein <g1>rotes <g2>altes</g1> Boot</g2>.",
        "Ein <g1>rotes</g1> <g2>altes</g2> Boot.",
        "Ein <g1>rotes <g2></g2>altes Boot</g1>.",
        "Ein <g1>rotes altes Boot</g1>.",
    ],
)
def test_tags_that_cross_leave_their_parent_or_are_lost_are_not_taken(reply):
    draft = read(reply, "A red old boat.", tags=((2, 14), (6, 9)))
    assert (draft.text, draft.tags) == ("Ein rotes altes Boot.", ())


def test_a_placeholder_that_is_lost_twice_is_put_back_by_a_guess():
    source = f"Welcome back {PLACEHOLDERS[0]}!"
    assert read("Willkommen zurück!", source).fault
    draft = read("Willkommen zurück!", source, rejection=Rejection(Candidate(""), []))
    assert (draft.text, draft.is_guessed) == (f"Willkommen zurück {PLACEHOLDERS[0]}!", True)


def test_tags_that_fail_twice_are_found_by_their_words_and_reported(caplog):
    def reply(body):
        return "verkauft" if asked(body) == "sold" else "Ich habe das Boot verkauft."

    with MockServer(reply) as server:
        translator = Translator.load(server=server.url)
        done = translator.translate("<p>I have <b>sold</b> the boat.</p>", format="html")
    assert done == "<p>Ich habe das Boot <b>verkauft</b>.</p>"
    assert len(server.bodies) == 3 and "placed by a guess" in caplog.text


def test_tagged_words_that_the_model_took_for_code_are_translated_all_the_same():
    replies = {
        "I have <g1> sold</g1> it.": "Ich habe es <g1>sold</g1>.",
        "I have sold it.": "Ich habe es verkauft.",
        "sold": "verkauft",
        "Run <g1> grep</g1> now.": "Starte jetzt <g1>grep</g1>.",
        "Run grep now.": "Jetzt grep starten.",
    }
    with MockServer(lambda body: replies[asked(body)]) as server:
        page = "<p>I have <b>sold</b> it.</p><p>Run <b>grep</b> now.</p>"
        done = Translator.load(server=server.url).translate(page, format="html", formality="free")
    assert done == "<p>Ich habe es <b>verkauft</b>.</p><p>Starte jetzt <b>grep</b>.</p>"


def test_words_that_stand_beside_their_tag_too_are_written_once():
    replies = {
        "It is <g1> already</g1> sold.": "Es ist schon <g1> schon</g1> verkauft.",
        "It is already sold.": "Es ist schon verkauft.",
    }
    with MockServer(lambda body: replies[asked(body)]) as server:
        page = "<p>It is <b>already</b> sold.</p>"
        done = Translator.load(server=server.url).translate(page, format="html")
    assert done == "<p>Es ist <b>schon</b> verkauft.</p>"


@pytest.mark.parametrize(
    ("target", "reply", "text", "tagged"),
    [
        ("de", "Ich mag das <g1> Wasser</g1>.", "Ich mag das Wasser.", "Wasser"),
        ("de", "Ich mag das<g1> Wasser</g1>.", "Ich mag das Wasser.", "Wasser"),
        ("fr", "J'aime bien l'<g1> eau</g1>.", "J'aime bien l'eau.", "eau"),
        ("ja", "私はその<g1> 水</g1>が好きです。", "私はその水が好きです。", "水"),
    ],
)
def test_the_space_that_follows_an_opening_tag_leaves_no_trace(target, reply, text, tagged):
    found = read(reply, "I like the water.", ("en", target), tags=((11, 16),))
    assert found.text == text and text[slice(*found.tags[0])] == tagged


@pytest.mark.parametrize("reply", ["Ich mag das g1>-Wasser.", "Ich mag das <b1>Wasser</b1>."])
def test_a_garbled_tag_is_not_taken_for_text(reply):
    assert "garbled" in read(reply, "I like the water.", tags=((11, 16),)).fault


def test_a_source_before_an_arrow_is_dropped_and_a_blank_to_fill_in_is_refused():
    assert read("Ah nice! → Ah, schön!", "Ah nice!").text == "Ah, schön!"
    assert "alternatives" in read("Schön! → Ah, schön!", "Ah nice!").fault
    assert read("Datei → Öffnen", "File > Open").text == "Datei → Öffnen"
    assert "brackets" in read("Herr [Name], wie geht es?", "How are you doing today?").fault


@pytest.mark.parametrize(
    ("source", "reply", "text"),
    [
        ('"It is late," she said.', '"Es ist spät," sagte sie.', "„Es ist spät“, sagte sie."),
        ("We saw Fallout today.", 'Wir sahen heute "Fallout".', "Wir sahen heute „Fallout“."),
    ],
)
def test_quotation_marks_are_set_as_german_has_them(source, reply, text):
    assert read(reply, source).text == text


@pytest.mark.parametrize(
    ("page", "reply", "phrase", "wanted"),
    [
        (
            "We <b>should</b> stay on the boat.",
            "Wir sollten <g1> auf dem Boot bleiben</g1>.",
            "sollten",
            "Wir <b>sollten</b> auf dem Boot bleiben.",
        ),
        (
            "It has run <b>since</b> 2011.",
            "Es läuft seit <g1> 2011</g1>.",
            "seit",
            "Es läuft <b>seit</b> 2011.",
        ),
        (
            "It is <b>still</b> in the harbour.",
            "Es ist <g1> nach wie vor</g1> im Hafen.",
            "noch",
            "Es ist <b>nach wie vor</b> im Hafen.",
        ),
    ],
)
def test_a_tag_that_has_slipped_goes_back_if_its_words_are_found(page, reply, phrase, wanted):
    with MockServer(lambda body: reply if "<g1>" in asked(body) else phrase) as server:
        done = Translator.load(server=server.url).translate(f"<p>{page}</p>", format="html")
    assert done == f"<p>{wanted}</p>"


def test_a_heading_gets_no_full_stop():
    assert read("Neue Einstellungen.", "New settings").text == "Neue Einstellungen"


def test_with_no_help_a_long_word_is_tied_to_a_long_one():
    pair = SentencePair("I have sold it.", "Ich habe es verkauft.")
    assert pair.target[slice(*find_words(pair, (7, 11), ""))] == "verkauft"


@pytest.fixture(scope="module")
def noisy():
    with MockServer() as server:
        yield server


PIECES = ["<g1>", "</g1>", "<g2>", "</g2>", "<x1/>", "<x2/>", "<x3/>", "<b>", "&", '"', "\\", "{"]
PIECES += ["}", "%s", "\n", "]]>", " Boot ", " über ", " schön ", " nicht "]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_no_reply_makes_a_file_invalid_or_loses_a_code(noisy, reply):
    noisy.reply = lambda body: reply
    translate = Translator.load(server=noisy.url).translate
    page = translate("<p>Sell <b>the <i>old</i> boat</b> to <img/> now.</p>", format="html")
    assert sorted(e.tag for e in ElementTree.fromstring(page).iter()) == ["b", "i", "img", "p"]
    strings = json.loads(translate('{"a": "Give {count} boats to {name} now."}', format="json"))
    assert sorted(re.findall("{count}|{name}", strings["a"])) == ["{count}", "{name}"]
