"""Term hints: a word or phrase with the dictionary form of its translation.

A model would learn to ignore hints that only say what it would write anyway. So unusual
translations are preferred, and nouns are also invented, on either side. Another source noun leaves
the hint as the only guide to the word and its gender. Another target noun, of the same gender, case
and number, shows how rare words are copied and inflected.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from anaphor.discourse.terms.forms import TargetForms
from anaphor.languages import Language
from anaphor.text.folding import fold, is_present
from anaphor.text.spans import Span, patch
from anaphor.training.data.hints.edits import Edit, agreeing_words, span_of
from anaphor.training.data.parses import Parse, Word
from anaphor.training.data.sentences import Sentence, noun_genders

_WEIGHTS = {"NOUN": 1.0, "VERB": 0.7, "ADJ": 0.4, "ADV": 0.15}
_INFLECTED = 4.0  # the weight of a noun that is not in its dictionary form
_COUNTS = (1, 1, 1, 2, 2, 3)  # of hints in a sentence
_Place = tuple[str, str, str, bool]  # gender, case, number, and whether its article is elided


class TermHints:
    def __init__(
        self, sentences: Sequence[Sentence], source: Language, target: Language, invented: float
    ) -> None:
        self.source, self.target, self.invented = source, target, invented
        self.forms = TargetForms(target)
        self.translations: Counter[tuple[str, str]] = Counter()
        self.uses: Counter[str] = Counter()
        self.genders = noun_genders(sentence.target for sentence in sentences)
        self.written = {s.target.text[w.start : w.end] for s in sentences for w in s.target.words}
        sources: dict[str, dict[str, None]] = defaultdict(dict)
        targets: dict[_Place, dict[tuple[str, str], None]] = defaultdict(dict)
        for sentence in sentences:
            for i, j in sentence.links.items():
                word, other = sentence.source.words[i], sentence.target.words[j]
                self.translations[word.lemma, other.lemma] += 1
                self.uses[word.lemma] += 1
                form = sentence.target.text[other.start : other.end]
                if word.tag == other.tag == "NOUN" and form.isalpha() and len(form) > 3:
                    sources[word.feature("Number")][sentence.source.form(i)] = None
                    place, lemma = self._place(other), self._lemma(sentence.target, j)
                    if place and agreeing_words(sentence.target, j) and self._fits(lemma, form):
                        targets[place][form, lemma] = None
        self.source_nouns = {number: list(nouns) for number, nouns in sources.items()}
        self.target_nouns = {place: list(nouns) for place, nouns in targets.items()}

    def draw(self, sentence: Sentence, random: Random) -> list[Edit]:
        found = list(self._candidates(sentence))
        if not found:
            return []
        weights = [weight for *_, weight in found]
        chosen = random.choices(found, weights, k=random.choice(_COUNTS))
        return [self._invent(sentence, i, edit, random) for i, edit, _ in chosen]

    def _candidates(self, sentence: Sentence) -> Iterator[tuple[int, Edit, float]]:
        """Each with its source word and its weight."""
        source, target, links = sentence.source, sentence.target, sentence.links
        for i, j in links.items():
            word, other = source.words[i], target.words[j]
            lemma = self._lemma(target, j)
            is_alike = word.tag == other.tag or {word.tag, other.tag} == {"ADJ", "ADV"}
            if word.tag not in _WEIGHTS or not is_alike or len(lemma) < 3:
                continue
            if word.tag == "NOUN" and word.role in self.source.grammar.modifier_roles:
                continue
            if source.form(i) in self.source.words.function_words:
                continue
            first, last, value = i, i, lemma
            before, span = source.words[i - 1], span_of(target, j)
            if word.tag == "VERB":
                value = self._particle(target, j) + value
                if value not in self.written:
                    continue
                roles = self.source.grammar.particle_roles
                last += any(
                    k == i + 1 and source.words[k].role in roles for k in source.children(i)
                )
            elif word.tag == "NOUN" and i and before.head == i and before.tag in ("NOUN", "ADJ"):
                if phrase := self._phrase(target, j, links.get(i - 1, j)):
                    first, (span, value) = i - 1, phrase
                elif links.get(i - 1, j) == j and len(value) > len(word.lemma) + 3:
                    first -= 1  # two words for one compound
                elif before.tag == "ADJ" and j and links.get(i - 1) == j - 1 and i % 2:
                    first, span = i - 1, span_of(target, j - 1, j)
                    value = f"{self._adjective(target, j)} {value}"
            if not self._fits(value, target.text):
                continue
            share = self.translations[word.lemma, other.lemma] / self.uses[word.lemma]
            weight = _WEIGHTS[word.tag] * (1.15 - share) * (1 + last - first)
            if word.tag == "NOUN" and target.form(j) != lemma.lower():
                weight *= _INFLECTED
            stressed = agreeing_words(target, j) if word.tag == "NOUN" else []
            stressed += [j] if target.form(j) != value.lower() else []
            edit = Edit("term", value, span_of(source, first, last), span, stressed=stressed)
            yield i, edit, weight

    def _lemma(self, target: Parse, j: int) -> str:
        """Empty if it is in doubt. The lemmatiser makes up words, which the corpus never has."""
        word = target.words[j]
        form = target.text[word.start : word.end]
        if (
            word.tag == "NOUN"
            and word.feature("Number") == "Sing"
            and word.feature("Case") != "Gen"
        ):
            return word.lemma if word.lemma in self.written else form
        is_sound = word.tag != "VERB" or self.forms.is_verb(word.lemma)
        return word.lemma if is_sound and word.lemma in self.written else ""

    def _place(self, noun: Word) -> _Place | None:
        """What a noun must share with this one to stand in its place."""
        gender = self.genders.get(noun.lemma.lower())
        is_sure = gender == noun.feature("Gender") and noun.lemma in self.written
        if not gender or not is_sure:
            return None
        elides = noun.lemma.lower().startswith(tuple(self.target.inflection.eliding))
        return gender, noun.feature("Case"), noun.feature("Number"), elides

    def _phrase(self, target: Parse, noun: int, modifier: int) -> tuple[Span, str] | None:
        """Where adjectives have no case, two words go into a dictionary as they stand, but in the
        singular: "douleur thoracique", "salle de bains"."""
        first, last = sorted((noun, modifier))
        if self.target.inflection.adjective_endings or not 0 < last - first <= 2:
            return None
        if any(target.words[k].tag != "ADP" for k in range(first + 1, last)):
            return None
        value, start = target.text[slice(*span_of(target, first, last))], target.words[first].start
        if target.words[noun].feature("Number") == "Plur":
            for k in (k for k in (last, first) if k == noun or target.words[k].tag == "ADJ"):
                word = target.words[k]
                singular = word.lemma if target.form(k).endswith("x") else target.form(k)[:-1]
                value = patch(value, [(word.start - start, word.end - start, singular)])
        return span_of(target, first, last), value

    def _particle(self, target: Parse, verb: int) -> str:
        after = (k for k in target.children(verb) if k > verb and not target.children(k))
        return next((f for f in map(target.form, after) if f in self.target.words.particles), "")

    def _adjective(self, target: Parse, noun: int) -> str:
        """As a dictionary has it before this noun."""
        endings = self.target.inflection.adjective_endings
        stem = target.words[noun - 1].lemma.removesuffix("e")
        return stem + endings.get(target.words[noun].feature("Gender"), "")

    def _fits(self, value: str, text: str) -> bool:
        """The lemmatiser is sometimes far out."""
        folded = fold(text)
        return bool(value) and all(
            is_present(stems, folded) for stems in self.forms.required(value)
        )

    def _invent(self, sentence: Sentence, i: int, edit: Edit, random: Random) -> Edit:
        word, other = sentence.source.words[i], sentence.target.words[sentence.links[i]]
        if word.tag != "NOUN" or random.random() >= self.invented:
            return edit
        nouns = self.target_nouns.get(place) if (place := self._place(other)) else None
        if nouns and " " not in edit.value and random.random() < 0.6:
            drawn = [random.choice(nouns) for _ in range(2)]
            form, lemma = max(drawn, key=lambda noun: noun[0] != noun[1])
            return edit._replace(value=lemma, new_target=form)
        noun = random.choice(self.source_nouns.get(word.feature("Number")) or [""])
        return edit._replace(new_source=noun if edit.source[0] else noun.capitalize())
