"""Asks a model which noun each "it" stands for, and gives the pronoun that noun's gender."""

from dataclasses import replace
from itertools import pairwise

from anaphor.backends.chat.client import Client
from anaphor.backends.chat.conversation import Conversation
from anaphor.backends.chat.history import History, Lane
from anaphor.backends.chat.tags import without_codes
from anaphor.text.hints import Hint
from anaphor.text.pairs import SentencePair
from anaphor.translation.back_end import Request

_ANSWER_TOKENS = 8


async def ask_for_nouns(
    client: Client, conversation: Conversation, lane: Lane
) -> dict[Request, str]:
    """Give the model's answer for each open sentence whose "it" may point to the one before."""
    spoken = (own for own in (*lane.before, *lane.requests) if not own.is_label)
    answers, asked = {}, set(lane.requests)
    for before, request in pairwise(own for own in spoken if own.given != ""):
        is_open = request in asked and request.given is None and not request.is_separate
        if is_open and (messages := conversation.question(before, request)):
            completion = await client.complete(messages, _ANSWER_TOKENS, {})
            answers[request] = "" if completion.fault else completion.text.rpartition("</think>")[2]
    return answers


def with_gender(
    conversation: Conversation, request: Request, history: History, answer: str
) -> Request:
    """Add a hint of the gender for a sentence's "it", if the answer names a noun of the sentence
    before it. The answer itself goes nowhere."""
    if not answer or not history.nearest or not (before := history.nearest[-1]).given:
        return request
    antecedents, sentence = conversation.antecedents, request.sentence
    pair = SentencePair(before.sentence.text, without_codes(before.given))
    gender = antecedents.gender(pair, answer)
    pronouns = antecedents.open_pronouns(pair.source, sentence.text) if gender else []
    hints = (Hint(word.start, word.end, "gender", gender) for word in pronouns)
    return replace(request, sentence=sentence.with_hints(hints))
