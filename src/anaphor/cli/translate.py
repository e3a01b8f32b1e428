from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli import options
from anaphor.cli.batch import Item, failures_everywhere, is_shared, plan, share
from anaphor.cli.terminal import BAD_INPUT, STDIN, progress_bar, show_error, standard_input, write
from anaphor.documents.encoding import check_text, read_lines
from anaphor.errors import AnaphorError
from anaphor.files import refuse_overwrite, write_parts
from anaphor.model.names import DEFAULT_MODEL


def translate(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders; by default standard input.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file, or a folder for several files.")
    ] = None,
    model: options.Model = DEFAULT_MODEL,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="F",
            help="lines, paragraphs, srt, vtt, ass, markdown or html; by default by extension.",
        ),
    ] = None,
    encoding: options.Encoding = None,
    context: options.Context = None,
    docids: Annotated[Path | None, typer.Option(help="Each line's document id.")] = None,
    beam: Annotated[int, typer.Option(min=1, metavar="K", help="The beam's size.")] = 4,
    keep: Annotated[Path | None, typer.Option(help="Terms not to translate, one a line.")] = None,
    width: Annotated[
        int | None, typer.Option(min=1, help="Line length of subtitles (42) and paragraphs.")
    ] = None,
    skip_done: Annotated[
        bool, typer.Option("--skip-done", help="Skip files whose output is newer than they are.")
    ] = False,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    threads: options.Threads = None,
) -> None:
    """Translate text, subtitles, Markdown or HTML."""
    from anaphor.documents.formats import choose_format
    from anaphor.documents.streams import Job
    from anaphor.translator import Translator

    stream_format = choose_format(format)
    items = plan(files or [Path("-")], output)
    if docids and len(items) > 1:
        raise AnaphorError("--docids goes with one input file")
    ids = read_lines(docids, encoding) if docids else None
    terms = read_lines(keep) if keep else []
    if output:
        refuse_overwrite(output, *filter(None, (docids, keep)))
    if len(items) == 1 and items[0].source and items[0].source.is_file():
        check_text(items[0].source, encoding)  # before the wait for the model
    items, device = share(items, device, skip_done=skip_done or is_shared())
    failures = 0
    if items:
        translator = Translator.load(model, precision=precision, device=device, threads=threads)
        pipeline = translator._pipeline(beam, context, terms)
        job = Job(pipeline, translator._options(width), format, encoding, ids)
        total, done = sum(item.size for item in items), 0
        with progress_bar() as progress:

            def run(item: Item) -> None:
                def report(part: float) -> None:
                    amount = done + round(part * max(item.size, 1))
                    progress("Translating", amount, total or None, str(item.source or ""))

                if item.source is None:
                    parts = job.translate_stream(standard_input(), STDIN, stream_format, report)
                else:
                    parts = job.translate_file(item.source, report)
                if item.output is not None:
                    write_parts(item.output, parts)
                else:
                    for part in parts:
                        write(part)

            for item in items:
                try:
                    run(item)
                except AnaphorError as error:
                    show_error(error)
                    failures += 1
                done += item.size
    if failures_everywhere(failures):
        raise typer.Exit(BAD_INPUT)
