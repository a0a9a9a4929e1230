"""The migrations after the first release. Those that are pending run together, in one transaction."""

import hashlib
import json
import uuid
from contextlib import suppress

from sqlite_utils import Database

from tagger.errors import TaggerError
from tagger.languages import language
from tagger.store import attributes
from tagger.store.schema import migrations

__all__ = ["migrations"]


@migrations()
def m002_lists_of_feelings_are_emotions(db: Database) -> None:
    """The first release scored a plain list of feelings as emotions, but stored it as tags."""
    latest = "SELECT vocabulary_id, settings, max(id) FROM recipes GROUP BY vocabulary_id"
    for vocabulary_id, settings, _ in db.execute(latest).fetchall():
        labels = "SELECT name FROM concepts WHERE vocabulary_id = ? AND assignable AND NOT retired"
        names = [name for (name,) in db.execute(labels, [vocabulary_id])]
        if language(json.loads(settings).get("lang") or "en").kind_of(names) == "emotions":
            db.execute("UPDATE vocabularies SET kind = 'emotions' WHERE id = ?", [vocabulary_id])


@migrations()
def m003_attributes(db: Database) -> None:
    db.executescript(attributes.SCHEMA)


_DETAILS = """
CREATE TABLE sections (
    item_id INTEGER PRIMARY KEY REFERENCES items,
    starts TEXT NOT NULL  -- JSON: [offset, chapter, start, end] of each chapter or timed caption
);
CREATE TABLE pictures (  -- a row for each file of a photo or video
    item_id INTEGER NOT NULL REFERENCES items,
    path TEXT UNIQUE,  -- NULL for the item's own file
    picture TEXT       -- a hash of the picture data alone
);
CREATE INDEX pictures_by_item ON pictures (item_id);
CREATE INDEX pictures_by_hash ON pictures (picture);
CREATE TABLE looks (  -- what models made of a picture; NULL is not yet done
    picture TEXT NOT NULL PRIMARY KEY,
    model TEXT,
    vector BLOB,
    printed TEXT
);
CREATE TRIGGER details_removed AFTER DELETE ON items BEGIN
    DELETE FROM sections WHERE item_id = old.id;
    DELETE FROM pictures WHERE item_id = old.id;
END;
"""


