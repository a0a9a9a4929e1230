"""Text to terms: lemmas, phrases and emoji, marked with what their sentence does to them."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from tagger.terms import words as role
from tagger.terms.phrases import PhraseIndex
from tagger.terms.rules import TermRules
from tagger.terms.words import Word, WordReader

#: In a negator's reach; the term's text then starts with the negation mark.
NEGATED: Final = 1 << 0
#: The first term after its negator: the thing that is denied.
DENIED: Final = 1 << 1
#: A person's name.
NAME: Final = 1 << 2
#: Capitalised inside a sentence.
PROPER: Final = 1 << 3
#: Wished for, supposed or over.
UNREAL: Final = 1 << 4
#: Said before a "but".
CONCEDED: Final = 1 << 5
QUESTIONED: Final = 1 << 6
#: A word of a phrase that is itself a term.
IN_PHRASE: Final = 1 << 7
#: A number, or a phrase that only a vocabulary knows. It can name a label, and is never counted.
LITERAL: Final = 1 << 8

_STRUCTURE: Final = role.CLAUSE_END | role.NEGATOR | role.NEGATION_STOP | role.UNREAL_CUE | role.PICTURE


class Term(NamedTuple):
    text: str
    start: int
    end: int
    marks: int = 0
    weight: float = 1.0


class Reading(NamedTuple):
    terms: list[Term]
    #: The text seems to be in another language than the rules.
    foreign: bool


class Extractor:
    def __init__(self, rules: TermRules) -> None:
        self.rules = rules
        self._words = WordReader(rules)
        self._phrases = PhraseIndex(rules.phrases)
        self._literals: PhraseIndex | None = None

    def look_for(self, phrases: Iterable[str]) -> None:
        """Also report these spelled phrases, as LITERAL terms beside their words."""
        self._literals = PhraseIndex(phrases)

    def spell(self, words: str) -> str:
        """A seed, label or query word as one term."""
        return " ".join(word.term for word in self._words.read(words)[0] if not word.roles & role.PUNCTUATION)

    def terms(self, text: str) -> list[Term]:
        """The terms that a table would count, in order."""
        return [term for term in self.read(text).terms if not term.marks & LITERAL]

    def read(self, text: str, offset: int = 0) -> Reading:
        """Every term of one passage, which starts at `offset` of a longer text."""
        words, starts = self._words.read(text)
        if offset:
            starts = [start + offset for start in starts]
        return Reading(self._terms(words, starts), _is_foreign(words))

    def _terms(self, words: list[Word], starts: list[int]) -> list[Term]:
        rules = self.rules
        spelled = [word.term for word in words]
        phrases = {start: (stop, text) for start, stop, text in reversed([*self._phrases.matches(spelled)])}
        literals: dict[int, list[tuple[int, str]]] = {}
        for start, stop, text in self._literals.matches(spelled) if self._literals else ():
            literals.setdefault(start, []).append((stop, text))

        terms: list[Term] = []
        sentence = 0  # where in `terms` the sentence began
        reach = 0  # how many more terms the last negator governs
        mood = 0
        resume = 0

        def add(text: str, first: int, stop: int, marks: int) -> None:
            span = starts[first] + words[first].start, starts[stop - 1] + words[stop - 1].end
            terms.append(Term(rules.negation_mark + text if marks & NEGATED else text, *span, marks))

        for index, word in enumerate(words):
            roles = word.roles
            phrase = phrases.get(index) if index >= resume else None
            if roles & _STRUCTURE and index >= resume and not phrase:
                if roles & role.NEGATOR:
                    reach = rules.negation_reach
                elif roles & (role.CLAUSE_END | role.PICTURE):
                    reach = mood = 0
                    if roles & role.CONTRAST:
                        _mark(terms, sentence, CONCEDED)
                    elif roles & role.SENTENCE_END:
                        if word.term == "?":
                            _mark(terms, sentence, QUESTIONED)
                        sentence = len(terms)
                elif roles & role.NEGATION_STOP:
                    reach = 0
            if roles & role.UNREAL_CUE and self._opens_unreal(words, index):
                mood = UNREAL
            is_term = index >= resume and (phrase or not roles & (role.STOP | role.PUNCTUATION))
            if not is_term and index not in literals:
                continue

            marks = mood
            if reach:
                marks |= NEGATED | (DENIED if reach == rules.negation_reach else 0)
            if roles & role.CAPITALISED:
                marks |= self._name_marks(words, index)
            for stop, text in literals.get(index, ()):
                if (stop, text) != phrase and stop > resume:
                    add(text, index, stop, marks & ~NAME | LITERAL)
            if not is_term:
                continue
            if phrase:
                resume, text = phrase
                if text not in rules.stop_words:
                    add(text, index, resume, marks & ~NAME)
                kept = rules.phrases[text].split()
                for inner in range(index, resume):
                    if spelled[inner] in kept:
                        add(spelled[inner], inner, inner + 1, marks & ~NAME | IN_PHRASE)
            elif roles & role.NUMBER:
                add(word.term, index, index + 1, LITERAL)
                continue
            else:
                add(word.term, index, index + 1, marks)
            if reach:
                reach -= 1
        return terms

    def _opens_unreal(self, words: list[Word], index: int) -> bool:
        cues = self.rules.unreal_cues
        return words[index].written in cues or " ".join(w.written for w in words[index : index + 2]) in cues

    def _name_marks(self, words: list[Word], index: int) -> int:
        """What a capital letter tells of a word."""
        before = words[index - 1] if index else None
        after = words[index + 1] if index + 1 < len(words) else None
        if before and before.roles & role.TITLE and not before.roles & role.LOWER_CASE:
            return NAME
        known_name = words[index].written in self.rules.names
        if before is None or before.roles & (role.SENTENCE_END | role.PICTURE) or before.term == ":":
            return NAME if known_name and after and after.written in self.rules.name_followers else 0
        # In A Title Like This One, capitals mean nothing.
        nearby = words[max(0, index - 6) : index + 7]
        if not any(w.roles & (role.LOWER_CASE | role.STOP) == role.LOWER_CASE for w in nearby):
            return 0
        return NAME if known_name else PROPER


def _mark(terms: list[Term], since: int, mark: int) -> None:
    for index in range(len(terms) - 1, since - 1, -1):
        text, start, end, marks, weight = terms[index]
        if marks & mark:
            break
        terms[index] = Term(text, start, end, marks | mark, weight)


def _is_foreign(words: list[Word]) -> bool:
    foreign = [word.written for word in words if word.roles & role.FOREIGN]
    if len(set(foreign)) < 2:
        return False
    native = sum(1 for word in words if word.roles & role.NATIVE)
    written = sum(1 for word in words if not word.roles & (role.PUNCTUATION | role.NUMBER))
    return len(foreign) > 2 * native and len(foreign) >= 0.2 * written
