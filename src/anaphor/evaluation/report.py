"""The HTML report: one page, with no script and nothing loaded from elsewhere."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from html import escape
from itertools import groupby

from anaphor.evaluation.apt import CASES, NONE, Instance, Side
from anaphor.evaluation.pronouns import WORD
from anaphor.evaluation.results import Evaluation, System

_MATRIX_WORDS = 12
_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Anaphor evaluation</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2rem; font-size: 1.15rem; overflow-wrap: anywhere; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #8884; text-align: right;
         white-space: pre; }
th:first-child { text-align: left; }
.same { background: #2a92; font-weight: 600; }
summary { cursor: pointer; margin: .6rem 0; }
dl { display: grid; grid-template-columns: 6rem 1fr; margin: 0; padding: .6rem 0;
     border-top: 1px solid #8884; overflow-wrap: anywhere; }
dt, small { opacity: .7; } dd { margin: 0; }
mark { padding: 0 .15em; border-radius: .2em; }
</style></head><body>
<h1>Anaphor evaluation</h1>
<p>A pronoun that differs from the reference's need not be an error: the right one depends on the
system's own word for the antecedent.</p>
"""


def render_report(evaluation: Evaluation) -> str:
    parts = [_HEAD]
    for title, rows in evaluation.tables().items():
        parts += [f"<h2>{escape(title)}</h2>", _table(rows)]
    for system in evaluation.systems:
        ambiguous = [i for i in system.instances if i.pronoun in evaluation.ambiguous]
        others = [i for i in system.instances if i.pronoun not in evaluation.ambiguous]
        for kind, instances in (
            (", ".join(evaluation.ambiguous), ambiguous),
            ("other pronouns", others),
        ):
            if instances:
                parts += [
                    f"<h2>{escape(system.name)}: {escape(kind)}</h2>",
                    "<p>Confusion matrix. Rows are the reference's word, columns the system's. "
                    "OTHER is a word that is no pronoun, and NONE is no word.</p>",
                    _table(_matrix(instances), diagonal=True),
                    _sentences(evaluation, system, instances),
                ]
    parts.append("<h2>Signature</h2>")
    parts.append(
        _list((name, f"<code>{escape(text)}</code>") for name, text in evaluation.signature.items())
    )
    return "\n".join(parts) + "\n</body></html>\n"


def _table(rows: Sequence[Sequence[str]], *, diagonal: bool = False) -> str:
    lines = ["<tr>" + "".join(f'<th scope="col">{escape(cell)}</th>' for cell in rows[0]) + "</tr>"]
    for i, (name, *cells) in enumerate(rows[1:]):
        styles = [' class="same"' * (diagonal and i == j) for j in range(len(cells))]
        data = "".join(f"<td{s}>{escape(cell)}</td>" for s, cell in zip(styles, cells, strict=True))
        lines.append(f'<tr><th scope="row">{escape(name)}</th>{data}</tr>')
    return '<div class="scroll"><table>' + "\n".join(lines) + "</table></div>"


def _list(items: Iterable[tuple[str, str]]) -> str:
    """The second of each item is HTML."""
    return "<dl>" + "".join(f"<dt>{escape(a)}</dt><dd>{b}</dd>" for a, b in items) + "</dl>"


def _word(side: Side) -> str:
    return side.words[0] if side.words else NONE


def _matrix(instances: list[Instance]) -> list[list[str]]:
    pairs = [(_word(i.reference), _word(i.candidate)) for i in instances]
    counts = Counter(word for pair in pairs for word in pair)
    shown = [word for word, _ in counts.most_common(_MATRIX_WORDS)]
    cells = Counter(tuple(word if word in shown else "rest" for word in pair) for pair in pairs)
    shown += ["rest"] * (len(counts) > len(shown))
    return [["", *shown], *([row, *(str(cells[row, c] or "·") for c in shown)] for row in shown)]


def _sentences(evaluation: Evaluation, system: System, instances: list[Instance]) -> str:
    differing = [i for i in instances if i.case != 1 and _word(i.reference) != _word(i.candidate)]
    entries = []
    for line, group in groupby(differing, lambda instance: instance.sentence):
        found = list(group)
        notes = "; ".join(
            f"{i.pronoun}: {_word(i.reference)} / {_word(i.candidate)} "
            f"({CASES[i.case].replace('_', ' ')})"
            for i in found
        )
        here = {j for i in found for j in i.reference.positions}
        there = {j for i in found for j in i.candidate.positions}
        items = [
            (f"Line {line + 1}", f"<small>{escape(notes)}</small>"),
            ("Source", _highlight(evaluation.source[line], {i.position for i in found})),
            ("Reference", _highlight(evaluation.reference[line], here)),
            ("System", _highlight(system.lines[line], there)),
        ]
        entries.append(_list(items))
    summary = f"<summary>Sentences that differ: {len(entries)}</summary>"
    return f"<details>{summary}\n" + "\n".join(entries) + "</details>"


def _highlight(text: str, positions: Collection[int]) -> str:
    parts, done = [], 0
    for i, word in enumerate(WORD.finditer(text)):
        if i in positions:
            parts += [escape(text[done : word.start()]), f"<mark>{escape(word[0])}</mark>"]
            done = word.end()
    return "".join(parts) + escape(text[done:])
