"""Chooses the feeling cues: word pairs that the labelled texts use more with some emotions than others."""

from collections.abc import Iterable
from itertools import compress, pairwise

import numpy as np

from recipe.lessons import Lesson
from tagger.languages import DEFAULT
from tagger.terms import words as role
from tagger.terms.extract import Extractor
from tagger.terms.words import WordReader

#: A question mark is not among them: most questions show no feeling.
_LONE = frozenset({"!", "what", "how"})
_LEAST_USES = 5
#: The log-likelihood ratio against the corpus's own mix of emotions.
_LEAST_SURPRISE = 6.0
_UNFIT = role.PUNCTUATION | role.NUMBER | role.PICTURE | role.CONTRAST


def choose_cues(lessons: Iterable[Lesson], extractor: Extractor) -> frozenset[str]:
    reader = WordReader(extractor.rules)
    groups = {extractor.spell(entry) for entry in DEFAULT.words("groups") + DEFAULT.words("relations")}
    uses: dict[str, list[list[float]]] = {}
    for text, shares, _ in lessons:
        pairs = {
            f"{first.term} {second.term}"
            for first, second in pairwise(reader.words(text))
            if "and" not in (first.term, second.term)
            if not (first.roles | second.roles) & _UNFIT and groups.isdisjoint((first.term, second.term))
        }
        for pair in pairs:
            uses.setdefault(pair, []).append(shares)
    common = sorted(pair for pair, found in uses.items() if len(found) >= _LEAST_USES)
    seen = np.array([np.sum(uses[pair], axis=0) for pair in common]) + 1e-9
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0) / seen.sum())
    surprise = 2 * (seen * np.log(seen / expected)).sum(axis=1)
    telling = set(compress(common, surprise >= _LEAST_SURPRISE))
    return _LONE | (telling - extractor.rules.phrases.keys() - groups)
