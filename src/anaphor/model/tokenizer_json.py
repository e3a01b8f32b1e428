"""A T5 tokenizer that was saved only as `tokenizer.json`, as a SentencePiece model again."""

import base64
import json
import struct
from collections.abc import Iterator
from typing import Any

# Field numbers and piece types are those of sentencepiece_model.proto.
_PIECES, _NORMALISER = 1, 3
_NORMAL, _UNKNOWN, _CONTROL = 1, 2, 3


def sentencepiece_model(data: bytes) -> bytes:
    tokenizer = json.loads(data)
    if (kind := tokenizer["model"]["type"]) != "Unigram":
        raise ValueError(f"tokenizer.json holds a {kind} model, not a Unigram one")
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    pieces = tokenizer["model"]["vocab"]
    while pieces[-1][0] in special:  # sentinels, which no text maps to
        pieces.pop()
    parts = []
    for i, (piece, score) in enumerate(pieces):
        kind = _CONTROL if piece in special else _NORMAL
        kind = _UNKNOWN if i == tokenizer["model"]["unk_id"] else kind
        score_and_type = b"\x15" + struct.pack("<f", score) + bytes([0x18, kind])
        parts.append(_field(_PIECES, _field(1, piece.encode()) + score_and_type))
    table = next(_character_maps(tokenizer["normalizer"]), b"")
    return b"".join([*parts, _field(_NORMALISER, _field(2, table))])


def _character_maps(normaliser: dict[str, Any] | None) -> Iterator[bytes]:
    if normaliser and normaliser.get("precompiled_charsmap"):
        yield base64.b64decode(normaliser["precompiled_charsmap"])
    for inner in (normaliser or {}).get("normalizers", ()):
        yield from _character_maps(inner)


def _field(number: int, data: bytes) -> bytes:
    """A field of protobuf that has a length."""
    head, length = bytearray([number << 3 | 2]), len(data)
    while length > 127:
        head.append(length & 127 | 128)
        length >>= 7
    return bytes([*head, length]) + data
