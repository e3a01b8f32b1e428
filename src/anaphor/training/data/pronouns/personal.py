"""Examples that teach mention attention to point from "he" and "she" to the person."""

from collections.abc import Iterator, Sequence
from random import Random

from anaphor.discourse.people.mentions import is_person_noun, word_gender
from anaphor.languages import Language
from anaphor.languages.grammar import SINGULAR, Grammar
from anaphor.training.data.example import LINKS, MENTION, Example
from anaphor.training.data.parses import Parse
from anaphor.training.data.sentences import Sentence

_LINK = LINKS[0] | MENTION
_WORDS = 30
_Person = tuple[int, int]  # a sentence of the context, and a source word in it


def personal_examples(
    sentences: Sequence[Sentence], language: Language, target: Grammar, count: int, random: Random
) -> list[Example]:
    """Real pronouns may point at any person who fits. Swapped ones know which, so come first."""
    if not count:
        return []
    short = [s for s in sentences if s.before and len(s.source.words) <= _WORDS]
    random.shuffle(short)
    swapped = [x for s in short for x in _swapped(s, language, target, random)][: count // 2]
    found = [x for s in short for x in _found(s, language, target)]
    return [*swapped, *found][:count]


def _found(sentence: Sentence, language: Language, target: Grammar) -> Iterator[Example]:
    source = sentence.source
    for i, j in sentence.links.items():
        gender, *cases = language.people.pronouns.get(source.form(i), "none").split()
        if cases and target.readings(sentence.target.bare(j)):
            window = [*sentence.before[-2:], sentence]
            fitting = [
                (at, k)
                for at, k in _people(window, i, language)
                if _gender(window[at].source, k, language) in ("", gender)
            ]
            if fitting:
                *earlier, _ = _linked(window, fitting)
                own = {k: _LINK for at, k in fitting if window[at] is sentence}
                yield [*earlier, sentence.tagged(own, {j: _LINK})]
            return


def _swapped(
    sentence: Sentence, language: Language, target: Grammar, random: Random
) -> Iterator[Example]:
    """An opening subject that was named just before becomes a pronoun."""
    source, window = sentence.source, sentence.before[-2:]
    subjects = language.grammar.in_case("subject").roles
    for _, i in _people([sentence], len(source.words), language):
        j = sentence.links.get(i)
        if j is None or source.words[i].role not in subjects:
            continue
        phrases = source.subtree(i), sentence.target.subtree(j)
        same = [
            (at, k)
            for at, k in _people(window, _WORDS, language)
            if window[at].source.form(k) == source.form(i)
        ]
        if not same or any(p != list(range(len(p))) or len(p) > 3 for p in phrases):
            continue
        # A draft's noun may have the wrong gender, so it must be no guide.
        gender = _gender(source, i, language) or random.choice(["Fem", "Masc"])
        pronoun = next(
            p for p, is_ in language.people.pronouns.items() if is_ == f"{gender} subject"
        )
        ends = source.words[phrases[0][-1]].end, sentence.target.words[phrases[1][-1]].end
        forms = pronoun, target.in_case("subject").form(f"{gender} {SINGULAR}")
        last = [
            side.put(0, end, form.capitalize(), bits)
            for side, end, form, bits in zip(
                sentence.tagged(), ends, forms, (MENTION, _LINK), strict=True
            )
        ]
        yield [*_linked(window, same), (last[0], last[1])]


def _people(window: Sequence[Sentence], end: int, language: Language) -> Iterator[_Person]:
    """Up to word `end` of the last sentence. A name counts if a title or first name leads it."""
    for at, sentence in enumerate(window):
        parse = sentence.source
        for i, word in enumerate(parse.words[: end if sentence is window[-1] else None]):
            if word.role in language.grammar.modifier_roles:
                continue
            is_noun = word.tag == "NOUN" and is_person_noun(parse.form(i), language)
            if is_noun or _gender(parse, i, language):
                yield at, i


def _gender(parse: Parse, i: int, language: Language) -> str:
    is_name = parse.words[i].tag == "PROPN"
    forms = (parse.form(k).rstrip(".") for k in ((i - 1, i) if is_name else (i,)))
    genders = (word_gender(form, language, is_name=is_name) for form in forms)
    return next(filter(None, genders), "")


def _linked(window: Sequence[Sentence], people: Sequence[_Person]) -> Example:
    return [s.tagged({k: _LINK for at, k in people if at == n}) for n, s in enumerate(window)]
