"""How T5 and Marian checkpoints, as `transformers` writes them, map onto our network."""

import json
import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from sentencepiece import SentencePieceProcessor

from anaphor.errors import AnaphorError
from anaphor.model.config import Architecture, ModelConfig
from anaphor.model.vocabulary import Specials, Vocabulary
from anaphor.settings import parse

Weights = Mapping[str, Any]  # arrays of any library
Layout = dict[str, list[str]]  # for each of our weights, those of theirs that are stacked into it
Checkpoint = tuple[ModelConfig, Vocabulary, Layout]
UNKNOWN_LANGUAGE = "und"
WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
VOCABULARY_FILES = {"t5": ("spiece.model",), "marian": ("source.spm", "target.spm", "vocab.json")}
# Each part of one of our layers, with its name in T5 and in Marian. `[a,b]` are stacked.
_PARTS = {
    "attention.norm": ("0.layer_norm", "self_attn_layer_norm"),
    "attention.qkv": ("0.SelfAttention.[q,k,v]", "self_attn.[q_proj,k_proj,v_proj]"),
    "attention.out": ("0.SelfAttention.o", "self_attn.out_proj"),
    "feed_forward.norm": ("{last}.layer_norm", "final_layer_norm"),
    "feed_forward.up": ("{last}.DenseReluDense.[{up}]", "fc1"),
    "feed_forward.down": ("{last}.DenseReluDense.wo", "fc2"),
    "cross.norm": ("1.layer_norm", "encoder_attn_layer_norm"),
    "cross.q": ("1.EncDecAttention.q", "encoder_attn.q_proj"),
    "cross.kv": ("1.EncDecAttention.[k,v]", "encoder_attn.[k_proj,v_proj]"),
    "cross.out": ("1.EncDecAttention.o", "encoder_attn.out_proj"),
}


def weights_file(folder: Path) -> Path:
    for name in WEIGHT_FILES:
        if (folder / name).is_file():
            return folder / name
    wanted = " or ".join(WEIGHT_FILES)
    raise AnaphorError(f"{folder}: no {wanted} (sharded checkpoints are not read)")


def read_settings(folder: Path, name: str) -> dict[str, Any]:
    config = json.loads((folder / "config.json").read_bytes())
    if (family := config.get("model_type")) not in VOCABULARY_FILES:
        raise AnaphorError(f"{name}: a {family} model; Anaphor reads T5 and Marian checkpoints")
    return config


def read_checkpoint(folder: Path, name: str, config: dict[str, Any], theirs: Weights) -> Checkpoint:
    if config["model_type"] == "t5":
        return _t5(folder, config, theirs)
    return _marian(folder, name, config, theirs)


