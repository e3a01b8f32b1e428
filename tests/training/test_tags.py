"""spaCy's tags, as the tags of subwords."""

import pytest
from checkpoints import source_tokens

from anaphor.network.folder import load_model
from anaphor.training.data.tags import Tagger, mark


@pytest.mark.parametrize(
    ("pipeline", "text", "mentions", "pieces"),
    [
        (
            "en_core_web_sm",
            "She sold it to Kowalski for 5 euros.",
            ["She", "it", "Kowalski", "5", "euros"],
            "SheitKowalski5euros",
        ),
        (
            "de_core_news_sm",
            "Er kauft das Öl für die Ärztekammer.",
            ["Er", "Öl", "Ärztekammer"],
            "ErÖlÄrztekammer",
        ),
    ],
)
def test_subwords_take_their_words_tag(pipeline, text, mentions, pieces):
    model = load_model("en-de-small")
    (spans,) = Tagger(pipeline).mentions([text])
    assert [text[start:end] for start, end in spans] == mentions
    (tokens,) = source_tokens(model, [text])
    tagged = [i for i, tag in zip(tokens.ids, tokens.tags(mark(text, spans)), strict=True) if tag]
    assert model.vocabulary.decode(tagged).replace(" ", "") == pieces
