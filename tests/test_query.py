import operator
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tagger import limits
from tagger.store.database import open_database
from tagger.store.query import find_item, matching, matching_ids, ranking, search
from tagger.store.query.hints import hints
from tagger.store.query.syntax import QueryError, quote
from tagger.store.verdicts import judge
from tests.stored import label, photo, store, text

HOSTILE = "<script>\"'; DROP TABLE items; -- %_\x1b[31m"
COLLECTION = [
    text(
        "/notes/walk.txt", "A happy walk by the lake", label("joy", 0.6, "happy"), label("lake", 0.9, "lake")
    ),
    text("/notes/café.txt", "Café at low tide", label("joy", 0.8), label("ice cream", 0.7)),
    text("/notes 2/plain.txt", "Room 4 at 12:30"),
    photo(
        "/photos/pond.jpg", label("duck", 0.4), keywords=("Großer Teich",), hierarchy=(("Places", "Park"),)
    ),
    photo("/photos/old/rex.jpg", label("dog", 0.7), label("joy", 0.3), title="Rex", keywords=("dog",)),
    text("/odd\n\x1b[2J.txt", HOSTILE, label(HOSTILE, 0.5, vocabulary="My Tags")),
]


@pytest.fixture
def database():
    return store(os.environ["TAGGER_DB"], COLLECTION)


@pytest.fixture
def db(database):
    with open_database(database, write=True) as opened:
        yield opened


def found(db, expression, **options):
    return " ".join(Path(a.item.path).stem[:5].split()[0] for a in search(db, expression, **options))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("joy", "café walk rex"),
        ("JOY lake", "walk"),
        ("joy OR lake", "walk café rex"),
        ("joy NOT (dog OR lake)", "café"),
        ("Ekman:joy>0.6", "café"),
        ("joy>=0.6", "café walk"),
        ("joy<0.6", "rex"),
        ("general:joy", ""),
        ('"Ice  Cream"', "café"),
        ("ice cream", ""),
        ("d*", "rex pond"),
        ('"my tags":*', "odd"),
        ("animals", "rex pond"),
        ("bird", "pond"),
        ('"GROSSER TEICH"', "pond"),
        ("places", "pond"),
        ("places>0", ""),
        ("kind:image", "pond rex"),
        ("kind:text joy", "café walk"),
        ("under:/photos/", "pond rex"),
        ("under:/photos/old/rex.jpg", "rex"),
        ("under:/notes", "walk café"),
        ("under:/ dog", "rex"),
        ("is:untagged", "plain"),
        ("text:CAFE", "café"),
        ('text:"low tide"', "café"),
        ('text:"tide low"', ""),
        ("text:hap* OR text:rex", "walk rex"),
        ("text:12:30", "plain"),
        ("text:NEAR", ""),
        ('text:"lake OR rex"', ""),
        ('text:""""', ""),
        ("%", ""),
        (quote(HOSTILE), "odd"),
        (f"text:{quote(HOSTILE)}", "odd"),
    ],
)
def test_finds_best_first(db, expression, expected):
    assert found(db, expression) == expected


def test_items_come_back_as_they_were_stored(db):
    assert list(search(db)) == COLLECTION


def test_a_persons_verdicts_outrank_the_machine_and_the_photos_keyword(db):
    judge(db, [find_item(db, "/photos/old/rex.jpg")], remove=["dog"])
    judge(db, [find_item(db, "/notes 2/plain.txt")], add=["joy"])
    assert found(db, "dog") == ""
    assert found(db, "joy") == "plain café walk rex"
    assert found(db, "is:manual") == "plain"
    assert [label.manual for label in next(search(db, "is:manual")).labels] == [True]


def test_stale_labels_neither_match_nor_load(database):
    store(database, [text("/notes/walk.txt", "Now about something else", label("fear"))])
    with open_database(database) as db:
        assert found(db, "lake") == ""
        assert [label.label for label in next(search(db, "fear")).labels] == ["fear"]


