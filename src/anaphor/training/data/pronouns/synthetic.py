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

from anaphor.training.data.example import LINKS, MENTION, STRESSED, Example, TaggedPair, join
from anaphor.training.data.pronouns.swaps import Lemma, Swap, find_swaps, lemma, own_pronoun
from anaphor.training.data.sentences import Grammars, Noun, Pronoun, Sentence, predicate

T = TypeVar("T")
_WORDS, _FILLER_WORDS = 22, 10  # short sentences teach as much as long ones, for less
_LINK = LINKS[0]
_PLURALS = 0.05  # of the examples
_GENDERED_PLURALS = 0.35  # the same, where plurals show a gender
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


class Antecedent(NamedTuple):
    sentence: Sentence
    noun: Noun

    def tagged(self, bits: int = 0) -> TaggedPair:
        return self.sentence.tagged({self.noun.source: bits})


class _WeightedSample(Generic[T]):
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


def _lemma(item: Antecedent | Swap) -> Lemma:
    return item.lemma if isinstance(item, Swap) else lemma(*item)


def _translation(antecedent: Antecedent) -> tuple[Lemma, str]:
    return _lemma(antecedent), antecedent.sentence.target.form(antecedent.noun.target)


def _sentence_weight(sentence: Sentence) -> float:
    """Whole sentences are worth more than scraps of verse, and short ones cost less."""
    text = sentence.source.text
    whole = text[0].isupper() and text[-1] in ".?!"
    return (1.0 if whole else 0.25) * min(1.0, 12 / len(sentence.source.words))


