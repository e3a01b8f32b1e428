"""Context: what the model reads, and which sentences get which earlier ones."""

import io
from dataclasses import replace

import numpy as np
import pytest
import toy
import torch
from checkpoints import SOURCES, TARGETS, random_model
from fakes import Backend
from hypothesis import given
from hypothesis import strategies as st

import anaphor
from anaphor import AnaphorError, Translator
from anaphor.decoding.cache import Cache
from anaphor.decoding.output import Output
from anaphor.decoding.scoring import score
from anaphor.decoding.search import Search, beam_search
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


@FAMILIES
def test_the_search_goes_on_from_the_target_context(family):
    model = random_model(family, context=2)
    inputs, sizes = Inputs(model.config, model.vocabulary), [2, 0, 1, 1, 2, 0]
    sources = [inputs.source(text, SOURCES[:n]) for text, n in zip(SOURCES, sizes, strict=True)]
    written = [inputs.target("", TARGETS[:n]).ids[:-1] for n in sizes]
    output = Output(model, "fp32", shortlist=False)
    steps = beam_search(model, output, sources, Search(beam=2, batch=120), written)
    found = {i: hypotheses[0] for done in steps for i, hypotheses in done.items()}
    for i, best in found.items():
        ids = torch.tensor([[*written[i], *best.ids, *[1] * best.ended]])
        with torch.no_grad():
            logits = model.network(encode(model, [sources[i]]), shift_right(ids, 0))
        logs = logits.masked_fill(~torch.from_numpy(output.common), -np.inf).log_softmax(2)
        own = logs.gather(2, ids[..., None])[0, len(written[i]) :]
        assert best.score == pytest.approx(float(own.mean()), rel=1e-3)
    assert len(found) == len(sources)


@torch.inference_mode()
def test_only_the_mention_block_reads_the_source_context():
    model = random_model(context=1)
    inputs, network = Inputs(model.config, model.vocabulary), model.network
    tokens = inputs.source(SOURCES[0], SOURCES[1:2])
    ids = pad([tokens.ids], 0)
    words = pad([tokens.words], 0).bool()
    source = network.encode(ids, ids >= 0, words, words)
    *layers, mention = (memory.bias.flatten().isfinite() for memory in network.memories(source))
    context = slice(len(inputs.prefix), tokens.start)
    assert not any(seen[context].any() for seen in layers)
    assert all(seen[tokens.start :].all() for seen in layers)
    assert mention.tolist() == tokens.words
    cache = Cache(network, 1)
    cache.admit(source, pad([[0, 5]], -1))
    assert (cache.mentions >= 0).sum() == sum(tokens.words)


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
    return {text: context for call in backend.calls for text, context in call}


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("aab")), max_size=14), st.integers(0, 3))
def test_a_pronoun_gets_its_documents_last_sentences_and_their_translations(lines, size):
    texts = [f"{'It' if has else 'Rain'} falls on day {i}." for i, (has, _) in enumerate(lines)]
    backend, threads = Backend(), list(threads_of(name for _, name in lines))
    Pipeline(backend, context=size).translate(list(map(Passage, texts)), "file", threads=threads)
    assert sorted(backend.seen) == sorted(texts)
    for i, (has, _) in enumerate(lines):
        before = [texts[j] for j in range(max(0, i - size), i) if threads[j] is threads[i]]
        assert contexts(backend)[texts[i]] == tuple((t, t.upper()) for t in before if has)


def test_sentences_go_through_in_waves():
    backend = Backend()
    lines = ["A lamp.", "It shines.", "It hums.", "A door.", "A wall.", "It stands."]
    Pipeline(backend, context=1).translate(list(map(Passage, lines)), "file")
    assert [[text for text, _ in call] for call in backend.calls] == [
        ["A lamp.", "A door.", "A wall."],
        ["It shines.", "It stands."],
        ["It hums."],
    ]


def test_context_crosses_the_parts_of_a_pipe_but_not_a_document():
    class Trickle(io.BytesIO):
        def read1(self, size=-1):
            return self.readline()

    backend, text = Backend(), b"A lamp.\n\nIt shines.\nIt rains.\n"
    job = Job(Pipeline(backend, context=3), Options(), docids=["a", "a", "a", "b"])
    assert "".join(job.translate_stream(Trickle(text), "pipe", "lines", lambda done: None)).isupper()
    assert contexts(backend)["It shines."] == (("A lamp.", "A LAMP."),)
    assert contexts(backend)["It rains."] == ()


def test_a_sentence_that_fails_in_context_is_translated_without():
    class Confused(Backend):
        def translate(self, texts, beam, thorough, advance, contexts=()):
            return [["ja " * 9] if contexts else [text.upper()] for text in texts]

    done = Pipeline(Confused(), context=1).translate([Passage("A lamp. It shines.")], "file")
    assert done[0].text == "A LAMP. IT SHINES."


def test_earlier_turns_are_split_or_translated():
    pipeline, thread = Pipeline(Backend(), context=3), Thread()
    recall(pipeline, [("Hi there. A lamp.", "Hallo. Eine Lampe."), "It shines."], thread)
    assert thread.turns == [
        ("Hi there.", "Hallo."),
        ("A lamp.", "Eine Lampe."),
        ("It shines.", "IT SHINES."),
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
    settings = ["context.sentences=1", "context.share=1", "mentions.enabled=true"]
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
