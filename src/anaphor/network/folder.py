"""Loading any model, and writing model folders."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from anaphor.errors import AnaphorError
from anaphor.files import StrPath, checksum, write_bytes, write_text
from anaphor.model.catalogue import MANIFEST, find_folder
from anaphor.model.checkpoints import read_checkpoint, read_settings, weights_file
from anaphor.model.config import Baseline, ModelConfig
from anaphor.model.hub import fetch_checkpoint
from anaphor.model.manifest import CARD, FORMAT_VERSION, Manifest, read_manifest, reporting_damage
from anaphor.model.vocabulary import Vocabulary
from anaphor.network.adapter import merge_updates
from anaphor.network.bundle import Model, build_network


def load_model(name: StrPath) -> Model:
    """A shipped name, a folder of ours or of `transformers`, or a hub id; in fp32 on the CPU."""
    local = find_folder(name)
    folder = local or fetch_checkpoint(str(name))
    with reporting_damage(folder):
        if (folder / MANIFEST).is_file():
            return _load_ours(folder)
        config, weights, vocabulary = _read_baseline(folder, str(name))
        hub = None if local else Baseline(str(name), folder.name, checksum(weights_file(folder)))
        return Model(config, build_network(config, weights), vocabulary, hub=hub)


def _read_baseline(folder: Path, name: str) -> tuple[ModelConfig, dict[str, Tensor], Vocabulary]:
    """A checkpoint of `transformers`, with its weights under our names."""
    settings, path = read_settings(folder, name), weights_file(folder)
    # Older Marian checkpoints exist only in PyTorch's format. This loader runs none of their code.
    safe = path.suffix == ".safetensors"
    theirs = load_file(path) if safe else torch.load(path, "cpu", weights_only=True)
    config, vocabulary, layout = read_checkpoint(folder, name, settings, theirs)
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


def _load_ours(folder: Path) -> Model:
    manifest = read_manifest(folder)
    config, baseline = manifest.model, manifest.baseline
    if checksum(folder / manifest.weights) != manifest.sha256:
        raise ValueError(f"{manifest.weights} does not match its checksum")
    weights = load_file(folder / manifest.weights)
    shortlist = weights.pop("shortlist").long() if "shortlist" in weights else None
    if baseline is None:
        vocabulary = Vocabulary.load(folder, config.added)
    else:
        base = fetch_checkpoint(baseline.id, baseline.revision)
        if checksum(weights_file(base)) != baseline.sha256:
            raise AnaphorError(
                f"{base}: not the {baseline.id} that {folder.name} was trained on; "
                "delete this copy and run `anaphor download`"
            )
        _, base_weights, vocabulary = _read_baseline(base, baseline.id)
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
