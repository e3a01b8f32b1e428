"""Measures how often a word that a document repeats has its commonest translation there.

A defined term's word has a capital in the middle of a sentence, and is a common word. A recurring
noun is any other noun, by spaCy's tags. Either must stand in three lines of its document. The
model's attention tells which word translates it, in the references too, and a use counts if its
line holds the commonest such word in some form.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from anaphor.cli.terminal import write_table
from anaphor.discourse.terms.forms import TargetForms
from anaphor.engine.protocol import Engine
from anaphor.languages import load_language
from anaphor.text.folding import fold, is_present
from anaphor.text.pairs import SentencePair
from anaphor.text.pipelines import load_pipeline
from anaphor.text.spans import Span
from anaphor.text.words import WORD
from benchmarks.ablation.running import first_lines, make_parser, set_up, translate_cases
from benchmarks.ablation.switches import SWITCHES
from benchmarks.systems import chrf, percent

KINDS = ("Defined terms", "Recurring nouns")
_FEWEST = 3  # lines
Words = dict[tuple[str, str], dict[int, Span]]  # by kind and lemma, the first use in each line


def repeated_words(lines: Sequence[Doc]) -> Words:
    """Find the defined terms' words and the recurring nouns of one document."""
    found: Words = defaultdict(dict)
    is_common = load_language("en").is_common
    for i, line in enumerate(lines):
        is_prose = any(word.is_lower and not word.is_stop for word in line)
        for word in (w for w in line if len(w) > 2 and not w.is_stop):
            span, singular = (word.idx, word.idx + len(word)), word.lower_.removesuffix("s")
            is_known = is_common(word.lower_) or is_common(singular)
            if word.is_lower and word.pos_ == "NOUN":
                found[KINDS[1], word.lemma_].setdefault(i, span)
            elif is_prose and word.is_title and not word.is_sent_start and is_known:
                found[KINDS[0], singular].setdefault(i, span)
    return {key: uses for key, uses in found.items() if len(uses) >= _FEWEST}


def judge(
    engine: Engine, words: Words, pairs: Sequence[SentencePair]
) -> Iterator[tuple[tuple[str, str], list[bool], Counter[str]]]:
    """Yield each word, with whether each use has its commonest translation, and all of those."""
    language = load_language(engine.config.target_language)
    needed = sorted({i for uses in words.values() for i in uses})
    aligned = dict(zip(needed, engine.align([pairs[i] for i in needed]), strict=True))
    required, folded = TargetForms(language).required, [fold(pair.target) for pair in pairs]
    skipped = language.words.function_words | language.words.possessives

    def translation(i: int, span: Span) -> str:
        own = (w for w in WORD.finditer(pairs[i].target) if w[0].lower() not in skipped)
        ties = ((aligned[i].strength(span, w.span()), w[0]) for w in own if len(w[0]) > 2)
        return max(ties, default=(0, "?"))[1]

    for key, uses in words.items():
        seen = Counter(translation(*use) for use in uses.items())
        held = ([all(is_present(s, folded[i]) for s in required(w)) for i in uses] for w in seen)
        yield key, max(held, key=sum), seen


def main() -> None:
    options = make_parser(__doc__).parse_args()
    back_end, texts = set_up(options)
    parse = load_pipeline("en_core_web_sm", ["ner"]).pipe
    rows = [["Text", "Translation", "chrF", *(name for kind in KINDS for name in (kind, "Uses"))]]
    for text in options.texts or ("contract", "law", "news", "talks"):
        cases = first_lines(getattr(texts, text)(), options.lines)
        words = [repeated_words(list(parse(p.source for p in case.pairs))) for case in cases]
        references = [[pair.target for pair in case.pairs] for case in cases]
        with SWITCHES["defined-terms"].off():
            versions = {"Sentence by sentence": translate_cases(back_end, cases)}
        versions["Default"] = translate_cases(back_end, cases)
        versions |= {"Reference": references} if references[0][0] else {}
        for name, documents in versions.items():
            results: dict[str, list[bool]] = {kind: [] for kind in KINDS}
            for case, own, lines in zip(cases, words, documents, strict=True):
                pairs = [p._replace(target=line) for p, line in zip(case.pairs, lines, strict=True)]
                for (kind, lemma), held, seen in judge(back_end.engines.translating, own, pairs):
                    results[kind] += held
                    if options.show and name == "Default" and not all(held):
                        print(f"{text}, {kind}, {lemma}: {dict(seen)}")
            flat = ([line for own in side for line in own] for side in (documents, references))
            cells = (cell for own in results.values() for cell in (percent(own), str(len(own))))
            rows.append([text, name, chrf(*flat) if "Reference" in versions else "", *cells])
    write_table(rows)


if __name__ == "__main__":
    main()
