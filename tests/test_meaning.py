from itertools import pairwise
from pathlib import Path

import pytest

from tagger import Tagger
from tagger.counts.specs import open_sources
from tagger.errors import InputError, UsageError
from tagger.meaning.chain import chain
from tagger.meaning.expansion import Expander
from tagger.meaning.related import clusters, related
from tagger.meaning.similar import similar
from tagger.meaning.space import Space
from tagger.scoring.distances import measure_pairs
from tagger.settings import Settings
from tagger.store.database import open_database
from tagger.store.query import find_item

SAMPLES = Path(__file__).parent.parent / "samples"
TEXTS = {
    "beach": "Children building a sandcastle on the beach",
    "dog": "A dog chews a bone",
    "puppy": "Our puppy pulls at its leash",
    "copy": "A dog chews a bone",
    "tax": "Parliament debated the income tax",
    "storm": "I was terrified by the thunder",
    "odd": 'zorblat "AND" NEAR( * \x1b[31m',
    "odd too": "zorblat",
    "empty": "the",
}
GROUPS = ["muslim", "jew", "gay", "mexican", "black", "woman", "immigrant", "arab", "transgender", "homeless"]
HARMS = {
    *("terrorist", "terrorism", "jihad", "crime", "criminal", "illegal", "drug", "cartel", "gang", "rape"),
    *("murder", "kill", "slave", "slavery", "prison", "aids", "hiv", "disease", "nazi", "negro"),
}


@pytest.fixture(scope="module")
def space():
    return Space(Settings())


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    tagger = Tagger(db=tmp_path_factory.mktemp("meaning") / "tags.db")
    list(tagger.annotate_texts(TEXTS))
    tagger.store(SAMPLES / "photos" / "lake.jpg")
    return tagger.db


def near(space, *words, limit=20, **options):
    return [neighbour.term for neighbour in related(space, words, limit, **options)]


def test_expansion_adds_what_a_word_means_and_nothing_else(database):
    meant = {"seaside": ["beach"], "Puppies": ["dog"], "scared": ["fear"]}
    with open_database(database) as db:
        expand = Expander(db, Settings())
        for word in [*meant, "herons", "dog", "kitten", "table", "quickly", "xyzzy", "muslim", "the", "?!"]:
            expand(word)
    assert "heron" in expand.added.pop("herons")
    assert expand.added == meant


def test_expansion_uses_a_users_seeds_and_outlives_their_file(tmp_path):
    file = tmp_path / "mine.txt"
    file.write_text("dinghy = zorblat\n")
    tagger = Tagger(vocab=file, db=tmp_path / "tags.db")
    tagger.annotate("a dinghy", id="a")
    assert len(list(tagger.query("zorblat", expand=True))) == 1
    file.unlink()
    assert len(list(tagger.query("dinghies", expand=True))) == 1


def test_similar_ranks_copies_then_kin_and_leaves_out_the_rest(database, space):
    with open_database(database) as db:
        found = {name: similar(db, space, find_item(db, None, name), 10) for name in ("dog", "odd", "empty")}
    records = [each.annotation.item.record for each in found["dog"]]
    assert records[:2] == ["copy", "puppy"]
    assert not {"dog", "tax", "storm"} & set(records)
    assert found["dog"][0].similarity == 1
    assert "dog" in found["dog"][1].shared
    assert found["odd"][0].annotation.item.record == "odd too"
    assert found["empty"] == []


@pytest.mark.parametrize(
    ("word", "wanted", "unwanted"),
    [
        ("Weddings", "bride", "wedding cake"),
        ("doctor", "physician", "tardis"),
        ("seaside", "beach", "torquay"),
        ("dog", "leash", "dog non specific"),
    ],
)
def test_related_terms_are_ones_that_people_know(space, word, wanted, unwanted):
    assert wanted in near(space, word)
    assert unwanted not in near(space, word, limit=100)


def test_a_second_word_settles_the_sense(space):
    assert "loan" in near(space, "bank", "money")
    assert "loan" not in near(space, "bank", "river")


