"""Writes the messages that ask a model for one sentence, with what its document has decided."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from anaphor.backends.chat.antecedents import antecedents_in
from anaphor.backends.chat.client import Message
from anaphor.backends.chat.prompt import Prompt, fill
from anaphor.backends.chat.stand_ins import StandIns
from anaphor.backends.chat.tags import TAG, TaggedSentence, without_codes
from anaphor.discourse.address import address_reader
from anaphor.languages import Languages
from anaphor.languages.tags import english_name
from anaphor.text.hints import Hint, SourceSentence
from anaphor.text.scripts import scripts_of
from anaphor.text.spans import Edit
from anaphor.translation.back_end import Rejection, Request

_EXAMPLES = 2  # of a memory's near matches
# A number, a hash or the name of an archive's part says nothing about a string.
_OPAQUE_KEY = re.compile(r"[\W\d_]*|(?=.*\d)[\da-fA-F-]{8,}|.*\.(?:xml|x?html?)")
_QUOTED = 5  # words on each side of a pronoun
_KEPT_TURNS = 64
_LONGEST_NOTE, _LONGEST_ABOUT = 400, 2000  # characters


class Conversation:
    """Words one document's requests in one prompt."""

    def __init__(self, prompt: Prompt, languages: Languages, about: str = "") -> None:
        self._prompt, self._address = prompt, address_reader(*languages)
        self._turns_of = lru_cache(_KEPT_TURNS)(self._earlier_turns)  # each is shown many times
        self._stand_ins = StandIns(languages)
        self.antecedents = antecedents_in(languages)
        self._shares_script = scripts_of(languages[0]) == scripts_of(languages[1])
        self._values = {
            "source": english_name(languages[0]),
            "target": english_name(languages[1]),
            "source_code": languages[0],
            "target_code": languages[1],
            "about": without_codes(about[:_LONGEST_ABOUT]),
        }

    def messages(
        self, request: Request, earlier: Sequence[Request] = (), unshown: Sequence[Request] = ()
    ) -> list[Message]:
        """Ask for a sentence. The `earlier` ones have translations, and the `unshown` have none."""
        prompt, rejection = self._prompt, request.rejection
        turns: list[str] = []
        if prompt.turns:
            for own in (*earlier, *map(_example, request.examples[:_EXAMPLES])):
                turns += self._turns_of(own)
        values = self._fields(request, unshown)
        if rejection and prompt.again and not rejection.candidate.fault:
            turns += self._second_try(request, rejection, values)
        else:
            turns.append(prompt.user_turn(values))
        system = fill(prompt.system, self._values)
        roles = ("user", "assistant")
        messages = [{"role": roles[i % 2], "content": text} for i, text in enumerate(turns)]
        return [{"role": "system", "content": system}, *messages] if system else messages

    def shortest(self, request: Request) -> list[Message]:
        """Ask for a sentence in one turn, for a server with a small context or no system role."""
        values = self._fields(request, ()) | {"about": ""}
        parts = fill(self._prompt.system, values), self._prompt.user_turn(values)
        return [{"role": "user", "content": "\n\n".join(filter(None, parts))}]

    def question(self, before: Request, request: Request) -> list[Message]:
        """Ask what a sentence's "it" stands for. Gives no message if that can't matter."""
        wording, texts = self._prompt.antecedent, (before.sentence.text, request.sentence.text)
        if not wording.user or not (pronouns := self.antecedents.open_pronouns(*texts)):
            return []
        # The question quotes only the pronoun's neighbours, as a long sentence would be read twice.
        source, at = request.sentence.text, pronouns[0].start
        near = " ".join(source[:at].split(" ")[-1 - _QUOTED :])
        near += " ".join(source[at:].split(" ")[: 1 + _QUOTED])
        quoted = {"before": before.sentence.text, "text": source, "near": near}
        values = {name: without_codes(text) for name, text in quoted.items()}
        values |= self._values | {"words": pronouns[0].lower}
        turns = {"system": fill(wording.system, values), "user": fill(wording.user, values)}
        return [{"role": role, "content": text} for role, text in turns.items() if text]

    def _second_try(
        self, request: Request, rejection: Rejection, values: dict[str, str]
    ) -> list[str]:
        """Write the turns that ask again for a sentence whose draft has findings."""
        sentence, prompt, draft = request.sentence, self._prompt, rejection.candidate
        tagged = TaggedSentence(sentence.text, request.tags)
        missed = self._stand_ins.missed(sentence, draft.text)
        if edits := self._stand_ins.edits(sentence, rejection.findings, missed):
            # The draft is not shown, as the model would copy it in place of the new words.
            text = tagged.written([*edits, *self._pronouns(sentence)])
            return [prompt.user_turn(values | {"text": text})]
        if prompt.rephrase and len(missed) == len(rejection.findings):
            words = ", ".join(f'"{term.value}"' for term in missed)
            answer = fill(prompt.rephrase, values | {"words": without_codes(words)})
        else:
            findings = "; ".join(tagged.numbered(own.message) for own in rejection.findings)
            answer = fill(prompt.again, values | {"findings": findings})
        return [prompt.user_turn(values), draft.as_context, answer]

    def _earlier_turns(self, request: Request) -> list[str]:
        """Write a translated sentence as it was asked for, so that the server knows it again.

        If its translation lacks the codes, so does its source: the model would learn to drop them.
        """
        given, source = request.given or "", request.sentence.text
        tagged = TaggedSentence(source, request.tags)
        reply = given if TAG.search(given) else tagged.numbered(given)
        if not tagged.read(reply).is_sound:
            request, reply = Request(SourceSentence(without_codes(source))), without_codes(given)
        return [self._prompt.user_turn(self._fields(replace(request, rejection=None), ())), reply]

    def _fields(self, request: Request, unshown: Sequence[Request]) -> dict[str, str]:
        """Give the value of each field of the templates."""
        tagged = TaggedSentence(request.sentence.text, request.tags)
        codes = " ".join(match[0] for match in TAG.finditer(tagged.text))
        groups = {
            "background": "\n".join(self._notes(self._background(request, unshown))),
            "terms": "\n".join(self._notes(self._terms(request.sentence))),
            "style": " ".join(self._notes(self._style(request))),
            # A prompt that mentions tags where the text has none makes a model invent some.
            "tags": "".join(self._notes(iter([("tags", "", codes)] if codes else []))),
        }
        notes = "\n".join(filter(None, groups.values()))
        text = tagged.written(self._pronouns(request.sentence))
        return self._values | groups | {"notes": notes, "text": text}

    def _pronouns(self, sentence: SourceSentence) -> Iterator[Edit]:
        """Put "he" or "she" in the place of each "it" that has been given a gender."""
        for hint in sentence.hints:
            if hint.kind == "gender" and self._is_pronoun(sentence, hint):
                yield hint.start, hint.end, self.antecedents.as_person(sentence.text, hint)

    def _is_pronoun(self, sentence: SourceSentence, hint: Hint) -> bool:
        return self.antecedents.is_pronoun(sentence.text[hint.start : hint.end])

    def _notes(self, notes: Iterator[tuple[str, str, str]]) -> list[str]:
        """Word notes, each given as its kind, the source's words and its value."""
        worded = []
        for kind, words, value in notes:
            template = getattr(self._prompt.notes, kind)
            if kind in ("formal", "informal", "group") and not value:
                template = template.replace("{value}", "")  # the language's pronoun is not known
            worded.append(fill(template, self._values | {"words": words, "value": value}))
        return list(dict.fromkeys(filter(None, worded)))

    def _background(
        self, request: Request, unshown: Sequence[Request]
    ) -> Iterator[tuple[str, str, str]]:
        sentence = request.sentence
        yield "about", "", self._values["about"]
        before = " ".join(own.sentence.text for own in unshown)
        yield "before", "", without_codes(before[-2 * _LONGEST_NOTE :])
        for source, target in () if self._prompt.turns else request.examples[:_EXAMPLES]:
            yield "example", without_codes(source), without_codes(target)
        if not _OPAQUE_KEY.fullmatch(key := request.key[:_LONGEST_NOTE]):
            yield "key", "", without_codes(key)
        yield "comment", "", without_codes(request.notes[:_LONGEST_NOTE])
        for hint in sentence.hints:
            if hint.kind == "gender" and not self._is_pronoun(sentence, hint):
                words = sentence.text[hint.start : hint.end]
                yield "female" if hint.value == "Fem" else "male", words, hint.value

    def _terms(self, sentence: SourceSentence) -> Iterator[tuple[str, str, str]]:
        for start, end, kind, value in sentence.hints:
            if kind == "term" or (kind == "name" and self._shares_script):
                yield kind, without_codes(sentence.text[start:end]), without_codes(value)

    def _style(self, request: Request) -> Iterator[tuple[str, str, str]]:
        level, rejection = request.sentence.address, request.rejection
        # A label is told the level too, for a model that writes a command all the same.
        if request.sentence.is_impersonal and self._address.is_command(request.sentence.text):
            yield "impersonal", "", ""
        if level and self._may_address(request.sentence.text):
            pronoun = self._address.target.address.pronouns.get(level)
            yield level, "", f' ("{pronoun}")' if pronoun else ""
        yield "room", "", str(request.room or "")
        if rejection and rejection.candidate.fault:
            yield "refused", "", rejection.candidate.fault

    def _may_address(self, text: str) -> bool:
        """Say whether a sentence may show a level. Told one where it can't, a model adds "you"."""
        reader = self._address
        if not (reader.source.grammar.addressing and reader.target.address.pronouns):
            return True
        return reader.says_you(text) or reader.is_command(text)


def _example(pair: tuple[str, str]) -> Request:
    return Request(SourceSentence(pair[0]), given=pair[1])
