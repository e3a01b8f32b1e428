"""Sentences a second through `anaphor serve` on loopback, for one client and for many."""

import argparse
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from anaphor.cli.terminal import write_table
from anaphor.text.decoding import read_lines
from benchmarks.measure import ANAPHOR, ratio


def ask(address: str, text: str) -> str:
    form = urlencode({"q": text, "source": "en", "target": "de"}).encode()
    with build_opener(ProxyHandler({})).open(f"{address}/translate", form) as answer:
        return json.load(answer)["translatedText"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="English, a sentence a line")
    parser.add_argument("--model", default="en-de-small")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--requests", type=int, default=128, help="in a round")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    lines = read_lines(options.text)[::7][: options.requests]
    # The number at the end is copied, not translated, so it tells whose answer this is.
    texts = [f"{line}\t{i}" for i, line in enumerate(lines)]
    speeds: dict[int, list[float]] = {1: [], options.clients: []}
    answers, command = {}, [*ANAPHOR, "serve", "--port=0", f"--model={options.model}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            send = partial(ask, next(x for x in server.stderr if "serving on" in x).split()[-1])
            send("This one only warms the server up.")
            for _, clients in product(range(options.rounds), speeds):
                started = time.perf_counter()
                with ThreadPoolExecutor(clients) as pool:
                    answers[clients] = list(pool.map(send, texts))
                speeds[clients].append(len(texts) / (time.perf_counter() - started))
                if not all(text.endswith(f"\t{i}") for i, text in enumerate(answers[clients])):
                    raise SystemExit("a client got another's answer")
        finally:
            server.terminate()
    rows = [[str(clients), f"{median(own):.1f}"] for clients, own in speeds.items()]
    write_table([["Clients", "Sentences/s"], *rows])
    same = sum(a == b for a, b in zip(*answers.values(), strict=True))
    print(f"Each got its own answer; {same} of {len(texts)} are word for word the lone client's")
    print(f"Throughput over one client's: {ratio(speeds[options.clients], speeds[1])}")


if __name__ == "__main__":
    main()
