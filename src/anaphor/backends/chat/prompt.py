"""Prompts are data. This reads their files, and fills in their fields."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, fields
from pathlib import Path

from anaphor.errors import AnaphorError
from anaphor.files import StrPath
from anaphor.settings import parse
from anaphor.text.decoding import read_text

FOLDER = Path(__file__).parent / "prompts"
GROUPS = ("background", "terms", "style", "tags")  # of notes; the field `notes` holds them all
_FIELD = re.compile(r"\{([a-z_]+)\}")
_LANGUAGE_FIELDS = {"source", "target", "source_code", "target_code"}


@dataclass(frozen=True)
class Wording:
    """How a prompt words each note about a sentence. A note with no wording is not given."""

    # The background.
    about: str = ""
    before: str = ""  # earlier sentences that are not shown as turns
    example: str = ""  # a memory's near match, for a prompt with no turns
    key: str = ""
    comment: str = ""
    female: str = ""
    male: str = ""
    # The terms.
    term: str = ""
    name: str = ""
    # The style.
    formal: str = ""
    informal: str = ""
    group: str = ""
    impersonal: str = ""  # for a button or a heading that reads like a command
    room: str = ""
    refused: str = ""  # why the last reply could not be used
    # The tags.
    tags: str = ""


@dataclass(frozen=True)
class Question:
    """How a prompt asks which noun a pronoun stands for. With no `user` turn, it never asks."""

    system: str = ""
    user: str = ""


@dataclass(frozen=True)
class Prompt:
    """A prompt file. In each template, a paragraph with an empty field is left out."""

    user: tuple[str, ...]  # the first that has a field for each of a sentence's notes is used
    system: str = ""
    again: str = ""  # the turn that answers a draft with its findings
    rephrase: str = ""  # or this one, if the draft only lacks nouns that the source has as verbs
    turns: bool = False  # whether earlier sentences and their translations are turns of the chat
    models: str = "(?!)"  # a pattern for the names of the models that it is made for
    notes: Wording = field(default_factory=Wording)
    antecedent: Question = field(default_factory=Question)
    sampling: dict[str, float] = field(default_factory=dict)  # more fields of each request

    def user_turn(self, values: Mapping[str, str]) -> str:
        """Fill in the template that suits a sentence's notes."""
        needed = {group for group in GROUPS if values.get(group)}
        fitting = (own for own in self.user if needed <= {*_FIELD.findall(own)})
        return fill(next(fitting, self.user[-1]), values)

    @property
    def hints(self) -> frozenset[str]:
        """Name the kinds of a document's decisions that this prompt passes on."""
        notes = self.notes
        kinds = {"address": notes.formal, "term": notes.term, "name": notes.name}
        return frozenset(kind for kind, own in (kinds | {"gender": notes.female}).items() if own)


def fill(template: str, values: Mapping[str, str]) -> str:
    """Put values into a template in one pass, so that a value's own braces stay text."""
    paragraphs = template.split("\n\n")
    kept = (own for own in paragraphs if all(values.get(name) for name in _FIELD.findall(own)))
    return _FIELD.sub(lambda match: values[match[1]], "\n\n".join(kept))


def prompt_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def prompt_for(model: str) -> Prompt:
    """Choose the published prompt that was made for a model, or else the general one."""
    # llama.cpp names a model by its path, whose folders say nothing about it.
    name = re.split(r"[/\\]", model.rstrip("/\\"))[-1]
    fitting = (own for own in map(load_prompt, prompt_names()) if re.search(own.models, name, re.I))
    return next(fitting, None) or load_prompt("general")


def load_prompt(name: StrPath) -> Prompt:
    """Read a prompt by its name or from a file. A file that is not TOML is one user turn."""
    path = FOLDER / f"{name}.toml" if name in prompt_names() else Path(name)
    if not path.is_file():
        known = ", ".join(prompt_names())
        raise AnaphorError(f"unknown prompt {str(name)!r:.80}; give a file, or one of {known}")
    text = read_text(path).replace("\r\n", "\n")
    try:
        if path.suffix.lower() == ".toml":
            table = tomllib.loads(text)
            is_single = isinstance(table.get("user"), str)
            prompt = parse(Prompt, table | ({"user": [table["user"]]} if is_single else {}))
        else:
            takes_notes = {*_FIELD.findall(text)} & {"notes", *GROUPS}
            notes = load_prompt("general").notes if takes_notes else Wording()
            prompt = Prompt((text.strip(),), turns=True, notes=notes)
        _check(prompt)
    except ValueError as error:
        raise AnaphorError(f"{path}: {error}") from None
    return prompt


def _check(prompt: Prompt) -> None:
    """Raise ValueError for a field that nothing would fill, or for a turn that lacks the text."""
    turn = {"text", "notes", "about", *GROUPS}
    templates = [*((own, turn) for own in prompt.user), (prompt.system, {"about"})]
    templates += [(prompt.again, {*turn, "findings"}), (prompt.rephrase, {*turn, "words"})]
    templates += [(getattr(prompt.notes, f.name), {"words", "value"}) for f in fields(Wording)]
    templates += [(own, {"before", "text", "near", "words"}) for own in astuple(prompt.antecedent)]
    for template, known in templates:
        if unknown := {*_FIELD.findall(template)} - known - _LANGUAGE_FIELDS:
            names = ", ".join(sorted(known | _LANGUAGE_FIELDS))
            raise ValueError(f"unknown field {{{min(unknown)}}}; known here: {names}")
    sure = dict.fromkeys(_LANGUAGE_FIELDS, "language") | {"text": "\0"}
    if not all("\0" in fill(template, sure) for template in prompt.user or ("",)):
        raise ValueError("the prompt needs {text}, in a paragraph with no field for notes")
    if not all(type(value) in (int, float) for value in prompt.sampling.values()):
        raise ValueError("sampling takes only numbers")
