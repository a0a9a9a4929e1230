"""Cuts a long text into passages of a few sentences."""

import re
from collections.abc import Iterator

#: A text up to this many characters is one passage.
PASSAGE_LENGTH = 600
_SHORTEST = 150
_PARAGRAPH = re.compile(r"\n[ \t\r]*\n")
#: Where else to cut, from the most natural place to the least.
_BREAKS = [re.compile(pattern) for pattern in (r"[.!?…][\"'”’)]*\s|[。！？]", r"\n", r"\s")]
_NON_SPACE = re.compile(r"\S")
_SPACE = re.compile(r"\s")
#: A run without spaces stays whole up to this length, so that a link or blob is still seen as one.
_LONGEST_RUN = 100_000


def split_passages(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each passage. Together they hold every word."""
    position = 0
    while first := _NON_SPACE.search(text, position):
        start = first.start()
        position = _passage_end(text, start)
        yield start, start + len(text[start:position].rstrip())


def _passage_end(text: str, start: int) -> int:
    limit = start + PASSAGE_LENGTH
    if len(text) > PASSAGE_LENGTH and (paragraph := _PARAGRAPH.search(text, start + _SHORTEST, limit)):
        return paragraph.end()
    if len(text) <= limit:
        return len(text)
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, start + _SHORTEST, limit)]:
            return ends[-1]
    space = _SPACE.search(text, limit, limit + _LONGEST_RUN)
    return space.end() if space else min(len(text), limit + _LONGEST_RUN)
