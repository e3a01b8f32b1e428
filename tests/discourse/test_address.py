"""Du or Sie: what a translation shows, and how a document settles on one."""

import io
import re

import pytest
from fakes import FakeEngine, HintedEngine, follow_hints, hinted, neural, translate

from anaphor import AnaphorError
from anaphor.discourse.address import address_reader
from anaphor.model.inputs import constraints_of
from anaphor.text.marks import PLACEHOLDERS
from anaphor.translation.options import Options
from anaphor.translation.report import Report
from anaphor.translation.sources import translate_stream, translate_text

READER = address_reader("en", "de")


@pytest.mark.parametrize(
    ("source", "target", "levels"),
    [
        ("Are you tired?", "Bist du müde?", {"informal"}),
        ("Are you tired?", "Sind Sie müde?", {"formal"}),
        ("Are you tired?", "Seid ihr müde?", {"informal"}),
        ("You are late.", "Sie sind spät dran.", {"formal"}),
        ("Your hat is wet.", "Ihr Hut ist nass.", {"formal"}),
        ("You are late.", "Ihr seid spät dran.", {"informal"}),
        ("They are late.", "Sie sind spät dran.", set()),
        ("She knows you.", "Sie kennt dich.", {"informal"}),
        ("I told her.", "Ich habe es ihr gesagt.", set()),
        ("Take your hat.", "Nehmen Sie deinen Hut.", {"formal", "informal"}),
    ],
)
def test_the_level_that_a_translation_shows(source, target, levels):
    assert READER.levels(source, target) == levels
    for level in ("formal", "informal"):
        is_barred = bool(re.search(READER.barred(level, source), target))
        assert not is_barred or levels - {level}


@pytest.mark.parametrize(
    ("source", "is_command"),
    [
        ("Tighten the bolt.", True),
        ("If it rains, stay inside.", True),
        ("Don't move!", True),
        ("Help is coming.", False),
        ("Have they left?", False),
        ("Yesterday the ferry sank.", False),
        (f"{PLACEHOLDERS[0]}A series of checks was made.", False),
    ],
)
def test_commands(source, is_command):
    assert READER.is_command(source) == is_command


def leaning_informal_on(*words):
    def write(sentence):
        leans = not sentence.address and any(word in sentence.text for word in words)
        return [sentence.text.replace("you", "du") if leans else follow_hints(sentence)]

    return HintedEngine(write)


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("I see you. I hear you.", "formal"),
        ("Stop the engine now.", "formal"),
        ("Hey, I see you.", "informal"),
        ("I see you, Tamsin.", "informal"),
        ("I see you, Inspector.", "formal"),
        ("Could you wait, please? Thank you, Anna!", "informal"),
        ("Hi Tom,\n" + "The results of the study will surprise you. " * 60, "informal"),
        ("Hey, could you wait, please? I see you.", "formal"),
        ("Who is it? It's me. What now? No idea. Are you sure? I am.", "informal"),
        (
            "Yeah, I see you. " + "The results of the study surprised all of its authors. " * 30,
            "formal",
        ),
    ],
)
def test_auto_is_formal_unless_the_text_is_familiar_whatever_the_model_prefers(text, level):
    engine = leaning_informal_on("see", "hear")
    translate(text, engine=engine)
    assert {sentence.address for sentence in engine.sentences} - {""} == {level}


def test_a_label_is_drafted_as_one_and_with_no_level():
    engine = HintedEngine()
    translate("Remove the file", engine=engine, formality="informal")
    assert (engine.sentences[0].is_impersonal, engine.sentences[0].address) == (True, "")


def test_a_statement_gets_its_level_only_if_its_first_draft_has_the_wrong_one():
    engine = HintedEngine(lambda s: ["Das kannst du tun." if s.address else "Das kann man tun."])
    assert translate("That is what you can do.", engine=engine, formality="informal") == (
        "Das kann man tun."
    )
    assert hinted("I know you can.", formality="informal") == "I know du can."


@pytest.mark.parametrize("options", [{"formality": "free"}, {"context": 0}])
def test_each_sentence_may_choose(options):
    result = translate("I see you. I hear you.", engine=leaning_informal_on("see"), **options)
    assert result == "I see du. I hear Ihnen."


