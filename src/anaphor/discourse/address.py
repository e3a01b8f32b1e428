"""Reads how a text addresses its reader: what a translation shows, and what a source suggests."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from anaphor.errors import AnaphorError
from anaphor.languages import load_language
from anaphor.text.pairs import SentencePair
from anaphor.text.sentences import ends_sentence
from anaphor.text.words import Word, Words, split_words

FORMALITIES = ("auto", "formal", "informal", "free")
_LABEL = 10  # words


def check_formality(formality: str) -> None:
    if formality not in FORMALITIES:
        known = ", ".join(FORMALITIES)
        raise AnaphorError(f"formality must be one of {known}, not {formality!r:.30}")


class AddressReader:
    def __init__(self, source_language: str, target_language: str) -> None:
        self.source, self.target = load_language(source_language), load_language(target_language)
        self.cues = {level: re.compile(cue) for level, cue in self.source.address.cues.items()}
        address = self.target.address
        self.patterns = {level: re.compile(own) for level, own in address.patterns.items()}
        self.is_group_formal = address.pronouns.get("group") == address.pronouns.get("formal", "")
        grammar = self.source.grammar
        self.third_person = {*grammar.words, *grammar.personal}
        suffixes = self.source.inflection.suffixes
        self.endings = tuple(ending for own in suffixes.values() for ending, _ in own)
        self._objects = {*self.target.pronouns.target, *self.target.words.indefinite}
        self._no_verbs = self.target.words.function_words | self._objects | address.before_commands
        self._any_command = "|".join(map(str.capitalize, sorted(address.commands)))

    def says_you(self, source: str) -> bool:
        return any(word.lower in self.source.grammar.addressing for word in split_words(source))

    def is_about_others(self, source: str) -> bool:
        """Say whether a sentence may do without its reader: a question such as "Does she have it?",
        or a statement about a thing whose "you", if any, may be anyone: "It shows what you can do".
        """
        words, own = split_words(source), self.source
        first, second, verbs = words.at(0).lower, words.at(1).lower, own.words.auxiliaries
        yous = [i for i, word in enumerate(words) if word.lower in own.grammar.addressing]
        if "?" in source:
            return not yous and first in verbs and second in own.pronouns.source
        is_thing = first in own.words.determiners or first in own.grammar.neutral
        is_thing |= second.isdigit() and words.at(2).lower in verbs  # "Page 3 is"
        is_general = all(words.at(i + 1).lower in verbs for i in yous)
        return is_thing and is_general and not self.is_command(source)

    def is_impersonal(self, source: str) -> bool:
        """Say whether a text is like a button, a heading or a cell: short, with a capital but no
        stop, and with no word for the writer or the reader."""
        words = split_words(source)
        is_bare = source[:1].isupper() and source[-1] not in ",;" and not ends_sentence(source)
        cues = (self.cues[cue] for cue in ("speaker", "courteous", "casual") if cue in self.cues)
        is_personal = self.says_you(source) or any(cue.search(source) for cue in cues)
        return is_bare and len(words) <= _LABEL and not is_personal and not self.cue(source, ())

    def is_command(self, source: str) -> bool:
        return bool(self.command_verbs(source))

    def command_verbs(self, source: str) -> list[Word]:
        """List the words that open a source's commands."""
        words = Words() if source.rstrip().endswith("?") else split_words(source)
        return [words[i] for i in _openings(words) if self._commands(words, i)]

    def is_imperative(self, word: Word) -> bool:
        """Say whether a word is one of the verbs that the source's commands often have."""
        return f"{word.lower}'{word.clitic}".rstrip("'") in self.source.address.imperatives

    def _commands(self, words: Words, i: int) -> bool:
        """Say whether a word opens a command: it is a verb that commands often have, or a bare word
        before its object."""
        word, following, classes = words[i], words.at(i + 1), self.source.words
        if self.is_imperative(word):
            return following.lower not in classes.auxiliaries  # "Help is coming"
        has_object = following.lower in classes.articles or following.lower in classes.possessives
        is_bare = word.text.isalpha() and not (word.after or word.clitic)
        is_bare = is_bare and not word.lower.endswith(self.endings)
        return not i and has_object and is_bare and word.lower not in classes.function_words

    def is_group(self, source: str) -> bool:
        return "group" in self.cues and bool(self.cues["group"].search(source))

    def forms(self, source: str, target: str) -> dict[int, str]:
        """Find where the words that address someone start in a translation, each with its level.

        "Sie" and "ihr" also mean she and they, so the source has to rule that out.
        """
        if self.patterns:
            return self._matched_forms(source, target)
        address, grammar = self.target.address, self.target.grammar
        words, is_only_you, found = split_words(target), self._says_only_you(source), {}
        for i, word in enumerate(words):
            has_capital = word.text.istitle()
            if word.lower in address.informal:
                found[word.start] = "informal"
            elif word.lower in address.group:
                found[word.start] = "group"
            elif word.lower in grammar.polite and has_capital and not word.opens:
                found[word.start] = "formal"
            elif is_only_you and word.lower in grammar.polite:
                is_owner = words.at(i + 1).text.istitle() and not word.after  # "Ihr Mantel"
                if word.lower in grammar.addressing and not is_owner:
                    found[word.start] = "group"
                elif has_capital:
                    found[word.start] = "formal"
        return found

    def _matched_forms(self, source: str, target: str) -> dict[int, str]:
        """Find such words by the language's patterns. A word copied from the source is a name, and
        "vous" to a group shows no level."""
        words, found = split_words(target), {}
        copied = {word.text for word in split_words(source) if not word.text.islower()}
        for level, pattern in self.patterns.items():
            if level == "formal" and self.is_group_formal and self.is_group(source):
                continue
            for match in (m for m in pattern.finditer(target) if m[0] not in copied):
                found[max(word.start for word in words if word.start <= match.start())] = level
        return found

    def _says_only_you(self, source: str) -> bool:
        has_others = any(word.lower in self.third_person for word in split_words(source))
        return self.says_you(source) and not has_others

    def levels(self, source: str, target: str) -> set[str]:
        """Return the levels that a translation shows: formal, informal, both or neither. A
        command's verb alone is not seen."""
        shown = self.forms(source, target).values()
        return {"formal" if level == "formal" else "informal" for level in shown}

    def informal_command(self, source: str, target: str) -> Word | None:
        """Find the verb of an informal command, which shows its level with no pronoun."""
        address, words = self.target.address, split_words(target)
        if not address.imperative_endings or not self.is_command(source):
            return None
        for i in _openings(words):
            i += words[i].lower in address.before_commands
            verb, following = words.at(i), words.at(i + 1)
            has_subject = following.lower in address.speakers and not verb.after
            stem = re.sub(r"-[a-z-]+", "", verb.text).lower()  # "Dis-moi"
            if stem in address.commands and not has_subject:
                return verb
        return words[0] if self._opens_with_verb(source, words) else None

    def _opens_with_verb(self, source: str, words: Words) -> bool:
        """Recognise a rarer imperative by its object, as in "Kauf es!". "Datei holen" has none."""
        verb, following = words.at(0), words.at(1)
        # "Geht Sie" is no formal command.
        is_polite = following.text == self.target.address.pronouns["formal"]
        return (
            self.is_imperative(split_words(source).at(0))
            and verb.text.isalpha()
            and verb.lower not in self._no_verbs
            and verb.text not in self.target.openers
            and not verb.after
            and (following.text in self._objects or (is_polite and not self.says_you(source)))
            and self.imperative_level(verb.lower) in ("informal", "group")
        )

    def imperative_level(self, verb: str) -> str:
        """Return the level that the verb of a command with no pronoun shows, or "" for an
        infinitive, which suits any."""
        endings = self.target.address.imperative_endings
        return next((level for ending, level in endings.items() if verb.endswith(ending)), "")

    def barred(self, level: str, source: str) -> str:
        """Make a pattern for the words of the other level."""
        pronouns = self._barred_pronouns(level, source)
        if level == "formal" and self._any_command and self.is_command(source):
            return rf"{pronouns}|\b(?:{self._any_command})\b"
        return pronouns

    def _barred_pronouns(self, level: str, source: str) -> str:
        address = self.target.address
        if self.patterns:
            return address.patterns["informal" if level == "formal" else "formal"]
        if level == "formal":
            return rf"(?i)\b(?:{'|'.join(sorted(address.informal | address.group))})\b"
        polite = "|".join(form.capitalize() for form in self.target.grammar.polite)
        # At the start, a capital shows nothing; and "Ihr" there may speak to a group.
        shared = "|".join(form.capitalize() for form in self.target.grammar.addressing)
        opening = rf"|^\W*(?!(?:{shared})\b)" if self._says_only_you(source) else ""
        return rf"(?:[\w,] {opening})(?:{polite})\b"

    def leaning(self, pairs: Iterable[SentencePair]) -> list[int]:
        """List a 1 for each formal translation, and a -1 for each informal one."""
        votes = []
        for source, target in pairs:
            levels = self.levels(source, target)
            # A formal command shows its level. One in the infinitive suits any.
            if not levels and self.is_command(source) and (words := split_words(target)):
                verb = words[self.target.address.infinitive_place].lower
                levels = {"informal"} if self.imperative_level(verb) else set()
            if len(levels) == 1:
                votes.append(1 if "formal" in levels else -1)
        return votes

    def cue(self, source: str, names: Collection[str]) -> int:
        """Return 1 if a sentence calls someone by a title, -1 if by a first name or a pet name, and
        else 0."""
        for level, sign in (("formal", 1), ("informal", -1)):
            if level in self.cues and self.cues[level].search(source):
                return sign
        words = split_words(source)
        for i, word in enumerate(words):  # someone is called by a first name
            is_known = word.lower in names or word.lower in self.source.names.first_names
            is_rare = not self.source.is_common(word.lower) and self.says_you(source)
            is_name = word.text.istitle() and (is_known or is_rare)
            is_greeted = words.at(i - 1).lower in self.source.address.greetings
            ends = word is words[-1] or word.after[1:2] in ('"', "”")  # or ends a quotation
            is_last = word.before == "," and ends and words.at(i - 1).before != ","
            is_first = word.opens and word.after == "," and self.says_you(source)
            if is_name and not word.clitic and (is_last or is_first or (is_greeted and word.after)):
                return -1
        return 0


def _openings(words: Words) -> Iterator[int]:
    """Yield the index of each word that may open a clause."""
    return (i for i, word in enumerate(words) if word.opens or word.before == ",")


@cache
def address_reader(source_language: str, target_language: str) -> AddressReader:
    return AddressReader(source_language, target_language)
