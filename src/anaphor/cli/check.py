from pathlib import Path
from typing import Annotated

import typer

from anaphor.checking.finding import Finding
from anaphor.checking.pairing import Text, pair_up
from anaphor.checking.threshold import DEFAULT_THRESHOLD, as_share
from anaphor.cli import options
from anaphor.cli.terminal import printable, progress_bar, write, write_json
from anaphor.errors import AnaphorError
from anaphor.files import refuse_overwrite, write_bytes, write_text
from anaphor.formats.table import CHECKED_NAMES, choose_format
from anaphor.model.catalogue import DEFAULT_MODEL
from anaphor.text.decoding import decode_text, encode_like, read_bytes, read_lines

FLAGGED = 1  # the exit status


def check(
    source: Annotated[Path, typer.Argument(help="The original: lines of text, or subtitles.")],
    translation: Annotated[Path, typer.Argument(help="Anyone's translation of it.")],
    model: options.Model = DEFAULT_MODEL,
    docids: Annotated[Path | None, typer.Option(help="Each line's document id.")] = None,
    threshold: Annotated[
        float, typer.Option(metavar="T", help="The confidence, up to 100, that a flag needs.")
    ] = DEFAULT_THRESHOLD,
    as_json: options.Json = False,
    html: Annotated[Path | None, typer.Option(help="Also write a review page here.")] = None,
    fix: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write the mended translation here.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="F", help=f"{CHECKED_NAMES}; by default by extension.")
    ] = None,
    context: options.Context = None,
    encoding: options.Encoding = None,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    threads: options.Threads = None,
) -> None:
    """Find doubtful pronouns in a translation. The exit status is 1 if any is flagged."""
    from anaphor.checking.checker import review_translation
    from anaphor.engine.loading import Engines

    as_share(threshold)
    for output in filter(None, (html, fix)):
        refuse_overwrite(output, source, translation, *filter(None, [docids]))
    if html and fix and html.resolve() == fix.resolve():
        raise AnaphorError(f"{fix}: --html and --fix need a file each")
    ids = read_lines(docids, encoding) if docids else None
    paths = (source, translation)
    contents = list(map(read_bytes, paths))
    original, translated = (
        Text(decode_text(data, str(path), encoding), str(path), choose_format(format, path))
        for path, data in zip(paths, contents, strict=True)
    )
    pair_up(original, translated, ids)  # bad input is refused before the wait for the model
    engine = Engines(model, precision, device, threads).scoring
    with progress_bar() as progress:
        review = review_translation(engine, original, translated, ids, threshold, context, progress)
    if fix:
        write_bytes(fix, encode_like(contents[1], review.fixed, encoding))
    if html:
        write_text(html, review.to_html(printable(str(translation))))
    if as_json:
        write_json(review.to_dict())
    else:
        for finding in review.flagged:
            write(printable(f"{translation}:{_describe(finding, fixing=bool(fix))}") + "\n")
    fixed = f", {sum(finding.fixed for finding in review.flagged)} fixed" if fix else ""
    typer.echo(f"{len(review.flagged)} of {len(review.pronouns)} pronouns flagged{fixed}", err=True)
    if review.flagged:
        raise typer.Exit(FLAGGED)


def _describe(finding: Finding, *, fixing: bool) -> str:
    why = f'; "{finding.source}" refers to "{finding.antecedent}"' if finding.antecedent else ""
    is_left = fixing and not finding.fixed
    left = " (not fixed: other words may have to change too)" if is_left else ""
    return (
        f'{finding.line}:{finding.column}: "{finding.found}" should be "{finding.suggested}" '
        f"({finding.confidence:.0f}% sure){why}{left}"
    )
