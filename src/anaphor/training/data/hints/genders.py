"""Gender hints, on nouns for people and on names."""

from collections.abc import Iterator
from random import Random

from anaphor.discourse.people.mentions import is_person_noun, word_gender
from anaphor.languages import Language
from anaphor.training.data.hints.edits import Edit, agreeing_words, span_of
from anaphor.training.data.parses import Parse
from anaphor.training.data.sentences import Sentence

Genders = dict[int, tuple[int, str]]  # for source words: the target word, and its gender


def person_genders(sentence: Sentence, source: Language, target: Language) -> Genders:
    """The source's nouns for people whose translation shows a gender."""
    parse, endings = sentence.source, target.people.feminine_endings
    nouns = [i for i in range(len(parse.words)) if _is_open_person(parse, i, source)]
    links = {i: j for i, j in sentence.links.items() if sentence.target.words[j].tag == "NOUN"}
    # A feminine form is often too rare to be aligned. Their order pairs those that are left.
    unlinked = [i for i in nouns if i not in links]
    women = [j for j in feminine_nouns(sentence, target) if j not in map(links.get, nouns)]
    if len(unlinked) == len(women):
        links |= zip(unlinked, women, strict=True)
    genders = {}
    for i, j in ((i, links[i]) for i in nouns if i in links):
        # The first ending is proof enough; after the others, the tagger has to agree.
        form, gender = sentence.target.form(j), sentence.target.words[j].feature("Gender")
        if form in target.people.epicenes:
            continue
        if form.endswith(endings[:1]) or (gender == "Fem" and form.endswith(endings)):
            genders[i] = j, "Fem"
        elif gender == "Masc" and not shows_woman(parse, source):  # it is also used of women
            genders[i] = j, "Masc"
    return genders


def feminine_nouns(sentence: Sentence, language: Language) -> list[int]:
    target, endings = sentence.target, language.people.feminine_endings[:1]
    nouns = (j for j, word in enumerate(target.words) if word.tag == "NOUN")
    fitting = (j for j in nouns if target.form(j).endswith(endings))
    return [j for j in fitting if target.words[j].feature("Gender") == "Fem"]


def shows_woman(parse: Parse, language: Language) -> bool:
    return any(
        language.people.pronouns.get(parse.form(i), "").startswith("Fem")
        or word_gender(parse.form(i).rstrip("."), language, is_name=word.tag == "PROPN") == "Fem"
        for i, word in enumerate(parse.words)
    )


def _is_open_person(parse: Parse, i: int, language: Language) -> bool:
    word = parse.words[i]
    if word.role in language.grammar.modifier_roles and parse.words[word.head].tag != "PROPN":
        return False
    is_person = word.tag in ("NOUN", "PROPN") and is_person_noun(parse.form(i), language)
    return is_person and not word_gender(parse.form(i), language)


def gender_hints(
    sentence: Sentence,
    genders: Genders,
    language: Language,
    surnames: list[str],
    random: Random,
) -> Iterator[Edit]:
    """Where a noun says what the subject is, the subject's name may carry the hint instead.

    A subject "she" gives way to a surname, or the hint would tell the model nothing new.
    """
    source, target = sentence.source, sentence.target
    subjects = language.grammar.in_case("subject").roles
    for i, (j, gender) in genders.items():
        stressed, is_needed = [j, *agreeing_words(target, j)], True
        is_said = any(source.form(k) in language.people.copulas for k in range(i - 5, i))
        k = next((k for k, word in enumerate(source.words) if word.role in subjects), i)
        if is_said and k != i and k in sentence.links:
            spans = span_of(source, k), span_of(target, sentence.links[k])
            is_pronoun = language.people.pronouns.get(source.form(k)) == f"{gender} subject"
            if is_pronoun and surnames and target.words[sentence.links[k]].tag == "PRON":
                name = random.choice(surnames)
                yield Edit("gender", gender, *spans, name, name, stressed)
                is_needed = random.random() < 0.7
            elif source.words[k].tag == "PROPN":
                yield Edit("gender", gender, *spans, stressed=stressed)
                is_needed = random.random() < 0.7
        if is_needed:
            yield Edit("gender", gender, span_of(source, i), span_of(target, j), stressed=stressed)
