"""`check`: pairing, weighing and mending by their rules, then the whole on the shipped model."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor import AnaphorError
from anaphor.checking.pairing import Text, pair_up
from anaphor.checking.repair import repair
from anaphor.decoding import weighing
from anaphor.decoding.slots import Slot, Slots
from anaphor.languages import load_language

SOURCE = "Where is the lamp?\nIt is broken.\nTake a coat.\nIt is raining.\n"
WRONG = "Wo ist die Lampe?\nEs ist kaputt.\nNimm einen Mantel.\nEs regnet.\n"
RIGHT = WRONG.replace("Es ist", "Sie ist")


def srt(*cues):
    return "".join(
        f"{i}\n00:00:{begins:02},000 --> 00:00:{ends:02},000\n{text}\n\n"
        for i, (begins, ends, text) in enumerate(cues, 1)
    )


def paired(source, target, format="lines", docids=None):
    pairs = pair_up(Text(source, "a", format, "en"), Text(target, "b", format, "de"), docids)
    return [(pair.source.text, pair.target.text) for pair in pairs]


def test_sentences_pair_up_by_their_lengths():
    source = "We left early. The road was long. It was also very steep and full of holes.\n"
    target = (
        "Wir gingen früh, und die Straße war lang. Sie war auch sehr steil und voller Löcher.\n"
    )
    assert [len(here.split()) for here, _ in paired(source, target)] == [7, 9]


def test_blank_lines_may_follow_either_file_but_not_shift_it():
    assert paired("Yes.\n\n \n", "Ja.") == paired("Yes.\n", "Ja.\n\n") == [("Yes.", "Ja.")]
    with pytest.raises(AnaphorError, match=r"a has 2, b has 3$"):
        paired("Yes.\nNo.\n", "Ja.\n\nNein.\n")


def test_cues_pair_up_by_time_however_they_are_cut():
    source = srt((1, 2, "I sold"), (2, 4, "the <i>car</i>."), (5, 7, "- Why?\n- It was old."))
    target = srt((1, 4, "Ich verkaufte das Auto."), (5, 6, "Warum?"), (6, 7, "Es war\nalt."))
    assert paired(source, target, "srt") == [
        ("I sold the car.", "Ich verkaufte das Auto."),
        ("Why?", "Warum?"),
        ("It was old.", "Es war alt."),
    ]
    with pytest.raises(AnaphorError, match="not at the times"):
        paired(source, srt((31, 32, "Ja."), (35, 36, "Nein.")), "srt")


@given(
    st.lists(
        st.sampled_from(["Es ist", " da.", "<i>", "</i>", "\n", "- ", "...", "&amp;", "{\\an8}"]),
        max_size=12,
    )
)
@pytest.mark.parametrize("format", ["lines", "srt", "vtt"])
def test_every_letter_is_traced_to_its_place_in_the_file(format, parts):
    text = srt((1, 2, "Nun " + "".join(parts)), (2, 3, "...und so."))
    for pair in pair_up(*[Text(text, "a", format, "de")] * 2, None):
        for character, at in zip(*pair.target, strict=True):
            assert text[at] == character or character == " "


def slot(start, found, possessive=False):
    forms = ("sein", "ihr", "sein") if possessive else ("er", "sie", "es")
    span = (start, start + len(found))
    return Slot(
        span,
        span,
        found,
        tuple(zip(("Masc", "Fem", "Neut"), forms, strict=True)),
        possessive,
        False,
    )


def mend(text, slots, best, strays=()):
    """As if the model liked the choice `best`, and each word that differs from it cost 5 nats."""
    choices = weighing.rivals(slots)
    scores = [5 * sum(a != b for a, b in zip(choice, best, strict=True)) for choice in choices]
    verdicts = weighing.weigh(slots, choices, scores)
    flags = [i == 0 for i in range(len(slots))]
    grammar = load_language("de").grammar
    choice = repair(text, Slots(slots, list(strays)), verdicts, flags, grammar)
    return choice and weighing.write(text, slots, choice)


def test_a_possessive_follows_its_pronoun_or_the_line_is_left():
    text, slots = "es hat sein Ziel", [slot(0, "es"), slot(7, "sein", True)]
    assert mend(text, slots, ("sie", "ihr")) == "sie hat ihr Ziel"
    assert mend(text, slots, ("sie", "sein")) == "sie hat sein Ziel"  # someone else's
    assert mend(text, slots, ("er", "sein")) == "er hat sein Ziel"
    assert mend(text, slots[:1], ("sie",), [{"Masc", "Neut"}]) is None
    assert mend(text, slots[:1], ("er",), [{"Masc", "Neut"}]) == "er hat sein Ziel"
    assert mend("es, das fiel", slots[:1], ("er",)) is None
    assert mend("es fiel, als es brach", [slot(0, "es"), slot(13, "es")], ("er", "er")) is None


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        (
            "I have a new table. It is very big.",
            "Ich habe einen neuen Tisch. Es ist sehr groß.",
            "Ich habe einen neuen Tisch. Er ist sehr groß.",
        ),
        (
            "Where is the key? I have lost it.",
            "Wo ist der Schlüssel? Ich habe es verloren.",
            "Wo ist der Schlüssel? Ich habe ihn verloren.",
        ),
        (
            "Here is the bottle. Can you open it?",
            "Hier ist die Flasche. Können Sie ihn öffnen?",
            "Hier ist die Flasche. Können Sie sie öffnen?",
        ),
        (
            "The city is growing. It has lost its charm.",
            "Die Stadt wächst. Es hat seinen Charme verloren.",
            "Die Stadt wächst. Sie hat ihren Charme verloren.",
        ),
        (
            "The children sleep, because they are tired.",
            "Die Kinder schlafen, weil Sie müde sind.",
            "Die Kinder schlafen, weil sie müde sind.",
        ),
        (
            "Take the coat. It is raining.",
            "Nimm den Mantel. Er regnet.",
            "Nimm den Mantel. Es regnet.",
        ),
        (
            "WHERE IS THE LAMP? IT IS BROKEN.",
            "WO IST DIE LAMPE? ER IST KAPUTT.",
            "WO IST DIE LAMPE? SIE IST KAPUTT.",
        ),
    ],
)
def test_errors_are_mended_and_right_text_is_left(translator, source, wrong, right):
    assert translator.check(source, wrong).fixed == right
    review = translator.check(source, right)
    assert review.pronouns and not review.flagged and review.fixed == right


def test_pronouns_of_people_are_not_examined(translator):
    source = ["She says that you know him.", "He knows that it is late."]
    target = ["Sie sagt, dass Sie ihn kennen.", "Er weiß, dass es spät ist."]
    assert [(f.line, f.found) for f in translator.check(source, target).pronouns] == [(2, "es")]


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "a.en", tmp_path / "a.de"
    for path, text in zip(paths, (SOURCE, WRONG), strict=True):
        path.write_text(text, "utf-8")
    return *paths, "--model=en-de-small"


def test_it_reads_like_a_linter(cli, files):
    result = cli("check", *files)
    assert result.status == 1
    assert result.out.startswith(f'{files[1]}:2:1: "Es" should be "Sie" (')
    assert result.out.endswith('"It" refers to "lamp"\n') and result.out.count("\n") == 1
    first, second = json.loads(cli("check", *files, "--json", "--threshold=100").out)["pronouns"]
    assert (first["suggested"], first["antecedent"], first["flagged"]) == ("Sie", "lamp", False)
    assert (second["line"], second["suggested"], second["antecedent"]) == (4, "Es", None)
    assert sum(first["odds"].values()) == pytest.approx(100, abs=0.1)


def test_context_stops_at_a_documents_end(translator):
    review = translator.check(SOURCE, WRONG, docids=["a", "b", "b", "b"])
    assert review.pronouns[0].antecedent is None


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_fix_changes_the_word_and_no_other_byte(cli, files, tmp_path, codec):
    def subtitles(text):
        cues = ((2 * i, 2 * i + 2, f"<i>{x}</i>") for i, x in enumerate(text.splitlines()))
        return srt(*cues, (20, 21, "Café.")).replace("\n", "\r\n").encode(codec)

    source, target, fixed = (tmp_path / f"{name}.srt" for name in ("en", "de", "fixed"))
    source.write_bytes(subtitles(SOURCE))
    target.write_bytes(subtitles(WRONG))
    result = cli("check", source, target, files[2], "--fix", fixed)
    assert result.out.startswith(f"{target}:7:4: ")
    assert fixed.read_bytes() == subtitles(RIGHT)


def test_the_review_page_keeps_text_as_text(translator):
    tag = "<script>alert(1)</script>"
    page = translator.check(
        f"Where is the lamp? It is broken {tag}.", f"Wo ist die Lampe? Er ist kaputt {tag}."
    ).to_html(tag)
    assert "<script" not in page and page.count("&lt;script&gt;") == 3
    assert '<mark class="flagged">Er</mark>' in page
    assert '<mark class="antecedent">lamp</mark>' in page


def test_bad_input_is_refused(refusal, files, tmp_path):
    source, target, _ = files
    assert "would overwrite an input" in refusal("check", source, target, "--fix", target)
    assert "between 0 and 100" in refusal("check", source, target, "--threshold=nan")
    assert "can't check html" in refusal("check", source, target, "--format=html")
    (tmp_path / "a.srt").write_text(srt((1, 2, "Ja.")))
    assert "both be subtitles" in refusal("check", source, tmp_path / "a.srt")
    target.write_text("Ja.\n")
    assert f"{source} has 4, {target} has 1" in refusal("check", source, target)
