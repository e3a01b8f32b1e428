from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli import options
from anaphor.cli.terminal import progress_bar, write
from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.evaluation.suite import read_context
from anaphor.text.decoding import read_lines

ContextFile = Annotated[
    Path | None, typer.Option(help="Earlier sentences: the same number of lines for each line.")
]


def score(
    source: Annotated[Path, typer.Option(help="Source sentences, one a line.")],
    target: Annotated[Path, typer.Option(help="Their translations.")],
    model: options.OptionalModel = None,
    from_language: options.From = None,
    to_language: options.To = None,
    source_context: ContextFile = None,
    target_context: ContextFile = None,
    encoding: options.Encoding = None,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    threads: options.Threads = None,
) -> None:
    """Print each translation's summed negative log-probability."""
    from anaphor.translator import Translator

    sources, targets = read_lines(source, encoding), read_lines(target, encoding)
    require_equal_lengths({str(source): sources, str(target): targets})
    if (source_context is None) != (target_context is None):
        raise AnaphorError("give --source-context and --target-context together")
    paths = (source_context, target_context)
    before = [read_context(path, len(sources), encoding) if path else None for path in paths]
    translator = Translator.load(
        model,
        source=from_language,
        target=to_language,
        precision=precision,
        device=device,
        threads=threads,
    )
    with progress_bar() as progress:
        scores = translator.score(
            sources, targets, source_context=before[0], target_context=before[1], progress=progress
        )
    write("".join(f"{value:.6f}\n" for value in scores))
