"""Finds known sequences of words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

_LONGEST_PHRASE = 12


class PhraseIndex:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = set(phrases)
        #: The most words of any phrase that opens with these two.
        self._lengths: dict[tuple[str, str], int] = {}
        for phrase in self._phrases:
            words = phrase.split(" ")
            if 1 < len(words) <= _LONGEST_PHRASE and len(words) > self._lengths.get((words[0], words[1]), 0):
                self._lengths[words[0], words[1]] = len(words)

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """The start, stop and text of every phrase among the words; at one start, the longest first."""
        for start, longest in enumerate(map(self._lengths.get, pairwise(words))):
            if longest:
                for stop in range(min(start + longest, len(words)), start + 1, -1):
                    if (phrase := " ".join(words[start:stop])) in self._phrases:
                        yield start, stop, phrase

    def cover(self, words: Sequence[str]) -> dict[int, tuple[int, str]]:
        """The earliest and longest phrases that do not overlap: for each start, its stop and text."""
        found = {}
        free = 0
        for start, stop, phrase in self.find(words):
            if start >= free:
                found[start], free = (stop, phrase), stop
        return found
