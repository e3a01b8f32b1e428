"""The corpora that examples are made from: parsed, aligned, and held in memory."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from anaphor.files import checksum
from anaphor.languages import FOLDER, load_grammar
from anaphor.progress import Progress
from anaphor.training.data.alignment import align
from anaphor.training.data.corpus import Pair, read_corpus
from anaphor.training.data.parses import Parse, Parser
from anaphor.training.data.sentences import Annotator, Grammars, Sentence, noun_genders
from anaphor.training.recipe import Corpus, Recipe

_MAX_CHARACTERS = 240  # longer sentences cost much, and are parsed and aligned badly
Texts = list[tuple[Corpus, list[Sentence]]]


def parsed_key(recipe: Recipe) -> list[object]:
    """What the examples depend on, beside the corpora and their settings."""
    if not _corpora(recipe):
        return []
    load_grammars(recipe)
    codes = (recipe.data.source_language, recipe.data.target_language)
    return [
        recipe.mentions.source_pipeline,
        recipe.mentions.target_pipeline,
        asdict(replace(recipe.pronouns, neutral_margin=0.0, threshold=0.0)),
        asdict(recipe.hints),
        *(checksum(FOLDER / f"{code}.toml") for code in codes),
    ]


def load_grammars(recipe: Recipe) -> Grammars:
    codes = (recipe.data.source_language, recipe.data.target_language)
    return Grammars(*(load_grammar(code, "making examples") for code in codes))


def read_sentences(recipe: Recipe, progress: Progress) -> Texts:
    """Each corpus's distinct pairs, with what stands before the first use of each."""
    if not (corpora := _corpora(recipe)):
        return []
    grammars = load_grammars(recipe)
    parsers = [Parser(recipe.mentions.source_pipeline), Parser(recipe.mentions.target_pipeline)]
    texts = [(corpus, list(read_corpus(corpus, recipe.data))) for corpus in corpora]
    parses: tuple[list[Parse], list[Parse]] = ([], [])
    for corpus, pairs in texts:
        distinct = dict.fromkeys(pair[:2] for pair in pairs if _usable(pair))
        for side, parser in enumerate(parsers):
            lines = [pair[side] for pair in distinct]
            parses[side].extend(parser.parse(lines, f"Parsing {corpus.name}", progress))
    if not parses[0]:
        return []
    annotator = Annotator(grammars, noun_genders(parses[1]))
    read = map(annotator.read, *parses, align(*parses))
    known = {(sentence.source.text, sentence.target.text): sentence for sentence in read}
    size = recipe.context.sentences
    return [(corpus, _in_documents(pairs, known, size)) for corpus, pairs in texts]


def _corpora(recipe: Recipe) -> list[Corpus]:
    return [c for c in recipe.data.train if c.teaches_pronouns or c.teaches_hints]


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
