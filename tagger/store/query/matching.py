"""What each term of a query means in the database."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from sqlite_utils import Database

from tagger.model import Annotation
from tagger.store.query.loading import load_items, stored_path
from tagger.store.query.phrases import text_query
from tagger.store.query.ranking import MANY, AllBut, AllOf, AnyOf, Labelled, Matches, Rows
from tagger.store.query.syntax import And, Attribute, Flag, Name, Node, Not, Or, Text, Under, parse
from tagger.store.query.terms import (
    LAST_CHARACTER,
    concepts_named,
    folded_range,
    is_keyword,
    is_language,
    meaning,
)
from tagger.store.query.values import Valued, attribute_names
from tagger.store.schema import fold
from tagger.vision import LEAST_SEEN

__all__ = ["Expand", "concepts_named", "ids_to_count", "is_keyword", "matches_of", "matching_ids", "search"]

Expand = Callable[[str], Sequence[str]]

_ITEMS = "SELECT items.id AS item_id, 1.0 AS score FROM items"
_LABELS = "SELECT 1 FROM labels WHERE labels.item_id = items.id"
_FLAGS = {
    "kind:image": "kind = 'image'",
    "kind:text": "kind = 'text'",
    "kind:video": "kind = 'video'",
    "is:untagged": f"NOT EXISTS ({_LABELS})",
    "is:manual": f"id IN (SELECT item_id FROM item_verdicts) AND EXISTS ({_LABELS} AND recipe_id IS NULL)",
}
_KEYWORDS = """
SELECT item_id, 1.0 AS score FROM keywords WHERE folded BETWEEN ? AND ? AND NOT EXISTS (
    SELECT 1 FROM item_verdicts AS given
    WHERE given.item_id = keywords.item_id AND verdict = 'rejected' AND given.folded = keywords.folded
)"""
#: Pictures that only show a term come after all that have a label.
_SEEN_SCORE = 0.01
_SEEN = f"""
SELECT id AS item_id, {_SEEN_SCORE} AS score FROM items WHERE kind != 'text' AND EXISTS (
    SELECT 1 FROM json_each(items.fields, '$.seen') WHERE json_extract(value, '$.confidence') >= {LEAST_SEEN}
    AND json_extract(value, '$.term') IN (SELECT value FROM json_each(?))
) AND NOT EXISTS (
    SELECT 1 FROM item_verdicts AS given
    WHERE given.item_id = items.id AND verdict = 'rejected' AND given.folded = ?
)"""


def search(
    db: Database, expression: str | None = None, *, limit: int | None = None, expand: Expand | None = None
) -> Iterator[Annotation]:
    """The items that match, best first. Without an expression, all items in the order stored.

    `expand` gives more words that a bare word should find. Raises `QueryError` at once.
    """
    return load_items(db, matching_ids(db, expression, limit=limit, expand=expand))


def matching_ids(
    db: Database, expression: str | None = None, *, limit: int | None = None, expand: Expand | None = None
) -> Iterator[int]:
    """Like `search`, without loading the items."""
    node = parse(expression)
    matches = Rows(db, _ITEMS) if node is None else matches_of(db, node, expand)
    return (item for _, item in islice(matches.ranked(), limit and min(limit, sys.maxsize)))


def ids_to_count(db: Database, expression: str | None) -> list[int] | None:
    """All that match, in the order stored. None stands for every item."""
    if (node := parse(expression)) is None:
        return None
    with db.atomic():
        matches = matches_of(db, node)
        if matches.size() < MANY:
            return sorted(item for _, item in matches.ranked())
        from tagger.store.query.masks import mask

        (size,) = db.execute("SELECT coalesce(max(id), 0) + 1 FROM items").fetchone()
        return list(mask(matches, size).nonzero()[0].tolist())


def matches_of(db: Database, node: Node, expand: Expand | None = None) -> Matches:
    if isinstance(node, Name | Attribute):
        node = meaning(db, node)
    match node:
        case And(parts):
            return AllOf([matches_of(db, part, expand) for part in parts])
        case Or(parts):
            return AnyOf([matches_of(db, part, expand) for part in parts])
        case Not(part):
            # Not expanded: that would take matches away.
            return AllBut(Rows(db, _ITEMS), matches_of(db, part))
        case Flag(name):
            return Rows(db, f"{_ITEMS} WHERE {_FLAGS[name]}")
        case Text():
            select = "SELECT rowid AS item_id, 1.0 AS score FROM items_fts WHERE items_fts MATCH ?"
            return Rows(db, select, text_query(db, node), seekable=False)
        case Under(folder):
            path = stored_path(folder)
            inside = path.rstrip(os.sep) + os.sep
            select = f"{_ITEMS} JOIN files ON files.id = file_id WHERE path = ? OR path BETWEEN ? AND ?"
            return Rows(db, select, path, inside, inside + LAST_CHARACTER)
        case Attribute():
            return _valued(db, node)
        case Name():
            bare = not (node.quoted or node.prefix or node.vocabulary)
            added = expand(node.text) if expand and bare else ()
            found = _named(db, [node, *(replace(node, text=word) for word in added)])
            if added and not node.comparison:
                return AnyOf(
                    [
                        found,
                        Rows(db, _SEEN, json.dumps(list(added)), fold(node.text), fixed_score=_SEEN_SCORE),
                    ]
                )
            return found


def _named(db: Database, names: Sequence[Name]) -> Matches:
    concepts = sorted({concept for name in names for concept in concepts_named(db, name)})
    labelled = Labelled(db, concepts, names[0].comparison or (">=", 0))
    keywords = [Rows(db, _KEYWORDS, *folded_range(name)) for name in names if is_keyword(db, name)]
    return AnyOf([labelled, *keywords]) if keywords else labelled


def _valued(db: Database, term: Attribute) -> Matches:
    valued = Valued(db, attribute_names(db, term.name), term)
    if not is_language(term):
        return valued
    code = term.value.lower()
    # The index leaves out English, the language of most items in most databases.
    indexed = " AND language != 'en'" * (code != "en" and not term.prefix)
    select = f"SELECT item_id, 1.0 AS score FROM attributes WHERE language BETWEEN ? AND ?{indexed}"
    return AnyOf([valued, Rows(db, select, code, code + LAST_CHARACTER * term.prefix)])
