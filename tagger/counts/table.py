"""A count table on disk as a count source. Only the rows that are asked for are read."""

import hashlib
import json
import mmap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import zstandard

from tagger.counts.source import CountSource, Group, Pooled
from tagger.counts.table_format import (
    CHECKSUM_BYTES,
    FORMAT,
    LENGTH_BYTES,
    MAGIC,
    Pruning,
    Row,
    decode_row,
)
from tagger.errors import InputError
from tagger.pming import Bools, Floats, Scale
from tagger.terms.arrays import Integers, expand_ranges, numbered, run_starts, summed
from tagger.terms.rules import TermRules

#: Rows of common terms are long, so only so many are decoded at once.
_ROWS_AT_ONCE = 100
#: Opening a row takes as long as decoding so many of its bytes.
_ROW_COST = 1_500


class _Membership(NamedTuple):
    """The groups that each term is a seed of: `groups[starts[id]:starts[id + 1]]`."""

    starts: Integers
    groups: Integers
    seeds: Integers
    prunable_frequencies: Floats


class CountTable(CountSource):
    #: The bundled tables share their rules, which take longer to load than anything else in them.
    _rules_by_digest: ClassVar[dict[str, TermRules]] = {}

    def __init__(self, path: Path, *, name: str | None = None, verify: bool = True) -> None:
        self.path = path
        self.name = name or path.name
        self._decompressor = zstandard.ZstdDecompressor()
        self._memberships: dict[tuple[Group, ...], _Membership] = {}
        self._data = _map_file(path)
        with self._reading():
            body = len(self._data) - CHECKSUM_BYTES
            if verify and hashlib.sha256(memoryview(self._data)[:body]).digest() != self._data[body:]:
                raise ValueError("checksum")
            end = body - LENGTH_BYTES
            length = int.from_bytes(self._data[end:body], "little")
            self.header: dict[str, Any] = json.loads(self._data[end - length : end])
            if self.header["format"] > FORMAT:
                raise InputError(
                    path, "this count table is from a newer release of tagger; upgrade to use it"
                )
            self.pruning = Pruning(**self.header["pruning"]) if self.header["pruning"] else None
            self.language: str = self.header["language"]
            self._total = float(self.header["documents"])
            self._scale = Scale(float(self.header["mu1"]), float(self.header["mu2"]))

    def close(self) -> None:
        """Let go of the file. Nothing can be read afterwards."""
        self._data.close()

    @property
    def fingerprint(self) -> str:
        return self._data[-CHECKSUM_BYTES:][:12].hex()

    @property
    def rules(self) -> TermRules:
        return self._rules

    @cached_property
    def _rules(self) -> TermRules:
        with self._reading():
            key = self.header["rules"]
            if key not in self._rules_by_digest:
                self._rules_by_digest[key] = TermRules.from_json(json.loads(self._section("rules")))
        return self._rules_by_digest[key]

    @property
    def total(self) -> float:
        return self._total

    @property
    def scale(self) -> Scale:
        return self._scale

    @cached_property
    def terms(self) -> list[str]:
        """Every term, the commonest first. A term's place is its id."""
        with self._reading():
            return self._section("terms").decode().split("\n")

    @cached_property
    def term_frequencies(self) -> Floats:
        """f(x) by id, and a last 0 that the id -1 of an unknown term finds."""
        with self._reading():
            return np.append(np.frombuffer(self._section("frequencies"), "<u4", len(self.terms)), 0.0)

    def ids(self, terms: Sequence[str]) -> Integers:
        known = self._ids
        return np.array([known.get(term, -1) for term in terms], dtype=np.int64)

    def row(self, term_id: int) -> Row:
        start, stop = self._row_offsets[term_id : term_id + 2] if term_id >= 0 else (0, 0)
        try:
            return decode_row(self._data[start:stop], self._decompressor)
        except (ValueError, zstandard.ZstdError):
            raise self._damaged() from None

    def frequencies(self, terms: Sequence[str]) -> Floats:
        return self.term_frequencies[self.ids(terms)]

    def knows(self, term: str) -> bool:
        return term in self._ids

    def joint(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        ids = self.ids([term for pair in pairs for term in pair]).reshape(-1, 2)
        commoner, rarer = ids.min(axis=1), ids.max(axis=1)
        counts = np.where(self._prunable[commoner] & self._prunable[rarer], np.nan, 0.0)
        known = np.flatnonzero(commoner >= 0)
        known = known[np.argsort(rarer[known], kind="stable")]
        for places in np.split(known, run_starts(rarer[known]))[1:]:
            row = self.row(rarer[places[0]])
            found = np.searchsorted(row.partners, commoner[places])
            stored = np.append(row.partners, -1)[found] == commoner[places]
            counts[places[stored]] = row.counts[found[stored]]
        return np.where(commoner == rarer, self.term_frequencies[rarer], counts)

    def pooled(self, terms: Sequence[str], groups: Sequence[Group], wanted: Bools | None = None) -> Pooled:
        members, ids = self._membership(tuple(groups)), self.ids(terms)
        # A pair that may have been pruned starts at chance, and if it is stored it adds its excess.
        prunable = self._prunable_frequencies
        order = ids.argsort()
        found = [(np.zeros(0, np.int64), np.zeros(0))]
        for own, seeds, counts in self._meetings(numbered(ids[ids >= 0])[0], members.seeds):
            counts = counts - prunable[own] / self.total * prunable[seeds]
            pairs, places = expand_ranges(ids[order].searchsorted(own), ids[order].searchsorted(own, "right"))
            origin, entries = expand_ranges(members.starts[seeds[pairs]], members.starts[seeds[pairs] + 1])
            cells = order[places[origin]] * len(groups) + members.groups[entries]
            found.append(summed(cells, counts[pairs[origin]]))
        cells, excess = summed(*map(np.concatenate, zip(*found, strict=True))) if found[2:] else found[-1]
        return Pooled(cells, excess, prunable[ids] / self.total, members.prunable_frequencies)

    def _meetings(self, these: Integers, those: Integers) -> Iterator[tuple[Integers, Integers, Floats]]:
        """The stored pairs of two sets of ids, with their counts. Either side's rows hold them all."""
        offsets = self._row_offsets
        ours, theirs = ((offsets[ids + 1] - offsets[ids] + _ROW_COST).sum() for ids in (these, those))
        if theirs < ours:
            yield from ((this, that, counts) for that, this, counts in self._meetings(those, these))
            return
        wanted = np.zeros(len(self.terms), bool)
        wanted[those] = True
        for start in range(0, len(these), _ROWS_AT_ONCE):
            ids = these[start : start + _ROWS_AT_ONCE]
            rows = [self.row(term_id) for term_id in ids.tolist()]
            # A row leaves out the term itself, which may be on both sides.
            partners = np.concatenate([*(row.partners for row in rows), ids])
            counts = np.concatenate([*(row.counts for row in rows), self.term_frequencies[ids]])
            owners = np.append(ids.repeat([len(row.partners) for row in rows]), ids)
            met = wanted[partners].nonzero()[0]
            yield owners[met], partners[met], counts[met]

    def _membership(self, groups: tuple[Group, ...]) -> _Membership:
        if (known := self._memberships.get(groups)) is None:
            seeds = self.ids([seed for group in groups for seed in group])
            owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])[seeds >= 0]
            seeds = seeds[seeds >= 0]
            sizes = np.bincount(seeds, minlength=len(self.terms))
            known = self._memberships[groups] = _Membership(
                starts=np.append(0, sizes.cumsum()),
                groups=owners[np.argsort(seeds, kind="stable")],
                seeds=sizes.nonzero()[0],
                prunable_frequencies=np.bincount(
                    owners, self._prunable_frequencies[seeds], len(groups)
                ).astype(float),
            )
        return known

    @cached_property
    def _prunable(self) -> Bools:
        """By id, whether a term's pairs can have been pruned. An unknown term's cannot."""
        prunable = np.full(len(self.terms) + 1, bool(self.pruning))
        with self._reading():
            prunable[[*self.header.get("unpruned", []), -1]] = False
        return prunable

    @cached_property
    def _prunable_frequencies(self) -> Floats:
        return self.term_frequencies * self._prunable

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    @cached_property
    def _row_offsets(self) -> Integers:
        with self._reading():
            lengths = np.frombuffer(self._section("row_lengths"), "<u4", len(self.terms))
        return np.append(len(MAGIC), lengths).cumsum(dtype=np.int64)

    def _section(self, name: str) -> bytes:
        start, stop = self.header["sections"][name]
        return self._decompressor.decompress(self._data[start:stop])

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, zstandard.ZstdError):
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(self.path, "this count table is damaged; build it again")


def is_table(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _map_file(path: Path) -> mmap.mmap:
    try:
        if path.exists() and not path.is_file():
            raise InputError(path, "is not a file, so not a count table")
        if not is_table(path):
            raise InputError(path, "is not a count table; make one with `tagger counts build`")
        with path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from None
