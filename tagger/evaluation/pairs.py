"""Measures the proximity of word pairs against people's judgements."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tagger.counts.specs import open_sources
from tagger.evaluation.gold import WordPairs
from tagger.evaluation.metrics import correlations
from tagger.scoring.distances import count_pairs, plan_pairs, spell_pairs
from tagger.scoring.measures import proximity
from tagger.settings import Settings
from tagger.terms.extract import Extractor


def evaluate_pairs(
    gold: WordPairs, settings: Settings, on_plan: Callable[[int], object] = lambda requests: None
) -> dict[str, Any]:
    """A pair with an unknown word is not left out: it has proximity 0.

    `on_plan` is told how many requests a search engine needs, before any is sent.
    """
    source = open_sources(settings).pooled()
    extractor = Extractor(source.rules)
    if source.remote:
        on_plan(plan_pairs(source, extractor, gold.pairs))
    counts = count_pairs(source, spell_pairs(extractor, gold.pairs))
    proximities = proximity(settings.measure, counts, source.scale, settings.rho)
    return {
        "pairs": len(gold.pairs),
        "unknown_pairs": int(np.count_nonzero(np.minimum(counts.f_x, counts.f_y) == 0)),
        "correlation": correlations(gold.scores, proximities.tolist()),
    }
