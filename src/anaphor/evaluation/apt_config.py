"""The configuration file of the original APT tool, with its keys as it spells them."""

import configparser
import math
from dataclasses import dataclass
from pathlib import Path

from anaphor.errors import AnaphorError
from anaphor.evaluation.apt import CASES, Groups
from anaphor.text.decoding import read_lines


@dataclass(frozen=True)
class Config:
    source: Path
    reference: Path
    target: Path
    reference_alignment: Path
    target_alignment: Path
    instances: Path  # pronouns, or positions
    by_position: bool
    source_separator: str
    target_separator: str
    listed: list[str]  # the target pronouns that count; empty if every word does
    groups: Groups
    repair_sources: list[str]
    repair_targets: list[str]
    weights: dict[int, float]  # of the cases to use
    output: str
    multiword: bool
    matrix_length: int


def read_words(path: Path) -> list[str]:
    return [line.strip() for line in read_lines(path) if line.strip()]


def read_config(path: Path) -> Config:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_file((line.strip() for line in read_lines(path)), str(path))
        return _build(parser)
    except (configparser.Error, ValueError) as error:
        raise AnaphorError(f"{path}: {' '.join(str(error).split())}") from None


def _build(parser: configparser.ConfigParser) -> Config:
    def get(section: str, key: str, default: str | None = None) -> str:
        value = parser.get(section, key, fallback="") or default
        if value is None:
            raise ValueError(f"[{section}] needs {key}")
        return value

    def optional(section: str, key: str) -> list[str]:
        return read_words(Path(name)) if (name := get(section, key, "")) else []

    def flag(section: str, key: str) -> bool:
        value = get(section, key, "false").lower()
        if value not in parser.BOOLEAN_STATES:
            raise ValueError(f"{key} must be true or false, not {value!r}")
        return parser.BOOLEAN_STATES[value]

    def numbers(section: str, key: str, default: str | None = None) -> list[float]:
        text = get(section, key, default)
        try:
            values = [float(part) for part in text.split(",")]
        except ValueError:
            values = [math.nan]
        if not all(map(math.isfinite, values)):
            raise ValueError(f"{key} must be numbers with commas between, not {text!r}")
        return values

    def groups(key: str) -> list[list[str]]:
        lines = [map(str.strip, line.lower().split(",")) for line in optional("dictionary", key)]
        kept = [[word for word in line if word in listed or not listed] for line in lines]
        return [group for group in kept if group]

    listed = [word.lower() for word in optional("files", "list_target_pronouns")]
    cases, weights = numbers("cases", "cases_to_use"), numbers("cases", "weigths_per_case")
    if len(set(cases)) != len(cases) or not set(cases) <= set(CASES):
        raise ValueError("cases_to_use must be different numbers from 1 to 6")
    if len(cases) != len(weights):
        raise ValueError(f"{len(cases)} cases_to_use, but {len(weights)} weigths_per_case")
    input_type = get("files", "input_type", "word")
    if input_type not in ("word", "possition", "position"):
        raise ValueError(f"input_type must be word or possition, not {input_type!r}")
    return Config(
        source=Path(get("files", "source")),
        reference=Path(get("files", "reference")),
        target=Path(get("files", "target")),
        reference_alignment=Path(get("files", "alignment_source_reference")),
        target_alignment=Path(get("files", "alignment_source_target")),
        instances=Path(get("files", "list_source_pronouns")),
        by_position=input_type != "word",
        source_separator=get("lang", "source_word_separator", ""),
        target_separator=get("lang", "target_word_separator", ""),
        listed=listed,
        groups=Groups(groups("equal"), groups("similar"), flag("cases", "count_OTHER_as_equal")),
        repair_sources=optional("dictionary", "source_pronouns"),
        repair_targets=optional("dictionary", "target_pronouns"),
        weights=dict(zip(map(int, cases), weights, strict=True)),
        output=get("output", "output_file"),
        multiword=flag("output", "counting_multiword_in_matrix"),
        matrix_length=max(0, int(numbers("output", "max_length_matrix", "10")[0])),
    )
