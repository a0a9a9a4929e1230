"""Scores tags: what a text names, implies or dwells on, and in the sense that a label's parents give."""

from collections import defaultdict
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from tagger.counts.pool import Weighted
from tagger.pming import Bools, Floats
from tagger.scoring.occurrences import Occurrences
from tagger.scoring.profiles import Profiles, Tuning
from tagger.scoring.scorer import Scores, SeededScorer, Votes, gather
from tagger.scoring.targets import Targets
from tagger.settings import Settings
from tagger.terms.marks import DENIED, IN_PHRASE, NAME, PROPER, TURN

_REPETITION = 0.2
_POWER = 1.7
#: The share of a term's documents that must hold a label for the term to imply it.
_IMPLIED = 0.6
#: A topic that no term names or implies needs this value, and this share of the best label's.
_LEAST_TOPIC_VALUE = 0.15
_LEAST_SHARE_OF_BEST = 0.6
#: The closeness to a label's parents and siblings at which its sense is taken as settled.
_SETTLED = 0.35
_WRONG_SENSE = 0.3


class TagScorer(SeededScorer):
    tuning = Tuning(shrinkage=0.2, least_closeness=0.03, most_labels=24, rarity=0.5)
    mark_weights: ClassVar = {NAME: 0, DENIED: 0, TURN: 0, PROPER: 0.9, IN_PHRASE: 0.9}
    midpoint = 0.25

    def __init__(
        self, targets: Targets, blend: Sequence[Weighted], bundled: Sequence[Weighted], settings: Settings
    ) -> None:
        super().__init__(targets, blend, bundled, settings)
        self._topics = np.array([not target.thing for target in self.labels])
        self._label_contexts = np.array([target.context for target in self.labels])
        self._context_count = len(targets.contexts)
        # Senses are not worth a search engine's requests.
        local = [part for part in blend if not part.source.remote] or bundled
        self._contexts = None
        if targets.contexts and local:
            self._contexts = Profiles(targets.contexts, targets.groups, local, self.tuning, settings)
        self._doubtful: dict[str, list[int]] = defaultdict(list)
        for label, target in enumerate(self.labels):
            for name in dict.fromkeys(target.doubtful):
                self._doubtful[name].append(label)

    def _spelled(self, occurrences: Occurrences) -> Occurrences:
        # "Nobody enjoyed the ferry" is still about a ferry.
        return occurrences.without_prefix(self._negation_mark, np.ones(len(occurrences.term), bool))

    def score(self, occurrences: Occurrences) -> Scores:
        heard = self._heard(occurrences)
        passages = len(heard.lengths)
        votes = self._vote(heard, np.zeros(len(heard.term), np.int64), _REPETITION)
        entries = self._profiles.entries
        named = entries.named[votes.entry]
        stated = named | (entries.implication[votes.entry] >= _IMPLIED)
        fitting = self._fitting_sense(heard, votes, stated)
        votes.strength[~fitting] *= _WRONG_SENSE
        values = self._sum(votes.cell, votes.strength**_POWER, passages) / np.sqrt(heard.lengths)[:, None]

        best = values.max(axis=1, keepdims=True)
        firm = self._topics & (values >= _LEAST_TOPIC_VALUE) & (values >= _LEAST_SHARE_OF_BEST * best)
        firm.ravel()[votes.cell[stated & fitting & (votes.strength > 0)]] = True
        return Scores(values, firm, votes, heard)

    def _fitting_sense(self, heard: Occurrences, votes: Votes, stated: Bools) -> Bools:
        """Whether each vote may be for its label's sense, going by the rest of the passage."""
        if not self._contexts:
            return np.ones(len(stated), bool)
        kept, _ = heard.distinct(heard.weight * ~heard.marked(IN_PHRASE), np.zeros(len(heard.term), bool))
        owners, entry = gather(self._contexts, heard, kept)
        entries = self._contexts.entries
        # One spare column, which the context -1 of a label without parents finds.
        width = self._context_count + 1
        cells = heard.passage[kept[owners]] * width + entries.label[entry]
        squares = np.bincount(cells, entries.closeness[entry] ** 2, len(heard.lengths) * width)
        support = np.sqrt(squares).reshape(-1, width)
        support[:, -1] = np.inf

        passage, label = np.divmod(votes.cell, len(self.labels))
        fitting: Bools = stated | (support[passage, self._label_contexts[label]] >= _SETTLED)
        for vote in np.flatnonzero(
            stated & heard.having(self._doubtful.__contains__)[votes.occurrence]
        ).tolist():
            rivals = self._doubtful[heard.terms[heard.term[votes.occurrence[vote]]]]
            if label[vote] in rivals:
                own = support[passage[vote], self._label_contexts[label[vote]]]
                fitting[vote] = own >= max(
                    _SETTLED, support[passage[vote], self._label_contexts[rivals]].max()
                )
        return fitting

    def pool_passages(self, mean: Floats, best: Floats, firm_share: Floats) -> tuple[Floats, Bools]:
        return mean, (firm_share > 0) & (mean >= 0.4 * mean.max())