class Synthesiser:
    def __init__(self, sentences: Sequence[Sentence], grammars: Grammars, random: Random) -> None:
        self.grammars, self.random = grammars, random
        source = grammars.source
        subject, object = source.in_case("subject"), source.in_case("object")
        self.salient = {*subject.roles, *object.roles, *source.predicate_roles, "ROOT"}
        self.short = [
            s for s in sentences if max(len(s.source.words), len(s.target.words)) <= _WORDS
        ]
        self.fillers = [s for s in self.short if self._is_filler(s)]
        antecedents = [
            Antecedent(sentence, noun)
            for sentence in self.short
            for noun in sentence.nouns
            if noun.keeps_number
            if (noun.is_thing or noun.plural) and self._has_no_rival(sentence, noun)
        ]
        seen = Counter(map(_translation, antecedents))  # a pair seen once may be misaligned
        antecedents = [a for a in antecedents if seen[_translation(a)] > 1]
        singular = [a for a in antecedents if not a.noun.plural]
        self.others = _WeightedSample(singular, _lemma, self._salience)
        has_genders = grammars.target.shows_gender(plural=True)
        plurals = [a for a in antecedents if a.noun.plural and has_genders]
        self.plural_others = _WeightedSample(plurals, _lemma, self._salience)
        by_lemma = defaultdict(list)
        for antecedent in antecedents:
            by_lemma[_lemma(antecedent)].append(antecedent)
        # Rarer translations are favoured, so that the gender must be read off the target context.
        self.antecedents = {
            k: _WeightedSample(v, _translation, self._salience) for k, v in by_lemma.items()
        }
        self.swaps = [swap for s in self.short for swap in find_swaps(s, grammars)]
        self.chains = defaultdict(list)
        for swap in self.swaps:
            if swap.free:
                self.chains[_lemma(swap)].append(swap)
        self.own = list(filter(None, (own_pronoun(s, grammars) for s in self.short)))

    def _salience(self, antecedent: Antecedent) -> float:
        """A pronoun seldom takes up a noun that stands in a prepositional phrase."""
        return _sentence_weight(antecedent.sentence) * (1 if self._stands_out(*antecedent) else 0.3)

    def _stands_out(self, sentence: Sentence, noun: Noun) -> bool:
        return sentence.source.words[noun.source].role in self.salient

    def _has_no_rival(self, sentence: Sentence, noun: Noun | None) -> bool:
        """Whether no pronoun in the sentence stands for some other thing than the noun."""
        source = sentence.source

        def harmless(pronoun: Pronoun) -> bool:
            if pronoun.empty or noun is None:
                return pronoun.empty
            names = noun.source in predicate(source, pronoun.source, self.grammars.source)
            return names or (noun.source < pronoun.source and noun.features in pronoun.features)

        return sum(map(harmless, sentence.pronouns)) == len(sentence.ambiguous)

    def _is_filler(self, sentence: Sentence) -> bool:
        things = (n for n in sentence.nouns if n.is_thing and not n.plural)
        if len(sentence.source.words) > _FILLER_WORDS or _sentence_weight(sentence) < 1:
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

        def own_weight(swap: Swap) -> float:
            # What is said far more often of "it" than of nouns is mostly said of no thing.
            return _sentence_weight(swap.sentence) * min(1, len(nouns[swap.said]) / uses[swap.said])

        def weight(swap: Swap) -> float:
            return _sentence_weight(swap.sentence) * (3 if self._named_before(swap) else 1)

        borrowing = _WeightedSample(own, lambda swap: swap.said, own_weight)
        swapped = _WeightedSample(self.swaps, _lemma, weight)
        while self.swaps:
            if own and random.random() < _OWN:
                swap = borrowing.draw(random)
                yield replace(swap, lemma=random.choice(nouns[swap.said]))
            else:
                yield swapped.draw(random)

    def _contracted(self, pair: TaggedPair) -> TaggedPair:
        """Half the time, "it is" as "it's"; a noun phrase is seldom followed by that."""
        source, grammar = pair[0], self.grammars.source
        subjects = "|".join(grammar.in_case("subject").by_features.values())
        found = re.search(rf"\b(?:{subjects})( (\w+)) \w", source.text, re.IGNORECASE)
        if found and found[2] in grammar.contractions and self.random.random() < 0.5:
            source = source.put(*found.span(1), grammar.contractions[found[2]])
        return source, pair[1]

    def agreeing(self, count: int) -> Iterator[Example]:
        """Make examples whose pronoun stands for a noun in an earlier sentence."""
        for swap, antecedent, last, is_own in self.swapped(count):
            if is_own:
                before = swap.sentence.before
                after = before[before.index(antecedent.sentence) + 1 :]
                yield [antecedent.tagged(_LINK), *(s.tagged() for s in after), last]
            else:
                yield self._with_context(antecedent, last, _LINK, swap)

    def swapped(self, count: int) -> Iterator[tuple[Swap, Antecedent, TaggedPair, bool]]:
        """Draw swaps, as many of each gender and fewer plurals, or less if nouns are too few.

        Each comes with an antecedent, with the pair that it makes, and with whether that
        antecedent is from its own document.
        """
        grammar, wanted = self.grammars.target, dict[str, int]()
        plurals = _GENDERED_PLURALS if grammar.shows_gender(plural=True) else _PLURALS
        for plural, share in ((False, 1 - plurals), (True, plurals)):
            classes = grammar.of_number(plural=plural)
            wanted |= dict.fromkeys(classes, round(count * (share / len(classes))))
        for swap in islice(self._swaps(), 20 * count):
            earlier = self._named_before(swap) if self.random.random() < 0.5 else None
            antecedent = earlier or self._draw_antecedent(swap)
            if antecedent is None or not wanted[features := antecedent.noun.features]:
                continue
            if not swap.free and features != swap.features:
                continue
            wanted[features] -= 1
            last = self._contracted(swap.apply(features, 0, STRESSED | _LINK))
            yield swap, antecedent, last, earlier is not None
            if not any(wanted.values()):
                return

    def empty(self, count: int) -> Iterator[Example]:
        source = self.grammars.source
        found = [
            s for s in self.short if len(s.ambiguous) == 1 and any(p.empty for p in s.pronouns)
        ]

        def said(sentence: Sentence) -> str:
            parse = sentence.source
            return parse.words[predicate(parse, sentence.pronouns[0].source, source)[0]].lemma

        def weight(s: Sentence) -> float:
            return _sentence_weight(s) * (_IMPERSONAL if said(s) in source.impersonal else 1)

        sample = _WeightedSample(found, said, weight)
        for _ in range(count if found and self.others.items else 0):
            sentence = sample.draw(self.random)
            i, j = sentence.pronouns[0][:2]
            last = sentence.tagged({i: _LINK | MENTION}, {j: STRESSED | _LINK})
            yield self._with_context(self.others.draw(self.random), last, 0, None)

    def _named_before(self, swap: Swap) -> Antecedent | None:
        """The nearest use of the same noun in the sentence's own document."""
        earlier = (Antecedent(s, n) for s in reversed(swap.sentence.before) for n in s.nouns)
        same = next((n for n in earlier if _lemma(n) == _lemma(swap)), None)
        return same if same and swap.features and same.noun.features == swap.features else None

    def _draw_antecedent(self, swap: Swap) -> Antecedent | None:
        sample = self.antecedents.get(_lemma(swap))
        antecedent = sample.draw(self.random) if sample else None
        return None if antecedent is None or antecedent.sentence is swap.sentence else antecedent

    def _chain(self, antecedent: Antecedent) -> list[Swap]:
        """Other sentences that can have a pronoun for the noun."""
        swaps = self.chains.get(_lemma(antecedent), [])
        return [swap for swap in swaps if swap.sentence is not antecedent.sentence]

    def rival(self, antecedent: Antecedent) -> Antecedent:
        """Draw a noun of nearly always another gender, so that taking it shows in the pronoun."""
        is_plural = antecedent.noun.plural and self.plural_others.items
        for _ in range(4):
            other = (self.plural_others if is_plural else self.others).draw(self.random)
            if other.noun.features != antecedent.noun.features:
                break
        return other

    def _with_context(
        self, antecedent: Antecedent, last: TaggedPair, link: int, own: Swap | None
    ) -> Example:
        """Sentences about the noun, then `last`. `link` is its pronoun's bit, or 0 for none."""
        random = self.random
        layout = random.choices(list(_LAYOUTS), list(_LAYOUTS.values()))[0]
        chain = [swap for swap in self._chain(antecedent) if swap is not own]
        if len(chain) < layout.count("P") or not self.fillers or not self.others.items:
            layout = "N"
        chain = random.sample(chain, layout.count("P"))
        other = self.rival(antecedent) if self.others.items else antecedent
        example = []
        for kind in layout:
            if kind == "N":
                example.append(antecedent.tagged(link))
            elif kind == "P":
                pair = chain.pop().apply(antecedent.noun.features, 0 if "N" in layout else link, 0)
                example.append(self._contracted(pair))
            elif kind == "O":
                example.append(other.tagged())
                other = other if "OQ" in layout else self.rival(antecedent)
            elif kind == "Q":
                if swaps := self._chain(other):
                    pair = random.choice(swaps).apply(other.noun.features, 0, 0)
                    example.append(self._contracted(pair))
                other = self.rival(antecedent)
            else:
                example.append(random.choice(self.fillers).tagged())
        if random.random() < _SAME_LINE and "P" not in layout:
            before = example.pop()
            last = join([before[0], last[0]]), join([before[1], last[1]])
        return [*example, last]
