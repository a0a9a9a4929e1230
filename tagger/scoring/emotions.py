"""Scores emotions, which compete for each term and are swayed by negation, contrast, mockery and loss."""

from collections import defaultdict

import numpy as np

from tagger.pming import Bools, Floats
from tagger.scoring import tuning
from tagger.scoring.scorer import Inputs, Scores, SeededScorer
from tagger.scoring.targets import Targets
from tagger.scoring.tuning import Step
from tagger.terms.arrays import Integers, greatest_alike, sums
from tagger.terms.marks import CONCEDED, DENIED, IN_PHRASE, NAME, NEGATED, PROPER, QUESTIONED, UNREAL
from tagger.terms.occurrences import Occurrences


class EmotionScorer(SeededScorer):
    def __init__(self, targets: Targets, inputs: Inputs) -> None:
        super().__init__(targets, inputs)
        self._losses, self._peoples = frozenset(targets.losses), frozenset(targets.peoples)
        self._pleasant = np.array([target.pleasant for target in self.labels])
        self._hostile = np.array([target.hostile for target in self.labels])
        tempers = [tuning.TEMPERS.get(target.temper, tuning.Temper()) for target in self.labels]
        self._scales, self._least_leads, self._questioned = np.array(tempers).reshape(-1, 3).T
        courtesies = frozenset(targets.courtesies)
        self._is_courtesy = lambda term: term in courtesies or not courtesies.isdisjoint(term.split())
        self._denials: dict[str, list[int]] = defaultdict(list)
        for label, target in enumerate(self.labels):
            for name in () if target.pleasant else target.names:
                self._denials[self._negation_mark + name].append(label)

    def _tuned(self) -> tuning.Tuning:
        return tuning.EMOTIONS

    def _spelled(self, occurrences: Occurrences) -> Occurrences:
        # In "never cleaned the filthy room", the room is still filthy.
        return occurrences.without_prefix(self._negation_mark, ~occurrences.marked(DENIED))

    def score(self, occurrences: Occurrences) -> Scores:
        heard = self._heard(occurrences)
        unreal, negated = heard.marked(NEGATED | UNREAL), heard.marked(NEGATED)
        asked = heard.marked(QUESTIONED)
        votes = self._vote(heard, unreal.astype(np.int64) + negated + 3 * heard.marked(CONCEDED))
        label = votes.label
        cell = heard.passage[votes.occurrence] * len(self.labels) + label
        pleasant = self._pleasant[label]
        named = self._profiles.entries.named[votes.entry]
        courteous = pleasant & heard.having(self._is_courtesy)[votes.occurrence]
        votes.strength[:] *= self._scales[label] * np.where(
            asked[votes.occurrence], self._questioned[label], 1
        )
        votes.strength[courteous] *= tuning.COURTESY
        if Step.WITHHELD_PLEASURE not in self._without:
            conceded = pleasant & heard.marked(CONCEDED)[votes.occurrence]
            votes.strength[conceded] *= tuning.CONCEDED_PLEASURE
            votes.strength[(pleasant & unreal[votes.occurrence]) | (conceded & courteous)] = 0
        if Step.NEGATED_NAMES not in self._without:
            votes.strength[named & negated[votes.occurrence]] = 0
            votes.strength[~named & self._denied(heard).ravel()[cell]] *= tuning.BESIDE_DENIAL
        losses = heard.having(self._losses.__contains__) & ~heard.marked(IN_PHRASE | DENIED | NAME)
        grieving = _anywhere(heard, losses)
        at_face_value, bare = (
            self._pool(cell, votes.strength * counted, heard, grieving) for counted in (True, ~courteous)
        )
        insincere = self._is_insincere(heard, at_face_value, bare)
        votes.strength[courteous & insincere[heard.passage[votes.occurrence]]] = 0

        values = np.where(insincere[:, None], bare, at_face_value)
        leading = values >= tuning.LEAST_SHARE_OF_BEST_EMOTION * values.max(axis=1, keepdims=True)
        # A feeling that the text puts into words stands beside a stronger one.
        worded = (
            named & ~courteous & ~heard.marked(UNREAL | QUESTIONED | PROPER | IN_PHRASE)[votes.occurrence]
        )
        voiced = sums(cell, worded * votes.strength, values.size).reshape(values.shape) > 0
        shown = self._shown(heard, values)
        voiced &= shown.any(axis=1, keepdims=True) & ~(grieving & self._pleasant)
        return Scores.of(values, (shown & leading) | voiced, votes, heard)

    def _denied(self, heard: Occurrences) -> Bools:
        """Passages × labels: the unpleasant emotions that a passage says are not felt."""
        denied = np.zeros((len(heard.lengths), len(self.labels)), bool)
        for place in heard.having(self._denials.__contains__).nonzero()[0].tolist():
            denied[heard.passage[place], self._denials[heard.terms[heard.term[place]]]] = True
        return denied

    def _is_insincere(self, heard: Occurrences, at_face_value: Floats, bare: Floats) -> Bools:
        """Whether each passage is a polite request, or a complaint once thanks and praise are out."""
        hostile, pleasant = ((bare * side).max(axis=1) for side in (self._hostile, self._pleasant))
        objecting = _anywhere(heard, heard.marked(NEGATED | CONCEDED))[:, 0]
        least = tuning.LEAST_COMPLAINT * np.where(objecting, tuning.BESIDE_OBJECTION, 1)
        complaining: Bools = hostile > np.maximum(least, tuning.COMPLAINT_LEAD * pleasant)
        polite: Bools = (at_face_value * self._pleasant).max(axis=1) < tuning.MERE_POLITENESS
        return complaining | (polite & _anywhere(heard, heard.marked(QUESTIONED))[:, 0])

    def _shown(self, heard: Occurrences, values: Floats) -> Bools:
        best = values.max(axis=1, keepdims=True)
        others = (values.sum(axis=1, keepdims=True) - best) / max(1, len(self.labels) - 1)
        caution = np.where(_anywhere(heard, heard.having(self._peoples.__contains__)), tuning.BESIDE_GROUP, 1)
        shown: Bools = values - tuning.OTHERS_SHARE * others >= self._least_leads * caution
        return shown

    def _pool(self, cell: Integers, strength: Floats, heard: Occurrences, grieving: Bools) -> Floats:
        """The Euclidean norm of the votes, so that many weak words do not look like one strong one."""
        squares = sums(cell, strength**2, len(heard.lengths) * len(self.labels)).reshape(-1, len(self.labels))
        values = np.sqrt(squares) / (heard.lengths[:, None] + tuning.SPARE_TERMS) ** tuning.LENGTH_EXPONENT
        ceiling = tuning.BESIDE_LOSS * (values * ~self._pleasant).max(axis=1, keepdims=True)
        return np.where(grieving & self._pleasant, np.minimum(values, ceiling), values)

    def pool_passages(
        self, text: Integers, mean: Floats, best: Floats, firm_share: Floats
    ) -> tuple[Floats, Bools]:
        values = (mean + best) / 2
        main = values >= tuning.LEAST_SHARE_OF_MAIN * greatest_alike(text, values)
        return values, main & (firm_share >= tuning.LEAST_SHARE_OF_TEXT)


def _anywhere(occurrences: Occurrences, chosen: Bools) -> Bools:
    """A column that tells, for each passage, whether it has one of the chosen occurrences."""
    return np.bincount(occurrences.passage[chosen], minlength=len(occurrences.lengths))[:, None] > 0
