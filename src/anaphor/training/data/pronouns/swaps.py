"""A noun phrase swapped for its pronoun, on both sides of a sentence pair."""

from collections.abc import Iterator
from dataclasses import dataclass

from anaphor.languages.grammar import PLURAL, SINGULAR, Features, Grammar
from anaphor.training.data.example import MENTION, TaggedPair
from anaphor.training.data.parses import Parse
from anaphor.training.data.pronouns.placing import (
    VERBS,
    Edit,
    may_agree,
    source_place,
    takes_subject,
    target_edit,
)
from anaphor.training.data.sentences import Grammars, Noun, Sentence, has_clause, predicate

_PHRASE_WORDS = 6
Phrase = tuple[int, ...]  # a run of words


Lemma = tuple[str, bool]  # a source noun, and whether it is plural


def lemma(sentence: Sentence, noun: Noun) -> Lemma:
    return sentence.source.words[noun.source].lemma.lower(), noun.plural


@dataclass(frozen=True)
class Swap:
    sentence: Sentence
    lemma: Lemma  # what the pronoun will stand for
    features: Features  # of the noun that it replaces
    source: Edit
    target: Edit
    said: tuple[str, str]  # the pronoun's case, and the lemma of what is said of it
    free: bool  # whether it can take any gender, as no other word may agree with it
    grammars: Grammars

    def apply(self, features: Features, source_bits: int, target_bits: int) -> TaggedPair:
        """The pair with a pronoun of these features, which need not be the lost noun's."""
        sentence, number = self.sentence, PLURAL if self.lemma[1] else SINGULAR
        source, target = sentence.tagged()
        return (
            self.source.apply(
                sentence.source, source, number, source_bits | MENTION, self.grammars.source
            ),
            self.target.apply(
                sentence.target, target, features, target_bits | MENTION, self.grammars.target
            ),
        )


def _said(parse: Parse, i: int, edit: Edit, grammar: Grammar) -> tuple[str, str]:
    word = predicate(parse, i, grammar)[0] if edit.forms.case == "subject" else parse.words[i].head
    return edit.forms.case, parse.words[word].lemma.lower()


def find_swaps(sentence: Sentence, grammars: Grammars) -> Iterator[Swap]:
    source, target = sentence.source, sentence.target
    lemmas = [lemma(sentence, noun) for noun in sentence.nouns]
    for noun, name in zip(sentence.nouns, lemmas, strict=True):
        if not noun.keeps_number or lemmas.count(name) > 1:
            continue
        if not (noun.is_thing or (noun.plural and source.words[noun.source].tag == "NOUN")):
            continue
        source_phrase = _phrase(source, noun.source, grammars.source)
        target_phrase = _phrase(target, noun.target, grammars.target)
        if not source_phrase or not target_phrase:
            continue
        if not _can_go(source, source_phrase, noun.source, grammars.source):
            continue
        # The two phrases must translate each other, but for words that align at random.
        content = (i for i in sentence.links if source.words[i].tag in ("NOUN", "PROPN", "ADJ"))
        if any((i in source_phrase) != (sentence.links[i] in target_phrase) for i in content):
            continue
        edits = _personal(sentence, noun, source_phrase, target_phrase, grammars)
        if edits := edits or _possessive(sentence, noun, source_phrase, target_phrase, grammars):
            said = _said(source, noun.source, edits[0], grammars.source)
            free = not sentence.ambiguous and not may_agree(target, target_phrase, grammars.target)
            yield Swap(sentence, name, noun.features, *edits, said, free, grammars)


def own_pronoun(sentence: Sentence, grammars: Grammars) -> Swap | None:
    """A sentence's only pronoun, if it could as well stand for a noun of any gender.

    The swap's lemma is left empty.
    """
    if len(sentence.ambiguous) != 1 or not sentence.pronouns:
        return None
    source, target, pronoun = sentence.source, sentence.target, sentence.pronouns[0]
    i, j = pronoun.source, pronoun.target
    if pronoun.empty or pronoun.plural or has_clause(source, i, grammars.source):
        return None
    if source.words[predicate(source, i, grammars.source)[0]].tag not in ("ADJ", *VERBS):
        return None  # "it is a gift" is said with the neutral pronoun, whatever it stands for
    if may_agree(target, (j,), grammars.target):
        return None
    for case in ("subject", "object"):
        source_forms, target_forms = (grammar.in_case(case) for grammar in grammars)
        word, other = source.words[i], target.words[j]
        has_case = word.role in source_forms.roles and other.role in target_forms.roles
        if case == "subject" and grammars.target.objects_lead:
            has_case &= takes_subject(target, j)
        if has_case and target.form(j) in target_forms.by_features.values():
            edits = Edit((i,), i, source_forms), Edit((j,), j, target_forms)
            said = _said(source, i, edits[0], grammars.source)
            return Swap(sentence, ("", False), "", *edits, said, True, grammars)
    return None


