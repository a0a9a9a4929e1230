"""Labels and their groups as filters: the query term of each, and how many items that term finds."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlite_utils import Database

from tagger.store.months import TAGGED_ITEMS
from tagger.store.query.matching import is_keyword, matching_ids
from tagger.store.query.syntax import Name, parse, quote
from tagger.store.query.totals import label_sums, portions
from tagger.store.schema import fold

#: A vocabulary, and the names from its root down to a label or a group.
Place = tuple[str, tuple[str, ...]]

_CONCEPTS = """
SELECT concepts.id, vocabularies.name, kind, parents, concepts.name FROM concepts
JOIN vocabularies ON vocabularies.id = vocabulary_id WHERE NOT ? OR (assignable AND NOT retired)
ORDER BY concepts.id"""
_FOUND_BY_SEVERAL = """
SELECT term, count(*) FROM (
    SELECT term, item_id FROM labels CROSS JOIN temp.finding USING (concept_id) WHERE item_id {within}
    UNION
    SELECT term, item_id FROM temp.finding_keywords CROSS JOIN keywords USING (folded)
    WHERE +item_id {within} AND NOT EXISTS (
        SELECT 1 FROM item_verdicts AS given
        WHERE given.item_id = keywords.item_id AND verdict = 'rejected' AND given.folded = keywords.folded
    )
) GROUP BY term"""


class Facet(NamedTuple):
    vocabulary: str
    path: tuple[str, ...]
    term: str
    #: Whether items have this very label, and not only labels below it.
    given: bool


class Counts(NamedTuple):
    total: int
    #: By query term, such as kind:image or is:untagged.
    kinds: dict[str, int]
    labels: list[tuple[Facet, int]]


def label_term(db: Database, vocabulary: str, name: str) -> str:
    """The shortest query that finds the label, and no label of another vocabulary."""
    (owners,) = db.execute(
        "SELECT count(DISTINCT vocabulary_id) FROM concept_names JOIN concepts ON concepts.id = concept_id"
        " WHERE concept_names.folded = ?",
        [fold(name)],
    ).fetchone()
    return quote(name) if owners < 2 else f"{_quote_vocabulary(vocabulary)}:{quote(name)}"


def _quote_vocabulary(name: str) -> str:
    """A vocabulary may be called like one of the query language's own words, such as `text`."""
    return quote(name) if name.lower() not in ("kind", "is", "under", "text") else f'"{name}"'


def spelled(place: Place) -> str:
    """As `tagger label` takes exactly this label."""
    vocabulary, path = place
    return f"{vocabulary}:{path[-1] if '>' in ''.join(path) else ' > '.join(path)}"


def concept_places(db: Database, *, assignable: bool = False) -> Iterator[tuple[int, Place, bool]]:
    """Each concept's id and place, and whether it is an emotion."""
    for key, vocabulary, kind, parents, name in db.execute(_CONCEPTS, [assignable]).fetchall():
        yield key, (vocabulary, (*json.loads(parents), name)), kind == "emotions"


def facets_of(db: Database, given: Collection[Place]) -> list[Facet]:
    """These labels, the groups above them, and every emotion."""
    emotions = [place for _, place, emotion in concept_places(db) if emotion]
    places = dict.fromkeys(
        (vocabulary, path[: depth + 1])
        for vocabulary, path in (*emotions, *given)
        for depth in range(len(path))
    )
    return [Facet(*place, label_term(db, place[0], place[1][-1]), place in given) for place in places]


def count_facets(db: Database, ids: list[int] | None) -> Counts:
    """The counts among these items, or among all. Call it once on a connection."""
    kinds: Counter[str] = Counter()
    for within, values in portions(db, ids):
        kinds.update(
            dict(
                db.execute(
                    f"SELECT 'kind:' || kind, count(*) FROM items WHERE id {within} GROUP BY kind", values
                )
            )
        )
    own = {concept: items for concept, (items, _) in label_sums(db, ids).items()}
    manual = set(matching_ids(db, "is:manual"))
    flags = {
        "is:untagged": kinds.total() - own.pop(TAGGED_ITEMS),
        "is:manual": len(manual if ids is None else manual.intersection(ids)),
    }
    return Counts(kinds.total(), {**dict(sorted(kinds.items())), **flags}, _label_counts(db, ids, own))


def _label_counts(db: Database, ids: list[int] | None, own: dict[int, int]) -> list[tuple[Facet, int]]:
    places = {key: place for key, place, _ in concept_places(db) if key in own}
    facets = facets_of(db, dict.fromkeys(places.values()))
    terms = {(facet.vocabulary, facet.path): fold(facet.term) for facet in facets}
    concepts: dict[str, set[int]] = defaultdict(set)
    for key, (vocabulary, path) in places.items():
        for depth in range(len(path)):
            concepts[terms[vocabulary, path[: depth + 1]]].add(key)
    keywords = {fold(facet.term): folded for facet in facets if (folded := _keyword(db, facet.term))}

    # An item may be found twice only where a term stands for several things. The rest is counted already.
    counts = {term: sum(own[key] for key in keys) for term, keys in concepts.items()}
    several = [
        (key, term) for term, keys in concepts.items() for key in keys if len(keys) > 1 or term in keywords
    ]
    db.execute(
        "CREATE TEMP TABLE finding (concept_id INTEGER, term, PRIMARY KEY (concept_id, term)) WITHOUT ROWID"
    )
    db.execute("CREATE TEMP TABLE finding_keywords (term, folded TEXT)")
    db.conn.executemany("INSERT INTO finding VALUES (?, ?)", several)
    db.conn.executemany("INSERT INTO finding_keywords VALUES (?, ?)", keywords.items())
    found: Counter[str] = Counter()
    for within, values in portions(db, ids) if several or keywords else ():
        found.update(dict(db.execute(_FOUND_BY_SEVERAL.format(within=within), values)))
    counts |= found
    return [(facet, counts.get(fold(facet.term), 0)) for facet in facets]


def _keyword(db: Database, term: str) -> str | None:
    """The photos' own keyword that the term finds too, if any."""
    name = parse(term)
    return fold(name.text) if isinstance(name, Name) and is_keyword(db, name) else None
