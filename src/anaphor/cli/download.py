import logging
from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli import options
from anaphor.errors import AnaphorError
from anaphor.files import replacing
from anaphor.model.catalogue import DEFAULT_MODEL, find_folder

log = logging.getLogger(__name__)


def download(
    model: Annotated[str, typer.Argument(help=options.MODEL_HELP)] = DEFAULT_MODEL,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write it as one whole folder.")
    ] = None,
) -> None:
    """Fetch all that a model needs, so that it runs with no network."""
    find_folder(model)
    if output and output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise AnaphorError(f"{output}: already exists; name a new or empty folder")
    from anaphor.network.folder import load_model, save_model

    loaded = load_model(model)
    if output:
        with replacing(output) as temporary:
            temporary.mkdir()
            save_model(loaded, temporary)
    log.info("ready; use it with --model %s", output or model)
