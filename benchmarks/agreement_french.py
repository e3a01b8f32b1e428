"""How often a French pronoun, with its adjectives and participles, agrees with the model's noun."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, Token

import anaphor
from anaphor.cli.terminal import write_table
from anaphor.languages import load_language
from anaphor.text.pipelines import load_pipeline
from benchmarks.agreement import Document, read_documents

DOCUMENTS = Path(__file__).parent / "sets" / "agreement.fr.txt"
PRONOUNS = {"il": "m", "ils": "m", "le": "m", "elle": "f", "elles": "f", "la": "f"}
OBJECTS = ("l'", "les")


def shown(parse: Doc, *, is_subject: bool) -> Iterator[str]:
    """The genders that each word about the antecedent allows, as "m", "f" or "mf"."""
    for word in parse:
        form = word.text.lower().lstrip("-")
        if word.pos_ != "PRON" or form not in (*PRONOUNS, *OBJECTS):
            continue
        if form.startswith(("il", "elle")) == is_subject:
            yield PRONOUNS.get(form, "mf")
            said = [word.head, *word.head.conjuncts]
            said += (w for head in list(said) for w in head.children if w.dep_ == "xcomp")
            yield from (_allowed(w) for w in said if _agrees(w, is_subject=is_subject))


def _agrees(word: Token, *, is_subject: bool) -> bool:
    if "Part" not in word.morph.get("VerbForm", []):
        return word.pos_ == "ADJ"
    helpers = {w.lemma_ for w in word.children if w.dep_.startswith(("aux", "cop"))}
    return (helpers != {"avoir"}) == is_subject


def _allowed(word: Token) -> str:
    """A tagger guesses the gender of "rouge" from its context, so the ending counts first."""
    if not word.text.endswith(("e", "es")):
        return "m"
    return "mf" if word.lemma_.endswith("e") and word.pos_ == "ADJ" else "f"


def judge(document: Document, translations: list[str], last: Doc) -> str:
    words = re.findall(r"[\w-]+", translations[document.place].lower())
    nouns = [document.nouns[word][0].lower() for word in words if word in document.nouns]
    is_subject = document.sentences[-1].startswith(("It ", "They "))
    genders = list(shown(last, is_subject=is_subject))
    if not nouns or not genders:
        return "no pronoun" if nouns else "unlisted noun"
    return "right" if all(nouns[0] in allowed for allowed in genders) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--context", type=int)
    parser.add_argument("--show", action="store_true", help="print those that are not right")
    options = parser.parse_args()
    documents, nlp = read_documents(DOCUMENTS), load_pipeline(load_language("fr").pipeline, ["ner"])
    lines = [sentence for document in documents for sentence in document.sentences]
    ids = [str(i) for i, document in enumerate(documents) for _ in document.sentences]
    translator = anaphor.Translator.load(options.model, target="fr")
    translations = iter(translator.translate(lines, docids=ids, context=options.context))
    tally: Counter[str] = Counter()
    for document in documents:
        texts = [next(translations) for _ in document.sentences]
        tally[verdict := judge(document, texts, nlp(texts[-1]))] += 1
        if options.show and verdict != "right":
            print(f"{verdict}: {' '.join(document.sentences)} -> {' '.join(texts)}")
    verdicts = ["right", "wrong", "no pronoun", "unlisted noun"]
    write_table([verdicts, [str(tally[verdict]) for verdict in verdicts]])


if __name__ == "__main__":
    main()
