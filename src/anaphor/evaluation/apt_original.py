"""APT as the original tool computes and writes it, quirks included."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, product
from pathlib import Path

from anaphor.errors import AnaphorError, require_equal_lengths
from anaphor.evaluation.apt import NONE, OTHER, Alignment, Instance, Side, parse_alignments, repair
from anaphor.evaluation.apt_config import Config, read_config, read_words
from anaphor.files import refuse_overwrite, write_text
from anaphor.text.decoding import read_lines

Tokens = list[str]
_HEADER = "SENT.\tPOS. SOURCE\tSOURCE\tPOS. REF.\tREF.\tPOS. TARGET\tTARGET\tCASE\n"


def run(path: Path) -> str:
    """Write a configuration's .score and .detail files, and give the former's text."""
    config = read_config(path)
    instances = find_instances(config)
    report = _summary(instances, config) + _matrix(instances, config)
    details = _HEADER + "".join(map(_detail, instances))
    for suffix, text in ((".detail", details), (".score", report)):
        output = Path(config.output + suffix)
        refuse_overwrite(output, path, config.source, config.reference, config.target)
        write_text(output, text)
    return report


def find_instances(config: Config) -> list[Instance]:
    texts = (config.source, config.reference, config.target)
    paths = (*texts, config.reference_alignment, config.target_alignment)
    lines = {str(path): read_lines(path) for path in paths}
    require_equal_lengths(lines)
    source, reference, target = ([line.strip().split(" ") for line in lines[str(p)]] for p in texts)
    sides = [
        (text, parse_alignments(lines[str(path)], str(path), source, text))
        for text, path in ((reference, paths[3]), (target, paths[4]))
    ]
    instances = []
    for sentence, position, pronoun in _pronouns(source, config):
        found = [
            _side(position, source[sentence], text[sentence], links[sentence], config)
            for text, links in sides
        ]
        case = config.groups.case(*found)
        instances.append(Instance(sentence, position, pronoun, found[0], found[1], case))
    if not instances:
        raise AnaphorError(f"{config.source}: holds no pronoun of {config.instances}")
    return instances


def _pieces(token: str, separator: str) -> list[str]:
    return [token, *token.split(separator)] if separator else [token]


def _pronouns(source: Sequence[Tokens], config: Config) -> Iterator[tuple[int, int, str]]:
    if not config.by_position:
        wanted = {word.lower() for word in read_words(config.instances)}
        for sentence, tokens in enumerate(source):
            for position, token in enumerate(tokens):
                pieces = _pieces(token.lower(), config.source_separator)
                if found := next((piece for piece in pieces if piece in wanted), None):
                    yield sentence, position, found
        return
    for number, line in enumerate(read_lines(config.instances), 1):
        if line.strip():
            try:
                sentence, position = map(int, line.split())
                if min(sentence, position) < 0:
                    raise IndexError
                yield sentence, position, source[sentence][position].lower()
            except (ValueError, IndexError):
                raise AnaphorError(
                    f"{config.instances}:{number}: {line!r} is not a sentence and a position "
                    "in the source, counted from 0"
                ) from None


def _side(position: int, source: Tokens, target: Tokens, links: Alignment, config: Config) -> Side:
    positions = sorted(j for i, j in links if i == position)
    if not positions:
        return Side()

    def kept(j: int) -> list[str]:
        pieces = _pieces(target[j].lower(), config.target_separator)
        return [piece for piece in pieces if piece in config.listed or not config.listed][:1]

    def qualifies(j: int) -> bool:
        taken = any(source[i] in config.repair_sources for i, other in links if other == j)
        return target[j].split("-")[-1] in config.repair_targets and not taken

    words = [word for j in positions for word in kept(j)]
    if config.repair_targets and not set(words) & set(config.repair_targets):
        found = repair(positions, len(target), qualifies)
        if found is not None:
            positions.append(found)
            words.append(target[found].split("-")[-1].lower())
    return Side(tuple(positions), tuple(words or [OTHER]))


def _detail(instance: Instance) -> str:
    cells: list[object] = [instance.sentence, instance.position, instance.pronoun]
    for side in (instance.reference, instance.candidate):
        cells += [" ".join(map(str, part)) or "-" for part in side]
    return "\t".join(map(str, [*cells, instance.case])) + "\n"


def _summary(instances: list[Instance], config: Config) -> str:
    counts = Counter(instance.case for instance in instances)
    total = sum(counts[case] for case in config.weights)
    if not total:
        raise AnaphorError(f"{config.source}: no pronoun falls in the cases_to_use")
    score = sum(weight * counts[case] for case, weight in config.weights.items()) / total
    return (
        f"Score: {score:.4f}\n"
        f"Cases: {','.join(map(str, config.weights))}\n"
        f"Weights: {','.join(map(str, config.weights.values()))}\n"
        f"Findings per case: {','.join(str(counts[case]) for case in config.weights)}\n"
        f"Total findings: {total}\n"
    )


def _matrix(instances: list[Instance], config: Config) -> str:
    """Rows are the reference's words and columns the candidate's."""
    cells: Counter[tuple[str, str]] = Counter()
    for instance in instances:
        if instance.case in config.weights:
            sides = (instance.reference, instance.candidate)
            rows, columns = ([config.groups.canonical(w) for w in s.words] or [NONE] for s in sides)
            pairs = list(product(rows, columns))
            shared = [(a, b) for a, b in pairs if a == b]
            cells.update(pairs if config.multiword else (shared or pairs)[:1])
    names = chain(map(config.groups.canonical, config.listed), *cells, [NONE])
    ranked = sorted(dict.fromkeys(names), key=lambda word: -cells[word, word])
    shown = [*ranked[: config.matrix_length], "..."]
    table: Counter[tuple[str, str]] = Counter()
    for pair, count in cells.items():
        row, column = (word if word in shown else "..." for word in pair)
        for key in product((row, "-sum-"), (column, "-sum-")):
            table[key] += count
    shown.append("-sum-")
    lines = [["", *shown], *([row, *(str(table[row, c]) for c in shown)] for row in shown)]
    return "".join("\t".join(line) + "\n" for line in lines)