def test_only_bare_words_that_widen_the_result_are_expanded(db):
    expand = {"seaside": ["lake", "park"]}.get
    assert found(db, "seaside", expand=expand) == "pond walk"
    assert found(db, '"seaside" OR seaside* OR general:seaside', expand=expand) == ""
    assert found(db, "NOT seaside", expand=expand) == found(db, None)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("joy OR fear OR places OR under:/photos", []),
        ("sadnes", ["no label sadnes; did you mean sadness?"]),
        ("cream joy", ['no label cream; did you mean "ice cream"?']),
        ("general:joy", ["no label joy in general; did you mean ekman:joy?"]),
        ("tide", ["no label tide; text:tide searches the words of texts and captions"]),
        ("ekmann:joy", ["no vocabulary ekmann; the database has ekman, general, my tags"]),
        ("under:/photo", ["nothing is stored under /photo"]),
    ],
)
def test_hints(db, expression, expected):
    assert list(hints(db, expression)) == expected


def test_the_largest_queries_run(db):
    depth = limits.QUERY_DEPTH
    assert found(db, "fear OR joy AND (" * depth + "lake" + ")" * depth) == "walk"
    assert found(db, " OR ".join(["d*"] * limits.QUERY_TERMS)) == "rex pond"


def test_mutated_queries_give_results_or_a_place(db):
    chance = random.Random(7)
    seeds = [
        "joy AND (beach OR lake) AND NOT dog",
        'ekman:jo*>=0.5 "ice cream"',
        "text:'a b'* under:~/x is:manual",
    ]
    pieces = [*"()\"'“”:*<>=.~/\\ \n\0\udcff😀9-^{", " OR ", " NOT ", "text:", "under:", "kind:"]
    outcomes = {"ran": 0, "refused": 0}
    for _ in range(3000):
        expression = chance.choice(seeds)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(expression) + 1)
            expression = (
                expression[:at] + chance.choice(["", *pieces]) + expression[at + chance.randrange(4) :]
            )
        try:
            list(search(db, expression))
            list(hints(db, expression))
            outcomes["ran"] += 1
        except QueryError as error:
            assert 0 <= error.position <= len(expression)
            outcomes["refused"] += 1
    assert min(outcomes.values()) > 500


SHARES = {"joy": 0.6, "fear": 0.3, "dog": 0.3, "duck": 0.1, "lake": 0.02}
COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """Enough items for several batches, with many ties."""
    chance = random.Random(1)
    annotations = []
    for number in range(1500):
        labels = [label(name, chance.randint(1, 9) / 10) for name in SHARES if chance.random() < SHARES[name]]
        path, words = f"/{chance.choice('ab')}/{number}", chance.choice(["tide", "low tide", "harbour"])
        keywords = ("dog",) * (chance.random() < 0.1)
        image = photo(path, *labels, title=words, keywords=keywords)
        annotations.append(image if chance.random() < 0.4 else text(path, words, *labels))
    with open_database(store(tmp_path_factory.mktemp("crowd") / "tags.db", annotations)) as db:
        yield db, annotations


def scored(name, passes=None):
    def score(annotation):
        scores = [label.score for label in annotation.labels if name in (label.label, *label.parents)]
        if not passes and annotation.item.fields and name in annotation.item.fields.keywords:
            return 1
        return max(filter(passes, scores), default=0)

    return score


def joined(word, pool):
    return lambda parts: (
        f"({word.join(expression for expression, _ in parts)})",
        lambda annotation: pool(score(annotation) for _, score in parts),
    )


# Each is an expression with a function that scores an item as the manual says, 0 for no match.
names = st.sampled_from([*SHARES, "Animals", "unknown"])
terms = st.one_of(
    names.map(lambda name: (name, scored(name))),
    st.builds(
        lambda name, sign: (f"{name}{sign}0.5", scored(name, lambda score: COMPARISONS[sign](score, 0.5))),
        names,
        st.sampled_from(list(COMPARISONS)),
    ),
    st.sampled_from(
        [
            ("kind:image", lambda a: a.item.kind == "image"),
            ("is:untagged", lambda a: not a.labels),
            ("under:/a", lambda a: a.item.path.startswith("/a/")),
            ("text:tide", lambda a: "tide" in a.item.text),
        ]
    ),
)
queries = st.recursive(
    terms,
    lambda inner: st.one_of(
        inner.map(lambda part: (f"NOT {part[0]}", lambda annotation: not part[1](annotation))),
        *(
            st.lists(inner, min_size=2, max_size=3).map(joined(word, pool))
            for word, pool in [(" AND ", min), (" ", min), (" OR ", max)]
        ),
    ),
    max_leaves=8,
)


