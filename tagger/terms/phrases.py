"""Finds known sequences of words."""

import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise


class PhraseIndex:
    def __init__(self, phrases: Iterable[str]) -> None:
        #: By their first two words, each phrase's other words and text, the longest first.
        self._endings: dict[tuple[str, str], list[tuple[list[str], str]]] = {}
        for phrase in sorted(set(phrases), key=len, reverse=True):
            if len(words := [*map(sys.intern, phrase.split(" "))]) > 1:
                self._endings.setdefault((words[0], words[1]), []).append((words[2:], phrase))

    def find(self, words: list[str]) -> Iterator[tuple[int, int, str]]:
        """The start, stop and text of every phrase among the words; at one start, the longest first."""
        for start, endings in enumerate(map(self._endings.get, pairwise(words))):
            if endings:
                for rest, phrase in endings:
                    stop = start + 2 + len(rest)
                    if not rest or words[start + 2 : stop] == rest:
                        yield start, stop, phrase

    def cover(self, words: list[str]) -> dict[int, tuple[int, str]]:
        """The earliest and longest phrases that do not overlap: for each start, its stop and text."""
        found = {}
        free = 0
        for start, stop, phrase in self.find(words):
            if start >= free:
                found[start], free = (stop, phrase), stop
        return found
