"""Plain T5 in CTranslate2 or `transformers`, as a command that translates lines."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from sentencepiece import SentencePieceProcessor

PREFIX = "translate English to German: "
BEAM, MAX_TOKENS = 4, 256
Translate = Callable[[list[str]], list[str]]


def convert(checkpoint: Path, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter(str(checkpoint), copy_files=["spiece.model"])
    converter.convert(str(folder), quantization="int8")


def ctranslate2_engine(folder: Path, workers: int, batch: int) -> Translate:
    # Its converters import these where they are installed, which its users need not wait for.
    sys.modules.update(dict.fromkeys(("torch", "transformers")))  # type: ignore[arg-type]
    import ctranslate2

    cutter = SentencePieceProcessor(model_file=str(folder / "spiece.model"))
    threads = max(1, (os.cpu_count() or 1) // workers)
    engine = ctranslate2.Translator(
        str(folder), compute_type="int8", inter_threads=workers, intra_threads=threads
    )

    def translate(lines: list[str]) -> list[str]:
        results = engine.translate_batch(
            [[*cutter.encode(PREFIX + line, out_type=str), "</s>"] for line in lines],
            beam_size=BEAM,
            max_batch_size=batch,
            batch_type="tokens",
            max_decoding_length=MAX_TOKENS,
        )
        kept = ([p for p in result.hypotheses[0] if p != "<unk>"] for result in results)
        return [cutter.decode(pieces) for pieces in kept]

    return translate


def transformers_engine(folder: Path, batch: int) -> Translate:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
    from transformers.utils import logging

    logging.disable_progress_bar()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(folder)

    def translate(lines: list[str]) -> list[str]:
        order = sorted(range(len(lines)), key=lambda i: len(lines[i]))
        done: dict[int, str] = {}
        for start in range(0, len(order), batch):
            chosen = order[start : start + batch]
            ids = tokenizer([PREFIX + lines[i] for i in chosen], padding=True, return_tensors="pt")
            found = model.generate(**ids, num_beams=BEAM, max_new_tokens=MAX_TOKENS)
            texts = tokenizer.batch_decode(found, skip_special_tokens=True)
            done |= dict(zip(chosen, texts, strict=True))
        return [done[i] for i in range(len(lines))]

    return translate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["convert", "ctranslate2", "transformers"])
    parser.add_argument("model", type=Path)
    parser.add_argument(
        "file", type=Path, nargs="?", help="by default a line at a time, from stdin"
    )
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--batch", type=int, default=32, help="tokens, or transformers' sentences")
    options = parser.parse_intermixed_args()
    if options.engine == "convert":
        return convert(options.model, options.file)
    if options.engine == "ctranslate2":
        translate = ctranslate2_engine(options.model, options.workers, options.batch)
    else:
        translate = transformers_engine(options.model, options.batch)
    if options.file:
        print(*translate(options.file.read_bytes().decode().split("\n")[:-1]), sep="\n")
    else:
        for line in sys.stdin:
            print(*translate([line.strip()]), flush=True)


if __name__ == "__main__":
    main()
