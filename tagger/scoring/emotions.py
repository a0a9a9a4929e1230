"""Scores emotions, which compete for each term and are swayed by negation, contrast and loss."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from tagger.counts.pool import Weighted
from tagger.pming import Bools, Floats
from tagger.scoring.occurrences import Occurrences
from tagger.scoring.profiles import Tuning
from tagger.scoring.scorer import Scores, SeededScorer
from tagger.scoring.targets import Targets
from tagger.settings import Settings
from tagger.terms.marks import CONCEDED, DENIED, IN_PHRASE, NAME, NEGATED, PROPER, QUESTIONED, TURN, UNREAL

_REPETITION = 0.3
_POWER = 1.5
_LENGTH_EXPONENT = 0.22
#: Beside a loss, a pleasant emotion gets at most this share of the strongest other one.
_BESIDE_LOSS = 0.5
#: An emotion is given when it leads this share of the others' mean by the least lead.
_RIVALRY = 0.33
_LEAST_LEAD = 0.06
_LEAST_SHARE_OF_BEST = 0.75
#: In a long text, the share of it whose passages must show an emotion.
_LEAST_SHARE_OF_TEXT = 0.2


class EmotionScorer(SeededScorer):
    tuning = Tuning(
        shrinkage=10, least_closeness=0.004, most_labels=12, rarity=0.55, rivalry=0.6, ceiling=0.25
    )
    mark_weights: ClassVar = {
        NAME: 0,
        PROPER: 0.5,
        IN_PHRASE: 0.6,
        TURN: 0.5,
        UNREAL: 0.7,
        QUESTIONED: 0.5,
        DENIED: 1.3,
    }
    midpoint = 0.12

    def __init__(
        self, targets: Targets, blend: Sequence[Weighted], bundled: Sequence[Weighted], settings: Settings
    ) -> None:
        super().__init__(targets, blend, bundled, settings)
        self._losses = frozenset(targets.losses)
        self._pleasant = np.array([target.pleasant for target in self.labels])

    def _spelled(self, occurrences: Occurrences) -> Occurrences:
        # In "never cleaned the filthy room", the room is still filthy.
        return occurrences.without_prefix(self._negation_mark, ~occurrences.marked(DENIED))

    def score(self, occurrences: Occurrences) -> Scores:
        heard = self._heard(occurrences)
        passages = len(heard.lengths)
        withheld, negated = heard.marked(NEGATED | UNREAL | CONCEDED), heard.marked(NEGATED)
        votes = self._vote(heard, withheld.astype(np.int64) + negated, _REPETITION)
        votes.strength[withheld[votes.occurrence] & self._pleasant[votes.cell % len(self.labels)]] = 0
        votes.strength[negated[votes.occurrence] & self._profiles.entries.named[votes.entry]] = 0
        values = self._sum(votes.cell, votes.strength**_POWER, passages) ** (1 / _POWER)
        values /= heard.lengths[:, None] ** _LENGTH_EXPONENT

        losses = heard.having(self._losses.__contains__) & (heard.weight > 0)
        losses &= ~heard.marked(IN_PHRASE | DENIED)
        grieving = np.bincount(heard.passage[losses], minlength=passages)[:, None] > 0
        ceiling = _BESIDE_LOSS * (values * ~self._pleasant).max(axis=1, keepdims=True)
        values = np.where(grieving & self._pleasant, np.minimum(values, ceiling), values)

        best = values.max(axis=1, keepdims=True)
        others = (values.sum(axis=1, keepdims=True) - best) / max(1, len(self.labels) - 1)
        firm = (best - _RIVALRY * others >= _LEAST_LEAD) & (values >= _LEAST_SHARE_OF_BEST * best)
        return Scores(values, firm, votes, heard)

    def pool_passages(self, mean: Floats, best: Floats, firm_share: Floats) -> tuple[Floats, Bools]:
        values = (mean + best) / 2
        return values, (firm_share >= _LEAST_SHARE_OF_TEXT) & (values >= _LEAST_SHARE_OF_BEST * values.max())
