"""The `translate` command."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anaphor.cli import options
from anaphor.cli.batch import Item, check_outputs, own_name, own_share, plan_batch
from anaphor.cli.terminal import (
    BAD_INPUT,
    STDIN,
    progress_bar,
    show_error,
    standard_input,
    standard_output,
    write,
)
from anaphor.engine.torchrun import own_device, sum_over_processes
from anaphor.errors import AnaphorError
from anaphor.files import refuse_overwrite
from anaphor.formats.document import MAX_BYTES
from anaphor.formats.office.archive import Archive
from anaphor.formats.pdf.reader import check_pdf
from anaphor.formats.table import choose_format, is_archive
from anaphor.languages import Languages
from anaphor.model.directions import parse_direction
from anaphor.model.manifest import read_languages
from anaphor.rules.subtitles import Limits
from anaphor.text.decoding import check_text, open_binary, read_all, read_lines
from anaphor.translation.report import Report, check_report_name
from anaphor.translation.safeguard import check_replaceable, write_output

if TYPE_CHECKING:
    from anaphor.translation.back_end import BackEnd
    from anaphor.translation.options import Options


def translate(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders; by default standard input.")
    ] = None,
    output: Annotated[
        str | None,  # a Path would lose a final slash
        typer.Option(
            "--output", "-o", metavar="PATH", help="A file, or a folder for several files."
        ),
    ] = None,
    model: options.OptionalModel = None,
    from_language: options.From = None,
    to_language: options.To = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    context: options.Context = None,
    docids: Annotated[Path | None, typer.Option(help="Each line's document id.")] = None,
    beam: Annotated[int, typer.Option(min=1, metavar="K", help="The beam's size.")] = 4,
    keep: Annotated[Path | None, typer.Option(help="Terms not to translate, one a line.")] = None,
    formality: options.Formality = "auto",
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    previous: Annotated[
        tuple[Path, Path] | None,
        typer.Option(
            metavar="SOURCE TRANSLATION",
            help="The last version and its corrected translation; only what changed is translated.",
        ),
    ] = None,
    xliff: Annotated[
        Path | None,
        typer.Option(metavar="F", help="Also write the segments here, to correct for --memory."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(help="Write the lines to look at here, as .html or .json.")
    ] = None,
    width: Annotated[
        int | None, typer.Option(min=1, help="Line length of subtitles (42) and paragraphs.")
    ] = None,
    max_cps: options.MaxCps = Limits.max_cps,
    max_lines: options.MaxLines = Limits.max_lines,
    bilingual: Annotated[
        bool, typer.Option("--bilingual", help="Subtitles with the source under the translation.")
    ] = False,
    font: Annotated[
        Path | None, typer.Option(metavar="F", help="A font for a PDF whose script ours lack.")
    ] = None,
    skip_done: Annotated[
        bool, typer.Option("--skip-done", help="Skip files whose output is newer than they are.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace outputs that would be merged or refused.")
    ] = False,
    server: options.Server = None,
    prompt: options.Prompt = None,
    parallel: options.Parallel = 1,
    about: Annotated[
        str, typer.Option(metavar="TEXT", help="What it is and who reads it, for --server.")
    ] = "",
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    threads: options.Threads = None,
) -> None:
    """Translate files, folders or standard input, and keep their markup."""
    from anaphor.cli.second_round import last_versions, needs_model, with_last_version
    from anaphor.discourse.terms.files import load_glossary
    from anaphor.memory.files import load_memory
    from anaphor.memory.xliff import write_xliff
    from anaphor.translation.no_model import NoModel
    from anaphor.translation.options import Options
    from anaphor.translation.unused import warn_of_unused
    from anaphor.translator import Translator

    wanted = parse_direction(from_language, to_language)
    stated = read_languages(model, wanted) if model and not server else None
    languages = stated or (wanted.source or "en", wanted.target or "de")
    items = plan_batch(files or [Path("-")], output, languages)
    if docids and len(items) > 1:
        raise AnaphorError("--docids goes with one input file")
    chosen = Options(
        format=format,
        encoding=encoding,
        beam=beam,
        context=context,
        docids=read_lines(docids, encoding) if docids else None,
        keep=options.read_keep(keep),
        formality=formality,
        width=width,
        max_cps=max_cps,
        max_lines=max_lines,
        bilingual=bilingual,
        font=font,
        overwrite=overwrite,
        about=about,
    )
    last = last_versions(previous, items, files or []) if previous else {}
    lists = [*filter(None, (docids, keep, glossary, font)), *(memory or ())]
    _check_names(items, lists, last, chosen, languages[0])
    inputs = [*lists, *chain(*last.values()), *filter(None, (item.source for item in items))]
    _check_by_products(report, xliff, items, inputs, overwrite=overwrite)
    _check_early(items, chosen, languages)
    warn_of_unused(chosen, [item.source for item in items], is_built_in=not server)
    items = own_share(items, skip_done=skip_done)
    check_outputs(items, chosen, languages[0])
    found = Report(is_kept=bool(report), is_second_version=bool(previous))
    found.segments = {} if xliff else None
    load = partial(Translator.load, model, source=wanted.source, target=wanted.target)
    load = partial(load, precision=precision, device=own_device(device), threads=threads)
    load = partial(load, server=server, prompt=prompt, parallel=parallel)
    back_end: BackEnd | None = None
    if items and model and not (server or stated or all(wanted)):  # only it knows its languages
        back_end = load().back_end
        languages = back_end.languages
    if glossary:
        chosen = replace(chosen, glossary=load_glossary(glossary, *languages))
    if memory:
        chosen = replace(chosen, memory=load_memory(memory, languages))

    work = {own: with_last_version(own.options(chosen), last.get(own), languages) for own in items}
    is_second_round = bool(memory or previous)
    if work and not back_end:
        is_done = is_second_round and not needs_model(work, languages)
        back_end = NoModel(languages) if is_done else load().back_end
    failures = _run(back_end, work, found) if back_end else 0
    sources = [item.source for item in items if item.source]
    if report:
        write_output(
            own_name(report), [found.render(report).encode()], sources, overwrite=overwrite
        )
    if xliff and found.segments is not None and failures < len(items):
        data = write_xliff(found.segments, languages)
        write_output(own_name(xliff), [data], sources, overwrite=overwrite)
    if is_second_round or found.outcomes["kept"] or found.outcomes["matched"]:
        typer.echo(found.tally(), err=True)
    if summary := found.summary():
        typer.echo(summary, err=True)
    if sum_over_processes(failures):
        raise typer.Exit(BAD_INPUT)


def _run(back_end: "BackEnd", work: Mapping[Item, "Options"], report: Report) -> int:
    """Translate each file, also after one has failed, and count those that failed."""
    total, done, failures = sum(item.size for item in work), 0, 0
    with progress_bar() as progress:

        def show(part: float) -> None:
            amount = done + round(part * max(item.size, 1))
            progress("Translating", amount, total or None, str(item.source or ""))

        for item, chosen in work.items():
            try:
                _translate_item(back_end, item, chosen, show, report)
            except AnaphorError as error:
                show_error(error)
                failures += 1
            done += item.size
    return failures


def _translate_item(
    back_end: "BackEnd",
    item: Item,
    chosen: "Options",
    show: Callable[[float], None],
    report: Report,
) -> None:
    from anaphor.translation.outputs import translate_to_file
    from anaphor.translation.sources import translate_path, translate_stream

    if item.source and item.output:
        translate_to_file(back_end, item.source, item.output, chosen, show, report)
        return
    if item.source:
        parts = translate_path(back_end, item.source, chosen, show, report)
    else:
        parts = translate_stream(back_end, standard_input(), STDIN, chosen, show, report)
    if item.output:
        write_output(item.output, parts, overwrite=chosen.overwrite)
        return
    for part in parts:
        write(part)


def _check_names(
    items: Sequence[Item],
    lists: Sequence[Path],
    last: Mapping[Item, tuple[Path, Path]],
    chosen: "Options",
    language: str,
) -> None:
    """Refuse an output that is also an input. A locale file may be both, as it is merged."""
    from anaphor.translation.outputs import is_merged

    for item in items:
        if item.output:
            own = last.get(item, ())
            is_kept = is_merged(item.source, item.output, chosen, language)
            catalogues = {path for path in lists if path.suffix.lower() == ".po" and is_kept}
            refuse_overwrite(item.output, *({*lists} - catalogues), *own[: 1 if is_kept else 2])


def _check_by_products(
    report: Path | None,
    xliff: Path | None,
    items: Sequence[Item],
    inputs: Sequence[Path],
    *,
    overwrite: bool,
) -> None:
    """Refuse a report or an XLIFF that would take the place of any other file."""
    outputs = [item.output for item in items]
    if report:
        check_report_name(report, outputs)
    if xliff and xliff.resolve() in (own.resolve() for own in (*outputs, report) if own):
        raise AnaphorError(f"{xliff}: --xliff needs a file of its own")
    for path in filter(None, (report, xliff)):
        refuse_overwrite(path, *inputs)
        check_replaceable(own_name(path), overwrite=overwrite)


def _check_early(items: list[Item], chosen: "Options", languages: Languages) -> None:
    """Refuse what can be refused before the wait for the model."""
    for item in items:
        if item.output is None and is_archive(chosen.format, item.source):
            name = item.source or STDIN
            if len(items) > 1:
                raise AnaphorError(f"{name}: an archive among several files needs a folder (-o)")
            if standard_output().isatty():
                raise AnaphorError(f"{name}: an archive can't be shown; name a file with -o")
    if len(items) == 1 and (source := items[0].source) and source.is_file():
        if (format := choose_format(chosen.format, source)).unpack:
            with open_binary(source) as stream:
                data = read_all(stream, str(source), MAX_BYTES)
            check = check_pdf if format.name == "pdf" else Archive
            check(data, chosen.for_reading(str(source), languages))
        else:
            check_text(source, chosen.encoding, languages[0])
