"""A noun phrase swapped for its pronoun, on both sides of a sentence pair."""

from collections.abc import Iterator
from dataclasses import dataclass

from anaphor.languages import PLURAL, Forms, Grammar
from anaphor.training.data.example import MENTION, Tagged, TaggedPair
from anaphor.training.data.parses import Parse
from anaphor.training.data.sentences import Grammars, Noun, Sentence, has_clause, predicate

_PHRASE_WORDS = 6
_VERBS = ("VERB", "AUX")
Phrase = tuple[int, ...]  # a run of words


@dataclass(frozen=True)
class Edit:
    """Words `cut` go, and a pronoun comes in place of word `at`, or before it if that stays."""

    cut: tuple[int, ...]
    at: int
    forms: Forms
    ending: str = ""

    def apply(self, parse: Parse, text: Tagged, gender: str, bits: int) -> Tagged:
        form = self.forms.by_gender[gender] + self.ending
        for i in sorted({*self.cut, self.at}, reverse=True):
            start, end = parse.words[i][:2]
            if i != self.at:
                text = text.put(parse.words[i - 1].end, end, "")
                continue
            if i not in self.cut:
                text, end = text.put(start, start, " "), start
            opens = i == 0 or (parse.words[i - 1].tag == "PUNCT" and parse.form(i - 1) != ",")
            capital = parse.text[start].isupper() and opens
            text = text.put(start, end, form.capitalize() if capital else form, bits)
        return text


Lemma = tuple[str, bool]  # a source noun, and whether it is plural


def lemma(sentence: Sentence, noun: Noun) -> Lemma:
    return sentence.source.words[noun.source].lemma.lower(), noun.plural


@dataclass(frozen=True)
class Swap:
    sentence: Sentence
    lemma: Lemma  # what the pronoun will stand for
    gender: str  # of the noun that it replaces
    source: Edit
    target: Edit
    said: tuple[str, str]  # the pronoun's case, and the lemma of what is said of it
    free: bool  # whether it can take any gender, as no other word may agree with it

    def apply(self, gender: str, source_bits: int, target_bits: int) -> TaggedPair:
        """The pair with a pronoun of this gender, which need not be the lost noun's."""
        sentence, number = self.sentence, PLURAL if self.lemma[1] else "Neut"
        source, target = sentence.tagged()
        return (
            self.source.apply(sentence.source, source, number, source_bits | MENTION),
            self.target.apply(sentence.target, target, gender, target_bits | MENTION),
        )


def _said(parse: Parse, i: int, edit: Edit, grammar: Grammar) -> tuple[str, str]:
    word = predicate(parse, i, grammar)[0] if edit.forms.case == "subject" else parse.words[i].head
    return edit.forms.case, parse.words[word].lemma.lower()


def find_swaps(sentence: Sentence, grammars: Grammars) -> Iterator[Swap]:
    source, target = sentence.source, sentence.target
    lemmas = [lemma(sentence, noun) for noun in sentence.nouns]
    for noun, name in zip(sentence.nouns, lemmas, strict=True):
        if not noun.gender or noun.plural != (noun.gender == PLURAL) or lemmas.count(name) > 1:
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
            yield Swap(sentence, name, noun.gender, *edits, said, not sentence.ambiguous)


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
    if source.words[predicate(source, i, grammars.source)[0]].tag not in ("ADJ", *_VERBS):
        return None  # "it is a gift" is said with the neutral pronoun, whatever it stands for
    for case in ("subject", "object"):
        source_forms, target_forms = (grammar.in_case(case) for grammar in grammars)
        word, other = source.words[i], target.words[j]
        has_case = word.role in source_forms.roles and other.role in target_forms.roles
        if has_case and target.form(j) in target_forms.by_gender.values():
            edits = Edit((i,), i, source_forms), Edit((j,), j, target_forms)
            said = _said(source, i, edits[0], grammars.source)
            return Swap(sentence, ("", False), "", *edits, said, True)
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
    at = _source_place(source, source_phrase[0], target_forms.case, grammars.source)
    to = _target_place(target, target_phrase[0], target_forms.case, grammars.target)
    if at is None or to is None:
        return None
    return Edit(source_phrase, at, source_forms), Edit(target_phrase, to, target_forms)


def _source_place(parse: Parse, start: int, case: str, grammar: Grammar) -> int | None:
    if start == 0:
        return 0
    before = parse.words[start - 1]
    if before.tag in ("PRON", "PROPN", "DET") or parse.text[before.start] in "'’":
        return None  # "give me it" and "where's it" are seldom said
    if before.role in grammar.particle_roles:
        return start - 1
    return start if case != "object" or before.tag in _VERBS else None


def _target_place(parse: Parse, start: int, case: str, grammar: Grammar) -> int | None:
    """Where the pronoun goes: it leads the words that follow the verb and the subject."""
    subjects = grammar.in_case("subject").roles
    for at in range(start, -1, -1):
        before = parse.words[at - 1]
        if at == 0 or before.tag in ("PUNCT", "CCONJ"):
            return at if at == start and case == "subject" else None
        if before.tag in (*_VERBS, "SCONJ") or before.role in subjects or not grammar.pronouns_lead:
            return at
        if before.tag == "PRON" and case == "indirect":
            return at
        if before.tag not in ("PRON", "ADV", "PART"):
            return None
    return None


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
    if not (thing and thing.is_thing and thing.gender) or target_phrase[0] != thing.target + 1:
        return None
    article, endings = target.subtree(thing.target)[0], grammars.target.article_endings
    form = target.form(article)
    ending = endings.get(f"{form} {thing.gender}", endings.get(form))
    # After a possessive with no ending, adjectives would need other endings too.
    if ending is None or (not ending and article != thing.target - 1):
        return None
    return edit, Edit((article, *target_phrase), article, target_forms, ending)
