"""How close terms are to labels, from the counts: group by group, then part by part, then label by label."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tagger.counts.pool import Weighted
from tagger.counts.source import CountSource, Group, Pooled
from tagger.model import HitCounts, digest
from tagger.pming import Bools, Floats, Pairs
from tagger.scoring.measures import beyond_chance, proximity
from tagger.scoring.profile_table import Entries
from tagger.scoring.targets import Target
from tagger.scoring.tuning import FEWEST_RIVALS, FRAGMENT, IMPLYING_PRIOR, WEIGHTED_TABLES, WORD_FLOOR, Tuning
from tagger.settings import Settings
from tagger.terms.arrays import Integers, expand_ranges, greatest, numbered, places_in_runs, run_starts, sums

#: A distance, and the hit counts behind it.
Explanation = tuple[float, tuple[HitCounts, ...]]
#: For some terms, the rows and the labels that are worth an engine's requests.
Shortlist = Callable[[Sequence[str]], tuple[Integers, Integers]]


class _Near(NamedTuple):
    """How close terms are to groups or parts, where that is not chance, in the order of the terms."""

    row: Integers
    column: Integers
    closeness: Floats
    implication: Floats


class _ByTerm(defaultdict[str, list[int]]):
    """The labels whose list of some kind holds each term."""

    def __init__(self, lists: Iterable[list[str]]) -> None:
        super().__init__(list)
        for label, terms in enumerate(lists):
            for term in dict.fromkeys(terms):
                self[term].append(label)

    def cells(self, terms: Sequence[str], width: int) -> Integers:
        found = [row * width + label for row, term in enumerate(terms) for label in self.get(term, ())]
        return np.array(found, np.int64)


class Closeness:
    def __init__(
        self,
        targets: Sequence[Target],
        groups: Sequence[Group],
        blend: Sequence[Weighted],
        tuning: Tuning,
        settings: Settings,
        shortlist: Shortlist | None = None,
    ) -> None:
        self.blend, self._tuning, self._settings, self._shortlist = blend, tuning, settings, shortlist
        self._shares = np.array([weight for _, weight in blend]) / sum(weight for _, weight in blend)
        self.label_count = len(targets)
        own = [(part, target.neighbours) for target in targets for part in target.parts]
        parts = [part + [neighbours] * len(part) * (neighbours >= 0) for part, neighbours in own]
        used = list(dict.fromkeys(group for part in parts for group in part))
        places = {group: place for place, group in enumerate(used)}
        self.groups = [groups[group] for group in used]
        self._part_labels = np.repeat(np.arange(len(targets)), [len(target.parts) for target in targets])
        self._part_sizes = np.array([*map(len, parts)], np.int64)
        self._part_starts = np.append(0, self._part_sizes.cumsum())
        self._part_groups = np.array([places[group] for part in parts for group in part], np.int64)
        # A term implies a label only through a part that has one group of the label's own.
        implying = np.zeros(len(self._part_groups), bool)
        implying[self._part_starts[:-1]] = [len(part) == 1 for part, _ in own]
        by_group = self._part_groups.argsort(kind="stable")
        #: Group n stands in the parts from `_use_starts[n]` to `_use_starts[n + 1]` of `_uses`.
        self._uses = np.arange(len(parts)).repeat(self._part_sizes)[by_group]
        self._implying = implying[by_group]
        self._use_starts = np.append(0, np.bincount(self._part_groups).cumsum())
        self._inferable = np.array([not target.sensitive for target in targets])
        self.named = _ByTerm(target.names for target in targets)
        self._excluded = _ByTerm(target.exclusions for target in targets)
        self._fragments = _ByTerm(target.fragments for target in targets)
        self._group_frequencies: dict[str, Floats] = {}

    def key(self) -> str:
        """All that decides the result."""
        counts = [(source.fingerprint, source.rules.language, weight) for source, weight in self.blend]
        arrays = self._part_labels, self._part_sizes, self._part_groups, self._implying, self._inferable
        method = (
            self._tuning,
            self._settings.measure,
            self._settings.rho,
            FRAGMENT,
            IMPLYING_PRIOR,
            WORD_FLOOR,
            WEIGHTED_TABLES,
        )
        lists = self.named, self._excluded, self._fragments
        return digest(counts, self.groups, [each.tolist() for each in arrays], lists, repr(method))

    def of(self, terms: Sequence[str]) -> tuple[Integers, Entries, Floats]:
        """How many entries each term has; the entries; and for each source, the counts with their groups."""
        pooled = [
            source.pooled(
                terms, self._groups_for(source), self._wanted(source, terms) if source.remote else None
            )
            for source, _ in self.blend
        ]
        near = self._to_parts(self._to_groups(terms, pooled))
        names = self.named.cells(terms, self.label_count)
        cells = np.concatenate([names, near.row * self.label_count + self._part_labels[near.column]])
        values, implication = (np.append(np.zeros(len(names)), each) for each in near[2:])
        parts = np.append(np.zeros_like(names), near.column)
        # A label's best part counts.
        order = np.lexsort((-values, cells))
        best = order[run_starts(cells[order])]
        named = np.isin(cells[best], names)
        values = self._weighed(terms, cells[best], values[best], named)

        rows, labels = np.divmod(cells[best], self.label_count)
        kept = (abs(values) > self._tuning.least_closeness).nonzero()[0]
        kept = kept[np.lexsort((-values[kept], rows[kept]))]
        kept = kept[
            (places_in_runs(rows[kept]) < self._tuning.most_labels) | named[kept] | (values[kept] < 0)
        ]
        rows, parts, sizes = rows[kept], parts[best[kept]], self._part_sizes[parts[best[kept]]]
        owners, places = expand_ranges(self._part_starts[parts], self._part_starts[parts + 1])
        joints = np.transpose([each.at(rows[owners], self._part_groups[places]) for each in pooled])
        entries = Entries(
            labels[kept], values[kept], named[kept], implication[best[kept]], parts, sizes.cumsum() - sizes
        )
        return np.bincount(rows, minlength=len(terms)), entries, joints

    def _to_groups(self, terms: Sequence[str], pooled: list[Pooled]) -> _Near:
        found = []
        for (source, _), share, counts in zip(self.blend, self._shares, pooled, strict=True):
            # An engine is not asked for every pair, so its zeros may mean nothing.
            signed = self._tuning.shortfall and not source.remote
            cells = np.arange(len(terms) * len(self.groups)) if signed else counts.cells
            rows, groups = np.divmod(cells, len(self.groups))
            f_x, f_y = source.frequencies(terms)[rows], self._frequencies(source, groups)
            joint, chance = counts.at(rows, groups) if signed else counts.listed(), f_x * f_y / source.total
            telling = ((chance > 0) if signed else (joint > 1.001 * chance)).nonzero()[0]
            f_x, joint = f_x[telling], joint[telling]
            pairs = self._shrunk(source, f_x, f_y[telling], joint)
            near = self._proximity(source, pairs)
            near = beyond_chance(self._settings.measure, near, pairs, source.scale, self._settings.rho)
            # Any lower, and a geometric mean could not take it.
            near = np.maximum(near, -WORD_FLOOR if signed else 0)
            rarity = 1 - np.log(np.maximum(pairs.f_x, 1)) / np.log(source.total + 1)
            implication = np.minimum(joint, f_x) / (f_x + IMPLYING_PRIOR)
            found.append((cells[telling], share * near * rarity**self._tuning.rarity, implication))
        every, closeness, implication = map(np.concatenate, zip(*found, strict=True))
        cells, slots = numbered(every)
        rows, groups = np.divmod(cells, len(self.groups))
        return _Near(
            rows, groups, sums(slots, closeness, len(cells)), greatest(slots, implication, len(cells))
        )

    def _to_parts(self, near: _Near) -> _Near:
        """The geometric mean over a part's groups, with chance at `WORD_FLOOR`."""
        owners, places = expand_ranges(self._use_starts[near.column], self._use_starts[near.column + 1])
        cells, slots = numbered(near.row[owners] * len(self._part_sizes) + self._uses[places])
        rows, parts = np.divmod(cells, len(self._part_sizes))
        sizes, odds = self._part_sizes[parts], (1 - WORD_FLOOR) / WORD_FLOOR
        closeness = np.expm1(sums(slots, np.log1p(odds * near.closeness)[owners], len(cells)) / sizes) / odds
        return _Near(
            rows, parts, closeness, sums(slots, near.implication[owners] * self._implying[places], len(cells))
        )

    def _weighed(self, terms: Sequence[str], cells: Integers, values: Floats, named: Bools) -> Floats:
        """What is left of each closeness beside the vocabulary's lists and the other labels."""
        tuning, width = self._tuning, self.label_count
        rows, labels = np.divmod(cells, width)
        values = values * (self._inferable[labels] & ~np.isin(cells, self._excluded.cells(terms, width)))
        values[np.isin(cells, self._fragments.cells(terms, width))] *= FRAGMENT
        if tuning.commonplace and width >= FEWEST_RIVALS:
            order = np.lexsort((-values, rows))
            median = order[places_in_runs(rows) == width // 2]
            values = np.maximum(0, values - sums(rows[median], values[median], len(terms))[rows])
        if tuning.exclusive:
            values[(values > 0) & (sums(rows, named, len(terms))[rows] > 0)] = 0
        # Rounded, so that a score cannot depend on which terms were worked out together.
        return np.where(named, tuning.naming, np.minimum(values, tuning.ceiling)).round(6)

    def explain(
        self, terms: list[str], parts: Integers, first_joints: Integers, joints: Floats
    ) -> list[Explanation]:
        """For each term and a part of a label, the distance and the hit counts behind it."""
        owners, places = expand_ranges(self._part_starts[parts], self._part_starts[parts + 1])
        groups = self._part_groups[places]
        joints = joints[first_joints[owners] + places_in_runs(owners)]
        counts: list[list[HitCounts]] = [[] for _ in terms]
        blended = np.zeros(len(owners))
        for (source, _), share, f_xy in zip(self.blend, self._shares, joints.T, strict=True):
            seeds, name, total = self._groups_for(source), source.name, float(source.total)
            f_x, f_y = source.frequencies(terms)[owners], self._frequencies(source, groups)
            near = self._proximity(source, self._shrunk(source, f_x, f_y, f_xy))
            blended += share * near
            columns = owners, groups, f_x, f_y, f_xy.round(2), (1 - near).round(4)
            for owner, group, x, y, xy, distance in zip(*(each.tolist() for each in columns), strict=True):
                counts[owner].append(HitCounts(name, _shown(seeds[group]), x, y, xy, total, distance))
        logs = np.log(np.maximum(blended, 1e-9))
        distances = 1 - np.exp(np.bincount(owners, logs) / np.bincount(owners))
        return list(
            zip(distances.round(4).tolist(), (tuple(dict.fromkeys(each)) for each in counts), strict=True)
        )

    def needs(self, source: CountSource, terms: Sequence[str]) -> tuple[list[str], list[tuple[str, str]]]:
        """The terms and pairs that these terms would ask of a source."""
        groups = self._groups_for(source)
        rows, columns = np.nonzero(self._wanted(source, terms))
        cells = zip(rows.tolist(), columns.tolist(), strict=True)
        pairs = [(terms[row], seed) for row, column in cells for seed in groups[column]]
        return [*terms, *(seed for column in np.unique(columns).tolist() for seed in groups[column])], pairs

    def unknown_labels(self) -> list[int]:
        """The labels that no term can be close to, since the local counts know none of their parts."""
        known = np.zeros(len(self.groups), bool)
        for source, _ in self.blend:
            known |= True if source.remote else self._frequencies(source, np.arange(len(known))) > 0
        whole_parts = np.logical_and.reduceat(known[self._part_groups], self._part_starts[:-1])
        return sorted(set(range(self.label_count)) - set(self._part_labels[whole_parts].tolist()))

    def _shrunk(self, source: CountSource, f_x: Floats, f_y: Floats, f_xy: Floats) -> Pairs:
        f_y = np.minimum(f_y, source.total)
        chance, k = f_x * f_y / source.total, self._tuning.shrinkage * WEIGHTED_TABLES.get(source.name, 1)
        return Pairs(f_x, f_y, chance * (f_xy + k) / (chance + k), source.total)

    def _proximity(self, source: CountSource, pairs: Pairs) -> Floats:
        return proximity(self._settings.measure, pairs, source.scale, self._settings.rho)

    def _groups_for(self, source: CountSource) -> list[Group]:
        return [group[: source.seed_limit] for group in self.groups] if source.seed_limit else self.groups

    def _frequencies(self, source: CountSource, places: Integers) -> Floats:
        """f(Y) of these groups. An engine is asked for no others."""
        if (known := self._group_frequencies.get(source.fingerprint)) is None:
            known = self._group_frequencies[source.fingerprint] = np.full(len(self.groups), np.nan)
        if missing := sorted(set(places[np.isnan(known[places])].tolist())):
            groups = self._groups_for(source)
            counts = source.frequencies([seed for place in missing for seed in groups[place]])
            owners = np.repeat(np.arange(len(missing)), [len(groups[place]) for place in missing])
            known[missing] = sums(owners, counts, len(missing))
        return known[places]

    def _wanted(self, source: CountSource, terms: Sequence[str]) -> Bools:
        """Terms × groups: the pooled counts that are worth their requests."""
        labels = np.ones((len(terms), self.label_count), bool)
        if source.seed_limit and self._shortlist:
            labels[:] = False
            labels[self._shortlist(terms)] = True
        rows, places = np.nonzero((labels & self._inferable)[:, self._part_labels.repeat(self._part_sizes)])
        wanted = np.zeros((len(terms), len(self.groups)), bool)
        wanted[rows, self._part_groups[places]] = True
        return wanted


def _shown(seeds: Group) -> str:
    return ", ".join(seeds[:3]) + (f" and {len(seeds) - 3} more" if len(seeds) > 3 else "")
