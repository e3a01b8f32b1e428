"""The corpus's own pronouns as examples. Agreement says which mentions each may point at."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from anaphor.languages.grammar import is_plural
from anaphor.training.data.example import LINKS, MENTION, STRESSED, Example
from anaphor.training.data.sentences import Pronoun, Sentence

Place = tuple[int, int]  # a sentence of the window, and a source word in it


def antecedents(window: Sequence[Sentence], pronoun: Pronoun) -> list[Place]:
    """The earlier nouns that agree with a pronoun of the last sentence, or else such pronouns."""
    last, agreed, nouns, pronouns = len(window) - 1, pronoun.features, [], []
    is_singular = not any(map(is_plural, agreed))  # as "they" may become, after "the team"
    for at, sentence in enumerate(window):
        end = pronoun.source if at == last else len(sentence.source.words)
        for noun in sentence.nouns:
            if pronoun.plural and noun.plural:
                fits = is_singular or noun.features in agreed or not noun.keeps_number
            elif pronoun.plural:
                fits = is_singular and noun.features in agreed
            else:
                is_name = sentence.source.words[noun.source].tag == "PROPN"
                fits = (noun.is_thing or is_name) and not noun.plural and noun.features in agreed
            if fits and noun.source < end:
                nouns.append((at, noun.source))
        pronouns += [
            (at, other.source)
            for other in sentence.pronouns
            if other.source < end and other.plural == pronoun.plural
            if other.features & agreed and not other.neutral
        ]
    return nouns or pronouns


def agreeing_reach(sentence: Sentence, reach: int) -> int | None:
    """How many earlier sentences it takes to explain a pronoun that shows a gender, if any do."""
    telling = [p for p in sentence.pronouns if p.telling]
    for size in range(reach + 1):
        if telling and all(antecedents(_window(sentence, size), p) for p in telling):
            return size
    return None


def _window(sentence: Sentence, size: int) -> list[Sentence]:
    return [*sentence.before[len(sentence.before) - size :], sentence]


def example(sentence: Sentence, least: int, reach: int, random: Random) -> Example:
    """With a random number of earlier sentences, from `least` to `reach`; fewer are likelier."""
    size = min(max(least, random.choice([1, 1, 2, 3])), reach)
    window = _window(sentence, size)
    sources: list[dict[int, int]] = [defaultdict(int) for _ in window]
    targets = {pronoun.target: STRESSED for pronoun in sentence.pronouns}
    for pronoun, link in zip(sentence.pronouns, LINKS, strict=False):
        places = [] if pronoun.empty else antecedents(window, pronoun)
        if pronoun.neutral and (pronoun.empty or places or _stands_alone(sentence, pronoun, size)):
            places.append((size, pronoun.source))  # pointing at itself is pointing at nothing
        for at, word in places:
            sources[at][word] |= link | MENTION
            targets[pronoun.target] |= link
    earlier = (s.tagged(bits) for s, bits in zip(window[:-1], sources, strict=False))
    return [*earlier, sentence.tagged(sources[-1], targets)]


def _stands_alone(sentence: Sentence, pronoun: Pronoun, size: int) -> bool:
    """Whether no noun in sight could be meant, not even one whose gender we don't know."""
    nouns = (noun for other in _window(sentence, size) for noun in other.nouns)
    return not pronoun.plural and all(n.features or n.plural or not n.is_thing for n in nouns)
