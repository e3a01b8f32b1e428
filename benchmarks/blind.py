"""A model beside its plain baseline, for a judge who does not know which is which.

The first run writes a sheet with both translations of each line where they differ. The judge
writes a file with a line for each: its number, and A, B or = for the better one. A second run,
with --verdicts, counts them.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from random import SystemRandom

import anaphor
from anaphor.cli.terminal import write_table
from anaphor.text.decoding import read_lines
from benchmarks.measure import baseline_of, write_lines

LINES = Path(__file__).with_name("sets") / "fresh.tsv"


def write_sheet(model: str, folder: Path) -> None:
    """Write the sheet, and beside it the key, which has the model's letter for each number."""
    ids, sources = zip(*(line.split("\t") for line in read_lines(LINES)), strict=True)
    ours, plain = (
        anaphor.Translator.load(name).translate(list(sources), docids=list(ids))
        for name in (model, baseline_of(model))
    )
    sheet, key = [], {}
    for number, (name, source, *both) in enumerate(zip(ids, sources, ours, plain, strict=True), 1):
        sheet.append(f"{number} ({name}) {source}")
        if both[0] == both[1]:
            sheet.append(f"  both: {both[0]}")
            continue
        letters = SystemRandom().sample("AB", 2)
        key[str(number)] = letters[0]
        sheet += sorted(f"  {letter}: {text}" for letter, text in zip(letters, both, strict=True))
    folder.mkdir(parents=True, exist_ok=True)
    write_lines(folder / "sheet.txt", sheet)
    (folder / "key.json").write_text(json.dumps(key))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the sheet and its key lie")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--verdicts", type=Path, help="the judge's file")
    options = parser.parse_args()
    if not options.verdicts:
        return write_sheet(options.model, options.folder)
    key = json.loads((options.folder / "key.json").read_bytes())
    verdicts = dict(line.split()[:2] for line in read_lines(options.verdicts))
    tally = Counter(
        "As good" if verdicts[number] == "=" else "Better" if verdicts[number] == own else "Worse"
        for number, own in key.items()
    )
    tally["The same text"] = len(read_lines(LINES)) - len(key)
    write_table([[name, str(count)] for name, count in sorted(tally.items())])


if __name__ == "__main__":
    main()
