"""Tells whether a passage uses a word in the sense that a label's parents and siblings give it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tagger.pming import Bools
from tagger.scoring import tuning
from tagger.scoring.profiles import Profiles
from tagger.scoring.scorer import Votes
from tagger.scoring.targets import Target
from tagger.terms.arrays import Integers, looked_up, summed
from tagger.terms.marks import CAPITALS, IN_PHRASE
from tagger.terms.occurrences import Occurrences


class Senses:
    def __init__(self, labels: Sequence[Target], contexts: Profiles) -> None:
        self._labels, self._contexts = labels, contexts
        self._width = contexts.closeness.label_count
        # Parents that the counts do not know cannot settle anything.
        unknown = set(contexts.closeness.unknown_labels())
        self._label_contexts = np.array([-1 if t.context in unknown else t.context for t in labels])
        self._doubtful: dict[str, list[int]] = defaultdict(list)
        for label, target in enumerate(labels):
            for name in dict.fromkeys(target.doubtful):
                self._doubtful[name].append(label)
        #: Labels whose name's counts are largely another thing's, so that implying the name is not enough.
        self._shares_name = np.array(
            [
                t.proper or t.compound or any(len(self._doubtful[name]) > 1 for name in t.doubtful)
                for t in labels
            ]
        )

    def fitting(
        self, heard: Occurrences, votes: Votes, rows: Integers, named: Bools, implied: Bools
    ) -> Bools:
        """Whether each vote may be for its label's sense. `rows` tells which votes pool together."""
        passage, label = heard.passage[votes.occurrence], votes.label
        context = self._label_contexts[label]
        fitting: Bools = named | (context < 0) | implied & ~self._shares_name[label]
        doubted = (named & heard.having(self._doubtful.__contains__)[votes.occurrence]).nonzero()[0]
        unsettled = (~fitting).nonzero()[0]
        in_doubt = np.zeros(len(heard.lengths), bool)
        in_doubt[passage[doubted]] = in_doubt[passage[unsettled]] = True
        kept, _ = heard.distinct(heard.weight * in_doubt[heard.passage], np.zeros(len(heard.term), np.int64))
        owners, entry = self._contexts.gather(heard.numbering, heard.term[kept])
        voters, entries = kept[owners], self._contexts.entries
        contexts, squares = entries.label[entry], entries.closeness[entry] ** 2
        passages, starts, ends = heard.passage[voters], heard.start[voters], heard.end[voters]
        cells, support = summed(passages * self._width + contexts, squares)
        found = looked_up(cells, support, (passage * self._width + context)[unsettled])
        fitting[unsettled] = found >= tuning.SETTLED_SENSE**2

        unnamed = np.bincount(rows, votes.strength * ~named)
        for vote in doubted.tolist():
            place, asked = votes.occurrence[vote], int(label[vote])
            rivals = self._doubtful[heard.terms[heard.term[place]]]
            if asked not in rivals or self._label_contexts[asked] < 0:
                continue
            rivals = [rival for rival in rivals if self._label_contexts[rival] >= 0]
            # A phrase's own words are not the rest of the passage.
            nearby = np.arange(*np.searchsorted(passages, passage[vote] + np.arange(2)))
            mine = nearby[(starts[nearby] >= heard.start[place]) & (ends[nearby] <= heard.end[place])]
            theirs = self._label_contexts[rivals]
            own = (contexts[mine] == theirs[:, None]) @ squares[mine]
            rest = looked_up(cells, support, passage[vote] * self._width + theirs) - own
            if rest.max() >= tuning.SETTLED_SENSE**2:
                fitting[vote] = rest[rivals.index(asked)] == rest.max()
            else:
                is_usual = own[rivals.index(asked)] >= max(tuning.USUAL_SENSE**2, own.max())
                is_plain = self._is_plain(self._labels[asked], heard.marks[place])
                fitting[vote] = is_usual and is_plain and unnamed[rows[vote]] < tuning.DISAGREEING
        return fitting

    @staticmethod
    def _is_plain(target: Target, marks: int) -> bool:
        """Whether the word stands as the label has it: whole, and with capitals if those matter."""
        return not (target.compound or marks & IN_PHRASE or (target.proper and not marks & CAPITALS))
