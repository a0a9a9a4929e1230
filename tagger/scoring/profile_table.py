"""The profiles that have been worked out: as growing arrays, and in the cache folder between runs."""

import io
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from tagger.files.cache import load_bytes, save_bytes
from tagger.pming import Bools, Floats
from tagger.terms.arrays import Integers

#: Fewer profiles are worked out sooner than they are loaded.
_FEWEST_SAVED = 2_000


class Entries(NamedTuple):
    """The labels that terms are close to, with a row in each array for every (term, label)."""

    label: Integers
    #: Proximity beyond chance, at most 1. Only for emotions can it be below 0.
    closeness: Floats
    named: Bools
    #: The largest share of the term's documents that hold the label too.
    implication: Floats
    #: The label's best part, and from `first_joint` on in `ProfileTable.joints`, the counts with its groups.
    part: Integers
    first_joint: Integers


class ProfileTable:
    """The term at place n has the entries from `edges[n]` to `edges[n + 1]`. Place 0 has none."""

    def __init__(self, sources: int) -> None:
        self.places: dict[str, int] = {}
        types = np.int32, float, bool, np.float32, np.int32, np.int32
        self._arrays: list[Any] = [
            np.zeros(2, np.int64),
            np.zeros((0, sources)),
            *(np.zeros(0, t) for t in types),
        ]
        self._sizes = list(map(len, self._arrays))
        self._saved = self._loaded = 0
        self._show()

    def add(self, terms: Sequence[str], sizes: Integers, entries: Entries, joints: Floats) -> None:
        self.places.update(zip(terms, count(len(self.edges) - 1)))
        entries = entries._replace(first_joint=entries.first_joint + len(self.joints))
        for which, new in enumerate((self.edges[-1] + sizes.cumsum(), joints, *entries)):
            array, size = self._arrays[which], self._sizes[which]
            if size + len(new) > len(array):
                # Room to spare, or each text of a loop would copy everything.
                self._arrays[which] = np.empty((2 * (size + len(new)), *array.shape[1:]), array.dtype)
                self._arrays[which][:size] = array[:size]
            self._arrays[which][size : size + len(new)] = new
            self._sizes[which] += len(new)
        self._show()

    def save(self, key: str) -> None:
        """Each time that what is new has grown by half. Words that the counts lack are not saved."""
        if len(self.edges) - self._saved >= max(_FEWEST_SAVED, (self._saved - self._loaded) / 2):
            terms = "\n".join(term for term, place in self.places.items() if place).encode()
            np.savez(
                file := io.BytesIO(), np.frombuffer(terms, np.uint8), self.edges, self.joints, *self.entries
            )
            save_bytes("profiles", key, file.getvalue())
            self._saved = len(self.edges)

    def load(self, key: str) -> None:
        if data := load_bytes("profiles", key):
            terms, *self._arrays = np.load(io.BytesIO(data)).values()
            self.places = dict(zip(terms.tobytes().decode().split("\n"), count(1)))
            self._sizes, self._saved = list(map(len, self._arrays)), len(self._arrays[0])
            self._loaded = self._saved
            self._show()

    def _show(self) -> None:
        edges, joints, *entries = (
            array[:size] for array, size in zip(self._arrays, self._sizes, strict=True)
        )
        self.edges: Integers = edges
        self.joints: Floats = joints
        self.entries = Entries(*entries)
