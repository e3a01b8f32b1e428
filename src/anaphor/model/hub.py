"""Files from the Hugging Face hub. What is cached is used without touching the network."""

from collections.abc import Callable
from pathlib import Path

from huggingface_hub import constants

from anaphor.errors import AnaphorError, first_line
from anaphor.model.checkpoints import VOCABULARY_FILES, WEIGHT_FILES, read_settings


def fetch_checkpoint(name: str, revision: str | None = None) -> Path:
    """The folder of a T5 or Marian checkpoint, named after its commit."""
    return fetch(
        name, revision, lambda f: VOCABULARY_FILES[read_settings(f.parent, name)["model_type"]]
    )


def fetch(name: str, revision: str | None, needed: Callable[[Path], tuple[str, ...]]) -> Path:
    """Get a repository's configuration, its weights, and the files `needed` for the former."""
    repository = Path(constants.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
    reference = repository / "refs" / "main"
    if commit := revision or (reference.is_file() and reference.read_text().strip()):
        # Looked up by hand: importing the hub's client takes longer than loading a model.
        folder = repository / "snapshots" / commit
        config = folder / "config.json"
        whole = config.is_file() and all((folder / file).is_file() for file in needed(config))
        if whole and any((folder / file).is_file() for file in WEIGHT_FILES):
            return folder
    try:
        return _download(name, revision, needed)
    except AnaphorError:
        raise
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        raise AnaphorError(
            f"can't download {name} from the Hugging Face hub ({first_line(error)}); check "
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
        return get(WEIGHT_FILES[0]).parent
    except RemoteEntryNotFoundError:
        return get(WEIGHT_FILES[1]).parent
