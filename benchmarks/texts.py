"""BLEU, chrF and processor time on a test set, whose translation is kept."""

import time
from pathlib import Path

import anaphor
from anaphor.cli.terminal import write_table
from benchmarks.measure import write_lines
from benchmarks.systems import bleu, chrf, make_parser, read_outputs, read_set, straight


def main() -> None:
    parser = make_parser(__doc__, "DATA/test/wmt24", "a translation")
    parser.add_argument("--context", type=int)
    parser.add_argument("--documents", type=int, default=1, help="use every so many documents")
    parser.add_argument("--write", type=Path, help="where the translation goes")
    options = parser.parse_args()
    sources, references = read_set(options, "en"), read_set(options, options.to)
    has_ids = Path(f"{options.stem}.docids").is_file()
    ids = read_set(options, "docids") if has_ids else [""] * len(sources)
    wanted = set(list(dict.fromkeys(ids))[:: options.documents])
    chosen = [i for i, name in enumerate(ids) if name in wanted]
    sources, references, ids = ([texts[i] for i in chosen] for texts in (sources, references, ids))
    if options.outputs:
        lines, seconds = [read_outputs(options)[0][i] for i in chosen], ""
    else:
        translate = anaphor.Translator.load(options.model, target=options.to).translate
        translate("Loading is not timed.")
        started = time.process_time()
        lines = translate(sources, docids=ids, context=options.context)
        seconds = f"{time.process_time() - started:.0f}"
    if options.write:
        write_lines(options.write, lines)
    plain = bleu(straight(lines), straight(references))
    scores = bleu(lines, references), plain, chrf(lines, references)
    heading = ["Lines", "BLEU", "With straight quotes", "chrF", "Processor seconds"]
    write_table([heading, [str(len(lines)), *scores, seconds]])


if __name__ == "__main__":
    main()
