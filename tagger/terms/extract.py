"""Text to terms: lemmas, phrases and emoji, each with its marks and its place in the text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Final

import numpy as np

from tagger.terms import words as role
from tagger.terms.arrays import Bools, Integers, expand_ranges
from tagger.terms.marks import CUE, DENIED, IN_PHRASE, LITERAL, NAME, NEGATED
from tagger.terms.numbering import Numbering
from tagger.terms.occurrences import Occurrences, Term
from tagger.terms.patterns import WILDCARD, Prefixes, Verbatim, is_verbatim
from tagger.terms.phrases import PhraseIndex, cover
from tagger.terms.rules import TermRules
from tagger.terms.sentences import mark_words
from tagger.terms.words import Word, WordReader, Words

_NO_TERM: Final = role.STOP | role.PUNCTUATION
_NO_CUE: Final = NAME | NEGATED | IN_PHRASE
# What a term is to an extractor. Higher bits tell which words of a counted phrase also count on their own.
_COUNTED, _EMPTY, _WANTED, _IS_CUE = 1, 2, 4, 8
_FIRST_WORD_BIT = 4
# A text's terms come in these groups, and within each in the order of the text.
_ORDINARY, _LOOKED_FOR, _BY_PREFIX, _VERBATIM = range(4)


class Extractor:
    def __init__(self, rules: TermRules) -> None:
        self.rules = rules
        self._words = WordReader(rules)
        self.look_for()

    def look_for(self, phrases: Iterable[str] = (), cues: frozenset[str] = frozenset()) -> None:
        """From now on, also report these spelled phrases and patterns as LITERAL terms, and these cues.

        A cue is a pair of words, or a lone stop word or mark, that hints at a feeling: "how could", "!".
        """
        wanted = set(phrases)
        prefixes = {name for name in wanted if name.endswith(WILDCARD)}
        verbatim = set(filter(is_verbatim, wanted))
        self._prefixes, self._verbatim = Prefixes(prefixes), Verbatim(verbatim)
        self._literals = wanted - prefixes - verbatim
        self._cues = cues
        vars(self).pop("_phrases", None)
        self._numbered: tuple[Numbering, Integers] | None = None
        # A new function, since the answers of the last one are kept.
        self._kind = lambda term: self._kind_of(term)

    def words(self, text: str) -> list[Word]:
        return [word for word in self._words.words(text) if not word.roles & role.PUNCTUATION]

    def spell(self, words: str) -> str:
        """A seed, label or query word as one term."""
        return " ".join(word.term for word in self.words(words))

    def terms(self, text: str) -> list[Term]:
        """The terms that a table would count. For many texts, `read` is far quicker."""
        return [term for term in self.read([text]).listed()[0] if not term.marks & LITERAL]

    def read(self, texts: Sequence[str]) -> Occurrences:
        """Every term of these passages."""
        words = self._words.read(texts)
        numbering = self._words.numbering
        group, first, last, term, marks = np.concatenate(list(self._find(words)), axis=1)
        negated = (marks & NEGATED).nonzero()[0]
        prefix = self.rules.negation_mark
        term[negated] = [numbering[prefix + numbering.texts[each]] for each in term[negated].tolist()]
        rows = np.array([words.text[first], term, words.start[first], words.end[last], marks])
        keys = (rows[0] * (_VERBATIM + 1) + group) * len(words.text) + first
        if found := [
            (text, numbering[name], *span, LITERAL) for text, *span, name in self._verbatim.find(texts)
        ]:
            rows = np.concatenate([rows, np.transpose(found)], axis=1)
            keys = np.append(
                keys, [(text * (_VERBATIM + 1) + _VERBATIM) * len(words.text) for text, *_ in found]
            )
        rows = rows.take(keys.argsort(kind="stable"), axis=1)
        return Occurrences.of(numbering, _foreign(words, len(texts)), rows, np.ones(len(keys)))

    @cached_property
    def _phrases(self) -> PhraseIndex:
        return PhraseIndex([*self.rules.phrases, *self._literals, *self._cues])

    def _as_terms(self, phrases: Integers) -> Integers:
        """The numbers as terms of phrases in the index. Each gets one when it is first met."""
        numbering = self._words.numbering
        if self._numbered is None or self._numbered[0] is not numbering:
            self._numbered = numbering, np.full(len(self._phrases.phrases), -1)
        terms = self._numbered[1]
        for phrase in phrases[terms[phrases] < 0].tolist():
            terms[phrase] = numbering[self._phrases.phrases[phrase]]
        return terms[phrases]

    def _kind_of(self, term: str) -> int:
        kind = _WANTED * (term in self._literals) | _IS_CUE * (term in self._cues)
        if (kept := self.rules.phrases.get(term)) is None:
            return kind
        own = sum(1 << place for place, word in enumerate(term.split(" ")) if word in kept.split())
        return kind | _COUNTED | _EMPTY * (term in self.rules.stop_words) | own << _FIRST_WORD_BIT

    def _find(self, words: Words) -> Iterator[Integers]:
        """Terms as columns: the group, the first and the last word, the term and its marks."""
        numbering = self._words.numbering
        starts, stops, numbers = self._phrases.find(words.hashed)
        found = self._as_terms(numbers)
        kinds = numbering.ask(self._kind, found)
        chosen = np.zeros(len(found), bool)
        chosen[cover(starts, stops, (kinds & _COUNTED).astype(bool))] = True
        opens, inside, kept = np.zeros((3, len(words.term)), bool)
        if len(firsts := starts[chosen]):
            phrase, places = expand_ranges(firsts, stops[chosen])
            inside[places] = True
            opens[firsts], inside[firsts] = True, False
            kept[places] = kinds[chosen][phrase] >> (places - firsts[phrase] + _FIRST_WORD_BIT) & 1
        marks = mark_words(words, opens, inside, self.rules)
        own, lasts = marks[starts], stops - 1
        yield _rows(_ORDINARY, starts, lasts, found, own)[:, chosen & (kinds & _EMPTY == 0)]
        if len(
            denied := starts[chosen & (lasts == starts + 1) & (words.roles[starts] & role.NEGATOR != 0)] + 1
        ):
            # "No refund" is a term of its own, and still names the refund that it denies.
            denied = denied[numbering.ask(self._kind, words.term[denied]) & _WANTED != 0]
            yield _rows(
                _ORDINARY,
                denied,
                denied,
                words.term[denied],
                np.full_like(denied, NEGATED | DENIED | LITERAL),
            )

        alone, empty = ~(opens | inside), words.having(_NO_TERM)
        cue = alone & empty & (numbering.ask(self._kind, words.term) & _IS_CUE != 0) & (marks & NEGATED == 0)
        single = np.where(alone & words.having(role.NUMBER), LITERAL, marks | IN_PHRASE * opens | CUE * cue)
        places = (kept | cue | alone & ~empty).nonzero()[0]
        yield _rows(_ORDINARY, places, places, words.term[places], single[places])

        if len(found):
            # The word after a negator is negated, and the two may still be a cue.
            following = marks[starts + 1] & ~(NEGATED * (words.roles[starts] & role.NEGATOR != 0))
            cues = (kinds & _IS_CUE != 0) & ((own | following) & _NO_CUE == 0) & ~opens[starts + 1]
            wanted = (kinds & _WANTED != 0) & ~chosen
            yield _rows(_LOOKED_FOR, starts, lasts, found, own & ~(NAME | IN_PHRASE) | LITERAL)[:, wanted]
            yield _rows(_LOOKED_FOR, starts, starts + 1, found, own | CUE)[:, cues]
        if matches := [(*span, numbering[name]) for *span, name in self._prefixes.find(words)]:
            first, last, names = np.transpose(matches)
            yield _rows(_BY_PREFIX, first, last, names, marks[first] & ~IN_PHRASE | LITERAL)


def _rows(group: int, *columns: Integers) -> Integers:
    return np.array([columns[0] * 0 + group, *columns])


def _foreign(words: Words, texts: int) -> Bools:
    """Whether each text has far more function words of other languages than of its own."""
    places = (words.roles & role.FOREIGN).nonzero()[0]
    found = np.zeros(texts, bool)
    if len(places) > 1:
        foreign, native, written = (
            np.bincount(words.text[chosen], minlength=texts)
            for chosen in (places, words.having(role.NATIVE), ~words.having(role.PUNCTUATION | role.NUMBER))
        )
        for text in ((foreign > 1) & (foreign > 2 * native) & (foreign >= 0.2 * written)).nonzero()[0]:
            found[text] = len({words.at(place).written for place in places[words.text[places] == text]}) > 1
    return found
