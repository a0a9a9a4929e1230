"""Many matches as an array of truths by item id. Counting needs no order, and ranking is most of a search."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from tagger.store.query.ranking import AllBut, AllOf, AnyOf, Matches, Rows


def mask(matches: Matches, size: int) -> NDArray[np.bool_]:
    if isinstance(matches, AllBut):
        return mask(matches.everything, size) & ~mask(matches.part, size)
    if isinstance(matches, AllOf | AnyOf):
        join = np.logical_and if isinstance(matches, AllOf) else np.logical_or
        return reduce(join, (mask(part, size) for part in matches.parts))
    assert isinstance(matches, Rows)
    sql = f"SELECT coalesce(group_concat(item_id), '') FROM ({matches.select})"
    found = np.zeros(size, bool)
    found[np.fromstring(matches.db.execute(sql, matches.values).fetchone()[0], np.int64, sep=",")] = True
    return found
