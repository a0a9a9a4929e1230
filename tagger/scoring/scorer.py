"""What the scorers of emotions and of tags share: from a passage's terms to their votes for labels."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import numpy as np

from tagger.counts.pool import Weighted
from tagger.counts.source import CountSource
from tagger.pming import Bools, Floats
from tagger.scoring.closeness import Closeness, Explanation
from tagger.scoring.profiles import Profiles
from tagger.scoring.targets import Targets
from tagger.scoring.tuning import LARGE_VOCABULARY, Step, Tuning
from tagger.settings import Settings
from tagger.terms.arrays import Integers
from tagger.terms.marks import LITERAL
from tagger.terms.occurrences import Occurrences


class Votes(NamedTuple):
    """What terms say for labels, with a row in each array for every (occurrence, label)."""

    occurrence: Integers
    label: Integers
    #: What the scorer needs to explain the vote.
    entry: Integers
    strength: Floats


class Scores(NamedTuple):
    """The pooled values, with a row for every (passage, label) that may have one, in that order."""

    passage: Integers
    label: Integers
    values: Floats
    #: Whether the value passes the default cut-offs.
    firm: Bools
    votes: Votes
    #: For each vote, the row that it went into.
    rows: Integers
    #: The occurrences that the votes point to, as the scorer spells them.
    occurrences: Occurrences

    @classmethod
    def of(cls, values: Floats, firm: Bools, votes: Votes, occurrences: Occurrences) -> Self:
        """From arrays of passages × labels."""
        width = values.shape[1]
        rows = occurrences.passage[votes.occurrence] * width + votes.label
        passage, label = np.divmod(np.arange(values.size), width)
        return cls(passage, label, values.ravel(), firm.ravel(), votes, rows, occurrences)


class Inputs(NamedTuple):
    blend: Sequence[Weighted]
    bundled: Sequence[Weighted]
    settings: Settings
    without: Collection[Step]


class Scorer(ABC):
    def __init__(self, targets: Targets) -> None:
        self.labels = targets.labels
        #: How many values it holds for each passage, whether any term votes or not.
        self.width = len(self.labels)

    @abstractmethod
    def score(self, occurrences: Occurrences) -> Scores: ...

    @abstractmethod
    def explain(self, terms: Sequence[str], entries: Integers) -> list[Explanation]:
        """The distance and hit counts of votes from the last call of `score`."""

    @abstractmethod
    def needs(self, source: CountSource, occurrences: Occurrences) -> tuple[list[str], list[tuple[str, str]]]:
        """The terms and pairs that scoring would ask of a source."""

    @abstractmethod
    def unknown_labels(self) -> list[int]: ...

    @abstractmethod
    def squash(self, values: Floats) -> Floats:
        """The fixed, strictly increasing map from pooled values to scores."""

    def pool_passages(
        self, text: Integers, mean: Floats, best: Floats, firm_share: Floats
    ) -> tuple[Floats, Bools]:
        """Long texts' values and cut-offs, from each label's figures over a text's passages."""
        return mean, firm_share > 0


class SeededScorer(Scorer):
    """The default method's part that does not depend on the kind of vocabulary."""

    def __init__(self, targets: Targets, inputs: Inputs) -> None:
        super().__init__(targets)
        blend, bundled, settings, self._without = inputs
        self.tuning = self._tuned().without(self._without)
        self._negation_mark = blend[0].source.rules.negation_mark
        self._silent = {mark + term for term in targets.silent for mark in ("", self._negation_mark)}
        self._exclusions: dict[str, list[int]] = defaultdict(list)
        for label, target in enumerate(self.labels):
            for phrase in target.exclusions:
                self._exclusions[phrase].append(label)
        for phrase in targets.silent:
            if " " in phrase:
                self._exclusions[phrase] += range(len(self.labels))
        self._names = {name for target in self.labels for name in target.names} | {*targets.losses}
        #: The weight of each combination of the marks that have one.
        self._by_marks = np.ones(1 << max(self.tuning.mark_weights, default=0).bit_length())
        for mark, factor in self.tuning.mark_weights.items():
            self._by_marks[np.arange(len(self._by_marks)) & mark != 0] *= factor
        shortlist = None
        if bundled and len(self.labels) > LARGE_VOCABULARY and any(s.seed_limit for s, _ in blend):
            shortlist = Profiles(
                Closeness(self.labels, targets.groups, bundled, self.tuning, settings)
            ).shortlist
        self._closeness = Closeness(self.labels, targets.groups, blend, self.tuning, settings, shortlist)
        self._profiles = Profiles(self._closeness)

    @abstractmethod
    def _tuned(self) -> Tuning: ...

    @abstractmethod
    def _spelled(self, occurrences: Occurrences) -> Occurrences:
        """The occurrences with the negation mark only where this kind of vocabulary heeds it."""

    def explain(self, terms: Sequence[str], entries: Integers) -> list[Explanation]:
        return self._profiles.explain(terms, entries)

    def needs(self, source: CountSource, occurrences: Occurrences) -> tuple[list[str], list[tuple[str, str]]]:
        heard = self._heard(occurrences)
        return self._closeness.needs(
            source, [heard.terms[n] for n in np.unique(heard.term[heard.weight > 0])]
        )

    def unknown_labels(self) -> list[int]:
        return self._closeness.unknown_labels()

    def squash(self, values: Floats) -> Floats:
        return values / (values + self.tuning.midpoint)

    def _heard(self, occurrences: Occurrences) -> Occurrences:
        """The occurrences with their weights for this vocabulary; 0 for those that give no evidence."""
        heard = self._spelled(occurrences)
        weight = heard.weight * self._by_marks[heard.marks & len(self._by_marks) - 1]
        # Another vocabulary's phrases must not change this one's scores.
        weight[heard.marked(LITERAL) & ~heard.having(self._names.__contains__)] = 0
        weight[heard.having(self._silent.__contains__)] = 0
        return heard._replace(weight=weight)

    def _vote(self, heard: Occurrences, variants: Integers) -> Votes:
        """Each distinct term's weighted closeness to its labels. A repeated term gains, ever more slowly."""
        if barred := self._barred(heard):
            variants[list(barred)] = variants.max(initial=0) + 1 + np.arange(len(barred))
        kept, repeats = heard.distinct(heard.weight, variants)
        weight = heard.weight[kept] * (1 + self.tuning.repetition * np.log(repeats))
        owners, entry = self._profiles.gather(heard.numbering, heard.term[kept])
        label = self._profiles.entries.label[entry].astype(np.int64)
        strength = weight[owners] * self._profiles.entries.closeness[entry]
        occurrence = kept[owners]
        for place, labels in barred.items():
            votes = slice(*np.searchsorted(occurrence, [place, place + 1]))
            strength[votes] *= [voted not in labels for voted in label[votes].tolist()]
        return Votes(occurrence, label, entry, strength)

    def _barred(self, heard: Occurrences) -> dict[int, set[int]]:
        """For each occurrence inside an excluded phrase, the labels that it may not vote for."""
        barred: dict[int, set[int]] = defaultdict(set)
        for place in heard.having(self._exclusions.__contains__).nonzero()[0].tolist():
            first, stop = np.searchsorted(heard.passage, heard.passage[place] + np.arange(2)).tolist()
            inside = (heard.start[first:stop] >= heard.start[place]) & (
                heard.end[first:stop] <= heard.end[place]
            )
            for other in np.flatnonzero(inside).tolist():
                barred[first + other].update(self._exclusions[heard.terms[heard.term[place]]])
        return barred
