from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli.terminal import write


def apt(config: Annotated[Path, typer.Argument(help="The original tool's configuration.")]) -> None:
    """Run a configuration of the original APT tool, and write its .score and .detail files."""
    from anaphor.evaluation.apt_original import run

    write(run(config))
