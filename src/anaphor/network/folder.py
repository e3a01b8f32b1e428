"""Loading any model, and writing model folders."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from anaphor.errors import AnaphorError
from anaphor.files import StrPath, checksum, write_bytes, write_text
from anaphor.model.catalogue import MANIFEST, find_folder
from anaphor.model.checkpoints import read_checkpoint, read_settings, weight_files, weights_checksum
from anaphor.model.config import Baseline, ModelConfig
from anaphor.model.directions import ANY, Direction
from anaphor.model.hub import DamagedCopy, fetch_checkpoint
from anaphor.model.manifest import (
    CARD,
    FORMAT_VERSION,
    Manifest,
    fit_trained,
    read_manifest,
    reporting_damage,
)
from anaphor.model.vocabulary import Vocabulary
from anaphor.network.adapter import merge_updates
from anaphor.network.bundle import Model, build_network


def load_model(name: StrPath, wanted: Direction = ANY) -> Model:
    """A shipped name, a folder of ours or of `transformers`, or a hub id; in fp32 on the CPU."""
    local = find_folder(name)
    folder = local or fetch_checkpoint(str(name))
    with reporting_damage(folder, AnaphorError if local else _in_cache(name, str(name), None)):
        if (folder / MANIFEST).is_file():
            return _load_ours(folder, str(name), wanted)
        config, weights, vocabulary = _read_baseline(folder, str(name), wanted)
        hub = None if local else Baseline(str(name), folder.name, weights_checksum(folder))
        return Model(config, build_network(config, weights), vocabulary, hub=hub)


def _in_cache(model: StrPath, baseline: str, revision: str | None) -> Callable[[str], DamagedCopy]:
    advice = f"`anaphor download {model}` fetches it again"
    return lambda cause: DamagedCopy(f"{cause}; {advice}", baseline, revision)


def _read_weights(path: Path) -> dict[str, Tensor]:
    # Older Marian checkpoints exist only in PyTorch's format. This loader runs none of their code.
    is_safe = path.suffix == ".safetensors"
    return load_file(path) if is_safe else torch.load(path, "cpu", weights_only=True)


def _read_baseline(
    folder: Path, name: str, wanted: Direction
) -> tuple[ModelConfig, dict[str, Tensor], Vocabulary]:
    """A checkpoint of `transformers`, with its weights under our names."""
    settings, shards = read_settings(folder, name), map(_read_weights, weight_files(folder))
    theirs = {key: value for shard in shards for key, value in shard.items()}
    config, vocabulary, layout = read_checkpoint(folder, name, settings, theirs, wanted)
    ours = {
        key: torch.cat([theirs[part] for part in parts]) if parts[1:] else theirs[parts[0]]
        for key, parts in layout.items()
    }
    shape = config.architecture
    for key in ("added",) if shape.tied else ("added", "added_output"):
        ours[f"embedding.{key}"] = torch.empty(0, shape.width)
    if shape.family == "marian":
        bias = theirs.get("final_logits_bias", torch.zeros(shape.vocabulary_size))
        ours["embedding.bias"] = bias.flatten()
    return config, {key: value.float() for key, value in ours.items()}, vocabulary


def _load_ours(folder: Path, name: str, wanted: Direction) -> Model:
    manifest = read_manifest(folder)
    config, baseline = fit_trained(name, manifest.model, wanted), manifest.baseline
    if checksum(folder / manifest.weights) != manifest.sha256:
        raise ValueError(f"{manifest.weights} does not match its checksum")
    weights = load_file(folder / manifest.weights)
    shortlist = weights.pop("shortlist").long() if "shortlist" in weights else None
    if baseline is None:
        vocabulary = Vocabulary.load(folder, config.added)
    else:
        base = fetch_checkpoint(baseline.id, baseline.revision)
        damaged = _in_cache(name, baseline.id, baseline.revision)
        if weights_checksum(base) != baseline.sha256:
            raise damaged(f"{base}: not the {baseline.id} that {folder.name} was trained on")
        with reporting_damage(base, damaged):
            _, base_weights, vocabulary = _read_baseline(base, baseline.id, ANY)
        weights = merge_updates(base_weights | weights)
        vocabulary = vocabulary.with_added(config.added)
    if len(vocabulary) != config.architecture.vocabulary_size + len(config.added):
        raise ValueError("the vocabulary does not fit the weights")
    card = folder / CARD if (folder / CARD).is_file() else None
    return Model(config, build_network(config, weights), vocabulary, shortlist, card=card)


def save_model(model: Model, folder: Path, *, baseline: Baseline | None = None) -> None:
    """Write the whole model or, given its frozen `baseline`, only the trained weights."""
    if baseline is None:
        weights = merge_updates(dict(model.network.state_dict()))
        model.vocabulary.save(folder)
    else:
        trained = (item for item in model.network.named_parameters() if item[1].requires_grad)
        weights = {name: value.half() for name, value in trained}
    if model.shortlist is not None:
        weights["shortlist"] = model.shortlist.to(torch.int32)
    data = save({name: value.detach().cpu().contiguous() for name, value in weights.items()})
    manifest = Manifest(FORMAT_VERSION, hashlib.sha256(data).hexdigest(), baseline, model.config)
    write_bytes(folder / manifest.weights, data)
    write_text(folder / MANIFEST, json.dumps(asdict(manifest), indent=2) + "\n")
    if model.card is not None:
        write_bytes(folder / CARD, model.card.read_bytes())
    for old in folder.glob("weights-????????????.safetensors"):
        if old.name != manifest.weights:
            old.unlink()
