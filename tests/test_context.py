"""Context: what the model reads, and which sentences get which earlier ones."""

import io
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import toy
from checkpoints import SOURCES, TARGETS, random_model
from fakes import Backend
from hypothesis import given
from hypothesis import strategies as st

import anaphor
from anaphor import AnaphorError, Translator
from anaphor.decoding import weighing
from anaphor.decoding.rivals import read_rivals, tempered
from anaphor.decoding.scoring import Case, Look, Reader, Reading, score
from anaphor.decoding.slots import Slot
from anaphor.documents.context import Thread, threads_of
from anaphor.documents.earlier import recall
from anaphor.documents.passage import Options, Passage
from anaphor.documents.pipeline import Pipeline
from anaphor.documents.streams import Job
from anaphor.model.inputs import Inputs, encode, pad, shift_right

FAMILIES = pytest.mark.parametrize("family", ["t5", "marian"])


def plainly(model, source, target, here, there):
    """One pair's score, with no batch and no sharing."""
    inputs = Inputs(model.config, model.vocabulary)
    tokens = inputs.target(target, there)
    ids = torch.tensor([tokens.ids])
    with torch.no_grad():
        logits = model.network(encode(model, [inputs.source(source, here)]), shift_right(ids, 0))
    return -float(logits.log_softmax(2).gather(2, ids[..., None])[0, tokens.start :].sum())


@FAMILIES
def test_rivals_that_share_a_row_score_as_they_do_alone(family):
    model = random_model(family, context=2)
    rivals = [TARGETS[0], TARGETS[0].replace("ist", "war"), TARGETS[0][:7], "", *TARGETS[1:4]]
    cases = [
        (SOURCES[0], target, SOURCES[4 : 4 + size], TARGETS[4 : 4 + size])
        for size in range(3)
        for target in rivals
    ]
    sources, targets, here, there = zip(*cases, strict=True)
    found = score(model, sources, targets, source_context=here, target_context=there)
    assert found == pytest.approx([plainly(model, *case) for case in cases], rel=1e-4)
    assert len({round(value, 3) for value in found}) == len(found)


@torch.inference_mode()
def test_only_the_mention_block_reads_across_sentences():
    model = random_model(context=1)
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    tokens, target = (
        inputs.source(SOURCES[0], SOURCES[1:2]),
        inputs.target(TARGETS[0], TARGETS[1:2]),
    )
    ids, words = pad([tokens.ids], 0), pad([tokens.words], 0).bool()
    source = network.encode(ids, ids >= 0, words, words)
    *layers, mention = network.memories(source, shift_right(pad([target.ids], 0), 0))
    context, own = slice(len(inputs.prefix), tokens.start), slice(tokens.start, -1)
    for layer in layers:
        earlier, later = layer.bias[0, 0].isfinite().tensor_split([target.start])
        assert earlier[:, context].all() and later[:, own].all()
        assert not earlier[:, own].any() and not later[:, context].any()
    assert mention.bias.flatten().isfinite().tolist() == tokens.words


def test_leaving_out_the_common_start_keeps_the_differences():
    reader = Reader(random_model(context=1))
    for count in (3, 11):
        rivals = [f"{TARGETS[0]} {'ist ' * i}alt" for i in range(count)]
        case = Case(SOURCES[0], rivals, SOURCES[1:2], TARGETS[1:2])
        whole, part = reader.read([case])[0].scores, read_rivals(reader, [case])[0].scores
        assert np.diff(part) == pytest.approx(np.diff(whole), abs=1e-3)


@pytest.mark.parametrize(("last", "odds"), [(0.5, 0.6), (0.9, 0.3), (0.1, 0.3)])
def test_torn_attention_mixes_in_a_reading_of_the_last_sentence_alone(last, odds):
    def reading(case):
        sentences = [*case.source_context, case.source]
        if len(sentences) == 2:
            return Reading([*-np.log([0.009, 0.001])], [[Look(1, (0, 3), 1.0)]], sentences)
        looks = [Look(1, (0, 3), last), Look(2, (0, 4), 1 - last)]
        return Reading([*-np.log([0.3, 0.7])], [looks], sentences)

    config = SimpleNamespace(mentions=SimpleNamespace(points=True))
    reader = SimpleNamespace(
        model=SimpleNamespace(config=config), read=lambda cases, *_: list(map(reading, cases))
    )
    (found,) = read_rivals(reader, [Case("It", ["Er", "Sie"], ["lamp", "key"], ["a", "b"], [0])])
    assert np.exp(-found.scores[0]) == pytest.approx(odds)
    assert sum(look.weight for look in found.mentions()) == pytest.approx(1)


@pytest.mark.parametrize(("mentions", "gap"), [(0, 4), (10, 4), (40, 1)])
def test_scores_are_tempered_among_many_mentions(mentions, gap):
    looks = [Look(0, (2 * i, 2 * i + 1), 1 / mentions) for i in range(mentions)]
    assert np.ptp(tempered(Reading([1.0, 5.0], [looks], ["a " * mentions]))) == pytest.approx(gap)


