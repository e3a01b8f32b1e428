"""A model folder's `anaphor.json`. docs/reference/models.md describes the format."""

import json
import pickle
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from anaphor.errors import AnaphorError, first_line
from anaphor.files import StrPath
from anaphor.model.catalogue import MANIFEST, find_folder
from anaphor.model.config import Baseline, ModelConfig
from anaphor.model.directions import ANY, Direction, fit
from anaphor.settings import parse

FORMAT_VERSION = 5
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


@contextmanager
def reporting_damage(
    folder: Path, as_error: Callable[[str], AnaphorError] = AnaphorError
) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise as_error(f"{folder}: damaged model: {error} is missing") from error
    except (
        *(OSError, ValueError, TypeError, AttributeError, IndexError, RuntimeError, EOFError),
        *(pickle.UnpicklingError, zipfile.BadZipFile, struct.error, OverflowError),
    ) as error:
        raise as_error(f"{folder}: damaged model: {first_line(error)}") from error


def read_manifest(folder: Path) -> Manifest:
    with reporting_damage(folder):
        record = json.loads((folder / MANIFEST).read_bytes())
        if record["format_version"] > FORMAT_VERSION:
            raise AnaphorError(
                f"{folder}: model format {record['format_version']} is newer than this Anaphor "
                f"reads ({FORMAT_VERSION}); upgrade Anaphor"
            )
        return parse(Manifest, record)


def fit_trained(name: str, config: ModelConfig, wanted: Direction) -> ModelConfig:
    """Give a model the wanted tags, or refuse them if they name other languages than its own."""
    prefixes = {config.target_language: config.prefix}
    source, target, _ = fit(name, wanted, config.source_language, prefixes, config.target_language)
    return replace(config, source_language=source, target_language=target)


def read_languages(model: StrPath, wanted: Direction = ANY) -> tuple[str, str] | None:
    """Tell a model's languages without reading its weights; None if it has no manifest."""
    folder = find_folder(model)
    if folder is None or not (folder / MANIFEST).is_file():
        return None
    config = fit_trained(str(model), read_manifest(folder).model, wanted)
    return config.source_language, config.target_language
