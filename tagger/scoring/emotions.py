"""Scores emotions, which compete for each term and are swayed by negation, contrast and loss."""

from collections.abc import Sequence

import numpy as np

from tagger.counts.pool import Weighted
from tagger.pming import Bools, Floats
from tagger.scoring.occurrences import Occurrences
from tagger.scoring.profiles import Tuning
from tagger.scoring.scorer import Scores, SeededScorer
from tagger.scoring.targets import Targets
from tagger.settings import Settings
from tagger.terms.extract import CONCEDED, IN_PHRASE, NAME, NEGATED, PROPER, QUESTIONED, UNREAL

_MARK_WEIGHTS = {NAME: 0.0, PROPER: 0.5, IN_PHRASE: 0.5, CONCEDED: 0.8, UNREAL: 0.8, QUESTIONED: 1.0}
_REPETITION = 0.3
_POWER = 2.0
#: Beside a loss, a pleasant emotion gets at most this share of the strongest other one.
_BESIDE_LOSS = 0.5
_LEAST_VALUE = 0.2
_LEAST_SHARE_OF_BEST = 0.8
_LENGTH_EXPONENT = 0.2


class EmotionScorer(SeededScorer):
    tuning = Tuning(shrinkage=5, least_closeness=0.002, most_labels=12, centred=True)
    midpoint = 0.3

    def __init__(
        self, targets: Targets, blend: Sequence[Weighted], bundled: Sequence[Weighted], settings: Settings
    ) -> None:
        super().__init__(targets, blend, bundled, settings)
        self._losses = frozenset(targets.losses)
        self._pleasant = np.array([target.pleasant for target in self.labels])

    def _weigh(self, occurrences: Occurrences) -> Occurrences:
        weight = occurrences.weight.copy()
        for mark, factor in _MARK_WEIGHTS.items():
            weight[occurrences.marked(mark)] *= factor
        return occurrences._replace(weight=weight)

    def score(self, occurrences: Occurrences) -> Scores:
        heard = self._heard(occurrences)
        passages = len(heard.lengths)
        withheld = heard.marked(NEGATED | UNREAL | CONCEDED)
        votes = self._vote(heard, withheld, _REPETITION)
        votes.strength[withheld[votes.occurrence] & self._pleasant[votes.cell % len(self.labels)]] = 0
        values = self._sum(votes.cell, votes.strength**_POWER, passages) ** (1 / _POWER)
        values /= heard.lengths[:, None] ** _LENGTH_EXPONENT

        losses = heard.having(self._losses.__contains__) & (heard.weight > 0) & ~heard.marked(IN_PHRASE)
        grieving = np.bincount(heard.passage[losses], minlength=passages)[:, None] > 0
        ceiling = _BESIDE_LOSS * (values * ~self._pleasant).max(axis=1, keepdims=True)
        values = np.where(grieving & self._pleasant, np.minimum(values, ceiling), values)

        best = values.max(axis=1, keepdims=True)
        firm = (values >= _LEAST_VALUE) & (values >= _LEAST_SHARE_OF_BEST * best)
        return Scores(values, firm, votes, heard)

    def pool_passages(self, mean: Floats, best: Floats, firm_share: Floats) -> tuple[Floats, Bools]:
        values = (mean + best) / 2
        return values, (firm_share >= 0.2) & (values >= _LEAST_SHARE_OF_BEST * values.max())
