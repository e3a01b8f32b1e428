"""Finds the translation in a model's reply, and tells when the reply is something else.

A source is one sentence on one line, so its translation is too. Talk that is clearly set apart from
that line is dropped. Any other talk makes the reply unfit, as no rule could cut it out safely.
"""

import re
import tomllib
from pathlib import Path

from anaphor.backends.chat.tags import CONTROL_TOKEN
from anaphor.languages import Languages
from anaphor.languages.tags import babel_locale, english_name, primary_language
from anaphor.text.scripts import comparable_length

_PATTERNS: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text("utf-8")
)
_THINKING = re.compile(r"(?s)\A.*(?:</think(?:ing)?>|\[/THINK\]|<\|channel\|>final<\|message\|>)")
_LAST_TOKENS = re.compile(rf"(?:\s*(?:{CONTROL_TOKEN}))+\s*\Z")
_FENCE_OR_RULE = re.compile(r"```\w*|[-*_=]{3,}")
_QUOTES = "\"“”„«»「」『』'‘’‚"
_QUOTED = re.compile(rf"[{_QUOTES}]\s?([^\"“”„«»]+?)\s?[{_QUOTES}]")
_ASSENT = re.compile(r"(?i)(?:sure|certainly|of course|okay|absolutely)\b[!,.]")
_OPENER = re.compile(r"(?:Sure|Certainly|Of course)[!,.]|Here(?: is|[’']s)\b")
_ASIDE = re.compile(r"[(\[（][^()\[\]（）]{3,}[)\]）]\W*\Z")
_ARROW = re.compile(r" ?(?:[→⇒]|[-=]>) ?")
_BLANK = re.compile(r"\[[^\W\d][^\[\]]{2,}\]")  # left for someone to fill in: "Dear [Name]"
_ALTERNATIVE = re.compile(r"\s/\s|\s\|\s|[.!?]\W?\s+\(?(?:or|oder|ou|o)(?::|\s+\W?[A-ZÀ-Þ¿¡])")
_SENTENCE_END = re.compile(r"[^\W\d]{3}[.!?]+\W*[A-ZÀ-Þ]")
_MARKS = re.compile('[:："“”„«»]')
# A reply is long if it has so many times its source's length, and the slack in characters.
_LONG, _VERY_LONG, _SLACK = 1.5, 1.75, 10
_LONGEST_LABEL = 120  # characters before the colon of "Here is the translation:"


