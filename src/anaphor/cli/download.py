import logging
from collections import deque
from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli import options
from anaphor.errors import AnaphorError
from anaphor.files import replacing
from anaphor.model.catalogue import choose_model, find_folder

log = logging.getLogger(__name__)


def download(
    model: Annotated[
        str | None, typer.Argument(help=f"{options.MODEL_HELP} {options.BY_LANGUAGES}")
    ] = None,
    from_language: options.From = None,
    to_language: options.To = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write it as one whole folder.")
    ] = None,
) -> None:
    """Fetch all that a model needs, so that it runs with no network."""
    name, wanted = choose_model(model, from_language, to_language)
    find_folder(name)
    if output and output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise AnaphorError(f"{output}: already exists; name a new or empty folder")
    from anaphor.model.hub import DamagedCopy, fetch_checkpoint
    from anaphor.model.stored import StoredModel, open_model, write_folder

    def checked() -> StoredModel:
        stored = open_model(name, wanted)
        deque(stored.weights(), maxlen=0)
        return stored

    try:
        stored = checked()
    except DamagedCopy as damaged:
        log.info("the copy of %s is damaged; fetching it again", damaged.name)
        fetch_checkpoint(damaged.name, damaged.revision, anew=True)
        stored = checked()
    if output:
        with replacing(output) as folder:
            folder.mkdir()
            weights, vocabulary = dict(stored.weights()), stored.vocabulary
            write_folder(folder, stored.config, weights, vocabulary, stored.shortlist, stored.card)
    log.info("ready; use it with --model %s", output or name)
