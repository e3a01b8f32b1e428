"""Training with context, on the toy task."""

import toy

import anaphor
from anaphor import Translator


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
