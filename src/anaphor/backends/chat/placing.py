"""Doubts the places that a model gave its tags, and finds better ones.

A tag's words are translated alone and then looked for in the draft. The model has just seen that
draft, so it mostly uses the same words.
"""

from collections.abc import Awaitable, Callable, Sequence

from anaphor.backends.chat.tags import without_codes
from anaphor.text.pairs import SentencePair
from anaphor.text.scripts import has_unspaced
from anaphor.text.spans import Span
from anaphor.text.words import WHOLE_WORD
from anaphor.translation.back_end import Candidate, Request
from anaphor.translation.guessing import find_phrase, find_words

# Translates a phrase as the turn after a sentence and its draft, or gives "".
TranslatePhrase = Callable[[str, SentencePair], Awaitable[str]]
_NEAR = 2  # words beside a tag, among which its own word is looked for
_SURE = 80  # the similarity, of 100, that a phrase needs to overrule the model
_MOST_ASKED = 6  # tags of a sentence


async def with_tags_found(
    translate: TranslatePhrase, request: Request, draft: Candidate, known: Sequence[str] = ()
) -> Candidate:
    """Place all of a draft's tags. `known` has the words that another draft had in each."""
    pair = SentencePair(request.sentence.text, draft.text)
    if not 0 < len(request.tags) <= _MOST_ASKED:
        return draft
    spans = []
    for i, span in enumerate(request.tags):
        original = pair.source[slice(*span)]
        words = known[i] if known else original
        if words not in draft.text and (phrase := without_codes(original)):
            words = await translate(phrase, pair)
        spans.append(find_words(pair, span, words))
    return draft._replace(tags=tuple(spans), is_guessed=True)


async def with_slips_mended(
    translate: TranslatePhrase, request: Request, draft: Candidate
) -> Candidate:
    """Move each tag that has slipped off its words, if those can be found and no tag is there."""
    pair, spans = SentencePair(request.sentence.text, draft.text), list(draft.tags)
    for i, span in enumerate(request.tags[: min(len(spans), _MOST_ASKED)]):
        others = spans[:i] + spans[i + 1 :]
        if _may_have_slipped(pair, span, spans[i]) and not _touches(spans[i], others):
            words = await translate(without_codes(pair.source[slice(*span)]), pair)
            if (found := find_phrase(draft.text, words, _SURE)) and not _touches(found, others):
                spans[i] = found
    is_moved = tuple(spans) != draft.tags
    return draft._replace(tags=tuple(spans), is_guessed=True) if is_moved else draft


def _may_have_slipped(pair: SentencePair, source: Span, target: Span) -> bool:
    """Say whether a tag wraps far more or fewer words than in the source, or only a name or a
    number that stood outside it.

    A model that has written a word before it thinks of the tag wraps whatever comes next.
    """
    if has_unspaced(pair.source + pair.target):
        return False
    old, new = WHOLE_WORD.findall(pair.source, *source), WHOLE_WORD.findall(pair.target, *target)
    fewer, more = sorted((len(old), len(new)))
    is_neighbour = len(new) == 1 and new[0] not in old and new[0] in WHOLE_WORD.findall(pair.source)
    return bool(fewer) and (more > 2 * fewer or (is_neighbour and not new[0].islower()))


def _touches(span: Span, others: Sequence[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def misled_phrases(request: Request, draft: Candidate) -> list[str]:
    """List the tagged phrases of a draft that show the tags to have misled the model. It has copied
    words that are no names, as if they were code, or it has written them beside their tags too."""
    source, phrases = request.sentence.text, []
    for span, (start, end) in zip(request.tags, draft.tags, strict=False):
        original, phrase = source[slice(*span)], draft.text[start:end]
        is_copied = phrase == original and any(word.islower() for word in phrase.split())
        near = {*draft.text[:start].split()[-_NEAR:], *draft.text[end:].split()[:_NEAR]}
        if is_copied or (phrase in near and source.lower().count(original.lower()) == 1):
            phrases.append(phrase)
    return phrases