def _phrase(parse: Parse, i: int, grammar: Grammar) -> Phrase:
    """The noun with all that hangs on it, if that is a short and plain run of words."""
    words = parse.subtree(i)
    plain = words[-1] - words[0] + 1 == len(words) <= _PHRASE_WORDS and not any(
        parse.words[k].role in grammar.clause_roles or parse.words[k].tag == "PUNCT" for k in words
    )
    opens = parse.words[words[0]].tag in ("DET", "PRON", "ADJ", "NOUN", "PROPN")
    return tuple(words) if plain and opens else ()


def _can_go(parse: Parse, phrase: Phrase, i: int, grammar: Grammar) -> bool:
    """Whether the sentence still makes sense if a pronoun takes the phrase's place."""
    first, word = parse.form(phrase[0]), parse.words[i]
    if first in grammar.definite:
        return True
    if word.role in grammar.in_case("subject").roles:
        return first in grammar.indefinite or parse.words[phrase[0]].tag == "NOUN"
    is_object = word.role in grammar.in_case("object").roles
    is_light = parse.words[word.head].lemma in grammar.light_verbs
    return first in grammar.indefinite and is_object and not is_light


def _personal(
    sentence: Sentence, noun: Noun, source_phrase: Phrase, target_phrase: Phrase, grammars: Grammars
) -> tuple[Edit, Edit] | None:
    source, target = sentence.source, sentence.target
    word, role = source.words[noun.source], target.words[noun.target].role
    target_forms = next((forms for forms in grammars.target.forms if role in forms.roles), None)
    source_forms = grammars.source.in_case(target_forms.case) if target_forms else None
    if not target_forms or not source_forms or word.role not in source_forms.roles:
        return None
    if source.words[word.head].tag == "AUX" and has_clause(source, noun.source, grammars.source):
        return None  # "the trouble is that ..." makes no sense with a pronoun
    at = source_place(source, source_phrase[0], target_forms.case, grammars.source)
    edit = target_edit(target, noun.target, target_phrase, target_forms, grammars.target)
    return None if at is None or edit is None else (Edit(source_phrase, at, source_forms), edit)


def _possessive(
    sentence: Sentence, noun: Noun, source_phrase: Phrase, target_phrase: Phrase, grammars: Grammars
) -> tuple[Edit, Edit] | None:
    """From "the roof of the car" or "the car's roof" to "its roof"."""
    source, target = sentence.source, sentence.target
    word, owner = source.words[noun.source], target.words[noun.target]
    if word.role not in grammars[0].owner_roles or owner.role not in grammars[1].owner_roles:
        return None
    source_forms, target_forms = (grammar.in_case("possessive") for grammar in grammars)
    if word.head > noun.source:
        owned, edit = word.head, Edit(source_phrase, source_phrase[0], source_forms)
    else:
        owned = source.words[word.head].head
        article = source.subtree(owned)[0]
        if source.form(article) not in grammars.source.article_endings or word.head != owned + 1:
            return None
        edit = Edit((article, word.head, *source_phrase), article, source_forms)
    thing = next((n for n in sentence.nouns if (n.source, n.target) == (owned, owner.head)), None)
    if not (thing and thing.is_thing and thing.features) or target_phrase[0] != thing.target + 1:
        return None
    article, endings = target.subtree(thing.target)[0], grammars.target.article_endings
    form = target.form(article)
    ending = endings.get(f"{form} {thing.features}", endings.get(form))
    # After a possessive with no ending, adjectives would need other endings too.
    if ending is None or (not ending and article != thing.target - 1):
        return None
    return edit, Edit((article, *target_phrase), article, target_forms, ending)
