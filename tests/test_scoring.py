import json
import sys

import diskcache
import pytest
import spacy
from spacy.language import Language

from tagger.errors import TaggerError, UsageError
from tagger.files.locations import cache_folder
from tagger.languages import language
from tagger.model import Concept, Fields, Item, Vocabulary
from tagger.pming import Pairs
from tagger.scoring.factory import make_labeller
from tagger.scoring.tuning import Step
from tagger.settings import Measure, Method, Settings


def label(item, vocabulary=None, **settings):
    item = Item(item) if isinstance(item, str) else item
    return make_labeller(Settings(**settings), vocabulary and [vocabulary]).label([item])[0].labels


def plain(*names):
    return Vocabulary("mine", tuple(map(Concept, names)))


def photo(**fields):
    return Item.of_image("/p.jpg", Fields(**fields))


def test_top_and_min_score():
    text = "A dog, a cat, a horse and a cow by the lake"
    everything = label(text, vocabularies=("general",), top=50, min_score=0)
    assert [found.rank for found in everything] == list(range(1, len(everything) + 1))
    assert [found.score for found in everything] == sorted(
        (found.score for found in everything), reverse=True
    )
    assert all(0 < found.score < 1 and found.evidence for found in everything)
    assert label(text, vocabularies=("general",), top=2, min_score=0) == everything[:2]
    assert label(text, vocabularies=("general",), top=50, min_score=0.3) == tuple(
        found for found in everything if found.score >= 0.3
    )


def test_long_texts_get_the_same_labels_together_as_alone():
    sentences = [
        "The storm terrified the sailors. ",
        "We baked a lovely cake. ",
        "Zxqv qwrtz. ",
        "A dog barked. ",
    ]
    items = [Item(first * 12 + second * 400) for first in sentences for second in sentences]
    items[3:3] = [Item("A short and happy day."), Item(" " * 700)]
    labeller = make_labeller(Settings())
    assert labeller.label(items) == [result for item in items for result in labeller.label([item])]


def test_other_vocabularies_change_no_score():
    text = "How could they cancel the egg hunt on Boxing Day? My late father loved it"
    for name in "ekman", "general":
        alone = label(text, vocabularies=(name,), min_score=0)
        among = label(text, vocabularies=("sentiment", "general", "ekman"), min_score=0)
        assert alone == tuple(found for found in among if found.vocabulary == name)


def test_evidence_carries_the_counts_that_give_its_distance():
    from tagger.counts.bundled import bundled_table
    from tagger.scoring.tuning import TAGS

    (evidence,) = label("thunder", plain("lightning"), min_score=0)[0].evidence
    (counts,) = evidence.counts
    chance, k = counts.f_x * counts.f_y / counts.m, TAGS.shrinkage
    shrunk = Pairs(counts.f_x, counts.f_y, chance * (counts.f_xy + k) / (chance + k), counts.m)
    assert evidence.distance == pytest.approx(shrunk.pming(bundled_table("general").scale, 0.3), abs=1e-3)
    assert 0 < evidence.distance < 1


def test_a_seed_has_distance_zero():
    assert label("furious", vocabularies=("ekman",))[0].evidence[0][:4] == ("furious", 0, 0, 7)


def test_an_exclusion_silences_only_the_words_inside_it():
    vocabulary = Vocabulary("mine", (Concept("crane", exclusions=("paper crane",)),))
    assert label("A paper crane", vocabulary) == ()
    (found,) = label("A paper crane beside a crane", vocabulary)
    assert found.evidence[0].start == 23


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A brilliant hotel, and spotless", "positive"),
        ("Rude staff and a filthy room", "negative"),
        ("I miss him and cried on the terrace", "negative"),
    ],
)
def test_sentiment(text, expected):
    assert [found.label for found in label(text, vocabularies=("sentiment",))] == [expected]


def test_a_plain_list_of_feelings_is_scored_as_emotions():
    feelings = plain("happy", "guilt", "fear")
    assert make_labeller(Settings(), [feelings]).setups[0].vocabulary.kind == "emotions"
    assert label("I am full of remorse", feelings)[0].label == "guilt"
    assert label("We are overjoyed", feelings)[0].label == "happy"
    assert "happy" not in [found.label for found in label("I used to be happy", feelings, min_score=0)]


def test_ignored_names_give_no_evidence():
    text = "Lunch at the Happy Horse, with my dog"
    assert {"horse", "dog"} <= {found.label for found in label(text)}
    evidence = {e.term for found in label(text, ignore=("Happy Horse",), min_score=0) for e in found.evidence}
    assert "dog" in evidence
    assert not any("happy" in term or "horse" in term for term in evidence)


def test_a_keyword_outweighs_a_file_name():
    found = label(photo(keywords=("horse",), name="dog"), plain("dog", "horse"))
    assert [each.label for each in found] == ["horse", "dog"]


