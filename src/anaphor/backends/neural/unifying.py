"""Gives each defined term one translation, by drafting again the sentences that have another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from anaphor.backends.neural.draft import Draft
from anaphor.backends.neural.drafting import Drafter
from anaphor.discourse.terms.defined import Use, defined_terms
from anaphor.engine.protocol import ignore
from anaphor.languages import load_language
from anaphor.languages.genders import noun_genders
from anaphor.languages.grammar import PLURAL
from anaphor.text.folding import fold
from anaphor.text.hints import Hint
from anaphor.text.normalisation import normalise_keeping_offsets
from anaphor.text.pairs import SentencePair, SoftAlignment
from anaphor.text.spans import patch
from anaphor.text.words import split_words
from anaphor.translation.back_end import Request, Run

_LINKED = 0.4  # the least share of a target word's attention that ties it to a term
_QUOTATION = re.compile(r"""(?:(?<=\()(?P<article>\w+[ '’]))?["„“«]\s?(?P<term>.+?)\s?["“”»]""")
_Uses = Sequence[tuple[Request, Use]]


def unify_terms(
    drafter: Drafter, runs: Sequence[Run], drafts: Mapping[Request, Draft]
) -> dict[Request, Draft]:
    """Return the drafts that change, so that they have the usual translation of their terms."""
    pairs = {
        r: SentencePair(normalise_keeping_offsets(r.sentence.text, drafter.language), target)
        for run in runs
        for r in run.requests
        if (target := drafts[r].as_context if r.given is None else r.given)
    }
    terms = [uses for run in runs for uses in _open_terms(run, pairs, drafter.language)]
    needed = list(dict.fromkeys(request for uses in terms for request, _ in uses))
    aligned = dict(zip(needed, drafter.engine.align([pairs[r] for r in needed]), strict=True))
    wanted: dict[Request, dict[Use, str]] = defaultdict(dict)
    for uses in terms:
        code = drafter.chooser.language
        found = {(r, use): _translation(use, pairs[r].target, aligned[r], code) for r, use in uses}
        usual = _usual(drafter, {place: text for place, text in found.items() if text})
        for (request, use), text in found.items():
            if usual and request.given is None and (text or use.is_clear):
                wanted[request][use] = usual
    told = {
        request: request.sentence.with_hints(Hint(*u.span, "term", t) for u, t in plain.items())
        for request, own in wanted.items()
        for plain in [{use: term for use, term in own.items() if not use.is_quoted}]
        if not all(_has(drafter, pairs[request].target, term) for term in plain.values())
    }
    new, done = drafter.translate(list(told.values()), ignore), {r: drafts[r] for r in wanted}
    for request, sentence in told.items():
        before, after = (_QUOTATION.findall(d.as_context) for d in (done[request], new[sentence]))
        if new[sentence].faults <= done[request].faults and len(after) >= len(before):
            done[request] = replace(new[sentence], source=sentence)
    return {r: _with_definitions(drafter, r, done[r], own) for r, own in wanted.items()}


def _open_terms(run: Run, pairs: Mapping[Request, SentencePair], code: str) -> Iterator[_Uses]:
    """Yield the uses of each term that recurs, but for those that have a hint already."""
    requests = [request for request in run.requests if request in pairs]
    for own in defined_terms([pairs[request].source for request in requests], code):
        uses = [(requests[i], use) for i, use in own]
        uses = [(r, use) for r, use in uses if _is_free(r.sentence.hints, use)]
        if uses[1:] and any(request.given is None for request, _ in uses):
            yield uses


def _is_free(hints: Sequence[Hint], use: Use) -> bool:
    return all(hint.end <= use.span[0] or use.span[1] <= hint.start for hint in hints)


def _translation(use: Use, target: str, alignment: SoftAlignment, code: str) -> str:
    """Return the noun or the phrase that translates a use, with no genitive ending; or ""."""
    language, words = load_language(code), split_words(re.sub("['’]", " ", target))
    skipped = language.words.function_words | language.words.possessives
    places = [i for i, word in enumerate(words) if word.lower not in skipped]
    ties = {i: alignment.strength(use.span, words[i][:2]) for i in places}
    if not ties or ties[best := max(ties, key=ties.__getitem__)] < _LINKED:
        return ""
    sides = [i for i in places[::-1] if i < best], [i for i in places if i > best]
    first, last = (
        [best, *takewhile(lambda i: " " in use.key and ties[i] >= _LINKED, side)][-1]
        for side in sides
    )
    phrase = target[words[first].start : words[last].end]
    if words.at(first - 1).lower.endswith("es") and language.nouns.genitive_endings:  # "dieses"
        stems = (phrase.removesuffix(ending) for ending in ("es", "s"))
        phrase = next(filter(noun_genders(code), stems), phrase)
    is_noun = words[last].text[0].isupper() or not language.words.capitalises_nouns
    return phrase if is_noun and not any(word.after for word in words[first:last]) else ""


def _usual(drafter: Drafter, found: Mapping[tuple[Request, Use], str]) -> str:
    """Choose the translation that settled sentences have, or else the commonest, in its shortest
    form. A definition has no vote in a draft: it tells a model least about its term."""
    votes = {(r, use): text for (r, use), text in found.items() if r.given or not use.is_quoted}
    singulars = [text for (_, use), text in votes.items() if not use.is_plural]
    counts = Counter(singulars or votes.values())

    def rank(term: str) -> tuple[int, int, bool]:
        having = [place for place, text in votes.items() if _has(drafter, text, term)]
        is_copy = any(term.lower().startswith(use.key) for _, use in having)
        return sum(bool(request.given) for request, _ in having), len(having), not is_copy

    best = max(counts, key=rank, default="")
    forms = (text for text in counts if _has(drafter, text, best) or _has(drafter, best, text))
    return min(forms, key=lambda text: (len(text), -counts[text]), default="")


def _has(drafter: Drafter, text: str, term: str) -> bool:
    """Say whether a text has a term in some form. The end of a compound does not count."""
    folded, required = fold(text), drafter.terms.forms.required(term)
    return all(any(f" {stem.lstrip()}" in folded for stem in stems) for stems in required)


def _with_definitions(
    drafter: Drafter, request: Request, draft: Draft, terms: Mapping[Use, str]
) -> Draft:
    """Write each term between its quotes. Given a hint there, a model would drop the quotes."""
    language, edits = load_language(drafter.chooser.language), []
    sources, targets = (
        list(_QUOTATION.finditer(t)) for t in (request.sentence.text, draft.as_context)
    )
    quoted = {a.span("term"): b for a, b in zip(sources, targets, strict=False)}
    for use, term in terms.items() if len(sources) == len(targets) else ():
        if (own := quoted.get(use.span)) and not _has(drafter, own["term"], term):
            edits.append((*own.span("term"), term[0].upper() + term[1:]))
            noun = term.split()[-language.words.capitalises_nouns]
            genders = {PLURAL} if use.is_plural else noun_genders(drafter.chooser.language)(noun)
            if own["article"] and language.nouns.articles and len(genders) == 1:
                elides = term[0].lower() in language.inflection.eliding and not use.is_plural
                edits.append(
                    (*own.span("article"), language.nouns.articles["" if elides else min(genders)])
                )
    return drafter.revised(request.sentence, draft, patch(draft.as_context, sorted(edits)))
