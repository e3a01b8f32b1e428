"""A program's strings, translated as a JSON file and compared with its translators' own file."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import anaphor
from anaphor.cli.terminal import write_table
from anaphor.text.decoding import read_text
from benchmarks.systems import chrf, percent


def strings(node: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """List the strings of a nested catalogue, each with its whole key."""
    if isinstance(node, str):
        yield key, node
    else:
        for name, child in node.items():
            yield from strings(child, f"{key}.{name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="such as DATA/files/json/excalidraw.en.json")
    parser.add_argument("reference", type=Path, help="such as excalidraw.de-DE.json beside it")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--to", default="de", help="the reference's language")
    parser.add_argument("--show", action="store_true", help="print the strings that differ")
    options = parser.parse_args()
    source = read_text(options.source)
    written = anaphor.Translator.load(options.model, target=options.to).translate(
        source, format="json"
    )
    sources, ours, theirs = (
        dict(strings(json.loads(text))) for text in (source, written, read_text(options.reference))
    )
    keys = [key for key in sources if theirs.get(key)]
    if options.show:
        for key in (key for key in keys if ours[key] != theirs[key]):
            print(sources[key], ours[key], theirs[key], sep=" | ")
    score = chrf([ours[key] for key in keys], [theirs[key] for key in keys])
    equal = percent([ours[key] == theirs[key] for key in keys])
    write_table([["Strings", "chrF", "Equal"], [str(len(keys)), score, equal]])


if __name__ == "__main__":
    main()
