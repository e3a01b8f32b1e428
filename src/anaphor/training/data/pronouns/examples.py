"""From a recipe's corpora to all its pronoun examples."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from anaphor.languages import load_language
from anaphor.training.data.example import Example
from anaphor.training.data.parsed import Texts, load_grammars
from anaphor.training.data.pronouns import natural
from anaphor.training.data.pronouns.personal import personal_examples
from anaphor.training.data.pronouns.synthetic import Synthesiser
from anaphor.training.data.pronouns.within import within_examples
from anaphor.training.recipe import Recipe

Reach = Callable[[Sequence[str], Sequence[str]], int]  # how many earlier sentences a model takes


def pronoun_examples(texts: Texts, recipe: Recipe, reach: Reach) -> Iterator[tuple[str, Example]]:
    """Each with the name that it is counted under."""
    texts = [(corpus, sentences) for corpus, sentences in texts if corpus.teaches_pronouns]
    if not texts:
        return
    grammars, random = load_grammars(recipe), Random(0)
    for corpus, sentences in texts:
        for sentence in (sentence for sentence in sentences if sentence.ambiguous):
            before = sentence.before
            most = reach([s.source.text for s in before], [s.target.text for s in before])
            least = natural.agreeing_reach(sentence, most)
            share = corpus.pronouns if least is None else corpus.agreeing
            forms = map(sentence.source.form, sentence.ambiguous)
            if all(map(grammars.source.is_only_plural, forms)):
                share *= recipe.pronouns.plurals
            for _ in range(int(share + random.random())):
                example = natural.example(sentence, least or 0, most, random)
                yield f"pronouns of {corpus.name}", example
    everything = [sentence for _, sentences in texts for sentence in sentences]
    synthesiser = Synthesiser(everything, grammars, random)
    for example in synthesiser.agreeing(recipe.pronouns.swapped):
        yield "swapped pronouns", example
    for example in synthesiser.empty(recipe.pronouns.empty):
        yield "empty pronouns", example
    for example in within_examples(synthesiser, everything, recipe.pronouns.within):
        yield "pronouns within a sentence", example
    language, count = load_language(recipe.data.source_language), recipe.pronouns.personal
    for example in personal_examples(everything, language, grammars.target, count, random):
        yield "personal pronouns", example