class Chatter:
    """Knows how models talk in one pair of languages."""

    def __init__(self, languages: Languages) -> None:
        source, target = map(primary_language, languages)

        def pattern(table: str, *codes: str) -> str:
            return "|".join(filter(None, map(_PATTERNS[table].get, codes))) or "(?!)"

        def in_reply(table: str) -> re.Pattern[str]:
            return re.compile(pattern(table, "en", source, target), re.I)

        self._translating, self._refusing = in_reply("translating"), in_reply("refusing")
        self._closing = in_reply("closing")
        rendering = pattern("translating", "en", source, target), pattern("rendering", source)
        self._rendering = re.compile("|".join(rendering), re.I)
        self._negating, self._helping = in_reply("negating"), in_reply("helping")
        self._knows = {table: source in own for table, own in _PATTERNS.items()}
        self._source_label, self._target_label = map(_label, languages)
        self._is_english = target == "en"

    def extract(self, source: str, reply: str) -> tuple[str, str]:
        """Return a reply's translation, and why it can't be used if that is so."""
        reply = _LAST_TOKENS.sub("", _THINKING.sub("", reply))
        if re.search(rf"{CONTROL_TOKEN}|<thinking>|\[THINK\]", reply):
            return "", "the reply was the model's thinking, or held its control tokens"
        if "*" not in source:
            reply = re.sub(r"\*\*([^*\n]+)\*\*", r"\1", reply)
        lines = [" ".join(line.split()) for line in reply.splitlines() if line.strip()]
        lines = [line for line in lines if line == source or not _FENCE_OR_RULE.fullmatch(line)]
        while len(lines) > 1 and self._is_preamble(source, lines[0]):
            del lines[0]
        if len(lines) > 1 and self._closing.match(lines[1].lstrip("*_([ ")):
            lines = lines if self._closing.search(source) else lines[:1]
        if len(lines) > 1:
            return "", "the reply had several lines"
        line = "".join(lines)
        if line.startswith(source) and (arrow := _ARROW.match(line, len(source))):
            line = line[arrow.end() :]
        text = self._unwrapped(source, line)
        return text, self._talk(source, text)

    def _is_preamble(self, source: str, line: str) -> bool:
        """Say whether a line that others follow announces the translation or repeats the source."""
        if line == source or (self._source_label.match(line) and line.endswith(source)):
            return True
        if line.endswith((":", "：")):
            is_opener = (
                _ASSENT.match(line) or _OPENER.match(line) or self._target_label.search(line)
            )
            is_added = is_opener and not re.search("[:：]", source)
            return bool(is_added) or self._speaks_of_translating(source, line)
        return bool(_ASSENT.fullmatch(line)) and len(source) > 2 * len(line)

    def _unwrapped(self, source: str, text: str) -> str:
        """Take off a label, and quotation marks or backticks around all, that the source lacks."""
        label, colon, rest = re.sub("：", ":", text[:_LONGEST_LABEL], count=1).partition(":")
        if colon and len(re.findall("[:：]", text)) > len(re.findall("[:：]", source)):
            names_target = self._target_label.fullmatch(label + colon)
            is_label = names_target and not self._target_label.search(source + ":")
            is_known = self._knows["translating"] and self._speaks_of_translating(source, label)
            if is_label or (is_known and not self._refusing.search(label)):
                text = (rest + text[_LONGEST_LABEL:]).strip()
        if "`" not in source and (code := re.fullmatch("`+([^`]+)`+", text)):
            text = code[1].strip()
        has_quotes = re.search(rf"[\"“”„«»「」『』]|(?<!\w)[{_QUOTES}]|^[-–—]", source)
        return quoted[1] if not has_quotes and (quoted := _QUOTED.fullmatch(text)) else text

    def _speaks_of_translating(self, source: str, text: str) -> bool:
        return bool(self._translating.search(text)) and not self._rendering.search(source)

    def _talk(self, source: str, text: str) -> str:
        """Say what kind of talk a reply of one line holds, or return ""."""
        excess = (comparable_length(text) - _SLACK) / max(comparable_length(source), 1)
        if self._refusing.search(text) and (excess > _LONG or not self._may_decline(source)):
            return "the model declined"
        if self._speaks_of_translating(source, text):
            # Such a word may have another sense, so it takes a second sign.
            is_odd = self._negating.search(text) or len(_MARKS.findall(text)) > len(
                _MARKS.findall(source)
            )
            if excess > _LONG or (is_odd and self._knows["translating"]):
                return "the reply talked about translating"
        if not self._is_english and (opener := _OPENER.match(text)) and opener[0] not in source:
            return "the reply began with chatter"
        has_arrow = _ARROW.search(text) and not re.search("[→⇒>›»]", source)
        if has_arrow or ("```" in text and "```" not in source):
            return "the reply held notes or alternatives"
        if _BLANK.search(text) and not re.search(r"[(\[（【{<]", source):
            return "the reply had words in brackets that the source lacks"
        if _ALTERNATIVE.search(text) and not re.search(r"[/|]|[.!?]\W*\s\w", source):
            return "the reply gave alternatives"
        if (aside := _ASIDE.search(text)) and not re.search(r"[(\[（【]", source):
            added = aside[0].strip("()[]（）.!? ")
            is_gloss = added.lower() in source.lower() or not aside.start()
            if is_gloss or self._closing.match(added) or excess > _LONG:
                return "the reply ended in a note"
        # A translation may split a sentence, but it is not much longer for that.
        later = [text[end.end() - 1 :] for end in _SENTENCE_END.finditer(text)]
        has_more = len(later) > len(re.findall(r"[.!?;:。！？।؟]\W*\w", source))
        if has_more and (excess > _VERY_LONG or self._closing.match(later[-1])):
            return "the reply went on after the translation"
        return ""

    def _may_decline(self, source: str) -> bool:
        """Say whether a source may itself say that someone can't help, or that it is an AI."""
        if not self._knows["helping"]:
            return True
        return bool(self._negating.search(source) and self._helping.search(source))


def _label(tag: str) -> re.Pattern[str]:
    """Match a language's name, in English or in itself, as a label: "German:", "In Deutsch:"."""
    locale = babel_locale(tag)
    names = {
        english_name(tag),
        english_name(primary_language(tag)),
        locale and locale.language_name,
    }
    either = "|".join(re.escape(name) for name in names if name)
    return re.compile(rf"(?:(?:in|auf|en|em) )?(?:{either}) ?:", re.I)
