"""The turns of a chat that came before a text, made into its context."""

from collections.abc import Sequence

from anaphor.documents.context import Thread
from anaphor.documents.passage import Passage, Turn
from anaphor.documents.pipeline import Pipeline
from anaphor.documents.sentences import split_sentences
from anaphor.errors import AnaphorError

Earlier = str | tuple[str, str]  # a text, or a text and its translation


def recall(pipeline: Pipeline, earlier: Sequence[Earlier], thread: Thread) -> None:
    """Add the turns to the thread. Those that come with no translation are translated."""
    require_turns(earlier)
    # An untranslated turn's pronouns need the turns before it, but one can't go back for ever.
    for turn in earlier[-4 * pipeline.waves.size :] if pipeline.waves.size else ():
        if isinstance(turn, str):
            passages = [Passage(line) for line in turn.splitlines()]
            pipeline.translate(passages, "<earlier>", threads=[thread] * len(passages))
        else:
            thread.turns += split_turn(pipeline, *turn)


def require_turns(earlier: Sequence[object]) -> None:
    if isinstance(earlier, str) or not all(map(_is_turn, earlier)):
        raise AnaphorError("earlier turns are a list of texts, or of (text, translation) pairs")


def _is_turn(turn: object) -> bool:
    if isinstance(turn, list | tuple):
        return len(turn) == 2 and all(isinstance(text, str) for text in turn)
    return isinstance(turn, str)


def split_turn(pipeline: Pipeline, source: str, target: str) -> list[Turn]:
    """Sentence by sentence if both sides have as many, or else whole."""
    here = pipeline.sentences(Passage(" ".join(source.split())))
    text = " ".join(target.split())
    spans = split_sentences(Passage(text), pipeline.backend.target_language)
    if len(here) == len(spans):
        return [Turn(sentence, text[a:b]) for sentence, (a, b) in zip(here, spans, strict=True)]
    return [Turn(" ".join(here), text)] if here and spans else []
