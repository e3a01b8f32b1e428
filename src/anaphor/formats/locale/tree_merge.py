"""Adds to an existing JSON, ARB or YAML translation the entries that it lacks."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

from anaphor.errors import AnaphorError
from anaphor.formats.locale.languages import check_language, reading_existing
from anaphor.formats.locale.patching import patch_all
from anaphor.formats.locale.tree import Node, Path, Tree
from anaphor.languages import known_languages
from anaphor.languages.tags import closest_tag, english_name, primary_language
from anaphor.text.identification import likeliest_language
from anaphor.text.spans import Edit

log = logging.getLogger(__name__)

Place = tuple[int, Path]  # a document of the file, and the keys inside it
_LANGUAGE_KEY = re.compile(r"([a-z]{2,3})(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?")
# A file's language is told by strings of this length, and never by fewer than so many.
_TELLING, _FEWEST, _MOST = 25, 5, 50


def language_roots(tree: Tree, *, takes_any: bool = False) -> list[Node]:
    """List the top keys of a file that keeps all its messages under a language, as Rails does.

    Keys such as "ui" and "id" look like languages, so one of them must be a language that is in
    use, unless `takes_any` is set.
    """
    keys = [key for root in tree.roots for key in root.children]
    tags = [_LANGUAGE_KEY.fullmatch(key.key) for key in keys]
    languages = (tree.options.source_language, tree.options.target_language)
    known = {*map(primary_language, languages), *known_languages()}
    is_nested = all(key.kind in ("mapping", "list", "null") for key in keys)
    is_known = takes_any or any(tag and tag[1] in known for tag in tags)
    return keys if is_nested and all(tags) and is_known else []


class Existing:
    """The translation that an output file holds already."""

    def __init__(self, source: Tree, texts: Mapping[Place, str]) -> None:
        """`texts` are the source's strings. Raises AnaphorError if the two can't be merged."""
        self._options, self.language = source.options, ""
        self._has_root = bool(language_roots(source))
        with reading_existing(source.options) as options:
            self._tree = type(source)(source.options.existing or "", options)
            self._bodies = self._find_bodies(source)
            if not options.knows_items:
                self._refuse_other_lengths(source, texts)
            self._nodes = {
                (number, path): node
                for number, body in enumerate(self._bodies)
                for path, node, _ in body.walk()
                if node.kind == "string" and (number, path) in texts and node.text.strip()
            }
            copies = {place for place, node in self._nodes.items() if node.text == texts[place]}
            # A translator may keep "OK", but a file that is mostly its source was made by copying.
            copied, whole = (sum(len(texts[at]) for at in own) for own in (copies, self._nodes))
            is_copy = len(copies) >= _FEWEST and 2 * copied > whole
            self._copies = copies if is_copy else set()
            own = (n for at, n in self._nodes.items() if n.text.lower() != texts[at].lower())
            self._check_wording(list(own))

    def translation(self, document: int, path: Path) -> str | None:
        """Return the translation that the file has for a key."""
        node = self._nodes.get((document, path))
        return node.text if node and (document, path) not in self._copies else None

    def merge(self, translated: str, news: Mapping[Place, str]) -> str:
        """Take from a whole new translation what is missing, and replace the strings in `news`."""
        tree = self._tree
        if not self._bodies:
            comments = "" if tree.roots else tree.text.strip()
            return comments + tree.newline + translated if comments else translated
        new = type(tree)(translated, self._options)
        edits = [
            tree.spell(node, news[place])
            for place, node in self._nodes.items()
            if news.get(place, node.text) != node.text
        ]
        additions = _Additions(tree, new)
        bodies = language_roots(new, takes_any=True) if self._has_root else new.roots
        for body, old in zip(bodies, self._bodies, strict=False):
            edits += additions.add_missing(body, old)
        return patch_all(tree.text, edits)

    def _find_bodies(self, source: Tree) -> list[Node]:
        """Find each document's node of messages, or none if the file holds nothing yet."""
        tree, options = self._tree, self._tree.options
        bodies = tree.roots
        shared = {key for root in source.roots for key in root.by_key}
        keys = language_roots(tree, takes_any=self._has_root)
        if keys and (self._has_root or keys[0].key not in shared):
            closest = closest_tag(options.target_language, (key.key for key in keys))
            bodies = [key for key in keys if key.key == closest]
            self.language = (bodies or keys)[0].key
        for root in tree.roots:
            if label := root.by_key.get("@@locale"):
                self.language = label.text
        if all(root.is_empty for root in tree.roots) or (
            keys and all(key.is_empty for key in keys) and self._has_root
        ):
            return []
        if source.text == tree.text:  # a plain copy holds no translation
            return []
        check_language(self.language, "target", options, (keys or tree.roots)[0].line)
        kinds = [body.kind for body in language_roots(source) or source.roots]
        if kinds and [body.kind for body in bodies] != kinds:
            raise AnaphorError(f"{options.name}:1: its top level is unlike the source's")
        return bodies

    def _refuse_other_lengths(self, source: Tree, texts: Mapping[Place, str]) -> None:
        """Refuse a list of texts that has gained or lost an item, as nothing shows which one."""
        holders = {(number, path[:end]) for number, path in texts for end in range(len(path))}
        bodies = zip(language_roots(source) or source.roots, self._bodies, strict=False)
        for number, pair in enumerate(bodies):
            new, old = ({(): own} | {at: node for at, node, _ in own.walk()} for own in pair)
            for path, node in new.items():
                own = old.get(path)
                is_list = own and own.kind == node.kind == "list" and (number, path) in holders
                if own and is_list and len(own.children) not in (0, len(node.children)):
                    raise AnaphorError(
                        f"{self._tree.options.name}:{own.line}: a list's length is "
                        f"{len(own.children)} there and {len(node.children)} in the source, so "
                        'give --previous, or put "" for each new item and remove the old ones'
                    )

    def _check_wording(self, nodes: list[Node]) -> None:
        """Refuse a file that names no language, and is plainly in another one."""
        target = primary_language(self._options.target_language)
        telling = [node for node in nodes if len(node.text) >= _TELLING][:_MOST]
        if self.language or len(telling) < _FEWEST or target not in known_languages():
            return
        votes = Counter(likeliest_language(node.text, {})[0] for node in telling)
        language, count = votes.most_common(1)[0]
        if not votes[target] and count >= 0.8 * len(telling):
            place = f"{self._tree.options.name}:{telling[0].line}"
            raise AnaphorError(f"{place}: its text is in {english_name(language)}")


