"""Files from the Hugging Face hub. What is cached is used without touching the network."""

import json
from collections.abc import Callable
from pathlib import Path

from huggingface_hub import constants

from anaphor.errors import AnaphorError, first_line

WEIGHTS = ("model.safetensors", "pytorch_model.bin")
VOCABULARY = {"t5": ("spiece.model",), "marian": ("source.spm", "target.spm", "vocab.json")}


def fetch_checkpoint(name: str, revision: str | None = None) -> Path:
    """The folder of a T5 or Marian checkpoint, named after its commit."""

    def needed(config: Path) -> tuple[str, ...]:
        family = json.loads(config.read_bytes()).get("model_type")
        if family not in VOCABULARY:
            raise AnaphorError(f"{name}: a {family} model; Anaphor reads T5 and Marian checkpoints")
        return VOCABULARY[family]

    return fetch(name, revision, needed)


def fetch(name: str, revision: str | None, needed: Callable[[Path], tuple[str, ...]]) -> Path:
    """Get a repository's configuration, its weights, and the files `needed` for the former."""
    repository = Path(constants.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
    reference = repository / "refs" / "main"
    if commit := revision or (reference.is_file() and reference.read_text().strip()):
        # Looked up by hand: importing the hub's client takes longer than loading a model.
        folder = repository / "snapshots" / commit
        config = folder / "config.json"
        whole = config.is_file() and all((folder / file).is_file() for file in needed(config))
        if whole and any((folder / file).is_file() for file in WEIGHTS):
            return folder
    try:
        return _download(name, revision, needed)
    except AnaphorError:
        raise
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        raise AnaphorError(
            f"can't download {name} from the Hugging Face hub ({first_line(error)[:160]}); check "
            "the name and the network, or bring a folder made by `anaphor download -o`"
        ) from error


def _download(name: str, revision: str | None, needed: Callable[[Path], tuple[str, ...]]) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    def get(file: str) -> Path:
        return Path(hf_hub_download(name, file, revision=revision))

    config = get("config.json")
    for file in needed(config):
        get(file)
    try:
        return get(WEIGHTS[0]).parent
    except RemoteEntryNotFoundError:
        return get(WEIGHTS[1]).parent
