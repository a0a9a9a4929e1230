"""Every tuned constant, with its reason. docs/accuracy.md says what they were tuned on."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from tagger.terms import marks


class Step(StrEnum):
    """What `make_labeller(..., without=...)` can leave out, to measure what it adds."""

    BORROWED_SEEDS = "borrowed seeds and WordNet's kinds"
    CODEBOOK = "a codebook's separate seeds and neighbours"
    FEELING_SEEDS = "the words for each feeling"
    SHRINKAGE = "shrinking rare pairs"
    RARITY = "weighting terms by rarity"
    SHORTFALL = "terms that speak against an emotion"
    FEELING_CUES = "feeling cues"
    WITHHELD_PLEASURE = "the rule for pleasure denied, wished for or conceded"
    NEGATED_NAMES = "the rule for a negated emotion"
    PEOPLE = "the rule for groups and relatives"
    MOCKERY = "the rule for thanks and praise in a complaint"
    LOSS = "the rule for loss"


class Tuning(NamedTuple):
    """How one kind of vocabulary turns counts into closeness, and closeness into scores."""

    #: Rare pairs shrink toward chance, as if this many more chance meetings had been seen.
    shrinkage: float
    #: A term votes only for so many labels, and only above this closeness: the rest is noise.
    least_closeness: float
    most_labels: int
    #: How much less a common term counts than a rare one; 0 for no less.
    rarity: float
    #: A term said n times weighs 1 + this × ln n.
    repetition: float
    #: The pooled value that scores 0.5.
    midpoint: float
    #: What each mark of a term multiplies its weight by.
    mark_weights: Mapping[int, float]
    #: The closeness of a term that names a label, and the most that any other can have.
    naming: float = 1.0
    ceiling: float = 1.0
    #: A term that names a label speaks for no other.
    exclusive: bool = False
    #: Terms that are farther than chance lower a value: by e to the power of this × their mean shortfall.
    shortfall: float = 0.0
    #: Each term gives up its median closeness to the labels.
    commonplace: bool = False

    def without(self, steps: Collection[Step]) -> "Tuning":
        return self._replace(
            shortfall=0 if Step.SHORTFALL in steps else self.shortfall,
            shrinkage=1e-6 if Step.SHRINKAGE in steps else self.shrinkage,
            rarity=0 if Step.RARITY in steps else self.rarity,
            mark_weights={**self.mark_weights, **({marks.CUE: 0} if Step.FEELING_CUES in steps else {})},
        )


class Temper(NamedTuple):
    """How readily one emotion is given."""

    #: What its votes are multiplied by.
    scale: float = 0.72
    #: The value that it needs by default.
    least_value: float = 0.072
    #: What a term in a question keeps of its vote.
    questioned: float = 0.31


_EMOTION_MARKS = {marks.NAME: 0, marks.PROPER: 0.68, marks.LISTED: 0.7, marks.IN_PHRASE: 0.8, marks.CUE: 0.76}
_TAG_MARKS = {marks.NAME: 0, marks.CUE: 0, marks.PROPER: 0.9, marks.IN_PHRASE: 0.9}
# fmt: off
EMOTIONS = Tuning(shrinkage=10, least_closeness=0.008, most_labels=12, rarity=0.45, repetition=0.3,
                  midpoint=0.12, mark_weights=_EMOTION_MARKS, naming=0.56, ceiling=0.35, exclusive=True,
                  shortfall=12.0)
TAGS = Tuning(shrinkage=1, least_closeness=0.04, most_labels=12, rarity=0.6, repetition=0.2,
              midpoint=0.25, mark_weights=_TAG_MARKS, commonplace=True)
# fmt: on

#: By a bundled table's name, how many times as much it shrinks: each of its texts counts many times.
WEIGHTED_TABLES = {"feelings": 3.8}

# Terms and labels
#: What a person wrote about a photo weighs more than what its file happens to be called.
FIELD_WEIGHTS = {"keyword": 1.2, "branch": 0.8, "name": 0.6, "person": 0.0}
CHUNK_HEAD_WEIGHT = 1.15  # a noun chunk is about its head
SEEDS_THAT_SETTLE_SENSE = 3  # with so many, a label has said what it means, and its parents are not asked
MOST_SIBLINGS = 40  # enough to show what a branch is about
WORD_FLOOR = 0.3  # chance with one word of a name weakens the name's geometric mean, and does not erase it
SHORTLIST = (
    3  # a count that costs a request is fetched only for a term's nearest labels in the bundled tables
)
LARGE_VOCABULARY = 12  # up to this size, every label is worth its requests
IMPLYING_PRIOR = 2  # one meeting could be chance, so a term needs a few before it implies anything
MOST_EVIDENCE, LEAST_SHARE_OF_STRONGEST = 5, 0.35  # further or weaker terms explain little

# Emotions
LENGTH_EXPONENT = 0.18  # a longer passage gathers more votes by chance
SPARE_TERMS = 2  # added to a passage's length, so that a fragment's one weak word gives no emotion
#: By an emotion's name in lexicons/english/feelings.txt. Any other has the plain `Temper`, unless pleasant.
TEMPERS = {
    # Complaints are put in milder words than other feelings.
    "anger": Temper(scale=1.0, least_value=0.051),
    "disgust": Temper(scale=0.86, least_value=0.042),
    # Many a plain word, such as "lock", leans to fear.
    "fear": Temper(scale=0.9, least_value=0.06),
    # The commonest emotion cannot be far above chance with any word.
    "joy": Temper(scale=1.34, least_value=0.0555),
    "positive": Temper(scale=1.34, least_value=0.065),
    "negative": Temper(scale=1.0, least_value=0.057),
    # Few plain words lean to sadness.
    "sadness": Temper(scale=0.8, least_value=0.04),
    # Surprise is often put as a question, and most questions show none.
    "surprise": Temper(scale=0.66, least_value=0.054, questioned=1.0),
}
OTHER_PLEASURE = Temper(scale=0.95, least_value=0.068)
CONCEDED_PLEASURE = 0.26  # what a pleasure keeps before "but"
BESIDE_DENIAL = 0.25  # what "spiders" keeps of its vote for fear beside "not afraid"
#: Thanks and praise are mockery where the other words' anger has this value, and this multiple of their joy.
LEAST_COMPLAINT, COMPLAINT_LEAD = 0.045, 0.8
MERE_POLITENESS = 0.12  # beside a question, thanks and praise count only where joy has more than this value
BESIDE_LOSS = 0.5  # beside a loss, a pleasant emotion gets at most this share of the strongest other one
#: A pleasant emotion loses this share of the strongest other one, but keeps this share of itself.
GIVING_WAY, LEAST_KEPT = 0.5, 0.3
BACKING = 0.5  # what other unpleasant emotions count toward the cut-off of the best, as squares
BESIDE_GROUP = 1.4  # an emotion wrongly put on a group of people hurts, so naming one needs a higher value
LEAST_SHARE_OF_BEST_EMOTION = 0.72  # a second emotion is given only if it comes close
LEAST_SHARE_OF_TEXT = (
    0.2  # one passage does not set a long text's mood: this share of it must show an emotion
)
LEAST_SHARE_OF_MAIN = 0.7  # and that emotion needs this share of the best

# Tags
#: A codebook sorts what texts are about. It has at most so many labels, and less than this share are things.
LARGEST_CODEBOOK, MOSTLY_THINGS = 100, 0.8
MOST_SEPARATE_SEEDS = 30  # a code's seeds count one by one, unless they are so many that some would be noise
#: A topic without seeds gets so many neighbours, of those with this count. They rank by closeness × count to
#: this power, since a common word brings more texts.
NEIGHBOURS, LEAST_NEIGHBOUR_FREQUENCY, NEIGHBOUR_USE = 200, 100, 0.1
#: More terms come near one of several seeds by accident, and fewer near both a topic and its neighbours.
SEPARATE_CAUTION, NEIGHBOUR_CAUTION = 1.8, 0.45
#: A text opens with its subject: a term there weighs this much more, fading over so many characters.
OPENING, OPENING_LENGTH = 0.1, 50
FEWEST_RIVALS = 4  # with fewer labels, a term may rightly be close to most of them
FRAGMENT = 0.25  # what "flight" keeps of its closeness to a label with the seed "flight attendant"
VOTE_POWER = 2.0  # a few close terms outweigh many loose ones
IMPLIED = 0.55  # the share of a term's documents that must hold a label for the term to imply it
LEANING = 0.2  # a topic needs one term with this share, or "day" and "great" add up to Father's Day
LEAST_IMPLYING = 0.25  # most documents hold some seed of a very broad label, so the term must also be close
#: A topic that no term names or implies needs this value, this sum of votes beyond its strongest term,
#: and this share of the best value.
LEAST_TOPIC_VALUE, LEAST_TOPIC_VOTES, LEAST_SHARE_OF_BEST_TAG = 0.09, 0.15, 0.6
USUAL_LABEL_COUNT, LEAST_CAUTION = 300, 0.5  # the more labels there are, the more come close by accident
LEAST_SHARE_OF_SUBJECT = 0.4  # a long text mentions much in passing, so a label needs this share of the best
WRONG_SENSE = 0.3  # a vote in another sense still ranks, since the sense may be misjudged
SETTLED_SENSE = (
    0.13  # the closeness to a label's context that the rest of a passage needs to settle the sense
)
USUAL_SENSE = 0.12  # a word this close to the context by itself has that sense, unless the rest disagrees
DISAGREEING = (
    0.25  # the rest disagrees when its closeness to the word, though not to the context, sums to this
)

# Search by meaning
COUNT_DOUBT = 0.9  # of a count c, only (√c − this)² is trusted: about the low end of its 95% Poisson interval
EVERYDAY = 1 / 20_000  # a bundled term is offered only if this share of the everyday texts holds it
FARTHEST_MEANT = 0.55  # a label that a query's word does not name is meant only up to this distance
CLUSTER_REACH = 0.8  # clusters stop merging at this mean cosine distance between their terms' neighbourhoods
CHAIN_BRANCHES = 40  # a step goes only to so many of a term's nearest terms
CHAIN_STEEPNESS = 5  # a step costs its distance to this power, so that two plain steps beat one leap
CHAIN_TOLL = 0.035  # what every step costs besides, which keeps chains short
UNRELATED, SAME = 0.7, 0.2  # terms count as alike from nothing at the first distance to wholly at the second
LABELS_SHARE = 0.4  # labels speak for a whole item, but are coarser than its terms
LEAST_SIMILARITY = 0.05  # below this, two items have next to nothing in common
