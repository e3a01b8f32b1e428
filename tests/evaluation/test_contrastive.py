"""`anaphor contrastive` and `anaphor score`."""

import json

import pytest

from anaphor import Translator

SETS = [("er", 0, 2), ("Sie", 1, 2), ("es", 2.0, 3), ("es", 7, 2), ("er", None, 1)]


def lines(path, values):
    path.write_text("".join(f"{value}\n" for value in values), "utf-8")
    return path


@pytest.fixture
def suite(tmp_path):
    records = [
        {"ref pronoun": pronoun, "ante distance": distance, "errors": [{}] * variants}
        for pronoun, distance, variants in SETS
    ]
    (tmp_path / "suite.json").write_text(json.dumps(records))
    return tmp_path / "suite.json"


def tallies(part):
    return {name: (tally["accuracy"], tally["sets"]) for name, tally in part.items()}


def test_only_a_strict_win_over_every_variant_counts(cli, suite, tmp_path):
    scores = lines(tmp_path / "s", [1, 2, 3, 1, 1, 3, 1, 2, 3, 0, 1, 2, "nan", 2, 1])
    run = cli("contrastive", suite, "--scores", scores, "--json")
    result = json.loads(run.out)
    assert (result["accuracy"], result["sets"]) == (20, 5)
    assert tallies(result["by_pronoun"]) == {"er": (50, 2), "es": (0, 2), "sie": (0, 1)}
    assert tallies(result["by_distance"]) == {
        **{"0": (100, 1), "1": (0, 1), "2": (0, 1), "3": (None, 0)},
        **{">3": (0, 1), ">1": (0, 2), "unknown": (0, 1)},
    }
    assert "1 scores are not numbers" in run.err
    result = json.loads(cli("contrastive", suite, "--scores", scores, "--maximize", "--json").out)
    assert (result["accuracy"], result["by_distance"]["unknown"]["accuracy"]) == (20, 100)
    assert "nan" not in cli("contrastive", suite, "--scores", scores).out


def test_bad_input(refusal, suite, tmp_path):
    for count in (14, 16):
        error = refusal("contrastive", suite, "--scores", lines(tmp_path / "s", [1] * count))
        assert f"{count} scores, but the suite's 5 sets need 15" in error
    error = refusal("contrastive", suite, "--scores", lines(tmp_path / "s", [1, "1,5"]))
    assert "s:2: '1,5' is not a number" in error
    assert "set 1 needs" in refusal("contrastive", lines(suite, ["[{}]"]))
    assert "suite.json:2: not JSON" in refusal("contrastive", lines(suite, ["[", "}"]))


def test_a_model_and_its_file_of_scores_agree(cli, refusal, toy_model, tmp_path):
    right = {"lamp": ("die Lampe", "sie"), "table": ("der Tisch", "er"), "book": ("das Buch", "es")}
    records, sources, targets = [], [], []
    for noun, (german, pronoun) in right.items():
        records.append({"ref pronoun": pronoun, "ante distance": 0, "errors": [{}, {}]})
        for form in (pronoun, *sorted({"er", "sie", "es"} - {pronoun})):
            sources.append(f"the {noun} is old but it is red.")
            targets.append(f"{german} ist alt aber {form} ist rot.")
    suite = lines(tmp_path / "contrapro.json", [json.dumps(records)])
    assert "contrapro.text.en: no such file" in refusal("contrastive", suite, "-m", toy_model)
    source = lines(tmp_path / "contrapro.text.en", sources)
    target = lines(tmp_path / "contrapro.text.de", targets)
    result = json.loads(cli("contrastive", suite, "-m", toy_model, "--context=1", "--json").out)
    assert (result["accuracy"], result["context"]) == (100, 0)

    scores = cli("score", "--source", source, "--target", target, "-m", toy_model).out.split()
    expected = Translator.load(toy_model).score(sources, targets)
    assert list(map(float, scores)) == pytest.approx(expected, abs=1e-5)
    from_file = cli("contrastive", suite, "--scores", lines(tmp_path / "s", scores), "--json")
    assert json.loads(from_file.out)["by_pronoun"] == result["by_pronoun"]
    assert "has 9, " in refusal("score", "--source", source, "--target", suite)