@migrations()
def m004_sections_pictures_and_looks(db: Database) -> None:
    db.executescript(_DETAILS)
    # A foreign word's counts are those of its English gloss.
    (view,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'label_evidence'").fetchone()
    term = "json_extract(found.value, '$[0]')"
    db.execute("DROP VIEW label_evidence")
    db.execute(view.replace(f"term = {term}", f"term = coalesce(json_extract(found.value, '$[5]'), {term})"))


_SUBJECTS = """
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT);  -- the database's identity, and what prune has to do
ALTER TABLE files ADD reading TEXT /* JSON: the options that it was read with */;
ALTER TABLE files ADD half_read INTEGER NOT NULL DEFAULT 0 /* its rows were not read to the end */;
ALTER TABLE files ADD unsettled INTEGER NOT NULL DEFAULT 0 /* changed since verdicts were last placed */;
CREATE INDEX unsettled_files ON files (id) WHERE unsettled;
ALTER TABLE items ADD facts TEXT NOT NULL DEFAULT '' /* a digest of its attributes, sections and files */;
CREATE INDEX whole_files_by_digest ON items (digest) WHERE record IS NULL;

CREATE TABLE former_items (  -- what an unsettled file held, if any of it was judged
    file_id INTEGER NOT NULL REFERENCES files,
    record TEXT,
    digest TEXT NOT NULL,
    facts TEXT NOT NULL
);
CREATE INDEX former_items_by_file ON former_items (file_id);

CREATE TABLE subjects (  -- each item that a person has judged, as it was when last seen
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id INTEGER REFERENCES items,  -- NULL while its verdicts wait
    file_id INTEGER REFERENCES files,
    path TEXT,
    record TEXT,
    kind TEXT,
    numbered INTEGER NOT NULL DEFAULT 0,
    digest TEXT,
    facts TEXT NOT NULL DEFAULT '',
    fingerprint TEXT,
    distinctive INTEGER NOT NULL DEFAULT 0,  -- no other row has its text
    text TEXT,                               -- its start; prune removes it from a subject that waits
    pictures TEXT NOT NULL DEFAULT '[]'      -- JSON: the hashes of a photo's files
);
CREATE INDEX subjects_by_item ON subjects (item_id);
CREATE INDEX subjects_by_file ON subjects (file_id);
CREATE TRIGGER subject_removed AFTER DELETE ON items BEGIN
    UPDATE subjects SET item_id = NULL WHERE item_id = old.id;
END;

ALTER TABLE verdicts RENAME TO verdicts_by_place;
CREATE TABLE verdicts (  -- what a person added and rejected; labels follows it
    subject_id INTEGER NOT NULL REFERENCES subjects,
    verdict TEXT NOT NULL,  -- added or rejected
    folded TEXT NOT NULL,
    concept_id INTEGER REFERENCES concepts,  -- NULL rejects the name in every vocabulary
    orphaned INTEGER NOT NULL DEFAULT 0      -- a vocabulary has lost its label
);
CREATE INDEX verdicts_by_subject ON verdicts (subject_id);
CREATE VIEW item_verdicts AS
SELECT item_id, verdict, folded, concept_id FROM subjects JOIN verdicts ON subject_id = subjects.id
WHERE item_id NOT NULL AND NOT (orphaned AND concept_id NOT NULL);

CREATE TEMP TABLE judged AS
SELECT given.rowid AS verdict_id, given.file_id, anchor, items.id AS item_id,
    dense_rank() OVER (ORDER BY given.file_id, items.id, iif(items.id, '', anchor)) AS subject_id
FROM verdicts_by_place AS given LEFT JOIN items ON items.file_id = given.file_id
    AND anchor IN (iif(numbered, digest, coalesce(record, '')), nullif(digest, ''));
INSERT INTO subjects (id, item_id, file_id, path, record, kind, numbered, digest, fingerprint, text)
SELECT subject_id, item_id, judged.file_id, path, iif(item_id, record, nullif(anchor, '')), kind,
    coalesce(numbered, 0), coalesce(digest, anchor), fingerprint, substr(text, 1, 100000)
FROM judged JOIN files ON files.id = judged.file_id LEFT JOIN items ON items.id = item_id GROUP BY subject_id;
INSERT INTO verdicts
SELECT subject_id, verdict, folded, concept_id, EXISTS (
    SELECT 1 FROM concepts AS lost
    WHERE lost.folded = given.folded AND coalesce(given.concept_id, lost.id) = lost.id AND NOT EXISTS (
        SELECT 1 FROM concepts
        WHERE vocabulary_id = lost.vocabulary_id AND folded = lost.folded AND NOT retired
    )
) FROM judged JOIN verdicts_by_place AS given ON given.rowid = verdict_id ORDER BY verdict_id;
DROP TABLE judged;
DROP TABLE verdicts_by_place;
"""


@migrations()
def m005_verdicts_follow_content(db: Database) -> None:
    db.executescript(_SUBJECTS)
    db.execute("INSERT INTO about VALUES ('identity', ?)", [uuid.uuid4().hex])
    db.execute("INSERT INTO about SELECT 'leftovers', 'yes' FROM items LIMIT 1")
    # A deleted row that had a person's label stayed behind as an item without a digest.
    for subject_id, text in db.execute(
        "SELECT id, text FROM subjects WHERE digest = '' AND text NOT NULL"
    ).fetchall():
        digest = hashlib.blake2b(text.encode(), digest_size=10).hexdigest()
        db.execute("UPDATE subjects SET digest = ? WHERE id = ?", [digest, subject_id])
    db.execute("DELETE FROM items WHERE digest = ''")
    photos = "SELECT id, path, fingerprint FROM subjects WHERE kind = 'image' AND path NOT NULL"
    for subject_id, path, known in db.execute(photos).fetchall():
        from tagger.readers.files import fingerprint
        from tagger.readers.images import picture_hash

        # Known by its picture from now on, a judged photo may have its metadata edited before the next run.
        with suppress(OSError, TaggerError):
            if fingerprint(path) == known:
                db.execute(
                    "UPDATE subjects SET pictures = json_array(?) WHERE id = ?",
                    [picture_hash(path), subject_id],
                )


_IN_BULK = """
DROP TRIGGER item_added;
DROP TRIGGER label_counted;
DROP TRIGGER label_uncounted;
DROP TRIGGER attributes_removed;
CREATE TRIGGER attributes_removed BEFORE DELETE ON items BEGIN  -- while its labels are there to uncount
    DELETE FROM attributes WHERE item_id = old.id;
END;
INSERT INTO items_fts (items_fts, rank) VALUES ('hashsize', 8000000);
INSERT INTO attribute_index (attribute_index, rank) VALUES ('hashsize', 8000000);
"""


@migrations()
def m006_indexing_in_bulk(db: Database) -> None:
    """Whoever writes now indexes new texts and counts labels by month, a batch at a time and in memory."""
    db.executescript(_IN_BULK)
