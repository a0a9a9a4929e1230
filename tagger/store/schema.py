"""The first release's tables and views, which upgrades.py builds on. docs/database.md describes both."""

import unicodedata

from sqlite_utils import Database, Migrations

#: "PMNG", in the file's header.
APPLICATION_ID = 0x504D4E47
#: The row of `files` that holds texts given directly. Its path is NULL.
NO_FILE = 0
#: The vocabulary of a person's labels that no other vocabulary has.
MANUAL_VOCABULARY = "manual"
#: In `files.unsettled`, a file that was not stored before.
NEW = 2

migrations = Migrations("tagger")

_TABLES = f"""
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT UNIQUE,  -- absolute and resolved; NULL for texts given directly
    stamp TEXT,        -- the state in which it was last read whole; NULL when it must be read again
    fingerprint TEXT   -- of its content, to know it after a move
);
CREATE INDEX files_by_fingerprint ON files (fingerprint);
INSERT INTO files (id) VALUES ({NO_FILE});

CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    file_id INTEGER NOT NULL REFERENCES files,
    record TEXT,                          -- NULL for a whole file
    kind TEXT NOT NULL,                   -- text, image or video
    numbered INTEGER NOT NULL DEFAULT 0,  -- the record is a row's position, not an id
    digest TEXT NOT NULL DEFAULT '',      -- of the text and fields
    recipes TEXT NOT NULL DEFAULT '[]',   -- JSON: ids of the recipes run on this content
    note TEXT,                            -- why nothing could be scored
    fields TEXT,                          -- JSON: what was read from an image
    text TEXT NOT NULL,
    UNIQUE (file_id, record)
);
CREATE INDEX items_that_are_images ON items (kind) WHERE kind = 'image';

CREATE TABLE keywords (  -- a photo's own keywords, the branches above them, and its people
    folded TEXT NOT NULL,
    item_id INTEGER NOT NULL REFERENCES items,
    PRIMARY KEY (folded, item_id)
) WITHOUT ROWID;
CREATE INDEX keywords_by_item ON keywords (item_id);

CREATE TABLE vocabularies (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,  -- emotions or tags
    path TEXT,           -- the file that holds this name; NULL when bundled
    digest TEXT          -- of the concepts as last used
);

CREATE TABLE concepts (
    id INTEGER PRIMARY KEY,
    vocabulary_id INTEGER NOT NULL REFERENCES vocabularies,
    name TEXT NOT NULL,
    parents TEXT NOT NULL DEFAULT '[]',    -- JSON: names from the root down
    folded TEXT NOT NULL,
    uri TEXT,
    assignable INTEGER NOT NULL DEFAULT 1, -- 0 for a heading
    retired INTEGER NOT NULL DEFAULT 0,    -- its vocabulary no longer has it
    UNIQUE (vocabulary_id, name, parents)
);

CREATE TABLE concept_names (  -- the names that find a concept: its own and its parents'
    folded TEXT NOT NULL,
    concept_id INTEGER NOT NULL REFERENCES concepts,
    PRIMARY KEY (folded, concept_id)
) WITHOUT ROWID;

CREATE TABLE recipes (  -- everything that decided one vocabulary's labels
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    vocabulary_id INTEGER NOT NULL REFERENCES vocabularies,
    vocabulary_digest TEXT NOT NULL,
    counts TEXT NOT NULL,    -- JSON: each source's name, weight and fingerprint
    settings TEXT NOT NULL,  -- JSON
    UNIQUE (vocabulary_id, key)
);

CREATE TABLE labels (  -- only the labels in force: a person's, and the machine's unless withheld
    item_id INTEGER NOT NULL REFERENCES items,
    concept_id INTEGER NOT NULL REFERENCES concepts,
    recipe_id INTEGER REFERENCES recipes,  -- NULL for a person's label, whose score is 1
    rank INTEGER NOT NULL,                 -- from 1, within the item and vocabulary
    score REAL NOT NULL,
    evidence TEXT NOT NULL DEFAULT '[]',   -- JSON: [term, distance, start, end] in items.text
    passage TEXT,                          -- JSON: [start, end] of the strongest passage
    PRIMARY KEY (item_id, concept_id)
) WITHOUT ROWID;
CREATE INDEX labels_by_score ON labels (concept_id, score DESC);

CREATE TABLE withheld_labels (  -- the machine's labels that are not in force
    item_id INTEGER NOT NULL REFERENCES items,
    concept_id INTEGER NOT NULL REFERENCES concepts,
    recipe_id INTEGER NOT NULL REFERENCES recipes,
    rank INTEGER NOT NULL,
    score REAL NOT NULL,
    evidence TEXT NOT NULL,
    passage TEXT,
    reason TEXT NOT NULL,  -- stale (made for earlier content), rejected, or added (by a person too)
    PRIMARY KEY (item_id, concept_id)
) WITHOUT ROWID;

CREATE TABLE hit_counts (
    recipe_id INTEGER NOT NULL REFERENCES recipes,
    concept_id INTEGER NOT NULL REFERENCES concepts,
    term TEXT NOT NULL,
    counts TEXT NOT NULL,  -- JSON: [source, y, f_x, f_y, f_xy, m, distance] for each source
    PRIMARY KEY (recipe_id, concept_id, term)
) WITHOUT ROWID;

CREATE TABLE verdicts (  -- what a person added and rejected; labels follows it
    file_id INTEGER NOT NULL REFERENCES files,
    anchor TEXT NOT NULL,  -- a row's id, a numbered row's digest, or '' for a whole file
    verdict TEXT NOT NULL, -- added or rejected
    folded TEXT NOT NULL,
    concept_id INTEGER REFERENCES concepts  -- NULL rejects the name in every vocabulary
);
CREATE INDEX verdicts_by_anchor ON verdicts (file_id, anchor);
"""

