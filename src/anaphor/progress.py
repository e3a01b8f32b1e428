"""How the library, which never prints, tells its caller how far it has come."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: int, total: int | None, note: str = "") -> None: ...


def silent(task: str, done: int, total: int | None, note: str = "") -> None:
    """The default: report nothing."""
