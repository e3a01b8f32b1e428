"""Which model a name means."""

import re
from pathlib import Path

from anaphor.errors import AnaphorError
from anaphor.files import StrPath

DEFAULT_MODEL = "en-de-base"
MANIFEST = "anaphor.json"
SHIPPED = Path(__file__).parent.parent / "models"


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST}"))


def find_folder(model: StrPath) -> Path | None:
    """The folder of a shipped or local model, or None for what can only be a hub id."""
    if isinstance(model, str) and model in shipped_names():
        return SHIPPED / model
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / MANIFEST).is_file() and not (folder / "config.json").is_file():
            raise AnaphorError(f"{folder}: not a model folder: no {MANIFEST} or config.json in it")
        return folder
    if isinstance(model, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        return None
    raise AnaphorError(
        f"{model}: no such model; give a shipped name ({', '.join(shipped_names())}), "
        "a model folder, or a Hugging Face id such as google-t5/t5-small"
    )
