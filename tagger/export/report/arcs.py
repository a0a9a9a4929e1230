"""The course of the emotions through a long text, from the scores of its passages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

#: Fewer passages make no arc.
FEWEST_PASSAGES = 3
_MOST_SECTIONS = 24
_QUOTE_LENGTH = 240


class Passage(NamedTuple):
    text: str
    #: Of the emotions that it was given.
    scores: Mapping[str, float]


class Arc(NamedTuple):
    vocabulary: str
    #: For each emotion that occurs, its mean score in each section.
    series: dict[str, list[float]]
    #: The beginning of each section's strongest passage.
    quotes: list[str]


def trace_arc(vocabulary: str, passages: Iterable[Passage], count: int) -> Arc | None:
    """The arc of `count` passages, which are pooled into sections. None when no emotion occurs."""
    sections = min(count, _MOST_SECTIONS)
    sizes: Counter[int] = Counter()
    sums: dict[str, list[float]] = defaultdict(lambda: [0.0] * sections)
    strongest = [(-1.0, "")] * sections
    for number, (text, scores) in enumerate(passages):
        section = number * sections // count
        sizes[section] += 1
        for emotion, score in scores.items():
            sums[emotion][section] += score
        strength = max(scores.values(), default=0)
        if strength > strongest[section][0]:
            strongest[section] = (strength, text)
    series = {
        emotion: [round(total / sizes[section], 6) for section, total in enumerate(totals)]
        for emotion, totals in sums.items()
    }
    return Arc(vocabulary, series, [_quote(text) for _, text in strongest]) if series else None


def _quote(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH].rsplit(" ", 1)[0] + " …"
