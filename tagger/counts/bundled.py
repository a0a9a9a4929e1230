"""The count tables inside the package, and how they blend. recipe/ makes them."""

from functools import cache

from tagger.counts.table import CountTable
from tagger.locations import TABLES
from tagger.terms.rules import TermRules

#: For each use, the weight of each table. A table per kind of text does better than one over all of them.
BLENDS = {
    "emotions": {"feelings": 1.0, "general": 0.3},
    "tags": {"general": 1.0},
    "pairs": {"general": 1.0},
}
TABLE_NAMES = ("general", "feelings")


@cache
def bundled_table(name: str) -> CountTable:
    # The installer has checked these files already.
    return CountTable(TABLES / f"{name}.counts", name=name, verify=False)


def english_rules() -> TermRules:
    return bundled_table("general").rules
