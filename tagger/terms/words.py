"""Text to words, each with its term and the roles that the term rules give it."""

import struct
import sys
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Final, NamedTuple

import numpy as np

from tagger.terms.arrays import Bools, Integers, expand_ranges
from tagger.terms.numbering import Numbering
from tagger.terms.rules import TermRules
from tagger.terms.tokens import Tokenizer, fold

# Roles are plain bits, as arrays hold them.
STOP: Final = 1 << 0
CLAUSE_END: Final = 1 << 1
SENTENCE_END: Final = 1 << 2
NEGATOR: Final = 1 << 3
NEGATION_STOP: Final = 1 << 4
CONTRAST: Final = 1 << 5
UNREAL_CUE: Final = 1 << 6
TITLE: Final = 1 << 7
CAPITALISED: Final = 1 << 8
LOWER_CASE: Final = 1 << 9
NATIVE: Final = 1 << 10
FOREIGN: Final = 1 << 11
NUMBER: Final = 1 << 12
PICTURE: Final = 1 << 13
PUNCTUATION: Final = 1 << 14
VERB_LEAD: Final = 1 << 15
OBJECT_OPENER: Final = 1 << 16
#: The first and the second of two words that may be an unreal cue.
OPENS_UNREAL_CUE: Final = 1 << 30
CLOSES_UNREAL_CUE: Final = 1 << 29
KNOWN_NAME: Final = 1 << 31
NAME_FOLLOWER: Final = 1 << 32
INFLECTED: Final = 1 << 33
NEGATION_CARRIER: Final = 1 << 34
QUESTION_MARK: Final = 1 << 35
COLON: Final = 1 << 36
AND: Final = 1 << 37
BE: Final = 1 << 38
#: No word, but the gap before and after each text of a batch.
BORDER: Final = 1 << 39

_TERM_ROLES = {"?": QUESTION_MARK, ":": COLON, "and": AND, "be": BE}
#: By code point, where `str.split` cuts. The last stands for all higher ones.
_SPACES = np.array([chr(point).isspace() for point in range(0x3002)])
_SENTENCE_ENDS = frozenset(".!?…。！？")
_CLAUSE_ENDS = frozenset(",;:()[]—–，")
#: A word's term, hash, start, end and roles.
_ROW = struct.Struct("5q")
_LONGEST_WORD = 40
_MOST_REMEMBERED = 400_000


class Word(NamedTuple):
    term: str
    written: str
    #: Where it lies in its run of non-space characters.
    start: int
    end: int
    roles: int


class Words(NamedTuple):
    """The words of a batch of texts, with a border around each text. Arrays have a row for each word."""

    #: The place of its text in the batch, and its own in `known`.
    text: Integers
    entry: Integers
    term: Integers
    hashed: Integers
    start: Integers
    end: Integers
    roles: Integers
    known: list[Word]

    def having(self, roles: int) -> Bools:
        return (self.roles & roles).astype(bool)

    def at(self, place: int) -> Word:
        return self.known[int(self.entry[place])]


class _Runs(dict[str, int]):
    """Numbers runs of non-space characters, and keeps their words as rows. Run 0 is a border."""

    def __init__(self, read: Callable[[str], Sequence[Word]]) -> None:
        self._read = read
        self.numbering = Numbering()
        self.words: list[Word] = []
        #: Run n has the words from `edges[n]` to `edges[n + 1]`.
        self.edges, self.rows = array("q", [0]), array("q")
        self._add([Word("", "", 0, 0, BORDER | PUNCTUATION | CLAUSE_END | SENTENCE_END)])

    def __missing__(self, run: str) -> int:
        number = self._add(self._read(run))
        if len(run) <= _LONGEST_WORD:
            self[run] = number
        return number

    def _add(self, words: Sequence[Word]) -> int:
        for term, _, start, end, roles in words:
            self.rows.frombytes(_ROW.pack(self.numbering[term], hash(term), start, end, roles))
        self.words += words
        self.edges.append(len(self.words))
        return len(self.edges) - 2


