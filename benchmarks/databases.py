"""The synthetic databases of query.py and review.py.

Labels and scores are drawn independently, the hard case for a search that stops early: the best items of
one label say nothing about another's. Each item has ten attributes. Its date is random, and `shipped` rises
with its place, as in a table that is sorted by date.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

from tagger.model import Item, Value
from tagger.store.attributes import encode_attributes, write_attributes
from tagger.store.database import open_database, transaction

EMOTIONS = ["joy", "sadness", "anger", "fear", "surprise", "disgust"]
TAGS = [f"tag{number}" for number in range(300)]
# With these places in a Zipf distribution they are on about 6%, 3% and 1.5% of the items.
TAGS[7], TAGS[15], TAGS[31] = "dog", "beach", "lake"
AIRLINES = ["Blue Air", "Red Air", "Northern", "Southern", "Coastal", "Alpine"]
DAYS = [(date(2018, 1, 1) + timedelta(days)).isoformat() for days in range(1096)]
BATCH = 2_000


def attributes(chance: random.Random, progress: float) -> dict[str, Value]:
    return {
        "date": chance.choice(DAYS),
        "shipped": DAYS[int(progress * len(DAYS))],
        "rating": chance.randint(1, 5),
        "airline": chance.choice(AIRLINES),
        "shop": f"S{chance.randrange(200)}",
        "price": chance.randrange(10_000) / 100,
        "customer": f"u{chance.randrange(500_000)}",
        "verified": chance.random() < 0.7,
        "age": chance.randint(18, 90),
        "channel": chance.choice(["web", "app", "phone"]),
    }


def build(path: Path, items: int) -> None:
    """Each item is a row with one emotion and up to three tags."""
    chance = random.Random(items)
    names = EMOTIONS + TAGS
    emotions, tags = range(len(EMOTIONS)), range(len(EMOTIONS), len(names))
    emotion_weights, tag_weights = (
        list(accumulate(1 / (n + 1) for n in range(len(r)))) for r in (emotions, tags)
    )

    def labels(item: int) -> list[tuple[int, int, float, str]]:
        given = chance.choices(emotions, cum_weights=emotion_weights)
        given += chance.choices(tags, cum_weights=tag_weights, k=3)
        return [
            (
                item,
                concept,
                round(chance.uniform(0.2, 0.95), 4),
                json.dumps([[names[concept], 0.4, 0, 3]] * 2),
            )
            for concept in sorted(set(given))
        ]

    with open_database(path, create=True) as db, transaction(db):
        insert = db.conn.executemany
        db.execute("PRAGMA cache_size = -500000")
        db.execute("INSERT INTO files (id, path) VALUES (1, ?)", [str(path.resolve().with_name("rows.csv"))])
        db.execute("INSERT INTO vocabularies (name, kind) VALUES ('ekman', 'emotions'), ('general', 'tags')")
        concepts = [(key, 1 if key in emotions else 2, name, name) for key, name in enumerate(names)]
        insert("INSERT INTO concepts (id, vocabulary_id, name, folded) VALUES (?, ?, ?, ?)", concepts)
        db.execute("INSERT INTO concept_names SELECT folded, id FROM concepts")
        db.execute("INSERT INTO recipes VALUES (1, '', 1, '', '[]', '{}')")
        insert(
            "INSERT INTO items (id, file_id, record, kind, text) VALUES (?, 1, ?, 'text', ?)",
            (
                (n, n, f"Row {n} of a survey, about as long as a short comment or caption.")
                for n in range(items)
            ),
        )
        db.execute("INSERT INTO items_fts (items_fts) VALUES ('rebuild')")
        insert(
            "INSERT INTO labels VALUES (?, ?, 1, 1, ?, ?, NULL)",
            (label for item in range(items) for label in labels(item)),
        )
        for start in range(0, items, BATCH):
            rows = [
                (n, encode_attributes(Item("", attributes=attributes(chance, n / items), language="en")))
                for n in range(start, min(start + BATCH, items))
            ]
            write_attributes(db, rows)


@contextmanager
def small_and_large(description: str, few: int) -> Iterator[tuple[Path, Path, int]]:
    """Two databases, and how often to time them, as the command line asks."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--items", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.db"), Path(folder, "large.db")
        build(small, few)
        build(large, options.items)
        print(f"{options.items:,} items, against {few:,}")
        yield small, large, options.runs
