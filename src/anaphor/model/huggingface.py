"""Readers that map T5 and Marian checkpoints, as `transformers` writes them, onto our network."""

import json
import re
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from sentencepiece import SentencePieceProcessor
from torch import Tensor

from anaphor.errors import AnaphorError
from anaphor.model.config import Architecture, ModelConfig
from anaphor.model.hub import WEIGHTS
from anaphor.model.vocabulary import Specials, Vocabulary
from anaphor.settings import parse

Weights = dict[str, Tensor]
Checkpoint = tuple[ModelConfig, Weights, Vocabulary]
UNKNOWN_LANGUAGE = "und"


def weights_file(folder: Path) -> Path:
    for name in WEIGHTS:
        if (folder / name).is_file():
            return folder / name
    raise AnaphorError(f"{folder}: no {' or '.join(WEIGHTS)} (sharded checkpoints are not read)")


def read_checkpoint(folder: Path, name: str) -> Checkpoint:
    config = json.loads((folder / "config.json").read_bytes())
    family = config.get("model_type")
    if family not in ("t5", "marian"):
        raise AnaphorError(f"{name}: a {family} model; Anaphor reads T5 and Marian checkpoints")
    path = weights_file(folder)
    # Older Marian checkpoints exist only in PyTorch's format. This loader runs none of their code.
    safe = path.suffix == ".safetensors"
    theirs = load_file(path) if safe else torch.load(path, "cpu", weights_only=True)
    theirs = {key: value.float() for key, value in theirs.items()}
    return _t5(folder, config, theirs) if family == "t5" else _marian(folder, name, config, theirs)


def _specials(config: dict[str, Any], unknown: int) -> Specials:
    pad, start = config["pad_token_id"], config.get("decoder_start_token_id")
    return Specials(pad, config["eos_token_id"], unknown, pad if start is None else start)


def _fuse(theirs: Weights, names: dict[str, list[str]]) -> Weights:
    """Our layers from theirs; where we list several, they are stacked into one product."""
    ours = {}
    for name, parts in names.items():
        for kind in ("weight", "bias"):
            if kind == "weight" or f"{parts[0]}.bias" in theirs:
                tensors = [theirs[f"{part}.{kind}"] for part in parts]
                ours[f"{name}.{kind}"] = torch.cat(tensors) if parts[1:] else tensors[0]
    return ours


def _embeddings(shared: Tensor, output: Tensor | None) -> Weights:
    ours = {"embedding.weight": shared, "embedding.added": shared.new_empty(0, shared.shape[1])}
    if output is not None and not torch.equal(output, shared):
        ours |= {"embedding.output": output, "embedding.added_output": ours["embedding.added"]}
    return ours


