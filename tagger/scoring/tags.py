"""Scores tags: what a text names, implies or dwells on, and in the sense that a label's parents give."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from tagger.counts.pool import Weighted
from tagger.pming import Bools, Floats
from tagger.scoring.occurrences import Occurrences
from tagger.scoring.profiles import Profiles, Tuning
from tagger.scoring.scorer import Scores, SeededScorer
from tagger.scoring.senses import Senses
from tagger.scoring.targets import Targets
from tagger.settings import Settings
from tagger.terms.marks import DENIED, IN_PHRASE, NAME, PROPER, TURN

_REPETITION = 0.2
_POWER = 1.7
#: The share of a term's documents that must hold a label for the term to imply it.
_IMPLIED = 0.55
#: Most documents hold some seed of a very broad label, so the term must also be this close to it.
_LEAST_IMPLYING = 0.25
#: A topic that no term names or implies needs this value, this sum of votes beyond its strongest term,
#: and this share of the best value.
_LEAST_TOPIC_VALUE = 0.09
_LEAST_TOPIC_VOTES = 0.15
_LEAST_SHARE_OF_BEST = 0.6
#: In a long text, a label needs this share of the best label's value.
_LEAST_SHARE_OF_SUBJECT = 0.4
_WRONG_SENSE = 0.3


class TagScorer(SeededScorer):
    tuning = Tuning(shrinkage=0.2, least_closeness=0.04, most_labels=12, rarity=0.8)
    mark_weights: ClassVar = {NAME: 0, DENIED: 0, TURN: 0, PROPER: 0.9, IN_PHRASE: 0.9}
    midpoint = 0.25

    def __init__(
        self, targets: Targets, blend: Sequence[Weighted], bundled: Sequence[Weighted], settings: Settings
    ) -> None:
        super().__init__(targets, blend, bundled, settings)
        self._topics = np.array([not target.thing for target in self.labels])
        # The more labels there are, the more of them come close by accident.
        self._caution = max(0.5, np.log(len(self.labels)) / np.log(300))
        # Senses are not worth a search engine's requests.
        local = [part for part in blend if not part.source.remote] or bundled
        self._senses = None
        if targets.contexts and local:
            contexts = Profiles(targets.contexts, targets.groups, local, self.tuning, settings)
            self._senses = Senses(self.labels, contexts, len(targets.contexts))

    def _spelled(self, occurrences: Occurrences) -> Occurrences:
        # "Nobody enjoyed the ferry" is still about a ferry.
        return occurrences.without_prefix(self._negation_mark, np.ones(len(occurrences.term), bool))

    def score(self, occurrences: Occurrences) -> Scores:
        heard = self._heard(occurrences)
        passages = len(heard.lengths)
        votes = self._vote(heard, np.zeros(len(heard.term), np.int64), _REPETITION)
        entries = self._profiles.entries
        named = entries.named[votes.entry]
        implied = entries.implication[votes.entry] >= _IMPLIED
        implied &= entries.closeness[votes.entry] >= _LEAST_IMPLYING
        stated = named | implied
        fitting = (
            self._senses.fitting(heard, votes, named, implied) if self._senses else np.ones(len(stated), bool)
        )
        votes.strength[~fitting] *= _WRONG_SENSE
        amounts = votes.strength**_POWER
        sums, strongest = self._sum(votes.cell, amounts, passages), np.zeros(passages * len(self.labels))
        np.maximum.at(strongest, votes.cell, amounts)
        values = sums / np.sqrt(heard.lengths)[:, None]

        least = np.maximum(
            self._caution * _LEAST_TOPIC_VALUE, _LEAST_SHARE_OF_BEST * values.max(axis=1, keepdims=True)
        )
        firm = (
            self._topics
            & (values >= least)
            & (sums - strongest.reshape(sums.shape) >= self._caution * _LEAST_TOPIC_VOTES)
        )
        firm.ravel()[votes.cell[stated & fitting & (votes.strength > 0)]] = True
        return Scores(values, firm, votes, heard)

    def pool_passages(self, mean: Floats, best: Floats, firm_share: Floats) -> tuple[Floats, Bools]:
        return mean, (firm_share > 0) & (mean >= _LEAST_SHARE_OF_SUBJECT * mean.max())
