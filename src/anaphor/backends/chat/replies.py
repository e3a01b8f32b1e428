"""Turns a model's reply into a candidate. Nothing in a reply is trusted."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel, Levenshtein

from anaphor.backends.chat.chatter import Chatter
from anaphor.backends.chat.language_check import language_fault
from anaphor.backends.chat.tags import TaggedSentence, Untagged, without_codes
from anaphor.languages import Languages
from anaphor.languages.tags import primary_language
from anaphor.rules.guard import find_fault
from anaphor.text.marks import RESERVED
from anaphor.text.pairs import SentencePair
from anaphor.text.passage import ATOM, Passage
from anaphor.text.scripts import comparable_length
from anaphor.text.sentences import split_sentences
from anaphor.text.spans import Span
from anaphor.translation.back_end import Candidate, Request
from anaphor.translation.guessing import guess_place
from anaphor.translation.typography import set_typography

_UNWRITABLE = re.compile(f"[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff{ATOM}{RESERVED}]")
_LONGEST = 30  # times the source's length; a longer reply is not worth reading
_DOUBTFUL = 2  # times that length, from which it is asked for again
_DOUBLED = re.compile(r"\b([A-Z]\w+) \1\b")  # "Sie Sie", but not the sound "vous vous"
_QUESTION_MARKS = "?？؟;;՞፧"
_NO_QUESTION_MARK = ("ja", "km", "ko", "lo", "my", "th")  # languages that may do without one
_ALIKE = 0.6  # the similarity from which two sources may have one translation
_SHORTEST_REPEAT = 25  # characters


class ReplyReader:
    """Reads the replies in one pair of languages."""

    def __init__(self, languages: Languages) -> None:
        self._languages, self._chatter = languages, Chatter(languages)

    def read(self, request: Request, reply: str, earlier: Sequence[Request] = ()) -> Candidate:
        """Make a candidate of a reply. Its `tags` are empty unless all of them are sound.

        A lost or invented placeholder is a fault on the first try. On the second, the placeholders
        are set right by a guess, as a reported guess is of more use than no translation.
        """
        source = request.sentence.text
        tagged = TaggedSentence(source, request.tags)
        reply = reply.rpartition("</think>")[2]
        if len(reply) > _LONGEST * len(tagged.text) + 2000:
            return Candidate("", fault="the reply was far longer than the source")
        written, fault = self._chatter.extract(tagged.text, reply)
        if set(_UNWRITABLE.findall(written)) - (set(tagged.text) - set(RESERVED)):
            fault = "the reply held characters that are not text"
        if fault:
            return Candidate("", fault=fault)
        found = tagged.read(written)
        if not without_codes(found.text):
            return Candidate("", fault="the reply was empty")
        if fault := language_fault(source, found.text, self._languages):
            return Candidate("", fault=fault)
        if request.tags and any(found.text.count(mark) > source.count(mark) for mark in "<>"):
            return Candidate("", fault="a tag was garbled")
        is_guessed = bool(found.lost or found.has_strays)
        if is_guessed and not request.rejection:
            return Candidate("", fault="a tag was lost, repeated or invented")
        text = _with_lost(source, found)
        if source[-1].isalnum():  # a heading, a label or a clause, which a model likes to close
            text = re.sub(r"(?<=\w{4})\.\Z", "", text)
        text = set_typography(source, text, self._languages)
        if fault := find_fault(request.sentence, text, self._languages):
            return Candidate("", fault=fault)
        if _repeats(source, written, earlier):
            return Candidate("", fault="the reply repeated an earlier translation")
        spans = () if None in found.spans else _moved(found.spans, found.text, text)
        return Candidate(text, spans, "", written, self._doubt(request, text), is_guessed)

    def _doubt(self, request: Request, text: str) -> str:
        """Say why a draft may be no translation of its source, though it may also be right."""
        source = request.sentence.text
        for example in request.examples:
            if text == example.target and example.source.casefold() != source.casefold():
                return "it is the translation of a similar sentence, unchanged"
        if (
            comparable_length(text)
            > _DOUBTFUL * comparable_length(request.sentence.spelt("term")) + 20
        ):
            return "the translation is so long that something may have been added"
        # Told to use a word, a model may keep its draft and add a sentence that has the word.
        last = request.rejection.candidate.text if request.rejection else ""
        if last and self._sentences(text) > self._sentences(last):
            return "the translation has a sentence that may have been added"
        if last and set(_DOUBLED.findall(text)) - set(_DOUBLED.findall(last)):
            return "the translation has a word twice"  # its own, and a copy of the stand-in
        marks_questions = primary_language(self._languages[1]) not in _NO_QUESTION_MARK
        if marks_questions and source.endswith("?") and not set(text) & set(_QUESTION_MARKS):
            return "the source is a question, and the translation is none"
        return ""

    def _sentences(self, text: str) -> int:
        return len(split_sentences(Passage(text), self._languages[1]))


def _with_lost(source: str, found: Untagged) -> str:
    """Put each placeholder that did not come back between the words where it is likeliest."""
    text = found.text
    for start, end in found.lost:
        mark = source[start:end]
        at = guess_place(SentencePair(source, text), (start, end))
        # Placeholders that share a character must keep their order.
        alike = [match.span() for match in re.finditer(re.escape(mark), text)]
        rank = source.count(mark, 0, start)
        at = max([at, *(own[1] for own in alike[:rank])])
        at = min([at, *(own[0] for own in alike[rank:])])
        before, after = text[:at].rstrip(), text[at:].lstrip()
        gap = " " if after[:1].isalnum() or after[:1] in tuple(RESERVED) else ""
        text = f"{before} {mark}{gap}{after}".strip()
    return text


def _moved(spans: Sequence[Span | None], old: str, new: str) -> tuple[Span, ...]:
    """Carry spans over to a text that differs from theirs only in small ways."""
    fold = str.lower if len(old.lower()) == len(old) and len(new.lower()) == len(new) else str
    starts, ends = [0] * (len(old) + 1), [0] * (len(old) + 1)
    for block in Levenshtein.opcodes(fold(old), fold(new)):
        for i in range(block.src_start, block.src_end):
            at = block.dest_start + i - block.src_start
            starts[i], ends[i + 1] = min(at, block.dest_end), min(at + 1, block.dest_end)
    return tuple((starts[start], ends[end]) for start, end in filter(None, spans))


def _repeats(source: str, written: str, earlier: Sequence[Request]) -> bool:
    """Say whether a reply is the translation of an earlier sentence that is unlike this one."""
    return len(written) >= _SHORTEST_REPEAT and any(
        own.given == written
        and Indel.normalized_similarity(own.sentence.text.lower(), source.lower()) < _ALIKE
        for own in earlier
    )
