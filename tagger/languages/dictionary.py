"""A language's words with their English senses: its model-written glossary, then Wiktionary's dictionary."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tagger.files.cache import cached_json
from tagger.files.locations import LEXICONS
from tagger.languages import Language, lexicons_digest, read_packed, replacements
from tagger.languages.detection import detector
from tagger.languages.spelling import LETTERS, lemma_of, normal, plain_form, unaccented

#: In a glossary, the second sense weighs so much against the first one's 100.
_LATER_SENSE = 50
_SHORTEST_STEM, _SHORTEST_HEAD, _LONGEST_WORD = 3, 4, 48
#: Below this length, a word that looks English is more often a false friend than a cognate.
_SHORTEST_COGNATE = 6
#: An unknown word that is this much more usual in the language than in English is no loan.
_NATIVE_LEAD = 5
#: A word with a capital that English texts use nearly as much is a name or a cognate.
_NAME_LEAD = 8
_ACRONYM = 3
_AUXILIARIES = frozenset({"am", "is", "are", "was", "were", "be", "have", "has", "had"})
_WORD = re.compile(LETTERS + "'?")
_HUMP = re.compile(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])")
_SYLLABLES, _THRICE, _TWICE = re.compile(r"(..)\1{2,}"), re.compile(r"(.)\1{2,}"), re.compile(r"(.)\1+")


#: Its words' keys, the places and forms of those words that must be just so, and the English.
Phrase = tuple[list[str], list[tuple[int, str]], str]


class Entry(NamedTuple):
    #: The likeliest translation; the word itself if there is none, or nothing if it would mislead.
    english: str
    #: What stands for the word in phrases: its lemma in lower case, without accents.
    key: str
    #: Each translation with its weight, if there are several.
    senses: tuple[tuple[str, int], ...] = ()
    #: False for the words of grammar.txt.
    content: bool = True


def _entry(senses: str, key: str, content: bool = True) -> Entry:
    """From `castle:100|lock:60`."""
    pairs = tuple((english, int(weight)) for english, weight in (s.split(":") for s in senses.split("|")))
    return Entry(pairs[0][0], key, pairs if len(pairs) > 1 else (), content)


def glossary_entries(language: Language, pattern: str) -> Iterator[tuple[str, str]]:
    """Each word or phrase of lines such as `castle | lock = Schloss; happy = froh`, with its senses."""
    for path in sorted((LEXICONS / language.glossary).glob(pattern)):
        lines = normal(path.read_text(encoding="utf-8")).splitlines()
        for group in (group for line in lines if not line.startswith("#") for group in line.split(";")):
            english, _, words = group.partition("=")
            weighted = enumerate(map(str.strip, english.split("|")))
            senses = "|".join(f"{sense}:{_LATER_SENSE if place else 100}" for place, sense in weighted)
            yield from ((word, senses) for word in map(str.strip, words.split(",")) if word)


class Dictionary:
    def __init__(self, language: Language) -> None:
        from importlib.metadata import version

        self._language = language
        self._data = read_packed(language.dictionary_file)
        self._senses: dict[str, str] = self._data["senses"]
        self._accented: dict[str, str] = self._data["accented"]
        grammar = dict(glossary_entries(language, "grammar.txt"))
        self._written = dict(glossary_entries(language, "*.txt")) | grammar
        self._grammar = frozenset(grammar)
        self._feelings = frozenset(dict(glossary_entries(language, "feelings.txt")))
        typed = str.maketrans(dict(replacements(language.typed)))
        for word in (word.lower() for word in self._written if not word.isascii()):
            for bare in (unaccented(word), unaccented(word.translate(typed))):
                if bare not in self._senses:
                    self._accented.setdefault(bare, word)
        self._endings = replacements(language.endings)
        self._joints = [joint.strip("-") for joint in language.joints.split()]
        # simplemma takes up to a second to load, and most of its forms are never written.
        key = [language.code, lexicons_digest(), version("simplemma")]
        self._lemmas: dict[str, str] = cached_json("lemmas", key, self._common_lemmas)
        #: The longest first.
        self.phrases: list[Phrase] = cached_json("phrases", key, self._keyed_phrases)
        del self._data

    def look_up(self, word: str) -> Entry:
        word = normal(word)
        if len(word) > _LONGEST_WORD or self._is_english_name(word):
            return Entry(word, word)
        if entry := self.listed(word) or self.listed(word := word.rstrip("'")):
            return entry
        if len(pieces := _HUMP.split(word)) > 1 and all(map(self.listed, pieces)):
            return Entry(" ".join(self.look_up(piece).english for piece in pieces), word.lower())
        lemma = self.lemma(word)
        key, lead = unaccented(lemma.lower()), detector().lead(word, self._language.code)
        if detector().is_english(word) and len(word) > 1:
            if lead < _NATIVE_LEAD or not word.islower() or len(word) >= _SHORTEST_COGNATE:
                return Entry(word, key)
            return self._derived(word, lemma) or Entry("", key)
        is_name = word.istitle() and not self._language.capital_nouns and word.lower() not in self._lemmas
        derived = None if is_name else self._derived(word, lemma)
        kept = word if is_name or detector().is_english(lemma) else lemma
        return derived or Entry(kept if len(word) > 1 else "", key)

    def _is_english_name(self, word: str) -> bool:
        """Italian "usa" is a verb, but "USA" is not, and French "Peter" is not "péter"."""
        if word.islower() or word.lower() in self._written or word in self._written:
            return False
        lead = detector().lead(word, self._language.code)
        if word.isupper():
            return 1 < len(word) <= _ACRONYM and detector().is_english(word) and lead <= _NATIVE_LEAD
        if self._language.capital_nouns or word in self._senses or self.lemma(word) in self._written:
            return False
        return detector().is_english(word) and lead < _NAME_LEAD

    def listed(self, word: str) -> Entry | None:
        """The entry of the word itself, or of its lemma."""
        for form in self._spellings(word):
            if form in self._written:
                return self._found(form, form)
        for form in self._spellings(word):
            lemma = self._lemmas.get(form, form)
            # The dictionary has odd entries for many a form of a word for a feeling.
            if entry := (lemma not in self._feelings and self._found(form, form)) or self._found(lemma, form):
                return entry
        return None

    def _spellings(self, word: str) -> Iterator[str]:
        lower = word.lower()
        accented = lower if lower in self._written else self._accented.get(lower, lower)
        if word.istitle() and accented not in self._grammar:
            if self._language.capital_nouns:
                yield from (word, accented.capitalize())
            elif word in self._senses and detector().is_english(word):
                yield word
        yield from (accented, lower, accented.capitalize(), word)

    def _found(self, headword: str, form: str) -> Entry | None:
        senses = self._written.get(headword) or (len(headword) > 1 and self._senses.get(headword))
        if not senses:
            return None
        entry = _entry(senses, "", headword not in self._grammar)
        # To a lemmatiser, "lo" is "el" and "mir" is "ich".
        own = form in self._grammar and entry.english not in _AUXILIARIES
        return entry._replace(key=unaccented((form if own else self._lemmas.get(form, form)).lower()))

    def lemma(self, word: str) -> str:
        return next(filter(None, map(self._lemmas.get, self._spellings(word))), word)

    def _derived(self, word: str, lemma: str) -> Entry | None:
        """A word that is stretched for effect, has an ending that no list knows, or is a compound."""
        lower = word.lower()
        short = _SYLLABLES.sub(r"\1\1", lower)
        if short != lower or _THRICE.search(lower) or lower[-1:] == lower[-2:-1]:
            for spelling in (
                _THRICE.sub(r"\1\1", short),
                _THRICE.sub(r"\1", short),
                _TWICE.sub(r"\1", short),
            ):
                if entry := self.listed(spelling):
                    return entry
        for form in dict.fromkeys((lower, lemma.lower())):
            for old, new in self._endings:
                if form.endswith(old) and len(stem := form.removesuffix(old)) > _SHORTEST_STEM:
                    entry = self.listed(stem + new) or self.listed(unaccented(stem) + new)
                    if entry and entry.content:
                        return entry
        parts = self._compound(lower) if self._joints else None
        return Entry(parts, unaccented(lemma.lower())) if parts else None

    def _compound(self, word: str, splits: int = 2) -> str | None:
        """The English for the parts, with the longest last part that leaves a word before it."""
        for cut in range(2, len(word) - _SHORTEST_HEAD + 1):
            first, last = word[:cut], word[cut:]
            head = self._part(last)
            if head and first in self._language.particles.split():
                return head
            for joint in self._joints if head else ():
                if first.endswith(joint) and len(stem := first.removesuffix(joint)) >= _SHORTEST_STEM:
                    modifier = self._part(stem) or self._part(stem + "e") or self._part(stem + "en")
                    if modifier := modifier or (self._compound(stem, splits - 1) if splits > 1 else None):
                        return f"{modifier} {head}"
        return None

    def _part(self, part: str) -> str | None:
        entry = self.listed(part.capitalize() if self._language.capital_nouns else part)
        return entry.english if entry and entry.content else None

    def _common_lemmas(self) -> dict[str, str]:
        from simplemma.strategies.dictionaries.dictionary_factory import DefaultDictionaryFactory

        common = frozenset(self._data["words"])
        forms = DefaultDictionaryFactory().get_dictionary(self._language.code)
        return {normal(form): lemma_of(forms[form]) for form in forms if form.casefold() in common}

    def _keyed_phrases(self) -> list[Phrase]:
        phrases = []
        for source in (self._written, self._senses):
            for phrase, senses in source.items():
                if len(words := _WORD.findall(phrase)) > 1:
                    entries = [self.listed(word) or self.look_up(word) for word in words]
                    keys, content = [entry.key for entry in entries], sum(entry.content for entry in entries)
                    english = _entry(senses, "").english
                    if source is self._written:
                        forms = enumerate(map(plain_form, words))
                        phrases.append((keys, [(n, form) for n, form in forms if form != keys[n]], english))
                    # A dictionary's "the end" or "to go" is seldom meant where those words meet.
                    elif content > 1 or (content and len(words) > 2):
                        phrases.append((keys, [], english))
        return sorted(phrases, key=lambda phrase: (-len(phrase[0]), -len(phrase[1])))
