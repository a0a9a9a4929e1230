"""What a database holds as a whole: its vocabularies, and how often each label is given."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sqlite_utils import Database

from tagger.store.months import TAGGED_ITEMS

#: By concept: how many items have it, and the sum of their scores.
Sums = dict[int, tuple[int, float]]

_PORTION = 50_000


class Concept(NamedTuple):
    vocabulary: str
    label: str
    parents: tuple[str, ...]
    vocabulary_id: int
    folded: str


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
    videos: int = 0


class EmotionVocabulary(NamedTuple):
    name: str
    #: None for a bundled vocabulary.
    path: str | None
    labels: tuple[str, ...]
    #: Those of its latest recipe.
    settings: dict[str, Any]


def restriction(ids: list[int] | None) -> tuple[str, dict[str, str]]:
    """SQL that follows a column of item ids, and its values. None lets all items through."""
    if ids is None:
        return "IS NOT NULL", {}
    return "IN (SELECT value FROM json_each(:ids))", {"ids": json.dumps(sorted(ids))}


def portions(db: Database, ids: list[int] | None) -> Iterator[tuple[str, dict[str, str]]]:
    """The same in rising parts, each small enough to hold in memory."""
    if ids is None:
        (last,) = db.execute("SELECT coalesce(max(id), -1) FROM items").fetchone()
        for start in range(0, last + 1, _PORTION):
            yield f"BETWEEN {start} AND {start + _PORTION - 1}", {}
    else:
        ids = sorted(ids)
        for start in range(0, len(ids), _PORTION):
            yield restriction(ids[start : start + _PORTION])


def concept_names(db: Database) -> dict[int, Concept]:
    """Of the concepts that are any item's label."""
    rows = db.execute(
        """SELECT concepts.id, vocabularies.name, concepts.name, parents, vocabulary_id, folded
        FROM concepts JOIN vocabularies ON vocabularies.id = vocabulary_id
        WHERE EXISTS (SELECT 1 FROM labels WHERE concept_id = concepts.id)"""
    )
    return {
        key: Concept(vocabulary, name, tuple(json.loads(parents)), *order)
        for key, vocabulary, name, parents, *order in rows
    }


def label_totals(concepts: Mapping[int, Concept], sums: Sums) -> list[LabelTotal]:
    """Vocabulary by vocabulary, the commonest first."""
    order = sorted(sums, key=lambda key: (concepts[key].vocabulary_id, -sums[key][0], concepts[key].folded))
    return [
        LabelTotal(*concepts[key][:3], sums[key][0], round(sums[key][1] / sums[key][0], 4)) for key in order
    ]


def label_sums(db: Database, ids: list[int] | None) -> Sums:
    """Of these items, or of all. `TAGGED_ITEMS` counts those with any label."""
    if ids is not None and len(ids) > _PORTION:
        from tagger.store.query.label_arrays import sums_by_group

        return {TAGGED_ITEMS: (0, 0.0)} | sums_by_group(db, ids, sorted(ids), [0] * len(ids), [0]).get(0, {})
    within, values = restriction(ids)
    labels = f"FROM labels WHERE item_id {within}"
    rows = db.execute(
        f"""SELECT concept_id, count(*), sum(score) {labels} GROUP BY 1
        UNION ALL SELECT {TAGGED_ITEMS}, count(*), 0 FROM (SELECT 1 {labels} GROUP BY item_id)""",
        values,
    )
    return {concept: (given, scores) for concept, given, scores in rows}


def totals(db: Database, ids: list[int] | None = None) -> Totals:
    """The totals of these items, or of all."""
    within, values = restriction(ids)
    with db.atomic():
        items, images, videos = db.execute(
            f"""SELECT (SELECT count(*) FROM items WHERE id {within}),
                (SELECT count(*) FROM items WHERE kind = 'image' AND id {within}),
                (SELECT count(*) FROM items WHERE kind = 'video' AND id {within})""",
            values,
        ).fetchone()
        sums = label_sums(db, ids)
        tagged, _ = sums.pop(TAGGED_ITEMS)
        return Totals(items, images, items - tagged, label_totals(concept_names(db), sums), videos)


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
