"""The pieces that a shipped model adds."""

from anaphor.network.folder import load_model
from anaphor.text.marks import PLACEHOLDERS, SEPARATOR


def test_added_pieces_follow_the_sentinels_and_round_trip():
    vocabulary = load_model("en-de-small").vocabulary
    assert min(vocabulary.ids[c] for c in ("Ä", "Ö", SEPARATOR, *PLACEHOLDERS)) >= 32_128
    text = f"Österreichs Ärzte, {PLACEHOLDERS[0]}{PLACEHOLDERS[1]} und ÖÄ-Öl"
    assert vocabulary.decode(vocabulary.encode(text, "target")[0]) == text
