"""Examples put together from the corpus's sentences, since real ones are too few.

A swapped sentence follows one that names its noun. A sentence whose "it" stands for nothing follows
the same kind, so that the context alone never gives the answer away.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from random import Random
from typing import Generic, NamedTuple, TypeVar

from anaphor.languages import PLURAL
from anaphor.training.example import LINKS, MENTION, STRESSED, Example, TaggedPair, join
from anaphor.training.pronouns.sentences import Grammars, Noun, Pronoun, Sentence, predicate
from anaphor.training.pronouns.swaps import Lemma, Swap, find_swaps, lemma, own_pronoun

T = TypeVar("T")
_WORDS, _FILLER_WORDS = 22, 10  # short sentences teach as much as long ones, for less
_LINK = LINKS[0]
_PLURALS = 0.05
_OWN = 0.2  # of the swaps
# What comes before the pronoun's sentence, and how often. N names the noun, P has a pronoun for
# it, O and Q do the same for another noun, and F, a filler, names none that stands out.
_LAYOUTS = {
    **{"N": 31, "ON": 10, "OON": 2, "QN": 5, "OQN": 11, "QON": 1, "FN": 1},
    **{"NF": 8, "ONF": 2, "QNF": 1, "NFF": 7},
    **{"NP": 4, "ONP": 2, "QNP": 1, "NPF": 1, "NFP": 1, "NPP": 1},
    **{"P": 7, "PF": 1, "PP": 1, "PPP": 1},
}
_IMPERSONAL = 5.0  # the weight of "it rains" and "it is late", which are rare beside "it is Anna"
_SAME_LINE = 0.1  # of the examples have no separator before their last sentence


class Naming(NamedTuple):
    sentence: Sentence
    noun: Noun

    def tagged(self, bits: int = 0) -> TaggedPair:
        return self.sentence.tagged({self.noun.source: bits})


class _Urn(Generic[T]):
    """Draws with replacement. Items of a common `kind` are drawn less often each."""

    def __init__(
        self,
        items: Sequence[T],
        kind: Callable[[T], Hashable] = id,
        weight: Callable[[T], float] = lambda item: 1.0,
    ) -> None:
        counts = Counter(map(kind, items))
        self.items = items
        self.sums = list(accumulate(weight(item) * counts[kind(item)] ** -0.4 for item in items))

    def draw(self, random: Random) -> T:
        return random.choices(self.items, cum_weights=self.sums)[0]


def _lemma(item: Naming | Swap) -> Lemma:
    return item.lemma if isinstance(item, Swap) else lemma(*item)


def _translation(naming: Naming) -> tuple[Lemma, str]:
    return _lemma(naming), naming.sentence.target.form(naming.noun.target)


def _worth(sentence: Sentence) -> float:
    """Whole sentences are worth more than scraps of verse, and short ones cost less."""
    text = sentence.source.text
    whole = text[0].isupper() and text[-1] in ".?!"
    return (1.0 if whole else 0.25) * min(1.0, 12 / len(sentence.source.words))


class Maker:
    def __init__(self, sentences: Sequence[Sentence], grammars: Grammars, random: Random) -> None:
        self.grammars, self.random = grammars, random
        source = grammars.source
        self.salient = {
            *source.in_case("subject").roles,
            *source.in_case("object").roles,
            *source.predicate_roles,
            "ROOT",
        }
        self.short = [
            s for s in sentences if max(map(len, (s.source.words, s.target.words))) <= _WORDS
        ]
        self.fillers = [s for s in self.short if self._is_filler(s)]
        namings = [
            Naming(sentence, noun)
            for sentence in self.short
            for noun in sentence.nouns
            if noun.gender and noun.plural == (noun.gender == PLURAL)
            if (noun.is_thing or noun.plural) and self._has_no_rival(sentence, noun)
        ]
        seen = Counter(map(_translation, namings))  # a pair seen once may be misaligned
        namings = [naming for naming in namings if seen[_translation(naming)] > 1]
        self.others = _Urn([n for n in namings if not n.noun.plural], _lemma, self._salience)
        by_lemma = defaultdict(list)
        for naming in namings:
            by_lemma[_lemma(naming)].append(naming)
        # Rarer translations are favoured, so that the gender must be read off the target context.
        self.namings = {k: _Urn(v, _translation, self._salience) for k, v in by_lemma.items()}
        self.swaps = [swap for s in self.short for swap in find_swaps(s, grammars)]
        self.chains = defaultdict(list)
        for swap in self.swaps:
            if swap.free:
                self.chains[_lemma(swap)].append(swap)
        self.own = list(filter(None, (own_pronoun(s, grammars) for s in self.short)))

    def _salience(self, naming: Naming) -> float:
        """A pronoun seldom takes up a noun that stands in a prepositional phrase."""
        return _worth(naming.sentence) * (1.0 if self._stands_out(*naming) else 0.3)

    def _stands_out(self, sentence: Sentence, noun: Noun) -> bool:
        return sentence.source.words[noun.source].role in self.salient

    def _has_no_rival(self, sentence: Sentence, noun: Noun | None) -> bool:
        """Whether no pronoun in the sentence stands for some other thing than the noun."""
        source = sentence.source

        def harmless(pronoun: Pronoun) -> bool:
            if pronoun.empty or noun is None:
                return pronoun.empty
            names = noun.source in predicate(source, pronoun.source, self.grammars.source)
            return names or (noun.source < pronoun.source and noun.gender in pronoun.genders)

        return sum(map(harmless, sentence.pronouns)) == len(sentence.ambiguous)

    def _is_filler(self, sentence: Sentence) -> bool:
        things = (n for n in sentence.nouns if n.is_thing and not n.plural)
        if len(sentence.source.words) > _FILLER_WORDS or _worth(sentence) < 1:
            return False
        return self._has_no_rival(sentence, None) and all(
            not self._stands_out(sentence, n) and self.random.random() < 0.3 for n in things
        )

    def _swaps(self) -> Iterator[Swap]:
        """Without end. Some have their own pronoun, and borrow a noun that the same is said of.

        They have the style of real pronouns' sentences, by which swapped ones could be told.
        """
        random, nouns = self.random, defaultdict(list)
        for swap in self.swaps:
            if not swap.lemma[1]:
                nouns[swap.said].append(swap.lemma)
        own = [swap for swap in self.own if swap.said in nouns]
        uses = Counter(swap.said for swap in own)

        def weight(swap: Swap) -> float:
            # What is said far more often of "it" than of nouns is mostly said of no thing.
            return _worth(swap.sentence) * min(1.0, len(nouns[swap.said]) / uses[swap.said])

        borrowing = _Urn(own, lambda swap: swap.said, weight)
        swapped = _Urn(
            self.swaps, _lemma, lambda s: _worth(s.sentence) * (3 if self._named_before(s) else 1)
        )
        while self.swaps:
            if own and random.random() < _OWN:
                swap = borrowing.draw(random)
                yield replace(swap, lemma=random.choice(nouns[swap.said]))
            else:
                yield swapped.draw(random)

    def _contracted(self, pair: TaggedPair) -> TaggedPair:
        """Half the time, "it is" as "it's"; a noun phrase is seldom followed by that."""
        source, grammar = pair[0], self.grammars.source
        subjects = "|".join(grammar.in_case("subject").by_gender.values())
        found = re.search(rf"\b(?:{subjects})( (\w+)) \w", source.text, re.IGNORECASE)
        if found and found[2] in grammar.contractions and self.random.random() < 0.5:
            source = source.put(*found.span(1), grammar.contractions[found[2]])
        return source, pair[1]

    def agreeing(self, count: int) -> Iterator[Example]:
        """As many of each gender, and a few plurals. Fewer if the corpus has too few nouns."""
        genders = self.grammars.target.in_case("subject").by_gender
        share = (1 - _PLURALS) / (len(genders) - 1)
        wanted = {g: round(count * (_PLURALS if g == PLURAL else share)) for g in genders}
        for swap in islice(self._swaps(), 20 * count):
            earlier = self._named_before(swap) if self.random.random() < 0.5 else None
            naming = earlier or self._name(swap)
            if naming is None or not wanted[gender := naming.noun.gender]:
                continue
            if not swap.free and gender != swap.gender:
                continue
            wanted[gender] -= 1
            last = self._contracted(swap.apply(gender, 0, STRESSED | _LINK))
            if earlier:
                before = swap.sentence.before
                after = before[before.index(earlier.sentence) + 1 :]
                yield [earlier.tagged(_LINK), *(s.tagged() for s in after), last]
            else:
                yield self._lead_up(naming, last, _LINK, swap)
            if not any(wanted.values()):
                return

    def empty(self, count: int) -> Iterator[Example]:
        source = self.grammars.source
        found = [
            s for s in self.short if len(s.ambiguous) == 1 and s.pronouns and s.pronouns[0].empty
        ]

        def said(sentence: Sentence) -> str:
            parse = sentence.source
            return parse.words[predicate(parse, sentence.pronouns[0].source, source)[0]].lemma

        urn = _Urn(
            found, said, lambda s: _worth(s) * (_IMPERSONAL if said(s) in source.impersonal else 1)
        )
        for _ in range(count if found and self.others.items else 0):
            sentence = urn.draw(self.random)
            pronoun = sentence.pronouns[0]
            last = sentence.tagged(
                {pronoun.source: _LINK | MENTION}, {pronoun.target: STRESSED | _LINK}
            )
            yield self._lead_up(self.others.draw(self.random), last, 0, None)

    def _named_before(self, swap: Swap) -> Naming | None:
        """The nearest use of the same noun in the sentence's own document."""
        earlier = (Naming(s, n) for s in reversed(swap.sentence.before) for n in s.nouns)
        same = (n for n in earlier if _lemma(n) == _lemma(swap))
        naming = next(same, None)
        return naming if naming and swap.gender and naming.noun.gender == swap.gender else None

    def _name(self, swap: Swap) -> Naming | None:
        urn = self.namings.get(_lemma(swap))
        naming = urn.draw(self.random) if urn else None
        return None if naming is None or naming.sentence is swap.sentence else naming

    def _rival(self, naming: Naming) -> Naming:
        """Nearly always of another gender, so that taking the wrong noun shows in the pronoun."""
        for _ in range(4):
            other = self.others.draw(self.random)
            if other.noun.gender != naming.noun.gender:
                break
        return other

    def _lead_up(self, naming: Naming, last: TaggedPair, link: int, own: Swap | None) -> Example:
        """Sentences about the noun, then `last`. `link` is its pronoun's bit, or 0 for none."""
        random = self.random
        layout = random.choices(list(_LAYOUTS), list(_LAYOUTS.values()))[0]
        chain = [s for s in self.chains.get(_lemma(naming), []) if s is not own]
        chain = [s for s in chain if s.sentence is not naming.sentence]
        if len(chain) < layout.count("P") or not self.fillers or not self.others.items:
            layout = "N"
        chain = random.sample(chain, layout.count("P"))
        other = self._rival(naming) if self.others.items else naming
        example = []
        for kind in layout:
            if kind == "N":
                example.append(naming.tagged(link))
            elif kind == "P":
                pair = chain.pop().apply(naming.noun.gender, link * ("N" not in layout), 0)
                example.append(self._contracted(pair))
            elif kind == "O":
                example.append(other.tagged())
                other = other if "OQ" in layout else self._rival(naming)
            elif kind == "Q":
                swaps = [
                    s
                    for s in self.chains.get(_lemma(other), [])
                    if s.sentence is not other.sentence
                ]
                if swaps:
                    example.append(
                        self._contracted(random.choice(swaps).apply(other.noun.gender, 0, 0))
                    )
                other = self._rival(naming)
            else:
                example.append(random.choice(self.fillers).tagged())
        if random.random() < _SAME_LINE and "P" not in layout:
            before = example.pop()
            last = join([before[0], last[0]]), join([before[1], last[1]])
        return [*example, last]
