"""Scores one vocabulary's labels from the terms that pictures show. docs/photos.md has the method."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from tagger.languages import DEFAULT
from tagger.model import Concept, Seen, Vocabulary
from tagger.scoring.links import Link, Linker, own_terms
from tagger.settings import Settings
from tagger.vision.model import Vectors
from tagger.vision.tact import is_barred
from tagger.vision.terms import Group
from tagger.vision.view import LEAST_PERSON, Eye, Odds, confidences

#: A label's own name counts in full, and so keeps its lead over its seeds and kinds.
KIND = 0.1
#: Any other term counts up to this much at distance 0, and nothing from the distance of chance on.
RELATED, CHANCE = 0.3, 0.7
#: A term that holds the name in passing, as "train station" does, counts as if it were this far.
IN_PASSING = 0.28
#: The value that scores 0.5.
TAG_MIDPOINT, EMOTION_MIDPOINT = 0.03, 0.1
#: By default a tag needs this much confidence in the terms that name it.
LEAST_NAMED = 0.045
#: What the things in a picture count toward its emotion, beside its moods.
THINGS_SHARE = 0.2
#: By default the best emotion is given if it leads the mean of the others so far; a second in a near tie.
LEAST_LEAD, NEAR_TIE = 0.115, 0.88
#: A storm or a quiet face is seldom meant grimly, so an emotion that is not pleasant needs more lead.
UNPLEASANT_CAUTION = 1.8
#: A label is pleasant if it is nearer to the first of these than to the second.
_CLEAR_MOODS = ("happy", "loving", "peaceful"), ("sad", "scary", "angry", "disgusting")
_MOST_EVIDENCE, _LEAST_SHARE_OF_STRONGEST = 3, 0.25


class Found(NamedTuple):
    """A label from pixels, with the terms that speak for it most."""

    concept: Concept
    score: float
    evidence: list[tuple[Seen, Link]]


class SeenScorer:
    def __init__(self, eye: Eye, vocabulary: Vocabulary, settings: Settings, *, remote: bool) -> None:
        linker = Linker(vocabulary, settings, remote=remote)
        self._concepts, self._settings = vocabulary.concepts, settings
        self._emotions = vocabulary.kind == "emotions"
        english = linker.english.concepts
        self._candidates = candidates = eye.candidates(own_terms(linker.english))
        moods = eye.moods if self._emotions else []
        self._texts = [*candidates.texts, *moods]
        self._groups = [*candidates.groups.tolist(), *[Group.MOODS] * len(moods)]
        self._names = [concept.name.lower() for concept in english]
        self._peoples = frozenset(DEFAULT.words("peoples"))
        barred = [
            is_barred(own)
            or is_barred(each)
            or (each.name.lower() in candidates.barred and not self._emotions)
            for own, each in zip(self._concepts, english, strict=True)
        ]
        links = [link for link in linker.links(self._texts) if not barred[link.concept]]
        self._links = {(link.term, link.concept): link for link in links}
        self._weights = self._matrix(links, [*map(self._weight, links)])
        self._naming = self._matrix(links, [*map(self._is_naming, links)])
        self._beasts = np.isin(self._groups, (Group.ANIMALS, Group.APES))
        # A label is an animal's if its own term is, or most of the terms that name it are.
        mostly = self._beasts @ self._naming > ~self._beasts @ self._naming
        self._animals = mostly | np.isin(self._names, np.array(self._texts)[self._beasts])
        pleasant, unpleasant = (np.isin(self._texts, each) @ self._weights for each in _CLEAR_MOODS)
        # More moods are unpleasant than pleasant, so one label for them all would lead on a blank picture.
        (blank,) = _leads(
            np.append(np.zeros(len(candidates.texts)), eye.even_moods[: len(moods)])[None] @ self._weights
        )
        self._least_leads = np.where(
            pleasant > unpleasant,
            LEAST_LEAD + blank.clip(max=0),
            LEAST_LEAD * UNPLEASANT_CAUTION + blank.clip(min=0),
        )

    def _matrix(self, links: list[Link], values: list[float]) -> csc_array:
        cells = [link.term for link in links], [link.concept for link in links]
        return csc_array((values, cells), (len(self._texts), len(self._concepts)), np.float32)

    def _is_naming(self, link: Link) -> float:
        return float(link.names and (link.head or self._groups[link.term] == Group.PEOPLE))

    def _weight(self, link: Link) -> float:
        text, group = self._texts[link.term].lower(), self._groups[link.term]
        if self._emotions:
            # Who is in a picture says nothing of its mood.
            silent = group == Group.PEOPLE or text in self._peoples
            return 0 if silent else link.score * (1 - THINGS_SHARE if group == Group.MOODS else THINGS_SHARE)
        if link.names and text == self._names[link.concept]:
            return 1
        if self._is_naming(link):
            return KIND
        return RELATED * max(0, 1 - (link.distance or IN_PASSING) / CHANCE) ** 2

    def score(self, odds: Odds) -> list[list[Found]]:
        """For each picture, its labels, best first."""
        shares = confidences(odds, self._candidates)
        if self._emotions:
            shares = np.concatenate([shares, odds.moods], axis=1)
        values, firm = self._values(shares)
        midpoint = EMOTION_MIDPOINT if self._emotions else TAG_MIDPOINT
        least, top = self._settings.min_score, self._settings.top
        values *= firm if least is None else 1
        best = np.argsort(-values, axis=1, kind="stable")[:, :top]
        values = np.take_along_axis(values, best, axis=1).astype(float)
        scores = (values / (values + midpoint)).round(4)
        rows, ranks = np.nonzero((scores > 0) & (scores >= (least or 0)))
        concepts = best[rows, ranks]
        found: list[list[Found]] = [[] for _ in shares]
        evidence = self._evidence(shares, rows, concepts)
        for row, concept, score in zip(
            rows.tolist(), concepts.tolist(), scores[rows, ranks].tolist(), strict=True
        ):
            found[row].append(Found(self._concepts[concept], score, evidence[row, concept]))
        return found

    def _values(self, shares: Vectors) -> tuple[Vectors, NDArray[np.bool_]]:
        """Pictures × concepts: the values, and which pass the default cut-offs."""
        values = shares @ self._weights
        if self._emotions:
            leading = values >= NEAR_TIE * values.max(axis=1, keepdims=True)
            return values, leading & (_leads(values) >= self._least_leads)
        # Under any cut-off an animal's label needs an animal seen, and beside a person one surely seen.
        beasts = (shares * self._beasts) @ self._naming
        people = shares[:, self._candidates.within(Group.PEOPLE)].sum(axis=1, keepdims=True)
        allowed = ~self._animals | (beasts > np.where(people >= LEAST_PERSON, LEAST_NAMED, 0))
        return values * allowed, shares @ self._naming >= LEAST_NAMED

    def _evidence(
        self, shares: Vectors, rows: NDArray[np.intp], concepts: NDArray[np.intp]
    ) -> dict[tuple[int, int], list[tuple[Seen, Link]]]:
        evidence = {}
        for concept in np.unique(concepts).tolist():
            column = slice(*self._weights.indptr[concept : concept + 2])
            terms, chosen = self._weights.indices[column], rows[concepts == concept]
            sure = shares[np.ix_(chosen, terms)]
            votes = sure * self._weights.data[column]
            strong = votes >= _LEAST_SHARE_OF_STRONGEST * votes.max(axis=1, keepdims=True)
            for row, places, share, vote in zip(chosen.tolist(), strong, sure, votes, strict=True):
                best = sorted(places.nonzero()[0].tolist(), key=vote.item, reverse=True)[:_MOST_EVIDENCE]
                evidence[row, concept] = [
                    (as_seen(self._texts[term], share.item(place)), self._links[term, concept])
                    for place in best
                    for term in [terms.item(place)]
                ]
        return evidence


def _leads(values: Vectors) -> Vectors:
    """How far each label is above the mean of the others."""
    leads: Vectors = values - (values.sum(axis=1, keepdims=True) - values) / max(1, values.shape[1] - 1)
    return leads


def as_seen(term: str, confidence: float) -> Seen:
    return Seen(term, max(round(confidence, 4), 0.0001))
