"""Offline translation that keeps pronouns, address, names, terms and numbers right."""

from importlib import import_module
from typing import TYPE_CHECKING

from anaphor.errors import AnaphorError
from anaphor.version import __version__ as __version__

if TYPE_CHECKING:
    from anaphor.evaluation.systems import evaluate
    from anaphor.training.run import train
    from anaphor.translator import Translator

__all__ = ["AnaphorError", "Translator", "evaluate", "train"]

# Imported on first use, so that `--help` and input errors don't wait for a back end.
_HOMES = {
    "Translator": "anaphor.translator",
    "evaluate": "anaphor.evaluation.systems",
    "train": "anaphor.training.run",
}


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'anaphor' has no attribute {name!r}")
