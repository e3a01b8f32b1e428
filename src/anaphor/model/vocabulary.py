"""Text to ids and back, with character offsets."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sentencepiece import SentencePieceProcessor

from anaphor.files import write_bytes, write_text
from anaphor.text.marks import HINT_MARKS
from anaphor.text.spans import Span

Side = Literal["source", "target"]
SPACE = "▁"


@dataclass(frozen=True)
class Specials:
    pad: int
    end: int
    unknown: int
    start: int  # the decoder's first input


class Vocabulary:
    """SentencePiece cuts the text and `pieces` numbers the cuts: Marian keeps the two apart.

    An empty piece marks a row of the model that no text maps to, such as T5's sentinels. Added
    characters follow the last row.
    """

    def __init__(
        self,
        source_model: bytes,
        target_model: bytes,
        pieces: Sequence[str],
        specials: Specials,
        added: Sequence[str] = (),
    ) -> None:
        self.models = {"source": source_model, "target": target_model}
        loaded = {m: SentencePieceProcessor(model_proto=m) for m in set(self.models.values())}
        if not all(self.models.values()):  # SentencePiece would only fail at its first use
            raise ValueError("the SentencePiece model is empty")
        self._processors = {side: loaded[model] for side, model in self.models.items()}
        self.pieces = [*pieces, *added]
        self.specials = specials
        self.added = tuple(added)
        special = {specials.pad, specials.end, specials.unknown, specials.start}
        self.ids = {piece: i for i, piece in enumerate(self.pieces) if piece and i not in special}
        self._spelt: dict[tuple[str, Side], bool] = {}

    def __len__(self) -> int:
        return len(self.pieces)

    @property
    def own_pieces(self) -> list[str]:
        return self.pieces[: len(self) - len(self.added)]

    def with_added(self, added: Sequence[str]) -> "Vocabulary":
        source, target = self.models.values()
        return Vocabulary(source, target, self.own_pieces, self.specials, added)

    def encode(self, text: str, side: Side) -> tuple[list[int], list[Span]]:
        """Ids and the characters that each covers, a leading space included. No end token."""
        cut = self._processors[side].encode(text, out_type="offset_mapping")
        unknown = self.specials.unknown
        ids: list[int] = []
        spans: list[Span] = []
        for piece, (start, end) in zip(cut["pieces"], cut["offsets"], strict=True):
            if piece in self.ids or not any(c in self.added for c in piece):
                ids.append(self.ids.get(piece, unknown))
                spans.append((start, end))
                continue
            # SentencePiece joins a run of unknown characters, and we know some of them.
            exact = len(piece) == end - start
            for i, character in enumerate(piece):
                ids.append(self.ids.get(character, unknown))
                spans.append((start + i, start + i + 1) if exact else (start, end))
        return ids, spans

    def count(self, text: str, side: Side) -> int:
        return len(self.encode(text, side)[0])

    def has_word(self, word: str) -> bool:
        """Whether it is common enough to be a piece of its own."""
        return SPACE + word in self.ids

    def surface(self, piece_id: int) -> str:
        piece = self.pieces[piece_id]
        return piece.replace(SPACE, " ") if self.ids.get(piece) == piece_id else ""

    def decode(self, ids: Iterable[int]) -> str:
        return " ".join("".join(map(self.surface, ids)).split())

    def spells(self, character: str, side: Side) -> bool:
        if (character, side) not in self._spelt:
            ids, _ = self.encode(character, side)
            self._spelt[character, side] = self.specials.unknown not in ids
        return self._spelt[character, side]

    def unwritable(self) -> list[int]:
        """Ids that a translation never holds."""
        writable = {*self.ids.values(), self.specials.end} - set(map(self.ids.get, HINT_MARKS))
        return [i for i in range(len(self)) if i not in writable]

    def save(self, folder: Path) -> None:
        """Write all but the added characters, which belong to the model's configuration."""
        source, target = self.models.values()
        write_bytes(folder / "source.spm", source)
        if target != source:
            write_bytes(folder / "target.spm", target)
        record = {"specials": vars(self.specials), "joint": target == source}
        text = json.dumps(record | {"pieces": self.own_pieces}, ensure_ascii=False)
        write_text(folder / "vocabulary.json", text + "\n")

    @classmethod
    def load(cls, folder: Path, added: Sequence[str] = ()) -> "Vocabulary":
        record = json.loads((folder / "vocabulary.json").read_bytes())
        source = (folder / "source.spm").read_bytes()
        target = source if record["joint"] else (folder / "target.spm").read_bytes()
        return cls(source, target, record["pieces"], Specials(**record["specials"]), added)
