"""Target tokens a second: our training and that of `transformers`, on the same batches."""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from statistics import median

import torch

from anaphor.cli.terminal import write_table
from anaphor.model.inputs import Inputs
from anaphor.progress import silent
from anaphor.training.batches import Indices, Position, collate, steps
from anaphor.training.data.prepare import Prepared, data_key, prepare
from anaphor.training.data.tags import Tagger
from anaphor.training.memory import keep_freed_memory
from anaphor.training.recipe import ContextSettings, Recipe, load_recipe
from anaphor.training.run import make_accelerator
from anaphor.training.start import starting_model
from anaphor.training.trainer import Trainer
from benchmarks.measure import ratio

Plan = list[tuple[Position, Indices]]
Step = Callable[[Plan], object]
WARM_UP = 2
LOW_RANK, FULL, PEER = "Anaphor, low rank", "Anaphor, all weights", "transformers"
TUNED_PEER = "transformers, with our allocator setting"
_step: Step  # of the engine whose process this is


def sentence_level(recipe: Recipe) -> Recipe:
    """Without context, whose tokens need no logits from us and would get them from the peer."""
    corpora = tuple(replace(corpus, pronouns=0, agreeing=0) for corpus in recipe.data.train)
    return replace(recipe, data=replace(recipe.data, train=corpora), context=ContextSettings())


def ours(recipe: Recipe, corpus: Prepared, precision: str, *, int8: bool = False) -> Step:
    model = starting_model(recipe, data_key(recipe.data.train, recipe.data))
    trainer = Trainer(model, recipe, make_accelerator(precision, "cpu", None), int8=int8)
    return lambda plan: trainer.step(1, corpus, plan)


def theirs(recipe: Recipe, corpus: Prepared, precision: str) -> Step:
    """All weights, with the recipe's dropout, clipping and optimiser, and no mention parts."""
    from transformers import AutoModelForSeq2SeqLM

    training = recipe.training
    model = AutoModelForSeq2SeqLM.from_pretrained(
        recipe.model.baseline, dropout_rate=training.dropout
    ).train()
    optimizer = torch.optim.Adam(model.parameters(), 1e-5, fused=True)
    last = model.config.vocab_size - 1  # stands in for our added pieces

    def step(plan: Plan) -> None:
        for _, indices in plan:
            source, target = collate(corpus, indices)
            labels = target.ids.clamp(max=last).masked_fill(~target.real, -100)
            with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bf16"):
                loss = model(source.ids.clamp(max=last), source.real, labels=labels).loss
            loss.backward()
        if training.clip_norm:
            torch.nn.utils.clip_grad_norm_(model.parameters(), training.clip_norm)
        optimizer.step()
        optimizer.zero_grad()

    return step


def start(engine: str, recipe: Recipe, corpus: Path, precision: str) -> None:
    """Each engine has a process: the allocator's settings and oneDNN's kernels last as long."""
    global _step
    if engine == LOW_RANK:
        _step = ours(recipe, Prepared(corpus), precision, int8=True)
    elif engine == FULL:
        _step = ours(
            replace(recipe, model=replace(recipe.model, rank=0)), Prepared(corpus), precision
        )
    else:
        if engine == TUNED_PEER:
            keep_freed_memory()
        _step = theirs(recipe, Prepared(corpus), precision)


def seconds(plans: list[Plan]) -> float:
    started = time.perf_counter()
    for plan in plans:
        _step(plan)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the recipe's data folder")
    parser.add_argument("--recipe", type=Path, default=Path("recipes/en-de-small.toml"))
    parser.add_argument("--precision", choices=["bf16", "fp32"], default="bf16")
    parser.add_argument("--batch-tokens", type=int, default=500)
    parser.add_argument("--steps", type=int, default=12, help="in a round")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    overrides = [f"data.folder={options.data}", f"training.batch_tokens={options.batch_tokens}"]
    recipe = sentence_level(load_recipe(options.recipe, overrides))
    model = starting_model(recipe, data_key(recipe.data.train, recipe.data))
    taggers = [Tagger(recipe.mentions.source_pipeline), Tagger(recipe.mentions.target_pipeline)]
    corpus = prepare(recipe, Inputs(model.config, model.vocabulary), taggers, silent, training=True)
    training = recipe.training
    stream = steps(corpus, training.batch_tokens, training.accumulate, recipe.seed, Position(), 0)
    # Each round has batches of its own: the same shapes again would flatter every engine.
    count = WARM_UP + options.steps
    rounds = [[plan for plan, _ in islice(stream, count)] for _ in range(options.rounds)]
    speeds: dict[str, list[float]] = {name: [] for name in (LOW_RANK, FULL, PEER, TUNED_PEER)}
    with ExitStack() as stack:
        spawn, settings = (
            multiprocessing.get_context("spawn"),
            (recipe, corpus.folder, options.precision),
        )
        engines = {
            name: stack.enter_context(ProcessPoolExecutor(1, spawn, start, (name, *settings)))
            for name in speeds
        }
        for plans, (name, engine) in product(rounds, engines.items()):
            engine.submit(seconds, plans[:WARM_UP]).result()
            tokens = sum(corpus.lengths[i, 1].sum() for plan in plans[WARM_UP:] for _, i in plan)
            speeds[name].append(tokens / engine.submit(seconds, plans[WARM_UP:]).result())
    rows = [
        [name, f"{median(own):.0f}", ratio(own, speeds[PEER]), ratio(own, speeds[TUNED_PEER])]
        for name, own in speeds.items()
    ]
    write_table([["Engine", "Target tokens/s", "Over transformers", "With our setting"], *rows])
    batches = [corpus.lengths[i] for plans in rounds for plan in plans for _, i in plan]
    real, padded = sum(b.sum() for b in batches), sum(len(b) * b.max(0).sum() for b in batches)
    print(f"Padding: {1 - real / padded:.1%}")


if __name__ == "__main__":
    main()