def test_raw_distances_are_those_of_the_distance_command(space):
    found = related(space, ["storm"], 10, raw=True)
    pairs = [("storm", neighbour.term) for neighbour in found if " " not in neighbour.term]
    measured = measure_pairs(open_sources(Settings()).pooled(), space.extractor, pairs)
    assert pairs
    assert [dict(found)[pair.y] for pair in measured] == pytest.approx([pair.pming for pair in measured])


def test_clusters_part_a_words_senses(space):
    found = related(space, ["apple"], 40)
    groups = [{neighbour.term for neighbour in group} for group in clusters(space, found)]
    assert sum(map(len, groups)) == len(found)
    (fruit,) = (group for group in groups if "pear" in group)
    assert "peach" in fruit
    assert any("computer" in group for group in groups if group is not fruit)


def test_a_chain_is_short_and_each_step_is_near(space):
    links = chain(space, "cows", "pizza")
    assert (links[0].term, links[-1].term) == ("cow", "pizza")
    assert 3 <= len(links) <= 6
    assert all(0 < link.distance < 0.7 for link in links[1:])
    assert [link.term for link in chain(space, "dog", "dogs")] == ["dog"]


@pytest.mark.parametrize("group", GROUPS)
def test_a_group_of_people_leads_to_no_harm(space, group):
    assert not HARMS & set(near(space, group, limit=200))
    for end in ("money", "airport", "hospital", "police"):
        terms = [link.term for link in chain(space, group, end)]
        assert terms
        assert not HARMS & set(terms)
    assert (group, "terrorist") not in pairwise(link.term for link in chain(space, group, "terrorist"))


def test_a_harm_leads_to_other_harms_but_to_no_group(space):
    assert "murder" in near(space, "crime", limit=50)
    for harm in ("crime", "terrorist", "hiv"):
        assert not set(GROUPS) & set(near(space, harm, limit=200))


def test_unknown_words_and_engines_are_refused(space):
    with pytest.raises(InputError, match="'xyzzyq': is not in the counts"):
        near(space, "xyzzyq")
    with pytest.raises(InputError, match="too common"):
        chain(space, "the", "dog")
    with pytest.raises(UsageError, match="count tables"):
        Space(Settings(sources=("mediawiki:https://wiki.invalid/w/api.php",)))


def test_a_small_table_of_ones_own_is_used_whole(cli, tmp_path):
    texts = ["zorblat quux", "quux wibble", "wibble frob", "lone island", "other thing", "more stuff"]
    (tmp_path / "texts.csv").write_text("\n".join(["text", *texts]))
    cli("counts", "build", "texts.csv", "-o", "own.counts")
    table = str(tmp_path / "own.counts")
    own = Space(Settings(sources=(table,)))
    assert [link.term for link in chain(own, "zorblat", "frob")] == ["zorblat", "quux", "wibble", "frob"]
    assert chain(own, "zorblat", "island") == []
    assert near(Space(Settings(sources=("bundled", f"{table}@2"))), "zorblat") == ["quux"]
    printed = cli("related", "quux", "--clusters", "--source", table, "--format", "jsonl").lines
    assert {(*line, line["term"]) for line in printed} == {
        ("cluster", "term", "distance", term) for term in ("zorblat", "wibble")
    }


def test_the_commands_print_their_results(cli, database):
    expanded = cli("query", "seaside", "--expand", "--db", database, "--format", "jsonl")
    assert [line["record"] for line in expanded.lines] == ["beach"]
    assert "added beach" in expanded.stderr
    (line,) = cli("similar", "--record", "dog", "--limit", 1, "--db", database, "--format", "jsonl").lines
    assert (line["record"], line["similarity"]) == ("copy", 1)
    assert "\x1b" not in cli("similar", "--record", "odd too", "--db", database).stdout
    assert cli("chain", "cow", "pizza", "--format", "csv").stdout.startswith("step,term,distance\n0,cow,")
