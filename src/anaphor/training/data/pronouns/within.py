"""Examples whose pronoun stands for a noun of its own sentence, after sentences about others.

Without them attention learns that an antecedent lies in an earlier sentence, as it does in every
swapped example.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from anaphor.training.data.example import LINKS, Example, Tagged, TaggedPair
from anaphor.training.data.pronouns import natural
from anaphor.training.data.pronouns.synthetic import Antecedent, Synthesiser
from anaphor.training.data.sentences import Sentence

_CONJUNCTIONS = 2  # the commonest that the corpus has, which are "and" and "but"
_WORDS = 40


def within_examples(
    synthesiser: Synthesiser, sentences: Sequence[Sentence], count: int
) -> Iterator[Example]:
    """Make half of them from the corpus's own sentences, and half by joining two."""
    if not count or not synthesiser.others.items:
        return
    random = synthesiser.random
    found = list(filter(None, map(_own_antecedent, sentences)))
    drawn = [
        (antecedent, natural.example(antecedent.sentence, 0, 0, random)[0])
        for antecedent in random.choices(found, k=count // 2 if found else 0)
    ]
    joiner = _Joiner(sentences)
    for swap, antecedent, last, _ in synthesiser.swapped(count // 2 if joiner.conjunctions else 0):
        first = antecedent.tagged(LINKS[0])
        has_own = swap.sentence.source.words[0].tag == "CCONJ"
        if not has_own and all(side.text.endswith(".") for side in (*first, *last)):
            drawn.append((antecedent, joiner.join(first, last, random.choice(joiner.conjunctions))))
    for antecedent, pair in drawn:
        rivals = (synthesiser.rival(antecedent) for _ in range(random.choice([0, 1, 1, 1, 2, 3])))
        yield [*(rival.tagged() for rival in rivals), pair]


def _own_antecedent(sentence: Sentence) -> Antecedent | None:
    """Find the noun that alone agrees with a sentence's only pronoun, and stands before it."""
    if len(sentence.ambiguous) != 1 or len(sentence.source.words) > _WORDS:
        return None
    for pronoun in sentence.pronouns:
        places = [] if pronoun.empty else natural.antecedents([sentence], pronoun)
        nouns = [noun for noun in sentence.nouns if (0, noun.source) in places]
        if len(nouns) == 1 and (pronoun.telling or pronoun.neutral):
            return Antecedent(sentence, nouns[0])
    return None


class _Joiner:
    """Joins two statements by a conjunction, on both sides of a pair."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        conjunctions = Counter(
            (s.source.form(i), s.target.form(j))
            for s in sentences
            for i, j in s.links.items()
            if s.source.words[i].tag == s.target.words[j].tag == "CCONJ"
        )
        self.conjunctions = [pair for pair, _ in conjunctions.most_common(_CONJUNCTIONS)]
        self.inner_words = Counter(
            parse.text[word.start : word.end]
            for sentence in sentences
            for parse in (sentence.source, sentence.target)
            for word in parse.words[1:]
        )

    def join(self, first: TaggedPair, last: TaggedPair, words: tuple[str, str]) -> TaggedPair:
        source, target = map(self._join, first, last, words)
        return source, target

    def _join(self, first: Tagged, last: Tagged, conjunction: str) -> Tagged:
        opening = last.text.replace("'", " ").split()[0]
        is_pronoun = last.marked[0] & LINKS[0]
        is_common = is_pronoun or self.inner_words[opening.lower()] > self.inner_words[opening]
        text = last.text[0].lower()[0] + last.text[1:] if is_common else last.text
        first = first.put(len(first.text) - 1, len(first.text), f", {conjunction} ")
        return Tagged(first.text + text, first.marked + last.marked)
