"""What a database holds as a whole: its vocabularies, and how often each label is given."""

import json
from typing import Any, NamedTuple

from sqlite_utils import Database

from tagger.store.query.matching import matching_ids


class LabelTotal(NamedTuple):
    vocabulary: str
    label: str
    parents: tuple[str, ...]
    items: int
    mean_score: float


class Totals(NamedTuple):
    items: int
    images: int
    untagged: int
    #: Vocabulary by vocabulary, the commonest first.
    labels: list[LabelTotal]


class EmotionVocabulary(NamedTuple):
    name: str
    #: None for a bundled vocabulary.
    path: str | None
    labels: tuple[str, ...]
    #: Those of its latest recipe.
    settings: dict[str, Any]


def totals(db: Database, expression: str | None = None) -> Totals:
    """The totals of all items, or of those that match."""
    with db.atomic():
        within = "IN (SELECT value FROM json_each(:ids))" if expression else "IS NOT NULL"
        values = {"ids": expression and json.dumps(sorted(matching_ids(db, expression)))}
        items, images = db.execute(
            f"""SELECT (SELECT count(*) FROM items WHERE id {within}),
                (SELECT count(*) FROM items WHERE kind = 'image' AND id {within})""",
            values,
        ).fetchone()
        (tagged,) = db.execute(
            f"SELECT count(*) FROM (SELECT 1 FROM labels WHERE item_id {within} GROUP BY item_id)", values
        ).fetchone()
        rows = db.execute(
            f"""SELECT vocabularies.name, concepts.name, parents, given, mean FROM (
                SELECT concept_id, count(*) AS given, avg(score) AS mean FROM labels
                WHERE item_id {within} GROUP BY concept_id
            ) JOIN concepts ON concepts.id = concept_id JOIN vocabularies ON vocabularies.id = vocabulary_id
            ORDER BY vocabulary_id, given DESC, folded""",
            values,
        ).fetchall()
    labels = [
        LabelTotal(vocabulary, label, tuple(json.loads(parents)), given, round(mean, 4))
        for vocabulary, label, parents, given, mean in rows
    ]
    return Totals(items, images, items - tagged, labels)


def emotion_vocabularies(db: Database) -> list[EmotionVocabulary]:
    """Each with all its labels, whether given or not, in the order in which it lists them."""
    vocabularies = db.execute(
        """SELECT id, name, path,
            (SELECT settings FROM recipes WHERE vocabulary_id = vocabularies.id ORDER BY id DESC)
        FROM vocabularies WHERE kind = 'emotions' ORDER BY id"""
    ).fetchall()
    names = """SELECT name FROM concepts WHERE vocabulary_id = ? AND (
        assignable AND NOT retired OR EXISTS (SELECT 1 FROM labels WHERE concept_id = concepts.id)
    ) GROUP BY name ORDER BY min(id)"""
    return [
        EmotionVocabulary(
            name, path, tuple(row[0] for row in db.execute(names, [key])), json.loads(settings or "{}")
        )
        for key, name, path, settings in vocabularies
    ]
