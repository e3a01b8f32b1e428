"""A toy language pair in which the pronoun must agree with the noun."""

import random

NOUNS = {
    "lamp": ("die", "Lampe", "sie"),
    "door": ("die", "Tür", "sie"),
    "table": ("der", "Tisch", "er"),
    "chair": ("der", "Stuhl", "er"),
    "house": ("das", "Haus", "es"),
    "book": ("das", "Buch", "es"),
}
ADJECTIVES = {"old": "alt", "new": "neu", "red": "rot", "small": "klein", "heavy": "schwer"}

RECIPE = """
[data]
folder = '{folder}'
train = [{{ source = "train.en", target = "train.de" }}]
dev = [{{ source = "dev.en", target = "dev.de" }}]

[model]
width = 32
heads = 2
feed_forward = 64
encoder_layers = 1
decoder_layers = 1

[vocabulary]
size = 200

[mentions]
source_pipeline = '{folder}/tagger'
target_pipeline = '{folder}/tagger'
classifier_width = 16

[training]
batch_tokens = 300
learning_rate = 1e-2
warmup_steps = 40
dropout = 0.05
max_epochs = 0
max_steps = 6
validate_every = 100
"""


def pairs():
    """Training pairs, and held-out ones."""
    found = []
    for noun, (article, german, pronoun) in NOUNS.items():
        for first, erst in ADJECTIVES.items():
            found.append((f"the {noun} is {first}.", f"{article} {german} ist {erst}."))
            found += [
                (
                    f"the {noun} is {first} but it is {second}.",
                    f"{article} {german} ist {erst} aber {pronoun} ist {zweit}.",
                )
                for second, zweit in ADJECTIVES.items()
                if second != first
            ]
    random.Random(0).shuffle(found)
    return found[20:], found[:20]


def write_tagger(folder):
    import spacy

    nlp = spacy.blank("xx")
    words = [word for noun, (_, german, it) in NOUNS.items() for word in (noun, german, it, "it")]
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": {"IN": words}}]], {"POS": "NOUN"})
    nlp.to_disk(folder)


def write_toy(folder):
    """Write the corpus, a tagger and a recipe; give the recipe's path."""
    for name, part in zip(("train", "dev"), pairs(), strict=True):
        for side, language in enumerate(("en", "de")):
            text = "".join(pair[side] + "\n" for pair in part)
            (folder / f"{name}.{language}").write_text(text, "utf-8")
    write_tagger(folder / "tagger")
    (folder / "recipe.toml").write_text(RECIPE.format(folder=folder))
    return folder / "recipe.toml"
