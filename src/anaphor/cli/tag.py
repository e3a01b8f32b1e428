import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli import options
from anaphor.cli.terminal import input_lines, write
from anaphor.errors import AnaphorError
from anaphor.model.catalogue import DEFAULT_MODEL
from anaphor.text.spans import patch


def tag(
    file: Annotated[Path | None, typer.Argument(help="By default standard input.")] = None,
    model: options.OptionalModel = None,
    spacy: Annotated[
        str | None, typer.Option(metavar="PIPELINE", help="Tag with spaCy instead of a model.")
    ] = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    threads: options.Threads = None,
) -> None:
    """Show each line's mentions: nouns, pronouns, names, numbers and symbols."""
    from anaphor.training.data.tags import Tagger
    from anaphor.translator import Translator

    if model and spacy:
        raise AnaphorError("give --model or --spacy, not both")
    if file and str(file) != "-" and not file.exists():
        raise AnaphorError(f"{file}: no such file")
    load = partial(Translator.load, precision=precision, device=device, threads=threads)
    finder = Tagger(spacy) if spacy else load(model or DEFAULT_MODEL)
    for lines in input_lines(file, encoding):
        for text, spans in zip(lines, finder.mentions(lines), strict=True):
            if as_json:
                write(json.dumps({"text": text, "mentions": spans}) + "\n")
            else:
                write(patch(text, ((a, b, f"[{text[a:b]}]") for a, b in spans)) + "\n")
