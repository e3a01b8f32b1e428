from pathlib import Path
from typing import Annotated

import typer

import anaphor
from anaphor.cli import options
from anaphor.cli.terminal import progress_bar


def train(
    recipe: Annotated[Path, typer.Argument(help="A TOML recipe.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")],
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Replace a setting, such as data.folder."),
    ] = None,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    threads: options.Threads = None,
) -> None:
    """Train a model from a recipe. Run again, it resumes."""
    with progress_bar() as progress:
        anaphor.train(
            recipe,
            output,
            overrides=overrides or (),
            precision=precision,
            device=device,
            threads=threads,
            progress=progress,
        )
