"""Parsed TOML or JSON into typed dataclasses, with errors that name the key."""

import dataclasses
import difflib
import math
import types
import typing
from typing import Any, Literal, TypeVar

T = TypeVar("T")

_NAMES = {int: "a whole number", float: "a number", str: "a string", bool: "true or false"}


def bounded(default: float, low: float, high: float = math.inf) -> Any:
    """A dataclass field whose value must lie between `low` and `high`, both included."""
    return dataclasses.field(default=default, metadata={"bounds": (low, high)})


def parse(kind: type[T], table: object, where: str = "") -> T:
    """Build the dataclass `kind`. Raises ValueError; callers add the file's name."""
    if not isinstance(table, dict):
        raise ValueError(f"{where or 'the file'} must be a table, not {table!r}")
    fields = {field.name: field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    hints = typing.get_type_hints(kind)
    dot = f"{where}." if where else ""
    values = {}
    for key, value in table.items():
        if key not in fields:
            near = difflib.get_close_matches(key, fields, n=1)
            hint = f"did you mean {dot}{near[0]}?" if near else f"known: {', '.join(fields)}"
            raise ValueError(f"unknown key {dot}{key} ({hint})")
        values[key] = _convert(hints[key], value, dot + key)
        if bounds := fields[key].metadata.get("bounds"):
            low, high = bounds
            if not low <= value <= high:
                limit = f"at least {low}" if high == math.inf else f"between {low} and {high}"
                raise ValueError(f"{dot}{key} must be {limit}, not {value}")
    for name, field in fields.items():
        if name not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise ValueError(f"missing key {dot}{name}")
    return kind(**values)


def _convert(kind: Any, value: object, where: str) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):  # only ever `X | None`
        return None if value is None else _convert(arguments[0], value, where)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return parse(kind, value, where)
    if origin is Literal:
        expected, fits = f"one of {', '.join(arguments)}", value in arguments
    elif origin is tuple:
        if isinstance(value, list | tuple):
            return tuple(_convert(arguments[0], v, f"{where}.{i}") for i, v in enumerate(value))
        expected, fits = "a list", False
    elif origin is frozenset:  # a long list of words is easier to read and edit as one string
        if isinstance(value, str):
            return frozenset(value.split())
        expected, fits = "a string of words", False
    elif origin is dict:
        if isinstance(value, dict) and typing.get_origin(arguments[1]) is frozenset:
            return {k: _convert(arguments[1], v, f"{where}.{k}") for k, v in value.items()}
        expected, fits = "a table", isinstance(value, dict)
    elif kind is float and type(value) is int:
        return float(value)
    else:
        expected, fits = _NAMES[kind], type(value) is kind
    if not fits:
        raise ValueError(f"{where} must be {expected}, not {value!r}")
    return value