class WordReader:
    """Texts repeat their words, so each run of non-space characters goes through spaCy only once."""

    def __init__(self, rules: TermRules) -> None:
        self._rules = rules
        self._tokenizer = Tokenizer(rules.language, rules.common_words)
        self._runs = _Runs(self._read_run)
        self._spelled = lru_cache(_MOST_REMEMBERED // 4)(self._spell)
        self._roles: dict[str, int] = {}
        for role, words in (
            (NEGATOR, rules.negators),
            (NEGATION_STOP, rules.negation_stops),
            (CLAUSE_END, rules.conjunctions),
            (CONTRAST | CLAUSE_END, rules.contrasts),
            (UNREAL_CUE, rules.unreal_cues),
            (OPENS_UNREAL_CUE, {cue.split()[0] for cue in rules.unreal_cues if " " in cue}),
            (CLOSES_UNREAL_CUE, {cue.split()[1] for cue in rules.unreal_cues if " " in cue}),
            (KNOWN_NAME, rules.names),
            (NAME_FOLLOWER, rules.name_followers),
            (TITLE, rules.titles),
            (VERB_LEAD, rules.verb_leads),
            (OBJECT_OPENER, rules.object_openers),
            (NATIVE, rules.native_words),
            (FOREIGN, rules.foreign_words),
        ):
            for word in words:
                self._roles[word] = self._roles.get(word, 0) | role

    @property
    def numbering(self) -> Numbering:
        """That of the last batch."""
        return self._runs.numbering

    def words(self, text: str) -> list[Word]:
        runs = self._runs
        numbers = list(map(runs.__getitem__, text.split()))
        return [word for run in numbers for word in runs.words[runs.edges[run] : runs.edges[run + 1]]]

    def read(self, texts: Sequence[str]) -> Words:
        if len(self._runs.words) > _MOST_REMEMBERED:
            self._runs = _Runs(self._read_run)
        runs = self._runs
        # The full stops stand in for the borders.
        joined = f" . {' . '.join(texts)} . "
        numbers = np.fromiter(map(runs.__getitem__, joined.split()), np.int64)
        spaces = _SPACES.take(np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4"), mode="clip")
        positions = (spaces[:-1] > spaces[1:]).nonzero()[0] + 1
        borders = np.fromiter(accumulate([len(text) + 3 for text in texts], initial=1), np.int64)
        numbers[positions.searchsorted(borders)] = 0
        # No view gets a name: an array cannot grow while a traceback or a profiler holds one.
        run, entry = expand_ranges(*np.frombuffer(runs.edges, np.int64)[np.add.outer((0, 1), numbers)])
        term, hashed, start, end, roles = (
            np.frombuffer(runs.rows, np.int64).reshape(-1, 5).take(entry, 0).T.copy()
        )
        text = (entry == 0).cumsum() - 1
        offsets = positions[run] - borders[text] - 2
        return Words(text, entry, term, hashed, start + offsets, end + offsets, roles, runs.words)

    def _read_run(self, run: str) -> list[Word]:
        if run == "-":
            return [Word(run, run, 0, 1, PUNCTUATION | CLAUSE_END)]
        words = []
        for start, end, token in self._tokenizer.tokens(run):
            if not (spelled := self._spelled(token)):
                continue
            term, written, roles = spelled
            if not roles & (PICTURE | PUNCTUATION) and token != "&":
                if (original := run[start:end]).islower():
                    roles |= LOWER_CASE
                elif original[0].isupper() and not original.isupper() and not run.startswith("#"):
                    # A hashtag's capitals only part its words.
                    roles |= CAPITALISED
            words.append(tuple.__new__(Word, (term, written, start, end, roles)))
        if len(words) > 1 and words[1].roles & NEGATOR and words[0].end == words[1].start and "#" not in run:
            # The "ai" of "ain't" is an auxiliary, like every word that a negator is joined to.
            words[0] = words[0]._replace(roles=words[0].roles | STOP)
        return words

    def _spell(self, token: str) -> tuple[str, str, int] | None:
        """A token's term, written form and roles, whatever its capitals and the marks around it."""
        first = token[0]
        if (first in ":<" and len(token) > 1) or (first >= "\u231a" and _is_picture(first)):
            return (token, token, PICTURE)
        if not (first.isalnum() or any(map(str.isalnum, token))):
            if first in _SENTENCE_ENDS:
                return (token, token, PUNCTUATION | CLAUSE_END | SENTENCE_END | _TERM_ROLES.get(token, 0))
            if first in _CLAUSE_ENDS or token == "--":
                return (token, token, PUNCTUATION | CLAUSE_END | _TERM_ROLES.get(token, 0))
            return ("and", token, STOP | AND | INFLECTED) if token == "&" else None
        rules = self._rules
        written = fold(token, accents=rules.fold_accents)
        if written not in rules.forms and written not in rules.stop_words:
            written = written.strip("'.-$%^")
        if not written or len(written) > _LONGEST_WORD:
            return None
        # One copy of each term makes every later look-up of it cheaper.
        term = sys.intern(rules.forms.get(written, written))
        roles = self._roles.get(written, 0) | _TERM_ROLES.get(term, 0)
        roles |= INFLECTED * (term != written) | NEGATION_CARRIER * (term in rules.negation_carriers)
        if not (term.isalpha() or any(map(str.isalpha, term))):
            roles |= NUMBER
        elif term in rules.stop_words or (len(term) == 1 and term.isascii()):
            roles |= STOP
        return term, written, roles


def _is_picture(character: str) -> bool:
    return character <= "\u2b55" or "\U0001f000" <= character <= "\U0001faff"