def _layers(theirs: Weights, shape: Architecture) -> Layout:
    """The weights and biases of the two stacks."""
    names: Layout = {}
    is_t5, up = shape.family == "t5", "wi_0,wi_1" if shape.gated else "wi"
    for stack, count in (("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers)):
        last = 1 if stack == "encoder" else 2
        if is_t5:
            first = f"{stack}.block.0.layer.0.SelfAttention"
            names[f"{stack}.norm"] = [f"{stack}.final_layer_norm"]
            names[f"{stack}.positions"] = [f"{first}.relative_attention_bias"]
        for i, (part, (t5, marian)) in product(range(count), _PARTS.items()):
            if stack == "decoder" or not part.startswith("cross"):
                t5 = f"{stack}.block.{i}.layer." + t5.format(last=last, up=up)
                name = t5 if is_t5 else f"model.{stack}.layers.{i}.{marian}"
                stem, _, ends = name.removesuffix("]").partition("[")
                names[f"{stack}.layers.{i}.{part}"] = [stem + end for end in ends.split(",")]
    return {
        f"{name}.{kind}": [f"{part}.{kind}" for part in parts]
        for name, parts in names.items()
        for kind in ("weight", "bias")
        if kind == "weight" or f"{parts[0]}.bias" in theirs
    }


def _embeddings(theirs: Weights, shared: str) -> Layout:
    if "lm_head.weight" in theirs and (theirs["lm_head.weight"] != theirs[shared]).any():
        return {"embedding.weight": [shared], "embedding.output": ["lm_head.weight"]}
    return {"embedding.weight": [shared]}


def _specials(config: dict[str, Any], unknown: int) -> Specials:
    pad, start = config["pad_token_id"], config.get("decoder_start_token_id")
    return Specials(pad, config["eos_token_id"], unknown, pad if start is None else start)


def _t5(folder: Path, config: dict[str, Any], theirs: Weights) -> Checkpoint:
    ours = _embeddings(theirs, "shared.weight")
    projection = config.get("feed_forward_proj", "relu")
    gated = projection.startswith("gated-")
    activation = "gelu_new" if projection == "gated-gelu" else projection.removeprefix("gated-")
    scaled = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))
    sizes = {
        "family": "t5",
        "vocabulary_size": len(theirs["shared.weight"]),
        "width": config["d_model"],
        "heads": config["num_heads"],
        "head_width": config["d_kv"],
        "feed_forward": config["d_ff"],
        "encoder_layers": config["num_layers"],
        "decoder_layers": config.get("num_decoder_layers") or config["num_layers"],
        "activation": activation,
        "gated": gated,
        "tied": "embedding.output" not in ours,
        "output_scale": config["d_model"] ** -0.5 if scaled else 1.0,
        "norm_epsilon": config.get("layer_norm_epsilon", 1e-6),
        "position_buckets": config.get("relative_attention_num_buckets", 32),
        "position_distance": config.get("relative_attention_max_distance", 128),
    }
    shape, proto = parse(Architecture, sizes), (folder / "spiece.model").read_bytes()
    processor = SentencePieceProcessor(model_proto=proto)
    pieces = processor.id_to_piece(list(range(len(processor))))
    pieces += [""] * (shape.vocabulary_size - len(pieces))
    vocabulary = Vocabulary(proto, proto, pieces, _specials(config, processor.unk_id()))
    task = (config.get("task_specific_params") or {}).get("translation_en_to_de", {})
    prefix = task.get("prefix", "translate English to German: ")
    return ModelConfig(shape, "en", "de", prefix), vocabulary, ours | _layers(theirs, shape)


def _marian(folder: Path, name: str, config: dict[str, Any], theirs: Weights) -> Checkpoint:
    if not config.get("share_encoder_decoder_embeddings", True):
        raise AnaphorError(f"{name}: Marian models with two vocabularies are not supported")
    for key in ("attention_heads", "ffn_dim"):
        if config[f"encoder_{key}"] != config[f"decoder_{key}"]:
            raise AnaphorError(f"{name}: encoder and decoder differ in {key}: not supported")
    aliases = ("model.shared.weight", "model.encoder.embed_tokens.weight", "lm_head.weight")
    shared = next((alias for alias in aliases if alias in theirs), aliases[0])
    ours, size = _embeddings(theirs, shared), len(theirs[shared])
    activation = config["activation_function"]
    sizes = {
        "family": "marian",
        "vocabulary_size": size,
        "width": config["d_model"],
        "heads": config["encoder_attention_heads"],
        "head_width": config["d_model"] // config["encoder_attention_heads"],
        "feed_forward": config["encoder_ffn_dim"],
        "encoder_layers": config["encoder_layers"],
        "decoder_layers": config["decoder_layers"],
        "activation": "silu" if activation == "swish" else activation,
        "tied": "embedding.output" not in ours,
        "input_scale": config["d_model"] ** 0.5 if config.get("scale_embedding") else 1.0,
        "max_length": config["max_position_embeddings"],
    }
    shape = parse(Architecture, sizes)
    ids: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
    pieces = [""] * size
    for piece, i in ids.items():
        pieces[i] = piece
    source, target = ((folder / f"{side}.spm").read_bytes() for side in ("source", "target"))
    vocabulary = Vocabulary(source, target, pieces, _specials(config, ids["<unk>"]))
    model = ModelConfig(shape, *_marian_languages(folder, name))
    return model, vocabulary, ours | _layers(theirs, shape)


def _marian_languages(folder: Path, name: str) -> tuple[str, str]:
    if match := re.search(r"opus-mt-(?:tc-\w+-)?([a-z]{2,3})-([a-z]{2,3})$", name):
        return match[1], match[2]
    path = folder / "tokenizer_config.json"
    named = json.loads(path.read_bytes()) if path.is_file() else {}
    source, target = (named.get(f"{side}_lang") for side in ("source", "target"))
    return source or UNKNOWN_LANGUAGE, target or UNKNOWN_LANGUAGE
