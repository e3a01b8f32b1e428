"""Loading any model, and writing model folders. docs/models.md describes the format."""

import hashlib
import json
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from anaphor.errors import AnaphorError, first_line
from anaphor.files import StrPath, checksum, write_bytes, write_text
from anaphor.model.adapter import merge_updates
from anaphor.model.bundle import Model, build_network
from anaphor.model.config import Baseline, ModelConfig
from anaphor.model.hub import fetch_checkpoint
from anaphor.model.huggingface import read_checkpoint, weights_file
from anaphor.model.names import MANIFEST, find_folder
from anaphor.model.vocabulary import Vocabulary
from anaphor.settings import parse

FORMAT_VERSION = 2
CARD = "README.md"


@dataclass(frozen=True)
class Manifest:
    format_version: int
    sha256: str  # of our weights
    baseline: Baseline | None  # if set, the folder holds only what differs from it
    model: ModelConfig

    @property
    def weights(self) -> str:
        # Named by content, so that replacing the manifest switches a folder in one step.
        return f"weights-{self.sha256[:12]}.safetensors"


def load_model(name: StrPath) -> Model:
    """A shipped name, a folder of ours or of `transformers`, or a hub id; in fp32 on the CPU."""
    local = find_folder(name)
    folder = local or fetch_checkpoint(str(name))
    with _damage(folder):
        if (folder / MANIFEST).is_file():
            return _load_ours(folder)
        config, weights, vocabulary = read_checkpoint(folder, str(name))
        hub = None if local else Baseline(str(name), folder.name, checksum(weights_file(folder)))
        return Model(config, build_network(config, weights), vocabulary, hub=hub)


@contextmanager
def _damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise AnaphorError(f"{folder}: damaged model: {error} is missing") from error
    except (
        *(OSError, ValueError, TypeError, AttributeError, IndexError, RuntimeError, EOFError),
        *(SafetensorError, pickle.UnpicklingError),
    ) as error:
        raise AnaphorError(f"{folder}: damaged model: {first_line(error)}") from error


def read_manifest(folder: Path) -> Manifest:
    with _damage(folder):
        record = json.loads((folder / MANIFEST).read_bytes())
        if record["format_version"] > FORMAT_VERSION:
            raise AnaphorError(
                f"{folder}: model format {record['format_version']} is newer than this Anaphor "
                f"reads ({FORMAT_VERSION}); upgrade Anaphor"
            )
        return parse(Manifest, record)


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
        _, base_weights, vocabulary = read_checkpoint(base, baseline.id)
        weights = merge_updates(base_weights | weights)
        vocabulary = vocabulary.with_added(config.added)
    if len(vocabulary) != config.architecture.vocabulary_size + len(config.added):
        raise ValueError("the vocabulary does not fit the weights")
    card = folder / CARD if (folder / CARD).is_file() else None
    return Model(config, build_network(config, weights), vocabulary, shortlist, card=card)


def save_model(model: Model, folder: Path, *, baseline: Baseline | None = None) -> None:
    """Write the whole model or, given its frozen `baseline`, only the trained weights."""
    weights: dict[str, Tensor]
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
