from typing import Annotated

import typer

from anaphor.cli import options
from anaphor.errors import AnaphorError, require
from anaphor.model.catalogue import DEFAULT_MODEL, find_folder
from anaphor.server.settings import Settings


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="0 takes any.")] = 5000,
    model: options.Model = DEFAULT_MODEL,
    api_key: Annotated[
        str | None, typer.Option(envvar="ANAPHOR_API_KEY", metavar="KEY", help="Ask for this key.")
    ] = None,
    cors: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let this origin's pages call the API; * lets all."),
    ] = None,
    max_characters: Annotated[
        int, typer.Option(min=1, help="Of the text in a request.")
    ] = Settings.max_characters,
    max_file: Annotated[int, typer.Option(min=1, help="Bytes of a file.")] = Settings.max_file,
    max_waiting: Annotated[
        int, typer.Option(min=1, help="Requests under way; more get a 429.")
    ] = Settings.max_waiting,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    threads: options.Threads = None,
) -> None:
    """Serve the LibreTranslate API and a web page."""
    require("serve", "fastapi", "uvicorn", "python_multipart", "py3langid")
    if api_key == "":
        raise AnaphorError("the API key is empty")
    find_folder(model)
    from anaphor.engine.loading import Engines
    from anaphor.server import run

    settings = Settings(api_key, tuple(cors or ()), max_characters, max_file, max_waiting)
    with run.listen(host, port) as listener:
        run.serve(Engines(model, precision, device, threads), listener, settings)
