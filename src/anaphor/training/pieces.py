"""The vocabulary of a training run: a new joint BPE, or a baseline's with what it lacks."""

import io
from collections import Counter
from collections.abc import Iterator

import sentencepiece

from anaphor.errors import AnaphorError, first_line
from anaphor.files import cache_folder, fingerprint, write_bytes
from anaphor.model.spelling import spelling_pattern
from anaphor.model.vocabulary import Specials, Vocabulary
from anaphor.text.marks import HINT_MARKS, PLACEHOLDERS, SEPARATOR
from anaphor.training.data.corpus import Pair, read_corpus
from anaphor.training.recipe import Recipe

RESERVED = (SEPARATOR, *PLACEHOLDERS)
_BPE_SENTENCES = 10_000_000


def _pairs(recipe: Recipe) -> Iterator[Pair]:
    for corpus in recipe.data.train:
        yield from read_corpus(corpus, recipe.data)


def learn_bpe(recipe: Recipe, data_key: str) -> Vocabulary:
    path = cache_folder() / "bpe" / f"{fingerprint(data_key, recipe.vocabulary.size)}.spm"
    if not path.is_file():
        # A first pass, also because SentencePiece would swallow a reader's error.
        stride = 1 + 2 * sum(1 for _ in _pairs(recipe)) // _BPE_SENTENCES
        pairs = (pair for i, pair in enumerate(_pairs(recipe)) if i % stride == 0)
        written = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=(text for pair in pairs for text in pair[:2] if text),
                model_writer=written,
                model_type="bpe",
                vocab_size=recipe.vocabulary.size,
                hard_vocab_limit=False,
                character_coverage=0.9999,
                pad_id=0,
                eos_id=1,
                unk_id=2,
                bos_id=-1,
                minloglevel=2,
            )
        except (RuntimeError, ValueError) as error:
            raise AnaphorError(f"can't learn a vocabulary: {first_line(error)}") from error
        write_bytes(path, written.getvalue())
    proto = path.read_bytes()
    processor = sentencepiece.SentencePieceProcessor(model_proto=proto)
    pieces = processor.id_to_piece(list(range(len(processor))))
    return Vocabulary(proto, proto, pieces, Specials(pad=0, end=1, unknown=2, start=0))


def find_spellings(vocabulary: Vocabulary, recipe: Recipe, data_key: str) -> list[str]:
    path = cache_folder() / "spellings" / fingerprint(data_key, vocabulary.added)
    if not path.is_file():
        pattern = spelling_pattern(vocabulary.added)
        found = {spelling for pair in _pairs(recipe) for spelling in pattern.findall(pair.target)}
        write_bytes(path, " ".join(found).encode())
    return path.read_bytes().decode().split()


def extend(vocabulary: Vocabulary, recipe: Recipe, data_key: str) -> Vocabulary:
    """Add the reserved marks, and the frequent letters that the vocabulary can't spell.

    Rare letters and symbols are left out. The model would not learn them, and translating
    carries them over as protected spans.
    """
    minimum = recipe.vocabulary.min_character_count
    path = cache_folder() / "letters" / fingerprint(data_key, minimum, vocabulary.pieces)
    if not path.is_file():
        sources: Counter[str] = Counter()
        targets: Counter[str] = Counter()
        for pair in _pairs(recipe):
            sources.update(pair.source)
            targets.update(pair.target)
        missing = sorted(
            letter
            for letter, count in (sources + targets).items()
            if count >= minimum and letter.isalpha() and letter not in vocabulary.ids
            if (letter in sources and not vocabulary.spells(letter, "source"))
            or (letter in targets and not vocabulary.spells(letter, "target"))
        )
        write_bytes(path, "".join(missing).encode())
    wanted = (*RESERVED, *(HINT_MARKS if recipe.hints.kinds else ()), *path.read_bytes().decode())
    return vocabulary.with_added(tuple(dict.fromkeys((*vocabulary.added, *wanted))))