def test_keywords_give_an_emotion_only_when_they_carry_one():
    emotions = {"vocabularies": ("ekman",)}
    assert label(photo(keywords=("July", "Sunday", "Budapest", "2006")), **emotions) == ()
    assert label(photo(keywords=("funeral", "church")), **emotions)[0].label == "sadness"
    assert label(photo(name="sad clown"), **emotions)[0].label == "sadness"


def test_a_person_in_a_photo_is_a_name_everywhere():
    joy = {"keywords": ("Joy Baker",), "hierarchy": (("People", "Joy Baker"),), "people": ("Joy Baker",)}
    assert label(photo(title="Joy", name="Joy Baker", **joy), min_score=0) == ()


def test_the_paper_method_is_the_mean_proximity_in_the_context_at_hand():
    from itertools import combinations

    from tagger.counts.bundled import bundled_table
    from tagger.scoring.distances import count_pairs

    pairs = list(combinations(["thunder", "rain", "storm", "cake"], 2))
    counts = count_pairs(bundled_table("general"), pairs)
    near = dict(zip(pairs, 1 - counts.pming(counts.scale(), 0.3), strict=True))
    first = label("thunder and rain", plain("storm", "cake"), method=Method.PAPER)[0]
    assert first.label == "storm"
    assert first.score == pytest.approx((near["thunder", "storm"] + near["rain", "storm"]) / 2, abs=1e-4)


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("measure", Measure)
def test_every_method_and_measure_finds_the_subject(method, measure):
    found = label(
        "thunder and lightning", plain("cake", "storm"), method=method, measure=measure, min_score=0
    )
    assert found[0].label == "storm"


def test_labels_that_the_counts_do_not_know_are_listed():
    unreachable = make_labeller(Settings(), [plain("dog", "zorblet")]).unreachable()
    assert unreachable == {"mine": [Concept("zorblet")]}


def test_the_compiled_vocabulary_is_cached_by_content(tmp_path):
    path = tmp_path / "mine.txt"
    for seed, expected in ("frimble", ["zorblet"]), ("wibble", []), ("frimble", ["zorblet"]):
        path.write_text(f"zorblet = {seed}")
        assert [found.label for found in label("a frimble", vocabularies=(str(path),))] == expected
    with diskcache.Cache(cache_folder() / "compiled") as cache:
        assert len(cache) == 2
    (cache_folder() / "compiled" / "cache.db").write_bytes(b"damaged" * 1000)
    assert label("a frimble", vocabularies=(str(path),))


def test_a_setup_changes_with_whatever_changes_labels():
    changes = [{}, {"top": 3}, {"rho": 0.5}, {"min_score": 0}, {"ignore": ("x",)}, {"measure": Measure.PMI}]
    setups = [make_labeller(Settings(**change)).setups[0] for change in changes]
    assert len({setup.key for setup in setups}) == len(changes)
    assert json.loads(json.dumps(setups[0].settings))["rho"] == 0.3


def test_two_vocabularies_cannot_share_a_name():
    with pytest.raises(UsageError, match="NAME=FILE"):
        make_labeller(Settings(), [plain("a dog"), plain("a cat")])


def test_a_missing_model_gives_the_install_command():
    with pytest.raises(TaggerError) as raised:
        label("hello", model="en_no_such_model")
    assert f"{sys.executable} -m spacy download en_no_such_model" in str(raised.value)


@Language.component("mark_lily_as_a_person")
def mark_lily(doc):
    doc.ents = [
        spacy.tokens.Span(doc, token.i, token.i + 1, "PERSON") for token in doc if token.text == "lily"
    ]
    return doc


def test_a_trained_pipeline_tells_names_from_words(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("mark_lily_as_a_person")
    nlp.to_disk(tmp_path / "model")
    vocabulary, text = plain("lily", "dog"), "lily feeds the dog"
    assert {found.label for found in label(text, vocabulary)} == {"lily", "dog"}
    assert {found.label for found in label(text, vocabulary, model=str(tmp_path / "model"))} == {"dog"}


def test_the_kind_is_told_from_any_spelling_of_the_names():
    assert language("en").kind_of(["Joy", "ANGER", "fears", "Worried!"]) == "emotions"
    assert language("en").kind_of(["joy", "dog"]) == language("xx").kind_of(["joy"]) == "tags"


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (Step.WITHHELD_PLEASURE, "I used to be happy"),
        (Step.LOSS, "A happy, joyful funeral"),
        (Step.PEOPLE, "My mother is happy"),
        (Step.SHORTFALL, "A happy invoice"),
        (Step.FEELING_CUES, "How could you do this!"),
    ],
)
def test_a_step_can_be_left_out(step, text):
    settings = Settings(vocabularies=("ekman",), min_score=0, top=6)
    whole, partial = (make_labeller(settings, without=steps).label([Item(text)]) for steps in ((), {step}))
    assert whole != partial


@pytest.mark.parametrize(
    "text",
    [
        "Great job ruining my only day off",
        "It seems such a long week, I hope to hear more",
        "It died yesterday",
    ],
)
def test_everyday_words_add_up_to_no_topic(text):
    assert not label(text, vocabularies=("general",))
