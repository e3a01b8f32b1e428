"""The one exception that users are meant to see."""

import textwrap
from collections.abc import Mapping, Sized
from importlib.util import find_spec

_LONGEST_CAUSE = 240  # characters


class AnaphorError(Exception):
    """Bad input, or something missing. The message names the cause and what to do about it."""


def require(extra: str, *modules: str) -> None:
    """Fail with the install command unless the modules of an optional extra are present."""
    for module in modules:
        if find_spec(module) is None:
            raise AnaphorError(
                f"{module} is not installed; it comes with the '{extra}' extra: "
                f"run pip install '.[{extra}]' in Anaphor's checkout"
            )


def require_equal_lengths(texts: Mapping[str, Sized]) -> None:
    """Fail, giving both counts, unless the named texts have as many lines as the first."""
    (first, expected), *others = texts.items()
    for name, lines in others:
        if len(lines) != len(expected):
            raise AnaphorError(
                f"unequal line counts: {first} has {len(expected)}, {name} has {len(lines)}"
            )


def first_line(error: BaseException) -> str:
    """Another library's error, cut to fit a one-line message."""
    line = str(error).strip().partition("\n")[0] or type(error).__name__
    return textwrap.shorten(line, _LONGEST_CAUSE, placeholder=" …")
