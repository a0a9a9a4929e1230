"""A table that was counted under other term rules than the input is read with."""

from collections.abc import Sequence

from tagger.counts.source import CountSource, Group, Pooled
from tagger.counts.table import CountTable
from tagger.pming import Bools, Floats, Scale
from tagger.terms.rules import TermRules


class Respelled(CountSource):
    """Lets tables with different rules blend: each term is looked up as this table spells it."""

    def __init__(self, table: CountTable, lead: CountSource) -> None:
        self.name = table.name
        self._table, self._lead = table, lead

    @property
    def fingerprint(self) -> str:
        return self._table.fingerprint

    @property
    def rules(self) -> TermRules:
        return self._lead.rules

    @property
    def total(self) -> float:
        return self._table.total

    @property
    def scale(self) -> Scale:
        return self._table.scale

    def frequencies(self, terms: Sequence[str]) -> Floats:
        return self._table.frequencies([*map(self._respell, terms)])

    def joint(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return self._table.joint([(self._respell(x), self._respell(y)) for x, y in pairs])

    def pooled(self, terms: Sequence[str], groups: Sequence[Group], wanted: Bools | None = None) -> Pooled:
        respelled = [tuple(map(self._respell, group)) for group in groups]
        return self._table.pooled([*map(self._respell, terms)], respelled)

    def _respell(self, term: str) -> str:
        theirs = self._table.rules
        bare = term.removeprefix(self.rules.negation_mark)
        words = " ".join(theirs.forms.get(word, word) for word in bare.split(" "))
        return words if bare == term else theirs.negation_mark + words
