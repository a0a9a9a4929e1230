"""A codebook sorts what texts are about. Its few labels repay more care than a long list of things."""

from collections.abc import Sequence

import numpy as np

from tagger.counts.bundled import bundled_table
from tagger.counts.pool import Weighted
from tagger.counts.source import Group
from tagger.languages import DEFAULT
from tagger.scoring import tuning
from tagger.scoring.closeness import Closeness
from tagger.scoring.targets import Target, Targets
from tagger.settings import Settings

_TERMS_AT_ONCE = 8_000


def is_codebook(labels: Sequence[Target]) -> bool:
    things = sum(target.thing for target in labels)
    return len(labels) <= tuning.LARGEST_CODEBOOK and things < tuning.MOSTLY_THINGS * len(labels)


def refined(targets: Targets, blend: Sequence[Weighted], settings: Settings) -> Targets:
    """The same, with more ways to be near each label. They are not worth a search engine's requests."""
    if not is_codebook(targets.labels) or any(source.remote for source, _ in blend):
        return targets
    places = {group: place for place, group in enumerate(targets.groups)}

    def place_of(group: Group) -> int:
        return places.setdefault(group, len(places))

    labels = []
    for target, neighbours in zip(targets.labels, _neighbours(targets, blend, settings), strict=True):
        if target.seeded and len(seeds := targets.groups[target.parts[0][0]]) <= tuning.MOST_SEPARATE_SEEDS:
            # In a sum, "call" would drown "on hold".
            parts = [*([place_of((seed,))] for seed in seeds), *target.parts[1:]]
            target = target._replace(parts=parts, caution=tuning.SEPARATE_CAUTION)
        if neighbours:
            target = target._replace(neighbours=place_of(neighbours), caution=tuning.NEIGHBOUR_CAUTION)
        labels.append(target)
    return targets._replace(groups=list(places), labels=labels)


def _neighbours(targets: Targets, blend: Sequence[Weighted], settings: Settings) -> list[Group]:
    """For a topic without seeds, the common terms that are nearer to it than to most other labels."""
    wanted = [not (target.seeded or target.thing or target.sensitive) for target in targets.labels]
    table = bundled_table(DEFAULT.tables["tags"])
    # A user's own counts say best what a topic means, and neighbours would blur that.
    if [source for source, _ in blend] != [table] or not any(wanted) or len(wanted) < tuning.FEWEST_RIVALS:
        return [()] * len(wanted)
    common = table.terms[: np.count_nonzero(table.term_frequencies >= tuning.LEAST_NEIGHBOUR_FREQUENCY)]
    unnamed = [target._replace(names=[]) for target in targets.labels]
    closeness = Closeness(unnamed, targets.groups, blend, tuning.TAGS, settings)
    worth = np.zeros((len(wanted), len(common)))
    for start in range(0, len(common), _TERMS_AT_ONCE):
        sizes, entries, _ = closeness.of(common[start : start + _TERMS_AT_ONCE])
        terms = start + np.arange(len(sizes)).repeat(sizes)
        worth[entries.label, terms] = (
            entries.closeness * table.term_frequencies[terms] ** tuning.NEIGHBOUR_USE
        )
    best = np.argsort(-worth, kind="stable")[:, : tuning.NEIGHBOURS].tolist()
    return [
        tuple(common[term] for term in terms if row[term]) if is_wanted else ()
        for terms, row, is_wanted in zip(best, worth, wanted, strict=True)
    ]