_TEXT_SEARCH = """
CREATE VIRTUAL TABLE items_fts USING FTS5 (
    text, content="items", columnsize=0, tokenize='unicode61 remove_diacritics 2'
);
CREATE TRIGGER item_added AFTER INSERT ON items BEGIN
    INSERT INTO items_fts (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER item_changed AFTER UPDATE OF text ON items WHEN new.text != old.text BEGIN
    INSERT INTO items_fts (items_fts, rowid, text) VALUES ('delete', old.id, old.text);
    INSERT INTO items_fts (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER item_removed AFTER DELETE ON items BEGIN
    INSERT INTO items_fts (items_fts, rowid, text) VALUES ('delete', old.id, old.text);
    DELETE FROM labels WHERE item_id = old.id;
    DELETE FROM withheld_labels WHERE item_id = old.id;
    DELETE FROM keywords WHERE item_id = old.id;
END;
"""

_VIEWS = """
CREATE VIEW item_labels AS
SELECT labels.item_id, files.path, items.record, items.kind, vocabularies.name AS vocabulary,
    concepts.name AS label, labels.rank, labels.score, labels.recipe_id IS NULL AS manual,
    (SELECT group_concat(json_extract(value, '$[0]'), ', ') FROM json_each(labels.evidence)) AS evidence,
    (SELECT group_concat(value, ' > ') FROM json_each(concepts.parents)) AS parents,
    concepts.uri, labels.recipe_id
FROM labels
JOIN items ON items.id = labels.item_id
JOIN files ON files.id = items.file_id
JOIN concepts ON concepts.id = labels.concept_id
JOIN vocabularies ON vocabularies.id = concepts.vocabulary_id;

CREATE VIEW item_overview AS
SELECT items.id AS item_id, files.path, items.record, items.kind,
    (SELECT group_concat(name, ', ') FROM (
        SELECT concepts.name FROM labels JOIN concepts ON concepts.id = labels.concept_id
        WHERE labels.item_id = items.id ORDER BY concepts.vocabulary_id, labels.rank
    )) AS labels,
    substr(items.text, 1, 300) AS text, items.note
FROM items JOIN files ON files.id = items.file_id;

CREATE VIEW label_totals AS
SELECT vocabularies.name AS vocabulary, concepts.name AS label,
    (SELECT group_concat(value, ' > ') FROM json_each(concepts.parents)) AS parents,
    count(*) AS items, avg(labels.score) AS mean_score
FROM labels
JOIN concepts ON concepts.id = labels.concept_id
JOIN vocabularies ON vocabularies.id = concepts.vocabulary_id
GROUP BY labels.concept_id ORDER BY items DESC;

CREATE VIEW label_evidence AS
SELECT labels.item_id, vocabularies.name AS vocabulary, concepts.name AS label,
    json_extract(found.value, '$[0]') AS term, json_extract(found.value, '$[1]') AS distance,
    json_extract(found.value, '$[2]') AS start, json_extract(found.value, '$[3]') AS stop,
    json_extract(counted.value, '$[0]') AS source, json_extract(counted.value, '$[1]') AS y,
    json_extract(counted.value, '$[2]') AS f_x, json_extract(counted.value, '$[3]') AS f_y,
    json_extract(counted.value, '$[4]') AS f_xy, json_extract(counted.value, '$[5]') AS m
FROM labels
JOIN concepts ON concepts.id = labels.concept_id
JOIN vocabularies ON vocabularies.id = concepts.vocabulary_id
JOIN json_each(labels.evidence) AS found
LEFT JOIN hit_counts ON hit_counts.recipe_id = labels.recipe_id
    AND hit_counts.concept_id = labels.concept_id AND hit_counts.term = json_extract(found.value, '$[0]')
LEFT JOIN json_each(hit_counts.counts) AS counted;
"""


def fold(name: str) -> str:
    """A label or keyword as the `folded` columns hold it."""
    return " ".join(unicodedata.normalize("NFC", name.casefold()).split())


@migrations()
def m001_first_release(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.executescript(_TABLES + _TEXT_SEARCH + _VIEWS)
