"""A term's profile is its closeness to each label. It is worked out once, when the term is first met."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from typing import cast

import numpy as np

from tagger.counts.table import CountTable
from tagger.scoring.closeness import Closeness, Explanation
from tagger.scoring.profile_table import Entries, ProfileTable
from tagger.scoring.tuning import SHORTLIST
from tagger.terms.arrays import Integers, expand_ranges, places_in_runs
from tagger.terms.numbering import Numbering

#: Terms × groups. A common term meets most groups, so these bound the memory.
_CELLS_AT_ONCE = 4_000_000
_MOST_PROFILES = 300_000
#: One term costs about as much as forty do, so a loop over single texts works out common ones ahead.
_FEW, _AHEAD = 100, 400


class Profiles:
    def __init__(self, closeness: Closeness) -> None:
        self.closeness = closeness
        self._remote = any(source.remote for source, _ in closeness.blend)
        self._calls = 0
        self._forget()

    def _forget(self) -> None:
        self._table = ProfileTable(len(self.closeness.blend))
        self._explained: dict[int, Explanation] = {}
        self._loaded = False
        #: The numbering whose terms' places `_by_number` holds, with -1 for those not yet met.
        self._numbering: Numbering | None = None
        self._by_number: Integers

    @property
    def entries(self) -> Entries:
        return self._table.entries

    def gather(self, numbering: Numbering, numbers: Integers) -> tuple[Integers, Integers]:
        """These terms' entries, each after its term's place in `numbers`. Earlier ones may no longer hold."""
        if len(self._table.places) > _MOST_PROFILES:
            self._forget()
        if numbering is not self._numbering:
            self._numbering, self._by_number = numbering, np.zeros(0, np.int64)
        if (short := len(numbering) - len(self._by_number)) > 0:
            self._by_number = np.append(self._by_number, np.full(short + len(numbering), -1))
        places = self._by_number[numbers]
        if new := list(dict.fromkeys(numbers[places < 0].tolist())):
            terms = [numbering.texts[number] for number in new]
            missing = [term for term in terms if term not in self._table.places]
            if missing and self._load(len(missing)):
                return self.gather(numbering, numbers)
            if missing:
                self._work_out(missing)
            self._by_number[new] = list(map(self._table.places.__getitem__, terms))
            places = self._by_number[numbers]
        return expand_ranges(self._table.edges[places], self._table.edges[1:][places])

    def shortlist(self, terms: Sequence[str]) -> tuple[Integers, Integers]:
        """The nearest labels of each term, after its place."""
        numbering = Numbering()
        rows, entries = self.gather(numbering, np.array([numbering[term] for term in terms], np.int64))
        near = places_in_runs(rows) < SHORTLIST
        return rows[near], self.entries.label[entries[near]]

    def explain(self, terms: Sequence[str], entries: Integers) -> list[Explanation]:
        """For each term and its entry, the distance to the label and the hit counts behind it."""
        listed = entries.tolist()
        found = list(map(self._explained.get, listed))
        if all(found):
            return cast("list[Explanation]", found)
        asked = {entry: term for entry, term, known in zip(listed, terms, found, strict=True) if not known}
        new = np.array(list(asked), dtype=np.int64)
        named = self.entries.named[new]
        self._explained |= dict.fromkeys(new[named].tolist(), (0.0, ()))
        if len(new := new[~named]):
            counted = list(compress(asked.values(), (~named).tolist()))
            parts, firsts = self.entries.part[new], self.entries.first_joint[new]
            explained = self.closeness.explain(counted, parts, firsts, self._table.joints)
            self._explained.update(zip(new.tolist(), explained, strict=True))
        return list(map(self._explained.__getitem__, listed))

    @cached_property
    def _key(self) -> str:
        return self.closeness.key()

    def _load(self, missing: int) -> bool:
        """Take what earlier runs worked out, once this one has proved to be more than a small text.

        A search engine's counts change, so nothing is kept of them.
        """
        if self._loaded or (missing < _FEW and not self._calls) or self._remote:
            return False
        self._table.load(self._key)
        self._loaded, self._explained, self._numbering = True, {}, None
        return True

    def _work_out(self, terms: list[str]) -> None:
        self._calls += 1
        step = max(1, _CELLS_AT_ONCE // max(1, len(self.closeness.groups)))
        if not self._remote:
            counted = np.any([source.frequencies(terms) for source, _ in self.closeness.blend], axis=0)
            known = [
                is_counted or term in self.closeness.named
                for term, is_counted in zip(terms, counted.tolist(), strict=True)
            ]
            self._table.places.update(
                (term, 0) for term, is_known in zip(terms, known, strict=True) if not is_known
            )
            terms = list(compress(terms, known))
            if terms and self._calls > 1 and len(terms) < _FEW:
                ahead = (
                    term for term in self._commonest if term not in self._table.places and term not in terms
                )
                terms += list(islice(ahead, min(_AHEAD, step)))
        for start in range(0, len(terms), step):
            some = terms[start : start + step]
            self._table.add(some, *self.closeness.of(some))
        if self._loaded:
            self._table.save(self._key)

    @cached_property
    def _commonest(self) -> Iterator[str]:
        source = self.closeness.blend[0].source
        return iter(source.terms if isinstance(source, CountTable) else ())
