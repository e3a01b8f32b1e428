"""A check that finds nothing must have looked."""

from random import Random

import pytest
from fakes import as_engines
from reviewing import AgreeingEngine, findings, review

from anaphor import AnaphorError

SOURCE, WRONG = ["Here is the hat.", "It is wet."], ["Hier ist der Hut.", "Es ist nass."]


def subtitles(texts, times, rate=1.0, shift=0.0):
    def stamp(time):
        minutes, seconds = divmod(time * rate + shift, 60)
        return f"00:{minutes:02.0f}:{seconds:06.3f}".replace(".", ",")

    cues = enumerate(zip(texts, times, strict=True), 1)
    return "".join(f"{i}\n{stamp(a)} --> {stamp(b)}\n{text}\n\n" for i, (text, (a, b)) in cues)


def uneven_times(count):
    random, end = Random(0), 10.0
    for _ in range(count):
        begins = end + random.uniform(0.1, 3)
        yield begins, (end := begins + random.uniform(1, 4))


@pytest.mark.parametrize(
    "times", [[*uneven_times(40)], [(10 + 3 * i, 12 + 3 * i) for i in range(40)]]
)
@pytest.mark.parametrize(
    ("rate", "shift"), [(1, 0), (1, 2.5), (1, -3), (1, 95), (25 / 23.976, 0), (24 / 25, 4)]
)
def test_subtitles_that_are_out_of_step_are_paired(times, rate, shift, caplog):
    texts = subtitles(SOURCE * 20, times), subtitles(WRONG * 20, times, rate, shift)
    result = review(*texts, format="srt")
    assert len(result.flagged) == 20 and result.coverage.source == 100
    assert ("out of step" in caplog.text) == ((rate, shift) != (1, 0))


def test_little_paired_text_is_refused():
    with pytest.raises(AnaphorError, match="too little to check: paired 25% of the source"):
        review(["It is wet."] * 4, ["Es ist nass.", "", "", ""])


def test_swapped_sides_are_refused_and_one_language_is_warned_of(caplog):
    english = "The hat is on the table, and it has been there for a week."
    german = "Der Hut liegt auf dem Tisch, und zwar schon seit einer Woche."
    with pytest.raises(AnaphorError, match="the sides look swapped"):
        review(german, english)
    review(english, english)
    assert "the translation seems to be in English, not German" in caplog.text


def test_a_translation_in_a_third_language_is_warned_of(caplog):
    review("The hat is on the table in the kitchen.", "Le chapeau est sur la table de la cuisine.")
    assert "the translation seems to be in French, not German" in caplog.text


def test_a_long_chain_is_mended_at_once_in_linear_time():
    engine = AgreeingEngine()
    source, target = SOURCE + SOURCE[1:] * 39, WRONG + WRONG[1:] * 39
    result = review(source, target, engine=engine)
    assert result.fixed.count("Er ist nass.") == len(result.flagged) == 40
    assert sum(map(len, engine.rounds)) < 3 * 40


def test_limits_are_named(caplog):
    source, target = "It drips" + ", it drips" * 19, "Es tropft" + ", es tropft" * 19
    result = review(
        [source, "It is " + "so " * 200], [target, "Es ist " + "so " * 200], engine=Aligning()
    )
    assert "the translation:1: 20 pronouns in a sentence" in caplog.text
    assert "the translation:2: not checked" in caplog.text
    assert str(result.coverage).endswith("sentences examined: 2, 2 not in full")


class Aligning(AgreeingEngine):
    """Ties each word to the one in the same place."""

    def align(self, pairs):
        alignments = super().align(pairs)
        for alignment in alignments:
            alignment.weights[:] = 0
            for i in range(min(alignment.weights.shape)):
                alignment.weights[i, i] = 1
        return alignments


def test_a_fix_spares_a_pronoun_that_agrees_with_the_noun_before_it(cli, tmp_path, monkeypatch):
    engines = as_engines(AgreeingEngine())
    monkeypatch.setattr("anaphor.translator.Engines", lambda *_: engines)
    source, target, fixed = (tmp_path / name for name in ("a.en", "a.de", "fixed"))
    source.write_text("Here is the hat.\nTom took the tin and shook it.\n")
    target.write_text(text := "Hier ist der Hut.\nTom nahm die Dose und schüttelte sie.\n", "utf-8")
    result = cli("check", source, target, "--fix", fixed)
    assert fixed.read_text("utf-8") == text and "(not fixed: " in result.out
    *_, count, left = result.err.splitlines()
    assert count.endswith("; 1 of 1 pronouns flagged, 0 fixed")
    assert left == "--fix left alone the pronouns at 2:34"


def test_a_cue_with_no_translation_is_a_finding_but_a_sound_is_not():
    times = list(uneven_times(8))
    source = subtitles([*SOURCE * 3, "Good night.", "[door slams]"], times)
    found = findings(source, subtitles(WRONG * 3, times[:6]), "untranslated", "srt")
    assert [message for *_, message in found] == ['"Good night." has no translation']
