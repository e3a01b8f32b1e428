"""Opens any model, and writes model folders. Weights are read only when they are wanted."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from anaphor.errors import AnaphorError
from anaphor.files import StrPath, checksum, fingerprint, write_bytes, write_text
from anaphor.model.catalogue import MANIFEST, find_folder
from anaphor.model.checkpoints import (
    Weights,
    read_checkpoint,
    read_settings,
    read_vocabulary,
    weight_files,
    weights_checksum,
)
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
from anaphor.model.pickled import read_pickled
from anaphor.model.shapes import weight_shapes
from anaphor.model.tensors import Array, Tensors, read_safetensors
from anaphor.model.vocabulary import Vocabulary


@dataclass
class StoredModel:
    config: ModelConfig
    vocabulary: Vocabulary
    digest: str  # of all its weights
    open_weights: Callable[[], AbstractContextManager[Weights]]  # reports damage while it lasts
    shortlist: Array | None = None  # the pieces seen on the target side of the training data
    hub: Baseline | None = None  # set if this is a hub checkpoint, unchanged
    card: Path | None = None
    # For experiments: marks a source's mentions, a byte a character, in place of the classifier.
    tagger: Callable[[str], bytes] | None = None

    def weights(self) -> Iterator[tuple[str, Array]]:
        """In fp32, with low-rank updates folded in, so that translating pays nothing for them."""
        with self.open_weights() as stored:
            for name, shape in weight_shapes(self.config).items():
                weight, layer = stored[name].astype(np.float32), name.removesuffix(".weight")
                if f"{layer}.update_up" in stored:
                    up, down = (stored[f"{layer}.update_{side}"] for side in ("up", "down"))
                    weight += up.astype(np.float32) @ down.astype(np.float32)
                if weight.shape != shape:
                    raise ValueError(f"{name} has the shape {weight.shape}, not {shape}")
                yield name, weight


def open_model(name: StrPath, wanted: Direction = ANY) -> StoredModel:
    """A shipped name, a folder of ours or of `transformers`, or a hub id."""
    local = find_folder(name)
    folder = local or fetch_checkpoint(str(name))
    damaged = AnaphorError if local else _in_cache(name, str(name), None)
    with reporting_damage(folder, damaged):
        if (folder / MANIFEST).is_file():
            return _open_ours(folder, str(name), wanted)
        config, vocabulary, weights = _read_baseline(folder, str(name), wanted)
        digest = weights_checksum(folder)
    hub = None if local else Baseline(str(name), folder.name, digest)
    return StoredModel(
        config, vocabulary, digest, partial(_held, weights, folder, damaged), hub=hub
    )


@contextmanager
def _held(
    weights: Weights, folder: Path, damaged: Callable[[str], AnaphorError] = AnaphorError
) -> Iterator[Weights]:
    with reporting_damage(folder, damaged):
        yield weights


def _in_cache(model: StrPath, baseline: str, revision: str | None) -> Callable[[str], DamagedCopy]:
    advice = f"`anaphor download {model}` fetches it again"
    return lambda cause: DamagedCopy(f"{cause}; {advice}", baseline, revision)


def _read_baseline(
    folder: Path, name: str, wanted: Direction
) -> tuple[ModelConfig, Vocabulary, Tensors]:
    """A checkpoint of `transformers`, with its weights under our names."""
    settings, theirs = read_settings(folder, name), Tensors({})
    for path in weight_files(folder):
        read = read_safetensors if path.suffix == ".safetensors" else read_pickled
        theirs.readers |= read(path).readers
    config, vocabulary, layout = read_checkpoint(folder, name, settings, theirs, wanted)

    def stacked(parts: list[str]) -> Array:
        return np.concatenate([theirs[part] for part in parts]) if parts[1:] else theirs[parts[0]]

    ours = Tensors({key: partial(stacked, parts) for key, parts in layout.items()})
    shape = config.architecture
    for key in ("embedding.added", "embedding.added_output"):
        ours.readers[key] = lambda: np.empty((0, shape.width))
    zeros = np.zeros(shape.vocabulary_size)
    ours.readers["embedding.bias"] = lambda: theirs.get("final_logits_bias", zeros).ravel()
    return config, vocabulary, ours


def _open_ours(folder: Path, name: str, wanted: Direction) -> StoredModel:
    manifest = read_manifest(folder)
    config, baseline = fit_trained(name, manifest.model, wanted), manifest.baseline
    if checksum(folder / manifest.weights) != manifest.sha256:
        raise ValueError(f"{manifest.weights} does not match its checksum")
    own, size = read_safetensors(folder / manifest.weights), config.architecture.vocabulary_size
    if baseline is None:
        vocabulary, opener = Vocabulary.load(folder, config.added), partial(_held, own, folder)
    else:
        base = fetch_checkpoint(baseline.id, baseline.revision).absolute()
        damaged = _in_cache(name, baseline.id, baseline.revision)
        with reporting_damage(base, damaged):
            vocabulary = read_vocabulary(base, read_settings(base, baseline.id), size, config.added)
        opener = partial(_with_baseline, own, folder, baseline, base, damaged)
    if len(vocabulary) != size + len(config.added):
        raise ValueError("the vocabulary does not fit the weights")
    digest = fingerprint(manifest.sha256, baseline and baseline.sha256)
    shortlist = own["shortlist"].astype(np.int64) if "shortlist" in own else None
    card = folder / CARD if (folder / CARD).is_file() else None
    return StoredModel(config, vocabulary, digest, opener, shortlist, card=card)


@contextmanager
def _with_baseline(
    own: Tensors,
    folder: Path,
    baseline: Baseline,
    base: Path,
    damaged: Callable[[str], AnaphorError],
) -> Iterator[Weights]:
    with reporting_damage(base, damaged):
        if weights_checksum(base) != baseline.sha256:
            raise damaged(f"{base}: not the {baseline.id} that {folder.name} was trained on")
        _, _, frozen = _read_baseline(base, baseline.id, ANY)
    with reporting_damage(folder):
        yield Tensors(frozen.readers | own.readers)


def write_folder(
    folder: Path,
    config: ModelConfig,
    weights: Weights,
    rest: Vocabulary | Baseline,
    shortlist: Array | None = None,
    card: Path | None = None,
) -> None:
    """The `rest` is the vocabulary of a whole model, or the baseline that `weights` update."""
    if isinstance(rest, Vocabulary):
        rest.save(folder)
    arrays = {name: np.ascontiguousarray(weight) for name, weight in weights.items()}
    data = save(arrays if shortlist is None else arrays | {"shortlist": shortlist.astype(np.int32)})
    baseline = rest if isinstance(rest, Baseline) else None
    manifest = Manifest(FORMAT_VERSION, hashlib.sha256(data).hexdigest(), baseline, config)
    write_bytes(folder / manifest.weights, data)
    write_text(folder / MANIFEST, json.dumps(asdict(manifest), indent=2) + "\n")
    if card is not None:
        write_bytes(folder / CARD, card.read_bytes())
    for old in folder.glob("weights-????????????.safetensors"):
        if old.name != manifest.weights:
            old.unlink()
