"""Scores emotions, which compete for each term and are swayed by negation, contrast, mockery and loss."""

from collections import defaultdict
from typing import Final, TypeVar

import numpy as np

from tagger.pming import Bools, Floats
from tagger.scoring import tuning
from tagger.scoring.scorer import Inputs, Scores, SeededScorer
from tagger.scoring.targets import Targets
from tagger.scoring.tuning import Step
from tagger.terms.arrays import Integers, any_of, greatest_alike, sums
from tagger.terms.marks import (
    CONCEDED,
    DENIED,
    FIRST_FREE,
    IN_PHRASE,
    NAME,
    NEGATED,
    PROPER,
    QUESTIONED,
    UNREAL,
)
from tagger.terms.occurrences import Occurrences

Table = TypeVar("Table", Floats, Bools)

# What the rules know of a term itself, in bits beside an occurrence's marks.
_COURTESY: Final = FIRST_FREE
_LOSS: Final = FIRST_FREE << 1
_PEOPLE: Final = FIRST_FREE << 2
#: "Not afraid".
_DENIAL: Final = FIRST_FREE << 3
#: It holds more than stop words, which alone show no emotion: "it is what it is".
_MEANING: Final = FIRST_FREE << 4


class EmotionScorer(SeededScorer):
    def __init__(self, targets: Targets, inputs: Inputs) -> None:
        super().__init__(targets, inputs)
        self._pleasant = np.array([target.pleasant for target in self.labels])
        self._hostile = np.array([target.hostile for target in self.labels])
        tempers = [
            tuning.TEMPERS.get(target.temper, tuning.OTHER_PLEASURE if target.pleasant else tuning.Temper())
            for target in self.labels
        ]
        self._scales, self._least_values, self._questioned = np.array(tempers).reshape(-1, 3).T
        self._denials: dict[str, list[int]] = defaultdict(list)
        for label, target in enumerate(self.labels):
            for name in () if target.pleasant or Step.NEGATED_NAMES in self._without else target.names:
                self._denials[self._negation_mark + name].append(label)
        self._empty = inputs.blend[0].source.rules.stop_words | {"!"}
        self._courtesies, self._listed = frozenset(targets.courtesies), dict[str, int]()
        lists = targets.courtesies, targets.losses, targets.peoples, list(self._denials)
        for bit, terms in zip((_COURTESY, _LOSS, _PEOPLE, _DENIAL), lists, strict=True):
            self._listed |= {term: self._listed.get(term, 0) | bit for term in terms}

    def _tuned(self) -> tuning.Tuning:
        return tuning.EMOTIONS

    def _spelled(self, occurrences: Occurrences) -> Occurrences:
        # In "never cleaned the filthy room", the room is still filthy.
        return occurrences.without_prefix(self._negation_mark, ~occurrences.marked(DENIED))

    def _bits_of(self, term: str) -> int:
        words = term.split(" ")
        courtesy, meaning = not self._courtesies.isdisjoint(words), not self._empty.issuperset(words)
        return self._listed.get(term, 0) | _COURTESY * courtesy | _MEANING * meaning

    def score(self, occurrences: Occurrences) -> Scores:
        heard = self._heard(occurrences)
        marks = heard.marks | heard.numbering.ask(self._bits_of, heard.term)
        marks[heard.marked(IN_PHRASE | DENIED | NAME)] &= ~_LOSS
        #: A column with all the marks that each passage has.
        held = np.zeros((len(heard.lengths), 1), np.int64)
        np.bitwise_or.at(held[:, 0], heard.passage, marks)
        present = int(np.bitwise_or.reduce(marks))

        votes = self._vote(heard, heard.marks & (NEGATED | UNREAL | CONCEDED))
        cell, strength = heard.passage[votes.occurrence] * self.width + votes.label, votes.strength
        shortfall = self._table(cell, np.minimum(strength, 0), heard)
        sizes = heard.lengths[:, None] + tuning.SPARE_TERMS
        factors = (
            self._scales * np.exp(self.tuning.shortfall * shortfall / sizes) / sizes**tuning.LENGTH_EXPONENT
        )
        np.maximum(strength, 0, out=strength)

        own, named = marks[votes.occurrence], self._profiles.entries.named[votes.entry]
        pleasant = self._pleasant[votes.label]
        courteous = pleasant & any_of(own, _COURTESY)
        if present & QUESTIONED:
            strength *= np.where(own & QUESTIONED, self._questioned[votes.label], 1)
        if present & (NEGATED | UNREAL | CONCEDED) and Step.WITHHELD_PLEASURE not in self._without:
            conceded = pleasant & any_of(own, CONCEDED)
            strength[conceded] *= tuning.CONCEDED_PLEASURE
            strength[pleasant & any_of(own, NEGATED | UNREAL) | conceded & courteous] = 0
        if present & NEGATED and Step.NEGATED_NAMES not in self._without:
            strength[named & any_of(own, NEGATED)] = 0
        if present & _DENIAL:
            strength[~named & self._denied(heard, marks)[cell]] *= tuning.BESIDE_DENIAL

        # The Euclidean norm, so that many weak words do not look like one strong one.
        values = np.sqrt(self._table(cell, strength**2, heard)) * factors
        if present & _COURTESY:
            bare = np.sqrt(self._table(cell, strength**2 * ~courteous, heard)) * factors
            insincere = self._is_insincere(held, values, bare)
            strength[courteous & insincere[cell // self.width, 0]] = 0
            values = np.where(insincere, bare, values)
        values = self._beside_other_feelings(values, any_of(held, _LOSS))

        best, least = _best(values), self._least_values * np.where(held & _PEOPLE, tuning.BESIDE_GROUP, 1)
        # "Terrible" is spread over several unpleasant emotions, which together show the best of them.
        squares = (values * ~self._pleasant) ** 2
        backing = (np.add.reduce(squares, axis=1, keepdims=True) - squares) * (
            ~self._pleasant & (values == best)
        )
        shown = (values**2 + tuning.BACKING * backing >= least**2) & any_of(held, _MEANING)
        firm = shown & (values >= tuning.LEAST_SHARE_OF_BEST_EMOTION * best)
        if len(
            worded := (named & ~courteous & ~any_of(own, UNREAL | QUESTIONED | PROPER | IN_PHRASE)).nonzero()[
                0
            ]
        ):
            # A feeling that the text puts into words stands beside a stronger one.
            voiced = self._table(cell[worded], strength[worded], heard) > 0
            firm |= voiced & _best(shown) & ~(any_of(held, _LOSS) & self._pleasant)
        return Scores.of(values, firm, votes, heard)

    def _table(self, cells: Integers, amounts: Floats, heard: Occurrences) -> Floats:
        """The sums as passages × labels."""
        return sums(cells, amounts, len(heard.lengths) * self.width).reshape(-1, self.width)

    def _denied(self, heard: Occurrences, marks: Integers) -> Bools:
        """By cell, the unpleasant emotions that a passage says are not felt."""
        denied = np.zeros((len(heard.lengths), self.width), bool)
        for place in (marks & _DENIAL).nonzero()[0].tolist():
            denied[heard.passage[place], self._denials[heard.terms[heard.term[place]]]] = True
        return denied.ravel()

    def _is_insincere(self, held: Integers, at_face_value: Floats, bare: Floats) -> Bools:
        """Whether each passage is a polite request, or a complaint once thanks and praise are out."""
        complaining: Bools = _best(bare * self._hostile) > np.maximum(
            tuning.LEAST_COMPLAINT, tuning.COMPLAINT_LEAD * _best(bare * self._pleasant)
        )
        polite: Bools = _best(at_face_value * self._pleasant) < tuning.MERE_POLITENESS
        return complaining | polite & any_of(held, QUESTIONED)

    def _beside_other_feelings(self, values: Floats, grieving: Bools) -> Floats:
        """Warm words stand in texts of every mood, and so give way to the others."""
        rival = _best(values * ~self._pleasant)
        left = np.maximum(values - tuning.GIVING_WAY * rival, tuning.LEAST_KEPT * values)
        return np.where(
            self._pleasant, np.where(grieving, np.minimum(left, tuning.BESIDE_LOSS * rival), left), values
        )

    def pool_passages(
        self, text: Integers, mean: Floats, best: Floats, firm_share: Floats
    ) -> tuple[Floats, Bools]:
        values = (mean + best) / 2
        main = values >= tuning.LEAST_SHARE_OF_MAIN * greatest_alike(text, values)
        return values, main & (firm_share >= tuning.LEAST_SHARE_OF_TEXT)


def _best(table: Table) -> Table:
    """A column with the largest value of each row."""
    return np.maximum.reduce(table, axis=1, keepdims=True)
