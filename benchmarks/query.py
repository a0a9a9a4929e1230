"""How `tagger query`, `stats` and `show` scale, as whole processes.

    python benchmarks/query.py [--items N] [--runs N]

The databases are those of databases.py.
"""

import statistics
import sys
from pathlib import Path

from databases import small_and_large

from measuring import TAGGER, Scratch, report

SMALL = 100
SPACY = [sys.executable, "-c", "import spacy; spacy.blank('en')"]
QUERIES = [
    "joy AND (beach OR lake)",
    "joy AND beach AND NOT dog",
    "joy OR beach OR lake",
    "joy AND beach AND dog",
    "beach AND lake AND dog",
    "joy AND (beach OR lake) AND NOT dog",
]
ATTRIBUTE_QUERIES = [
    "anger AND rating<=2",
    'anger AND rating<=2 AND date:2019-07 AND airline:"Blue Air"',
    "anger AND shop:S7 AND date>=2019-07-15",
    "shipped>=2020-06 AND price>50",
    "customer:u77",
]
#: The quickest count of the labels that SQL has: it reads one index.
COUNT = "SELECT concept_id, count(*) FROM labels GROUP BY concept_id"
SQL = [
    sys.executable,
    "-c",
    "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchall()",
]


def main() -> None:
    with small_and_large("Time `tagger query`, `stats` and `show`.", SMALL) as (small, large, runs):
        scratch = Scratch(large.parent)

        def compare(what: str, command: list[str], baseline: list[str], target: float) -> None:
            """In turns, so that a busy moment costs them alike. The first warms the disk's cache."""
            turns = [
                [scratch.measure(*each).seconds for each in (command, baseline)] for _ in range(runs + 1)
            ]
            taken, base = map(statistics.median, zip(*turns[1:], strict=True))
            report(what, f"{taken:.3f} s / {base:.3f} s", taken / base, at_most=target)

        def query(expression: str, database: Path) -> list[str]:
            return [*TAGGER, "query", expression, "--limit", "50", "--db", str(database)]

        for expression in QUERIES + ATTRIBUTE_QUERIES:
            compare(expression, query(expression, large), query(expression, small), 1.5)
        monthly = [*TAGGER, "stats", "--by", "month", "--db", str(large)]
        compare("stats --by month, against SQL's count", monthly, [*SQL, str(large), COUNT], 3)
        show = [*TAGGER, "show", str(large.with_name("rows.csv")), "--record", "1", "--db", str(large)]
        compare("query, against starting spaCy", query("joy", large), SPACY, 0.4)
        compare("show, against starting spaCy", show, SPACY, 0.4)


if __name__ == "__main__":
    main()
