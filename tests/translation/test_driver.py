"""The driver: which sentences get which context, and what jobs share."""

import io

import pytest
from fakes import FakeEngine, HintedEngine, neural, translate, with_es
from hypothesis import given
from hypothesis import strategies as st

from anaphor import AnaphorError
from anaphor.discourse.terms.files import load_glossary
from anaphor.formats.document import Document
from anaphor.formats.table import LINES
from anaphor.text.passage import Passage
from anaphor.translation.driver import translate_documents
from anaphor.translation.job import Job
from anaphor.translation.options import Options
from anaphor.translation.sources import translate_path, translate_stream, translate_text


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("aab")), max_size=14), st.integers(0, 3))
def test_a_pronoun_gets_its_documents_last_sentences_and_their_final_translations(lines, size):
    texts = [f"{'It' if has else 'Rain'} falls on day {i}." for i, (has, _) in enumerate(lines)]
    engine, ids = FakeEngine(with_es), [name for _, name in lines]
    done = translate_text(neural(engine), texts, Options(context=size, docids=ids))
    for i, (has, _) in enumerate(lines):
        before = [j for j in range(max(0, i - size), i) if len(set(ids[j : i + 1])) == 1 and has]
        assert engine.contexts.get(texts[i], []) == [(texts[j], done[j]) for j in before]
        assert done[i].startswith("SIE") == bool(before)


def test_drafts_go_through_in_one_batch_and_are_revised_in_rounds():
    engine = FakeEngine(with_es)
    lines = ["A lamp.", "It shines.", "It hums.", "A door.", "A wall.", "It stands."]
    translate_text(neural(engine), lines, Options(context=1))
    assert engine.batches == [lines]
    rounds = [[text for text, _ in scored] for scored in engine.rounds]
    assert rounds == [["It shines.", "It stands."], ["It hums."]]


def test_context_crosses_the_parts_of_a_pipe_but_not_a_document():
    class Trickle(io.BytesIO):
        def read1(self, size=-1):
            return self.readline()

    engine, text = FakeEngine(with_es), b"A lamp.\n\nIt shines.\nIt rains.\n"
    options = Options(docids=["a", "a", "a", "b"])
    parts = list(
        translate_stream(neural(engine), Trickle(text), "pipe", options, lambda done: None)
    )
    assert parts == [b"A LAMP.\n", b"\n", b"SIE SHINES.\n", b"ES RAINS.\n"]
    assert engine.contexts == {"It shines.": [("A lamp.", "A LAMP.")]}


def test_earlier_turns_are_split_or_translated():
    engine = FakeEngine(with_es)
    earlier = [("A lamp. Hi there.", "Eine Lampe. Hallo."), "It shines."]
    assert translate("It hums.", engine=engine, earlier=earlier) == "SIE HUMS."
    assert engine.contexts["It hums."] == [
        ("A lamp.", "Eine Lampe."),
        ("Hi there.", "Hallo."),
        ("It shines.", "SIE SHINES."),
    ]
    for bad in ("A lamp.", [("a", "b", "c")], [3], [("a", None)]):
        with pytest.raises(AnaphorError, match="earlier turns are a list"):
            Options(earlier=bad)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", "{}\n"), ("a.md", "# {}\n"), ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n{}\n")],
)
def test_earlier_turns_are_the_context_of_a_file(tmp_path, name, text):
    engine, path = FakeEngine(with_es), tmp_path / name
    path.write_text(text.format("It shines."))
    for earlier, expected in (([], "ES SHINES."), ([("A lamp.", "Eine Lampe.")], "SIE SHINES.")):
        parts = translate_path(neural(engine), path, Options(earlier=earlier), lambda done: None)
        assert b"".join(parts).decode() == text.format(expected)
    assert engine.contexts == {"It shines.": [("A lamp.", "Eine Lampe.")]}


def together(engine, *jobs):
    """Each job is a text and its options."""
    back_end = neural(engine)
    work = [
        (Job(back_end, options), LINES.read_text(text, options.for_reading("a", ("en", "de"))))
        for text, options in jobs
    ]
    return [translation.versions() for translation in translate_documents(work)]


def test_jobs_in_one_batch_keep_their_own_terms_and_context():
    engine, text = FakeEngine(with_es), "A red lamp. It shines."
    assert together(
        engine,
        (text, Options(keep=("red",))),
        (text, Options(keep=("lamp",), context=0)),
        ("It shines.", Options(earlier=[("A door.", "Eine Tür.")])),
        ("It shines.", Options()),
    ) == [["A red LAMP. SIE SHINES."], ["A RED lamp. ES SHINES."], ["SIE SHINES."], ["ES SHINES."]]
    assert len(engine.batches) == 1
    assert engine.seen.count("It shines.") == 1  # all four share its draft


def test_jobs_that_search_differently_do_not_share_a_draft():
    engine = FakeEngine()
    engine.translate = lambda sentences, beam, *_: [
        [f"Beam {'x' * beam}.", "Other."] for _ in sentences
    ]
    choices = (Options(beam=2), Options(beam=4), Options(beam=2, alternatives=1))
    results = together(engine, *(("A lamp.", options) for options in choices))
    assert [texts[0] for texts in results] == ["Beam xx.", "Beam xxxx.", "Beam xx."]
    assert list(map(len, results)) == [1, 1, 2]


def translate_passages(engine, *passages):
    document = Document(list(passages), lambda done: tuple(new and new.text for new in done))
    return translate_documents([(Job(neural(engine), Options(), "app.po"), document)])[0].write()


def test_an_existing_target_is_left_alone_and_read_as_context():
    engine = FakeEngine(with_es)
    passages = (Passage("A lamp.", target=Passage("Eine Lampe.")), Passage("It shines."))
    assert translate_passages(engine, *passages) == (None, "SIE SHINES.")
    assert engine.seen == ["It shines."]
    assert engine.contexts == {"It shines.": [("A lamp.", "Eine Lampe.")]}


def test_a_warning_names_the_passages_id(caplog):
    engine = FakeEngine(lambda text: "")
    assert translate_passages(engine, Passage("Open it.", 7, id="menu.open")) == (None,)
    assert "app.po:7 (menu.open): kept the source, as the result was empty" in caplog.text


def test_jobs_in_one_batch_keep_their_own_level_and_glossary():
    text, engine = "I gave you the lamp.", HintedEngine()
    choices = (
        Options(formality="formal", glossary=load_glossary({"lamp": "Leuchte"}, "en", "de")),
        Options(formality="informal", glossary=load_glossary({"lamp": "Funzel"}, "en", "de")),
        Options(formality="informal"),
    )
    assert together(engine, *((text, options) for options in choices)) == [
        ["I gave Ihnen the Leuchte."],
        ["I gave du the Funzel."],
        ["I gave du the lamp."],
    ]
    assert len(engine.batches) == 1


def test_a_separate_entry_has_no_antecedents():
    passages = (Passage("A lamp."), Passage("It shines.", is_separate=True))
    assert translate_passages(FakeEngine(with_es), *passages) == ("A LAMP.", "ES SHINES.")
    passages = (Passage("The doctor came."), Passage("She left.", is_separate=True))
    assert translate_passages(HintedEngine(), *passages) == (None, None)
