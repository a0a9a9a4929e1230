"""Scores tags: what a text names, implies or dwells on, and in the sense that a label's parents give."""

import numpy as np

from tagger.pming import Bools, Floats
from tagger.scoring import tuning
from tagger.scoring.closeness import Closeness
from tagger.scoring.codebooks import is_codebook
from tagger.scoring.profiles import Profiles
from tagger.scoring.scorer import Inputs, Scores, SeededScorer
from tagger.scoring.senses import Senses
from tagger.scoring.targets import Targets
from tagger.terms.arrays import Integers, greatest, greatest_alike, numbered, sums
from tagger.terms.marks import DENIED, LISTED, PICTURED, PROPER, SUBJECT, VERB
from tagger.terms.occurrences import Occurrences


class TagScorer(SeededScorer):
    def __init__(self, targets: Targets, inputs: Inputs) -> None:
        self._things = np.array([target.thing for target in targets.labels])
        self._is_codebook = is_codebook(targets.labels)
        super().__init__(targets, inputs)
        self._is_brand = frozenset(targets.brands).__contains__
        caution = max(tuning.LEAST_CAUTION, np.log(len(self.labels)) / np.log(tuning.USUAL_LABEL_COUNT))
        caution *= np.array([target.caution for target in self.labels])
        self._least_votes = caution * tuning.LEAST_TOPIC_VOTES
        #: A thing is given only where a term names or implies it.
        self._least_values = np.where(self._things, np.inf, caution * tuning.LEAST_TOPIC_VALUE)
        # Senses are not worth a search engine's requests.
        local = [part for part in inputs.blend if not part.source.remote] or inputs.bundled
        self._senses = None
        if targets.contexts and local:
            contexts = Closeness(
                targets.contexts,
                targets.groups,
                local,
                self.tuning._replace(commonplace=False),
                inputs.settings,
            )
            self._senses = Senses(self.labels, Profiles(contexts))
        self.width = 1

    def _tuned(self) -> tuning.Tuning:
        return tuning.TAGS if self._is_codebook else tuning.TAGS._replace(commonplace=False)

    def _spelled(self, occurrences: Occurrences) -> Occurrences:
        # "Nobody enjoyed the ferry" is still about a ferry.
        return occurrences.without_prefix(self._negation_mark, np.ones(len(occurrences.term), bool))

    def score(self, occurrences: Occurrences) -> Scores:
        heard = self._heard(occurrences)
        opening = np.exp(heard.start / -tuning.OPENING_LENGTH) * ~heard.marked(LISTED)
        heard.weight[:] *= 1 + tuning.OPENING * opening
        denied, verb = heard.marked(DENIED), heard.marked(VERB)
        brand = heard.marked(PROPER | SUBJECT) & heard.having(self._is_brand) & ~heard.marked(LISTED)
        votes = self._vote(heard, denied + 2 * verb + 4 * brand)
        cells, rows = numbered(heard.passage[votes.occurrence] * len(self.labels) + votes.label)
        passage, label = np.divmod(cells, len(self.labels))
        entries = self._profiles.entries
        named, implication = entries.named[votes.entry], entries.implication[votes.entry]
        telling = named | (implication >= tuning.IMPLIED) & (
            entries.closeness[votes.entry] >= tuning.LEAST_IMPLYING
        )
        if len(odd := (denied | verb | brand)[votes.occurrence].nonzero()[0]):
            # A text is about what it misses. But a photo does not show it, nor does a list of things mean it.
            voters, thing = votes.occurrence[odd], self._things[votes.label[odd]] & (not self._is_codebook)
            votes.strength[odd[denied[voters] & (thing | heard.marked(PICTURED)[voters])]] = 0
            odd = odd[verb[voters] & thing | self._mistaken_brands(heard, voters, votes.label[odd], brand)]
        if self._senses:
            fitting = self._senses.fitting(heard, votes, rows, named, telling)
            fitting[odd] = False
            odd = (~fitting).nonzero()[0]
        votes.strength[odd] *= tuning.WRONG_SENSE
        telling[odd] = False

        amounts = votes.strength**tuning.VOTE_POWER
        totals = sums(rows, amounts, len(cells))
        values = totals / np.sqrt(heard.lengths)[passage]
        best = greatest_alike(passage, values)
        firm = values >= np.maximum(tuning.LEAST_SHARE_OF_BEST_TAG * best, self._least_values[label])
        firm &= totals - greatest(rows, amounts, len(cells)) >= self._least_votes[label]
        if not self._is_codebook:
            firm &= sums(rows, implication >= tuning.LEANING, len(cells)) > 0
        firm[rows[telling & (votes.strength > 0)]] = True
        return Scores(passage, label, values, firm, votes, rows, heard)

    def _mistaken_brands(self, heard: Occurrences, voters: Integers, labels: Integers, brand: Bools) -> Bools:
        mistaken: Bools = brand[voters]
        for vote in mistaken.nonzero()[0].tolist():
            mistaken[vote] = (
                heard.terms[heard.term[voters[vote]]] not in self.labels[labels[vote]].capitalised
            )
        return mistaken

    def pool_passages(
        self, text: Integers, mean: Floats, best: Floats, firm_share: Floats
    ) -> tuple[Floats, Bools]:
        return mean, (firm_share > 0) & (mean >= tuning.LEAST_SHARE_OF_SUBJECT * greatest_alike(text, mean))