def _t5(folder: Path, config: dict[str, Any], theirs: Weights) -> Checkpoint:
    ours = _embeddings(theirs["shared.weight"], theirs.get("lm_head.weight"))
    projection = config.get("feed_forward_proj", "relu")
    gated = projection.startswith("gated-")
    activation = "gelu_new" if projection == "gated-gelu" else projection.removeprefix("gated-")
    scaled = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))
    shape = parse(
        Architecture,
        {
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
        },
    )
    names: dict[str, list[str]] = {}
    for stack, count in (("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers)):
        names[f"{stack}.norm"] = [f"{stack}.final_layer_norm"]
        first = f"{stack}.block.0.layer.0.SelfAttention"
        names[f"{stack}.positions"] = [f"{first}.relative_attention_bias"]
        for i in range(count):
            our, their = f"{stack}.layers.{i}", f"{stack}.block.{i}.layer"
            last = f"{their}.{1 if stack == 'encoder' else 2}"
            ups = ("wi_0", "wi_1") if gated else ("wi",)
            names |= {
                f"{our}.attention.norm": [f"{their}.0.layer_norm"],
                f"{our}.attention.qkv": [f"{their}.0.SelfAttention.{x}" for x in "qkv"],
                f"{our}.attention.out": [f"{their}.0.SelfAttention.o"],
                f"{our}.feed_forward.norm": [f"{last}.layer_norm"],
                f"{our}.feed_forward.up": [f"{last}.DenseReluDense.{x}" for x in ups],
                f"{our}.feed_forward.down": [f"{last}.DenseReluDense.wo"],
            }
            if stack == "decoder":
                names |= {
                    f"{our}.cross.norm": [f"{their}.1.layer_norm"],
                    f"{our}.cross.q": [f"{their}.1.EncDecAttention.q"],
                    f"{our}.cross.kv": [f"{their}.1.EncDecAttention.{x}" for x in "kv"],
                    f"{our}.cross.out": [f"{their}.1.EncDecAttention.o"],
                }
    proto = (folder / "spiece.model").read_bytes()
    cutter = SentencePieceProcessor(model_proto=proto)
    pieces = cutter.id_to_piece(list(range(len(cutter))))
    pieces += [""] * (shape.vocabulary_size - len(pieces))
    vocabulary = Vocabulary(proto, proto, pieces, _specials(config, cutter.unk_id()))
    task = (config.get("task_specific_params") or {}).get("translation_en_to_de", {})
    prefix = task.get("prefix", "translate English to German: ")
    return ModelConfig(shape, "en", "de", prefix), ours | _fuse(theirs, names), vocabulary


def _marian(folder: Path, name: str, config: dict[str, Any], theirs: Weights) -> Checkpoint:
    if not config.get("share_encoder_decoder_embeddings", True):
        raise AnaphorError(f"{name}: Marian models with two vocabularies are not supported")
    for size in ("attention_heads", "ffn_dim"):
        if config[f"encoder_{size}"] != config[f"decoder_{size}"]:
            raise AnaphorError(f"{name}: encoder and decoder differ in {size}: not supported")
    aliases = ("model.shared.weight", "model.encoder.embed_tokens.weight", "lm_head.weight")
    shared = theirs[next((alias for alias in aliases if alias in theirs), aliases[0])]
    ours = _embeddings(shared, theirs.get("lm_head.weight"))
    ours["embedding.bias"] = theirs.get("final_logits_bias", torch.zeros(len(shared))).flatten()
    activation = config["activation_function"]
    shape = parse(
        Architecture,
        {
            "family": "marian",
            "vocabulary_size": len(shared),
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
        },
    )
    names: dict[str, list[str]] = {}
    for stack, count in (("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers)):
        for i in range(count):
            our, their = f"{stack}.layers.{i}", f"model.{stack}.layers.{i}"
            names |= {
                f"{our}.attention.norm": [f"{their}.self_attn_layer_norm"],
                f"{our}.attention.qkv": [f"{their}.self_attn.{x}_proj" for x in "qkv"],
                f"{our}.attention.out": [f"{their}.self_attn.out_proj"],
                f"{our}.feed_forward.norm": [f"{their}.final_layer_norm"],
                f"{our}.feed_forward.up": [f"{their}.fc1"],
                f"{our}.feed_forward.down": [f"{their}.fc2"],
            }
            if stack == "decoder":
                names |= {
                    f"{our}.cross.norm": [f"{their}.encoder_attn_layer_norm"],
                    f"{our}.cross.q": [f"{their}.encoder_attn.q_proj"],
                    f"{our}.cross.kv": [f"{their}.encoder_attn.{x}_proj" for x in "kv"],
                    f"{our}.cross.out": [f"{their}.encoder_attn.out_proj"],
                }
    ids: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
    pieces = [""] * len(shared)
    for piece, i in ids.items():
        pieces[i] = piece
    source, target = ((folder / f"{side}.spm").read_bytes() for side in ("source", "target"))
    vocabulary = Vocabulary(source, target, pieces, _specials(config, ids["<unk>"]))
    model = ModelConfig(shape, *_marian_languages(folder, name))
    return model, ours | _fuse(theirs, names), vocabulary


def _marian_languages(folder: Path, name: str) -> tuple[str, str]:
    if match := re.search(r"opus-mt-(?:tc-\w+-)?([a-z]{2,3})-([a-z]{2,3})$", name):
        return match[1], match[2]
    path = folder / "tokenizer_config.json"
    named = json.loads(path.read_bytes()) if path.is_file() else {}
    source, target = (named.get(f"{side}_lang") for side in ("source", "target"))
    return source or UNKNOWN_LANGUAGE, target or UNKNOWN_LANGUAGE
