"""What a sentence does to its words: denies them, sets them aside, asks them, or makes them names."""

from typing import Final

import numpy as np

from tagger.terms import marks as mark
from tagger.terms import words as role
from tagger.terms.arrays import Bools, Integers, any_of, latest
from tagger.terms.rules import TermRules
from tagger.terms.words import Words

_BREAK: Final = role.CLAUSE_END | role.PICTURE
_STRUCTURE: Final = _BREAK | role.NEGATOR | role.NEGATION_STOP
_PASSES_DENIAL_ON: Final = role.STOP | role.PUNCTUATION | role.NUMBER | role.NEGATION_CARRIER | role.NEGATOR
_BEFORE_SENTENCE: Final = role.SENTENCE_END | role.PICTURE | role.COLON
#: So many words on each side show whether capitals mean anything.
_NEARBY = 6


def mark_words(words: Words, opens_phrase: Bools, in_phrase: Bools, rules: TermRules) -> Integers:
    """Each word's marks. A phrase's later words share its first one's, and do nothing to the sentence."""
    roles = words.roles
    free = roles * ~(opens_phrase | in_phrase)
    # Most rules have nothing to do in a single short text.
    present = int(np.bitwise_or.reduce(roles))
    marks: Integers = np.where(roles & role.LOWER_CASE, 0, mark.CAPITALS)
    if present & role.NEGATOR:
        marks |= _negation(free, in_phrase, rules.negation_reach)
    if present & role.UNREAL_CUE or (present & role.OPENS_UNREAL_CUE and present & role.CLOSES_UNREAL_CUE):
        cue = latest(_unreal_cues(words, rules))
        marks |= mark.UNREAL * (cue >= np.maximum(latest(any_of(free, _BREAK)), 1))
    if present & role.CONTRAST:
        marks |= mark.CONCEDED * _leads_to(free, role.CONTRAST)
    if present & role.QUESTION_MARK:
        marks |= mark.QUESTIONED * _leads_to(free, role.QUESTION_MARK)
    if present & role.CAPITALISED:
        capitalised = (free & role.CAPITALISED).nonzero()[0]
        marks[capitalised] |= _name_marks(roles, capitalised)
    marks = marks[latest(~in_phrase)] | mark.IN_PHRASE * in_phrase
    if present & role.OBJECT_OPENER:
        verbs = (any_of(roles, role.OBJECT_OPENER) & ~in_phrase).nonzero()[0] - 1
        marks[verbs[any_of(roles[verbs - 1], role.VERB_LEAD | role.SENTENCE_END)]] |= mark.VERB
    return marks


def _negation(free: Integers, in_phrase: Bools, reach: int) -> Integers:
    """A negator governs the next few terms, up to the end of its clause."""
    opener = latest(any_of(free, _STRUCTURE))
    is_term = ~(in_phrase | any_of(free, _PASSES_DENIAL_ON))
    before = is_term.cumsum() - is_term
    governed = before - before[opener]
    negated = any_of(free[opener] & ~free, role.NEGATOR) & (governed < reach)
    marks: Integers = negated * np.where(governed, mark.NEGATED, mark.NEGATED | mark.DENIED)
    return marks


def _unreal_cues(words: Words, rules: TermRules) -> Bools:
    cues = words.having(role.UNREAL_CUE)
    pairs = words.having(role.OPENS_UNREAL_CUE)[:-1] & words.having(role.CLOSES_UNREAL_CUE)[1:]
    for place in pairs.nonzero()[0].tolist():
        cues[place] |= f"{words.at(place).written} {words.at(place + 1).written}" in rules.unreal_cues
    return cues


def _leads_to(free: Integers, wanted: int) -> Bools:
    """Whether such a word follows each word, before its sentence ends."""
    stops = any_of(free, wanted | role.SENTENCE_END)
    return any_of(free[stops].take(stops.cumsum(), mode="clip"), wanted)


def _name_marks(roles: Integers, places: Integers) -> Integers:
    """What their capital letters tell of these words."""
    before, first = roles[places - 1], roles[places + 1]
    second = roles.take(places + 2, mode="clip")
    second = np.where(second & role.BORDER, first, second)
    known, tells = any_of(roles[places], role.KNOWN_NAME), _has_lower_case(roles, places)
    # "Joy will…", "Joy and Tom…", "Joy Chen is…"
    paired = any_of(first, role.AND) & any_of(second, role.CAPITALISED)
    full_name = any_of(first, role.CAPITALISED) & any_of(second, role.BE | role.NAME_FOLLOWER)
    named = any_of(first, role.NAME_FOLLOWER) | (paired | full_name) & tells
    # An inflected word after it is most often its verb.
    subject = any_of(first, role.INFLECTED | role.NAME_FOLLOWER)
    opening = np.where(known, mark.NAME * named, mark.SUBJECT * subject)
    within = tells * np.where(known, mark.NAME, mark.PROPER)
    titled = before & (role.TITLE | role.LOWER_CASE) == role.TITLE
    return np.where(titled, mark.NAME, np.where(before & _BEFORE_SENTENCE, opening, within))


def _has_lower_case(roles: Integers, places: Integers) -> Bools:
    """In A Title Like This One, capitals mean nothing."""
    seen = (roles & (role.LOWER_CASE | role.STOP) == role.LOWER_CASE).cumsum()
    borders = (roles & role.BORDER).nonzero()[0]
    after = borders.searchsorted(places)
    first, last = (
        np.maximum(places - _NEARBY - 1, borders[after - 1]),
        np.minimum(places + _NEARBY, borders[after]),
    )
    found: Bools = seen[last] > seen[first]
    return found
