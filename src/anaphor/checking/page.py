"""The review page: one file, with no script and nothing loaded from elsewhere."""

from bisect import bisect_right
from collections.abc import Sequence
from html import escape

from anaphor.checking.pairing import Pair
from anaphor.checking.review import Finding, Review
from anaphor.documents.passage import Excerpt, Span

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Anaphor review</title>
<style>
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
       overflow-wrap: anywhere; }
article { border-top: 1px solid #8885; padding: .8rem 0; }
h2 { font-size: 1rem; margin: 0; }
p { margin: .2rem 0; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr)); gap: 0 2rem; }
.earlier, small { opacity: .7; }
mark { color: inherit; padding: 0 .15em; border-radius: .2em; background: #39f4; }
mark.antecedent { background: #fb05; } mark.flagged { background: #f445; }
summary { cursor: pointer; margin: 1.5rem 0 .5rem; font-weight: 600; }
</style></head><body>
<h1>Anaphor review</h1>
"""


def render_page(review: Review, title: str) -> str:
    # Subtitles are paired in the order of time, which need not be the file's.
    starts = sorted((min(pair.target.offsets), at) for at, pair in enumerate(review.pairs))

    def cards(findings: Sequence[Finding]) -> str:
        places = (starts[bisect_right(starts, (f.span[0], len(starts))) - 1][1] for f in findings)
        return "".join(_card(f, review.pairs, at) for f, at in zip(findings, places, strict=True))

    flagged, others = review.flagged, [f for f in review.pronouns if not f.flagged]
    summary = f"{len(flagged)} of {len(review.pronouns)} pronouns flagged"
    parts = [_HEAD, f"<p>{escape(title)}{': ' * bool(title)}{summary}.</p>", cards(flagged)]
    if others:
        parts.append(
            f"<details><summary>The other {len(others)}</summary>{cards(others)}</details>"
        )
    return "".join(parts) + "</body></html>\n"


def _card(finding: Finding, pairs: Sequence[Pair], at: int) -> str:
    near = [i for i in range(max(0, at - 8), at) if pairs[i].document == pairs[at].document]
    named = finding.antecedent_span
    first = next((i for i in near if named and named[0] in pairs[i].source.offsets), None)
    shown = [*(near[-1:] if first is None else range(first, at)), at]
    here = [(finding.source_span, ""), *([(named, "antecedent")] if named else [])]
    there = [(finding.span, "flagged" * finding.flagged)]
    sides = (
        "".join(
            f'<p class="{"earlier" * (i != at)}">{_marked(excerpts[i - shown[0]], marks)}</p>'
            for i in shown
        )
        for excerpts, marks in (
            ([pairs[i].source for i in shown], here),
            ([pairs[i].target for i in shown], there),
        )
    )
    change = f" → {finding.suggested}" * (finding.suggested != finding.found)
    odds = ", ".join(f"{form} {share:.0f}%" for form, share in finding.odds.items())
    refers = f"refers to “{finding.antecedent}”" if finding.antecedent else "no antecedent"
    left = "; needs rewriting by hand" * (finding.flagged and not finding.fixed)
    return (
        f"<article><h2>Line {finding.line}: {escape(finding.found + change)}</h2>"
        f"<small>{escape(f'{odds}; {refers}{left}')}</small>"
        f'<div class="sides">{"".join(f"<div>{side}</div>" for side in sides)}</div></article>\n'
    )


def _marked(excerpt: Excerpt, marks: Sequence[tuple[Span, str]]) -> str:
    parts, done = [], 0
    for (start, end), kind in sorted(marks):
        inside = [i for i, offset in enumerate(excerpt.offsets) if start <= offset < end]
        if inside and inside[0] >= done:
            word = escape(excerpt.text[inside[0] : inside[-1] + 1])
            parts += [escape(excerpt.text[done : inside[0]]), f'<mark class="{kind}">{word}</mark>']
            done = inside[-1] + 1
    return "".join(parts) + escape(excerpt.text[done:])
