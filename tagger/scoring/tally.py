"""What the passages of long texts add up to."""

from typing import NamedTuple, Self

import numpy as np

from tagger.pming import Floats
from tagger.scoring.scorer import Scores
from tagger.terms.arrays import Integers, run_starts


class Tally(NamedTuple):
    """Has a row for each text and label. Passages weigh by their lengths."""

    text: Integers
    label: Integers
    total: Floats
    #: The length of the passages that pass the cut-offs.
    firm: Floats
    best: Floats
    #: The start and end of the first passage with that value.
    span: Integers

    @classmethod
    def of(cls, scores: Scores, texts: Integers, spans: Integers) -> Self:
        """`texts` and `spans` tell where each passage is from."""
        rows = scores.values.nonzero()[0]
        passage, values = scores.passage[rows], scores.values[rows]
        lengths = scores.occurrences.lengths[passage]
        firm = scores.firm[rows] * lengths
        return cls(texts[passage], scores.label[rows], values * lengths, firm, values, spans[passage])

    @classmethod
    def merged(cls, tallies: list[Self]) -> Self:
        text, label, total, firm, best, span = map(np.concatenate, zip(*tallies, strict=True))
        cells = text * (label.max(initial=0) + 1) + label
        order = np.lexsort((-best, cells))
        starts = run_starts(cells[order])
        total, firm = (np.add.reduceat(each[order], starts) for each in (total, firm))
        first = order[starts]
        return cls(text[first], label[first], total, firm, best[first], span[first])
