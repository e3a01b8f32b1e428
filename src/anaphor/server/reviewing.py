"""A check of two texts, in its turn on the model's thread."""

import asyncio
from contextvars import Context, copy_context
from typing import NamedTuple

from anaphor.checking.checker import review_translation
from anaphor.checking.options import CheckOptions
from anaphor.checking.pairing import Pair, Pairing, pair_up
from anaphor.checking.review import Review
from anaphor.checking.text import Languages, Text
from anaphor.engine.protocol import Engine
from anaphor.progress import Progress, silent
from anaphor.server.model import ServedModel
from anaphor.server.pausing import Pause, PausingEngine
from anaphor.server.service import Service
from anaphor.text.normalisation import normalise_keeping_offsets
from anaphor.text.spans import Span


class Reviewed(NamedTuple):
    pairing: Pairing
    review: Review
    mentions: dict[str, list[Span]]  # of each side, if they were asked for


async def review_texts(
    service: Service,
    model: ServedModel,
    texts: tuple[Text, Text],
    options: CheckOptions,
    *,
    with_mentions: bool,
    progress: Progress = silent,
) -> Reviewed:
    languages = model.source, model.target

    def run(pause: Pause) -> Reviewed:
        def load() -> Engine:  # what runs in a pause is another client's, and has its own context
            return PausingEngine(model.engines.scoring, lambda: Context().run(pause))

        pairing = pair_up(*texts, None, languages)
        review = review_translation(load, pairing, options, progress)
        mentions = _mentions(load(), review.pairs, languages) if with_mentions else {}
        return Reviewed(pairing, review, mentions)

    if not options.runs("pronouns") and not with_mentions:
        return await asyncio.to_thread(run, lambda: None)
    context, size = copy_context(), len(texts[0].text)
    done = service.worker.call(lambda pause: context.run(run, pause), size)
    return await asyncio.wrap_future(done)


def _mentions(engine: Engine, pairs: list[Pair], languages: Languages) -> dict[str, list[Span]]:
    sources = [normalise_keeping_offsets(pair.source.text, languages[0]) for pair in pairs]
    targets = [normalise_keeping_offsets(pair.target.text, languages[1]) for pair in pairs]
    found = list(zip(pairs, engine.mentions(sources, targets), strict=True))
    return {
        "source": [pair.source.in_file(span) for pair, (spans, _) in found for span in spans],
        "translation": [pair.target.in_file(span) for pair, (_, spans) in found for span in spans],
    }