def test_a_named_level_holds_with_no_context():
    assert hinted("I see you.", formality="informal", context=0) == "I see du."


def test_first_names_and_titles_decide():
    assert hinted("Hi Anna,\nI see you.").endswith("du.")
    assert "Ihnen" in translate("Dear Mr Weber,\nI see you.", engine=leaning_informal_on("see"))


def test_an_earlier_translation_outweighs_everything():
    earlier = [("Are you there?", "Bist du da?")]
    assert hinted("I see you, sir.", earlier=earlier) == "I see du, sir."


def test_a_text_that_addresses_nobody_gets_no_level():
    engine = HintedEngine()
    translate("The ferry is late.", engine=engine)
    assert {sentence.address for sentence in engine.sentences} == {""}


def test_each_document_settles_for_itself():
    lines, options = ["Hey, I see you.", "I hear you."], Options(docids=["a", "b"])
    assert translate_text(neural(leaning_informal_on("see")), lines, options) == [
        "Hey, I see du.",
        "I hear Ihnen.",
    ]


def test_a_stream_keeps_the_level_of_its_first_stretch_that_shows_one():
    class Trickle(io.BytesIO):
        def read1(self, size=-1):
            return self.readline()

    stream, report = Trickle(b"It rains.\nHey, I see you.\nI hear you, sir.\n"), Report()
    engine = leaning_informal_on("see")
    parts = translate_stream(neural(engine), stream, "pipe", Options(), lambda done: None, report)
    assert b"".join(parts) == b"It rains.\nHey, I see du.\nI hear du, sir.\n"
    assert report.levels == [("pipe", 2, "informal")]


def test_a_group_stays_one_until_someone_is_called():
    text = "Kids, I see you. I hear you. Anna, I see you."
    assert re.findall("du|euch", hinted(text, formality="informal")) == ["euch", "euch", "du"]
    assert hinted(text, formality="formal").count("Ihnen") == 3
    assert hinted(
        "Hi everyone,\n" + "It rains.\n" * 5 + "I see you.", formality="informal"
    ).endswith("euch.")


def test_a_wrong_level_gives_way_to_a_runner_up_then_to_a_constrained_search(caplog):
    engine = HintedEngine(lambda sentence: ["Ich sehe Sie.", "Ich sehe dich."])
    assert translate("I see you.", engine=engine, formality="informal") == "Ich sehe dich."
    assert len(engine.sentences) == 1
    engine = HintedEngine(lambda s: ["Ich sehe dich." if constraints_of(s) else "Ich sehe Sie."])
    assert translate("I see you.", engine=engine, formality="informal") == "Ich sehe dich."
    assert not caplog.records
    engine = HintedEngine(lambda sentence: [] if constraints_of(sentence) else ["Ich sehe Sie."])
    assert translate("I see you.", engine=engine, formality="informal") == "Ich sehe Sie."
    assert 'file:1: "Sie" is not informal' in caplog.text


def test_a_model_without_the_hint_says_so_only_if_asked(caplog):
    engine = FakeEngine()
    assert translate("I see you.", engine=engine) == "I SEE YOU." and not caplog.records
    assert len(engine.seen) == 1
    translate("I see you.", formality="formal")
    assert "has not learnt formality" in caplog.text


def test_an_unknown_level_is_refused():
    with pytest.raises(AnaphorError, match="formality must be one of auto, formal"):
        Options(formality="polite")


def test_a_question_about_others_gets_no_level():
    engine = HintedEngine()
    text = "Does she have it?\nDoes she have yours?\nHave a seat?"
    translate(text, engine=engine, formality="informal")
    assert [sentence.address for sentence in engine.sentences[:3]] == ["", "informal", "informal"]


@pytest.mark.parametrize(
    ("text", "is_group"),
    [
        ("I love you all.", True),
        ("Are you all ready?", True),
        ("I called you all night.", False),
        ("I wish you all the best.", False),
        ("I'll tell you all about it.", False),
    ],
)
def test_you_all_is_no_group_if_all_belongs_to_the_next_words(text, is_group):
    assert READER.is_group(text) is is_group
