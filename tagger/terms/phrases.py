"""Finds known sequences of words."""

from collections.abc import Iterable, Iterator, Sequence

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

    def matches(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """The start, stop and text of every phrase among the words; at one start, the longest first."""
        for start, longest in enumerate(map(self._lengths.get, zip(words, words[1:], strict=False))):
            if longest:
                for stop in range(min(start + longest, len(words)), start + 1, -1):
                    phrase = " ".join(words[start:stop])
                    if phrase in self._phrases:
                        yield start, stop, phrase
