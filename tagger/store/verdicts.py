"""A person's added and rejected labels, and how they outrank the machine's.

Verdicts belong to subjects (see identity/), so they outlast whatever a run does to an item.
"""

import difflib
import json
from collections.abc import Container, Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

from sqlite_utils import Database

from tagger.errors import UsageError
from tagger.store.catalog import manual_concept
from tagger.store.database import LISTED, transaction
from tagger.store.identity.subjects import subject_of
from tagger.store.months import recounting
from tagger.store.schema import fold

LABEL_COLUMNS = "item_id, concept_id, recipe_id, rank, score, evidence, passage"

# When a vocabulary gives a label other parents, a verdict passes to the label of the same name.
_OF_ITEM = """
    SELECT verdicts.rowid, verdicts.verdict, verdicts.folded, coalesce(heir.id, verdicts.concept_id), orphaned
    FROM subjects JOIN verdicts ON subject_id = subjects.id
    LEFT JOIN concepts ON concepts.id = verdicts.concept_id
    LEFT JOIN concepts AS heir ON concepts.retired AND NOT heir.retired
        AND heir.vocabulary_id = concepts.vocabulary_id AND heir.folded = concepts.folded
    WHERE item_id = ? ORDER BY verdicts.rowid
"""


class Named(NamedTuple):
    """What a typed label stands for."""

    folded: str
    #: Whether a vocabulary or parents were typed too.
    qualified: bool
    #: Each concept's vocabulary and full path, by id.
    concepts: dict[int, tuple[str, str]]


def judge(
    db: Database,
    item_ids: Sequence[int],
    *,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    reset: Sequence[str] = (),
) -> None:
    """Add and reject labels of these items, or withdraw earlier verdicts, all or nothing."""
    if both := {fold(label) for label in add} & {fold(label) for label in remove}:
        raise UsageError(f"{min(both)!r} is both added and removed")
    known, resolved = cache(partial(known_label, db)), cache(partial(resolve, db))
    with transaction(db):
        for item_id in item_ids:
            for label in reset:
                named = known(label)
                _withdraw(db, item_id, named, named.concepts)
            for label in remove:
                named = known(label)
                _withdraw(db, item_id, named, named.concepts)
                _store(db, item_id, "rejected", named, [*named.concepts] if named.qualified else [None])
            for label in add:
                named = resolved(label)
                concept_ids = _one_a_vocabulary(db, item_id, named)
                if not concept_ids:
                    concept_ids = [manual_concept(db, label.strip())]
                    resolved.cache_clear()
                _withdraw(db, item_id, named, concept_ids)
                _store(db, item_id, "added", named, concept_ids)
            apply_verdicts(db, item_id)
        drop_empty_subjects(db)


def drop_empty_subjects(db: Database) -> None:
    db.execute(
        "DELETE FROM subjects WHERE NOT EXISTS (SELECT 1 FROM verdicts WHERE subject_id = subjects.id)"
    )