class _Additions:
    """Finds the edits that bring the entries of a new translation into an older one."""

    def __init__(self, tree: Tree, new: Tree) -> None:
        self._tree, self._new = tree, new
        nodes = (node for root in tree.roots for _, node, _ in root.walk())
        self._anchors = {node.anchor: node for node in nodes if node.anchor}
        self._added: dict[str, int] = {}  # where the anchors of added entries stand

    def add_missing(self, parent: Node, into: Node) -> Iterator[Edit]:
        """Put each entry that is missing after the one that comes before it in the source."""
        tree, last, added = self._tree, into.children[-1:], []
        inherited = self._inherited(into)
        for node in parent.children:
            if old := into.by_key.get(node.key):
                last = [old]
                yield from self._fill(node, parent, old, into)
            elif last and node.key not in inherited and self._can_copy(node, last[0].end):
                added.append(
                    (last[0], tree.copy(self._new, node, parent, into, tree.column(last[0])))
                )
        for old, entries in groupby(
            sorted(added, key=lambda own: own[0].start), lambda own: own[0]
        ):
            yield tree.insert_after(old, into, [entry for _, entry in entries])

    def _fill(self, node: Node, parent: Node, old: Node, into: Node) -> Iterator[Edit]:
        tree = self._tree
        if not old.is_empty and old.kind == node.kind:
            if node.kind == "list" and len(old.children) > len(node.children):
                log.warning(
                    "%s:%d (%s): the output's list has more items than the source's; check its end",
                    *(self._new.options.name, node.line, node.key),
                )
            yield from self.add_missing(node, old)
        elif node.is_empty or old.kind == "alias":
            return
        elif not old.is_empty and (old.children or node.children):
            log.warning(
                "%s:%d (%s): not added, as the existing output has another kind of value there",
                *(self._new.options.name, node.line, node.key),
            )
        elif old.is_empty and node.kind == "string":
            yield tree.spell(old, node.text)
        elif old.is_empty and self._can_copy(node, old.start):
            yield old.start, old.end, tree.copy(self._new, node, parent, into, tree.column(old))

    def _inherited(self, node: Node) -> set[str]:
        """List the keys that a YAML mapping gets through `<<`."""
        merged = node.by_key.get("<<")
        names = [own.text for own in (merged, *merged.children)] if merged else []
        return {
            key for name in names if name in self._anchors for key in self._anchors[name].by_key
        }

    def _can_copy(self, node: Node, at: int) -> bool:
        """Say whether each alias in an entry will come after its anchor, and warn if not."""
        for own in (node, *(inner for _, inner, _ in node.walk())):
            if own.anchor:
                self._added.setdefault(own.anchor, at)
            old = self._anchors.get(own.text)
            if (
                own.kind == "alias"
                and (old.start if old else self._added.get(own.text, at + 1)) > at
            ):
                log.warning(
                    "%s:%d (%s): not added, as the existing output lacks the anchor &%s before it",
                    *(self._new.options.name, own.line, node.key, own.text),
                )
                return False
        return True
