"""Keeps a model from mixing up its added letters.

A baseline has learnt one unknown token for all of them, and a short training run shows it no word
with the wrong one. So it may write "Örzte" in a sentence about Österreich. The corpus knows better.
"""

import re
from collections.abc import Collection, Sequence


def spelling_pattern(added: Sequence[str]) -> re.Pattern[str]:
    """Finds a spelling: an added letter with up to four more of its word."""
    letters = "".join(character for character in added if character.isalpha())
    return re.compile(rf"[{letters}]\w{{0,4}}" if letters else "(?!)")


def respell(text: str, source: str, added: Sequence[str], known: Collection[str]) -> str:
    """Mend a spelling that neither the corpus nor the source has, if one other letter fits."""

    def mend(match: re.Match[str]) -> str:
        written, rest = match[0], match[0][1:]
        if written in known or written in source or len(rest) < 3:
            return written
        others = [
            c + rest for c in added if c + rest in known and c.isupper() == written[0].isupper()
        ]
        return others[0] if len(others) == 1 else written

    return spelling_pattern(added).sub(mend, text) if known else text