def test_a_gendered_form_must_beat_the_neutral_one_by_the_margin():
    forms = (("Masc", "er"), ("Masc", "ihn"), ("Fem", "sie"), ("Neut", "es"))
    slots = [Slot((0, 2), (0, 2), "es", forms, False, False, "es")]
    choices = weighing.rivals(slots)
    scores = [{"es": 3.0, "er": 9.0, "ihn": 2.0, "sie": 5.0}[form] for (form,) in choices]
    (plain,), (wary,) = (weighing.weigh(slots, choices, scores, margin) for margin in (0, 2))
    assert (plain.suggested, wary.suggested) == ("ihn", "es")
    assert set(plain.odds) == {"es", "ihn", "sie"}
    assert [plain.confidence, wary.confidence] == pytest.approx([1 / (1 + np.exp(-1))] * 2)


def test_earlier_sentences_share_a_budget_but_the_nearest_may_exceed_it():
    model = random_model(context=3)
    size = len(model.vocabulary.encode(short := "the lamp is old.", "source")[0]) + 1
    inputs = Inputs(replace(model.config, context_tokens=2 * size), model.vocabulary)
    assert inputs.reach([]) == 0
    assert inputs.reach([short] * 5) == 2
    assert inputs.reach([short, short * 4]) == 1
    assert inputs.reach([short, short * 99]) == 0
    assert inputs.reach([short] * 2, [short, short * 99]) == 0
    assert Inputs(model.config, model.vocabulary).reach(["a"] * 5) == 3


def contexts(backend):
    return {text: context for wave in backend.waves for text, context in wave}


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("aab")), max_size=14), st.integers(0, 3))
def test_a_pronoun_gets_its_documents_last_sentences_and_their_final_translations(lines, size):
    texts = [f"{'It' if has else 'Rain'} falls on day {i}." for i, (has, _) in enumerate(lines)]
    backend, threads = Backend(), list(threads_of(name for _, name in lines))
    done = Pipeline(backend, context=size).translate(
        list(map(Passage, texts)), "a", threads=threads
    )
    for i, (has, _) in enumerate(lines):
        before = [j for j in range(max(0, i - size), i) if threads[j] is threads[i] and has]
        assert contexts(backend).get(texts[i], []) == [(texts[j], done[j].text) for j in before]
        assert done[i].text.startswith("SIE") == bool(before)


def test_drafts_go_through_in_one_batch_and_are_revised_in_waves():
    backend = Backend()
    lines = ["A lamp.", "It shines.", "It hums.", "A door.", "A wall.", "It stands."]
    Pipeline(backend, context=1).translate(list(map(Passage, lines)), "file")
    assert backend.batches == [lines]
    waves = [[text for text, _ in wave] for wave in backend.waves]
    assert waves == [["It shines.", "It stands."], ["It hums."]]


def test_context_crosses_the_parts_of_a_pipe_but_not_a_document():
    class Trickle(io.BytesIO):
        def read1(self, size=-1):
            return self.readline()

    backend, text = Backend(), b"A lamp.\n\nIt shines.\nIt rains.\n"
    job = Job(Pipeline(backend, context=3), Options(), docids=["a", "a", "a", "b"])
    done = "".join(job.translate_stream(Trickle(text), "pipe", "lines", lambda done: None))
    assert done == "A LAMP.\n\nSIE SHINES.\nIT RAINS.\n"
    assert contexts(backend) == {"It shines.": [("A lamp.", "A LAMP.")]}


def test_earlier_turns_are_split_or_translated():
    pipeline, thread = Pipeline(Backend(), context=3), Thread()
    recall(pipeline, [("Hi there. A lamp.", "Hallo. Eine Lampe."), "It shines."], thread)
    assert thread.turns == [
        ("Hi there.", "Hallo."),
        ("A lamp.", "Eine Lampe."),
        ("It shines.", "SIE SHINES."),
    ]
    for bad in ("A lamp.", [("a", "b", "c")], [3], [("a", None)]):
        with pytest.raises(AnaphorError, match="earlier turns are a list"):
            recall(pipeline, bad, thread)


def test_a_model_learns_to_take_the_gender_from_the_sentence_before(tmp_path):
    recipe, rows = toy.write_toy(tmp_path), []
    for noun, (article, german, pronoun) in toy.NOUNS.items():
        for first, erst in toy.ADJECTIVES.items():
            for second, zweit in toy.ADJECTIVES.items():
                if first != second:
                    rows.append(f"the {noun} is {first}.\t{article} {german} ist {erst}.")
                    rows.append(f"it is {second}.\t{pronoun} ist {zweit}.")
    (tmp_path / "a.tsv").write_text("".join(f"{row}\t{i // 2}\n" for i, row in enumerate(rows)))
    settings = ["context.sentences=1", "context.share=0.7", "mentions.enabled=true"]
    settings += [f"data.{part}=[{{path='a.tsv'}}]" for part in ("train", "dev")]
    settings += ["training.max_steps=400", "training.cooldown=0.3"]
    translator = Translator.load(anaphor.train(recipe, tmp_path / "model", overrides=settings))
    lines = [line for noun in toy.NOUNS for line in (f"the {noun} is red.", "it is red.")]
    expected = [f"{pronoun} ist rot." for _, _, pronoun in toy.NOUNS.values()]
    assert translator.translate(lines)[1::2] == expected
    assert len(set(translator.translate(lines, context=0)[1::2])) == 1
    assert len(set(translator.translate(lines, docids=lines)[1::2])) == 1
    chat = [("the table is red.", "der Tisch ist rot.")]
    assert translator.translate("it is red.", earlier=chat) == "er ist rot."
