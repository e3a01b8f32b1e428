"""From a recipe's corpora to all its pronoun examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from random import Random

from anaphor.languages import PLURAL, load_grammar
from anaphor.progress import Progress
from anaphor.training.data.alignment import align
from anaphor.training.data.corpus import Pair, read_corpus
from anaphor.training.data.example import Example
from anaphor.training.data.parses import Parse, Parser
from anaphor.training.data.pronouns import natural
from anaphor.training.data.pronouns.sentences import Annotator, Grammars, Sentence, noun_genders
from anaphor.training.data.pronouns.synthetic import Synthesiser
from anaphor.training.recipe import Corpus, Recipe

_MAX_CHARACTERS = 240  # longer sentences cost much, and are parsed and aligned badly
Reach = Callable[[Sequence[str], Sequence[str]], int]  # how many earlier sentences a model takes


def pronoun_key(recipe: Recipe) -> list[object]:
    """What the examples depend on, beside the corpora and their settings."""
    if not any(corpus.teaches_pronouns for corpus in recipe.data.train):
        return []
    pipelines = (recipe.mentions.source_pipeline, recipe.mentions.target_pipeline)
    settings = replace(recipe.pronouns, neutral_margin=0.0)
    return [*pipelines, asdict(settings), *map(asdict, _grammars(recipe))]


def pronoun_examples(
    recipe: Recipe, reach: Reach, progress: Progress
) -> Iterator[tuple[str, Example]]:
    """Each with the name that it is counted under."""
    corpora = [corpus for corpus in recipe.data.train if corpus.teaches_pronouns]
    if not corpora:
        return
    grammars = _grammars(recipe)
    texts = read_sentences(corpora, recipe, grammars, progress)
    random = Random(0)
    for corpus, sentences in zip(corpora, texts, strict=True):
        for sentence in (sentence for sentence in sentences if sentence.ambiguous):
            before = sentence.before
            most = reach([s.source.text for s in before], [s.target.text for s in before])
            least = natural.agreeing_reach(sentence, most)
            share = corpus.pronouns if least is None else corpus.agreeing
            forms = map(grammars.source.genders, map(sentence.source.form, sentence.ambiguous))
            if all(genders == {PLURAL} for cases in forms for genders in cases.values()):
                share *= recipe.pronouns.plurals
            for _ in range(int(share + random.random())):
                example = natural.example(sentence, least or 0, most, random)
                yield f"pronouns of {corpus.name}", example
    synthesiser = Synthesiser([sentence for text in texts for sentence in text], grammars, random)
    for example in synthesiser.agreeing(recipe.pronouns.swapped):
        yield "swapped pronouns", example
    for example in synthesiser.empty(recipe.pronouns.empty):
        yield "empty pronouns", example


def _grammars(recipe: Recipe) -> Grammars:
    codes = (recipe.data.source_language, recipe.data.target_language)
    return Grammars(*(load_grammar(code, "making pronoun examples") for code in codes))


def read_sentences(
    corpora: Sequence[Corpus], recipe: Recipe, grammars: Grammars, progress: Progress
) -> list[list[Sentence]]:
    """Each corpus's distinct pairs, with what stands before the first use of each."""
    parsers = [Parser(recipe.mentions.source_pipeline), Parser(recipe.mentions.target_pipeline)]
    texts = [list(read_corpus(corpus, recipe.data)) for corpus in corpora]
    parses: tuple[list[Parse], list[Parse]] = ([], [])
    for corpus, pairs in zip(corpora, texts, strict=True):
        distinct = dict.fromkeys(pair[:2] for pair in pairs if _usable(pair))
        for side, parser in enumerate(parsers):
            lines = [pair[side] for pair in distinct]
            parses[side].extend(parser.parse(lines, f"Parsing {corpus.name}", progress))
    if not parses[0]:
        return [[] for _ in corpora]
    annotator = Annotator(grammars, noun_genders(parses[1]))
    read = map(annotator.read, *parses, align(*parses))
    known = {(sentence.source.text, sentence.target.text): sentence for sentence in read}
    return [_in_documents(pairs, known, recipe.context.sentences) for pairs in texts]


def _usable(pair: Pair) -> bool:
    return all(0 < len(text) <= _MAX_CHARACTERS for text in pair[:2])


def _in_documents(
    pairs: Sequence[Pair], known: dict[tuple[str, str], Sentence], size: int
) -> list[Sentence]:
    first: dict[tuple[str, str], Sentence] = {}
    before: list[Sentence] = []
    document = ""
    for pair in pairs:
        if not pair.document or pair.document != document or not _usable(pair):
            before, document = [], pair.document
        if _usable(pair):
            sentence = replace(known[pair[:2]], before=before)
            first.setdefault(pair[:2], sentence)
            before = [*before, sentence][-size:] if size else []
    return list(first.values())
