"""Warns of options that can have no effect on a run."""

import logging
from collections.abc import Iterable
from pathlib import Path

from anaphor.formats.table import choose_format, is_archive
from anaphor.translation.options import Options

log = logging.getLogger(__name__)


def warn_of_unused(options: Options, paths: Iterable[Path | None], *, is_built_in: bool) -> None:
    """Warn of each option that neither the model nor any input reads. A text has no path."""
    if options.about and is_built_in:
        log.warning("--about is ignored, as only a language model reads it; see --server")
    if options.font and not any(_is_pdf(options.format, path) for path in paths):
        log.warning("--font is ignored, as it is only for PDF files")


def _is_pdf(format: str | None, path: Path | None) -> bool:
    return is_archive(format, path) and choose_format(format, path).name == "pdf"