def has_verdicts(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM verdicts").fetchone())


def judged(db: Database, item_ids: Sequence[int]) -> list[int]:
    """Those of the items on which a person has given a verdict."""
    if not has_verdicts(db):
        return []
    rows = db.execute(
        f"SELECT DISTINCT item_id FROM subjects WHERE item_id IN {LISTED}", [json.dumps(item_ids)]
    )
    return [item_id for (item_id,) in rows]


def apply_verdicts(db: Database, item_id: int) -> None:
    """Bring an item's labels in force into line with its verdicts."""
    verdicts = db.execute(_OF_ITEM, [item_id]).fetchall()
    added = [
        concept_id for _, verdict, _, concept_id, orphaned in verdicts if verdict == "added" and not orphaned
    ]
    rejected = [
        rejected_id
        for _, verdict, folded, concept_id, _ in verdicts
        if verdict == "rejected"
        for rejected_id in _rejected_with(db, folded, concept_id)
    ]
    outranked = "FROM withheld_labels WHERE item_id = ? AND reason != 'stale'"
    chosen = "FROM labels WHERE item_id = :item AND concept_id IN (SELECT value FROM json_each(:ids))"
    with recounting(db, [item_id]):
        db.execute("DELETE FROM labels WHERE item_id = ? AND recipe_id IS NULL", [item_id])
        db.execute(f"INSERT INTO labels SELECT {LABEL_COLUMNS} {outranked}", [item_id])
        db.execute(f"DELETE {outranked}", [item_id])
        for reason, concept_ids in (("added", added), ("rejected", rejected)):
            values = {"item": item_id, "ids": json.dumps(concept_ids), "reason": reason}
            db.execute(f"INSERT INTO withheld_labels SELECT {LABEL_COLUMNS}, :reason {chosen}", values)
            db.execute(f"DELETE {chosen}", values)
        db.conn.executemany(
            "INSERT OR IGNORE INTO labels (item_id, concept_id, rank, score) VALUES (?, ?, ?, 1)",
            [(item_id, concept_id, rank) for rank, concept_id in enumerate(added)],
        )
    ranks = db.execute(
        "SELECT row_number() OVER (PARTITION BY vocabulary_id ORDER BY score DESC, rank), item_id, concept_id"
        " FROM labels JOIN concepts ON concepts.id = concept_id WHERE item_id = ?",
        [item_id],
    ).fetchall()
    db.conn.executemany("UPDATE labels SET rank = ? WHERE item_id = ? AND concept_id = ?", ranks)


def _rejected_with(db: Database, folded: str, concept_id: int | None) -> list[int]:
    """The rejected concepts and those under them, by which a query for the parent would still find it."""
    rows = db.execute(
        "SELECT below.id FROM concept_names JOIN concepts AS below ON below.id = concept_id"
        " LEFT JOIN concepts AS named ON named.id = :id WHERE concept_names.folded = :folded"
        " AND (named.id IS NULL OR below.id = named.id OR (below.vocabulary_id = named.vocabulary_id AND"
        "  instr(below.parents, rtrim(json_insert(named.parents, '$[#]', named.name), ']')) = 1))",
        {"id": concept_id, "folded": folded},
    )
    return [below for (below,) in rows]


def resolve(db: Database, label: str) -> Named:
    """Read `label`, `vocabulary:label` or `parent > label`. A stored name is taken whole first."""
    if not label.strip() or not label.isprintable():
        raise UsageError(f"{label!r} cannot be a label")
    whole = fold(label)
    prefix, _, rest = map(str.strip, whole.partition(":"))
    for vocabulary, path in ((None, whole), (prefix, rest)):
        for *parents, name in ([path], [step.strip() for step in path.split(">")]):
            if concepts := _concepts(db, vocabulary, parents, name):
                return Named(name, bool(vocabulary or parents), concepts)
    if rest and prefix in {fold(name) for (name,) in db.execute("SELECT name FROM vocabularies")}:
        raise UsageError(f"the vocabulary {prefix!r} has no label {rest!r}")
    return Named(whole, False, {})


def _concepts(
    db: Database, vocabulary: str | None, parents: list[str], name: str
) -> dict[int, tuple[str, str]]:
    rows = db.execute(
        "SELECT concepts.id, vocabularies.name, parents, concepts.name, retired FROM concepts"
        " JOIN vocabularies ON vocabularies.id = vocabulary_id WHERE folded = ? ORDER BY concepts.id",
        [name],
    ).fetchall()
    current = {owner for _, owner, *_, retired in rows if not retired}
    return {
        concept_id: (owner, " > ".join([*json.loads(above), own_name]))
        for concept_id, owner, above, own_name, retired in rows
        if vocabulary in (None, fold(owner))
        and set(parents) <= set(map(fold, json.loads(above)))
        and not (retired and owner in current)
    }


def known_label(db: Database, label: str) -> Named:
    named = resolve(db, label)
    names = [name for (name,) in db.execute("SELECT DISTINCT folded FROM concept_names")]
    if named.folded not in names:
        near = difflib.get_close_matches(named.folded, names)
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        raise UsageError(f"no vocabulary in the database has the label {label!r}{hint}")
    return named


def _one_a_vocabulary(db: Database, item_id: int, named: Named) -> list[int]:
    """Where a vocabulary has the name under several parents, the item's own label settles which is meant."""
    given = {row[0] for row in db.execute("SELECT concept_id FROM labels WHERE item_id = ?", [item_id])}
    chosen = []
    for vocabulary in dict.fromkeys(owner for owner, _ in named.concepts.values()):
        senses = [concept_id for concept_id, (owner, _) in named.concepts.items() if owner == vocabulary]
        meant = given.intersection(senses) or set(senses)
        if len(meant) > 1:
            paths = " or ".join(repr(named.concepts[concept_id][1]) for concept_id in senses)
            raise UsageError(f"{vocabulary} has {named.folded!r} more than once; give {paths}")
        chosen.append(meant.pop())
    return chosen


def _withdraw(db: Database, item_id: int, named: Named, concept_ids: Container[int]) -> None:
    for rowid, _, folded, concept_id, _ in db.execute(_OF_ITEM, [item_id]).fetchall():
        if folded == named.folded and (concept_id in concept_ids if concept_id else not named.qualified):
            db.execute("DELETE FROM verdicts WHERE rowid = ?", [rowid])


def _store(
    db: Database,
    item_id: int,
    verdict: Literal["added", "rejected"],
    named: Named,
    concept_ids: Sequence[int | None],
) -> None:
    subject_id = subject_of(db, item_id)
    db.conn.executemany(
        "INSERT INTO verdicts (subject_id, verdict, folded, concept_id) VALUES (?, ?, ?, ?)",
        [(subject_id, verdict, named.folded, concept_id) for concept_id in concept_ids],
    )
