"""A Word run's properties as a style, in which text is marked as being in the target language."""

from anaphor.formats.office.contents import Part
from anaphor.formats.office.inline import Style
from anaphor.formats.xml_spans import Element, set_attribute
from anaphor.text.spans import patch

# Word cuts runs wherever these change, though Latin text looks no different.
_UNSEEN = {"lang", "noProof", "bCs", "iCs", "szCs"}
_EMPHASIS = {"b", "i", "u", "strike", "dstrike", "highlight", "rStyle", "vertAlign", "rPrChange"}
_AFTER_LANGUAGE = {"eastAsianLayout", "specVanish", "oMath", "rPrChange"}  # in the schema's order
_OFF = ("0", "false", "off", "none", "baseline")


class RunStyles:
    def __init__(self, part: Part) -> None:
        self.part, self.word = part, part.root.namespace
        self._known: dict[str, Style] = {}

    def of(self, run: Element) -> Style:
        properties = run.find("rPr")
        written = self.part.text[run.start : properties.end if properties else run.content_start]
        if written not in self._known:
            self._known[written] = self._make(run, properties.elements() if properties else [])
        return self._known[written]

    def is_hidden(self, run: Element) -> bool:
        hidden = run.find("rPr", "vanish")
        return hidden is not None and self._is_on(hidden)

    def _is_on(self, element: Element) -> bool:
        return element.get("val", self.word) not in _OFF

    def _make(self, run: Element, properties: list[Element]) -> Style:
        w, on = run.prefix, {p.name for p in properties if self._is_on(p)}
        others = [p for p in properties if p.name != "lang"]
        late = (i for i, p in enumerate(others) if self._follows_language(p))
        written = list(map(self.part.xml, others))
        written.insert(next(late, len(others)), self._language(run))
        return Style(
            tuple(self.part.xml(p) for p in properties if self._is_seen(p)),
            f"{self.part.start_tag(run)}<{w}rPr>{''.join(written)}</{w}rPr>"
            f'<{w}t xml:space="preserve">',
            f"</{w}t></{run.tag}>",
            is_emphasis=bool(on & _EMPHASIS),
            is_script="vertAlign" in on,
        )

    def _is_seen(self, element: Element) -> bool:
        is_hint = element.name == "rFonts" and set(element.attributes) <= {f"{self.word} hint"}
        return element.name not in _UNSEEN and not is_hint

    def _follows_language(self, element: Element) -> bool:
        return element.name in _AFTER_LANGUAGE or element.namespace != self.word

    def _language(self, run: Element) -> str:
        old, language = run.find("rPr", "lang"), self.part.contents.language
        if not run.prefix:  # an attribute has no default namespace
            return f'<lang xmlns:w="{self.word}" w:val="{language}"/>'
        if old is None:
            return f'<{run.prefix}lang {run.prefix}val="{language}"/>'
        start, end, new = set_attribute(self.part.text, old, f"{run.prefix}val", language)
        return patch(self.part.xml(old), [(start - old.start, end - old.start, new)])
