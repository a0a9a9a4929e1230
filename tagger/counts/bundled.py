"""The count tables inside the package. recipe/ makes them."""

from functools import cache

from tagger.counts.table import CountTable
from tagger.files.locations import TABLES
from tagger.languages import DEFAULT, LANGUAGES, language
from tagger.terms.rules import TermRules

TABLE_NAMES = tuple(name for each in LANGUAGES.values() for name in each.tables.values())


@cache
def bundled_table(name: str) -> CountTable:
    # The installer has checked these files already.
    return CountTable(TABLES / f"{name}.counts", name=name, verify=False)


@cache
def feeling_cues() -> frozenset[str]:
    """What the table of feelings counts beside ordinary terms."""
    table = bundled_table(DEFAULT.tables["emotions"])
    phrases, empty = table.rules.phrases, table.rules.stop_words
    return frozenset(
        [
            term
            for term in table.terms
            if (" " in term or term in empty or term == "!") and term not in phrases
        ]
    )


def bundled_rules(code: str) -> TermRules:
    """The rules of a language's bundled tables, or bare ones if it has none."""
    name = language(code).tables.get("tags")
    return bundled_table(name).rules if name else TermRules(language=code)