@hypothesis_settings(max_examples=200)
@given(queries, st.sampled_from([None, 0, 1, 50]), st.sampled_from([0, 1, 40]))
def test_agrees_with_plain_set_logic(crowd, query, limit, lookup_cost):
    db, annotations = crowd
    expression, score = query
    ranks = sorted((-score(annotation), item) for item, annotation in enumerate(annotations, 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "_LOOKUP_COST", lookup_cost)
        assert list(matching_ids(db, expression, limit=limit)) == [item for s, item in ranks if s][:limit]
        patch.setattr(matching, "MANY", 100 * lookup_cost)
        assert matching.ids_to_count(db, expression) == sorted(item for s, item in ranks if s)


def test_the_first_results_take_less_work_than_all(crowd):
    db, _ = crowd

    def steps(limit):
        calls = []
        db.conn.set_progress_handler(lambda: calls.append(1), 100)
        list(matching_ids(db, "joy OR fear OR dog", limit=limit))
        db.conn.set_progress_handler(None, 0)
        return len(calls)

    assert steps(5) * 10 < steps(None)


def test_command_prints_each_format(cli, database):
    assert cli("query", "joy", "AND", "lake", "--format", "jsonl").lines == [COLLECTION[0].to_json()]
    assert cli("query", "joy", "--count").stdout == "3\n"
    assert cli("query", "joy", "--paths", "--limit", 2).stdout == "/notes/café.txt\n/notes/walk.txt\n"
    assert cli("query", "<*", status=2).stdout == ""
    assert cli("query", '"<"*', "--paths", "-0").stdout == "/odd\n\x1b[2J.txt\0"


@pytest.mark.parametrize("arguments", [["query"], ["query", "--paths"], ["stats"], ["export", "--with-text"]])
def test_terminal_escapes_stay_text(cli, database, arguments):
    done = cli(*arguments)
    assert "\\x1b[" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_an_unknown_label_is_no_failure(cli, database):
    done = cli("query", "joyy")
    assert (done.stdout, done.stderr) == ("", "no label joyy; did you mean joy?\n")


def test_expand_finds_by_meaning_and_says_what_it_added(cli):
    store(os.environ["TAGGER_DB"], [photo("/a.jpg", label("beach")), photo("/b.jpg", label("dog"))])
    done = cli("query", "seaside", "--expand", "--paths")
    assert (done.stdout, done.stderr) == ("/a.jpg\n", "seaside: added beach\n")


def test_a_syntax_error_is_pointed_at(cli):
    assert cli("query", "喜び AND (lake", status=2).stderr.splitlines() == [
        "tagger: query, column 8: this ( is never closed",
        "  喜び AND (lake",
        "           ^",
    ]


@pytest.mark.parametrize(
    "arguments", [["query"], ["show", "a"], ["stats"], ["export"], ["report", "-o", "out"]]
)
def test_a_missing_database_is_named_and_not_made(cli, tmp_path, arguments):
    assert "none.db: no such database" in cli(*arguments, "--db", "none.db", status=1).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("arguments", [["query"], ["vocab", "show", "general"], ["--help"]])
def test_a_closed_pipe_is_silent_and_no_failure(database, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-m", "tagger", *arguments], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("arguments", [["query", "joy"], ["show", "/notes/walk.txt"]])
def test_nothing_heavy_is_imported(cli, database, arguments):
    log = cli(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "sqlite_utils" in imported
    assert not imported & {"spacy", "numpy.linalg", "PIL", "lxml", "jinja2", "requests"}
