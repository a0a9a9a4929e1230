"""Labels on real feedback: codes, short names, wrong senses, and mixed, denied or mocked feelings."""

from functools import cache

import pytest

from tagger import Tagger
from tagger.errors import InputError
from tagger.model import Concept, Fields, Item, Vocabulary
from tagger.scoring.factory import make_labeller
from tagger.settings import Settings

CODES = {
    "Refund": ("money back", "reimburs*"),
    "Baggage": ("bag", "luggage"),
    "Crew": ("flight attendant",),
    "Rebooking": ("rebook",),
    "Comfort": ("legroom", "wifi"),
    "Support": ("customer serv*",),
}
VOCABULARIES = {
    "codes": [Concept(name, seeds=seeds) for name, seeds in CODES.items()],
    "short": list(map(Concept, ["IT", "US", "WHO", "C", "C++", "F#", "R", "May", "AI", ".NET"])),
    "makers": list(map(Concept, ["Apple", "Samsung"])),
    "sports": list(map(Concept, ["football", "tennis"])),
    "topics": list(map(Concept, ["business", "health", "politics", "sport", "travel"])),
    "things": list(map(Concept, ["person", "hot dog", "green house"])),
}


@cache
def labeller(name):
    own = [Vocabulary(name, tuple(VOCABULARIES[name]))] if name in VOCABULARIES else None
    return make_labeller(Settings(vocabularies=(name,)), own)


def labels(item, name):
    (annotation,) = labeller(name).label([Item(item) if isinstance(item, str) else item])
    return [found.label for found in annotation.labels]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A month on and no refund.", ["Refund"]),
        ("They never brought my luggage.", ["Baggage"]),
        ("It had no wifi.", ["Comfort"]),
        ("The flight leaves on Monday.", []),
        ("Ask the flight attendants.", ["Crew"]),
        ("They rebooked us.", ["Rebooking"]),
        ("Hardly any leg room.", ["Comfort"]),
        ("Nobody reimbursed me.", ["Refund"]),
        ("Ask customer services.", ["Support"]),
        ("Monday again #lostluggage", ["Baggage"]),
    ],
)
def test_a_text_gets_the_code_that_it_is_about(text, expected):
    assert labels(text, "codes") == expected


@pytest.mark.parametrize(
    "text",
    ["I think you know what I mean, and it really makes sense.", "What a name to call a cat, I think."],
)
def test_everyday_words_add_up_to_no_code(text):
    assert labels(text, "codes") == []


def test_the_code_that_a_text_opens_with_comes_first():
    assert labels("The luggage was fine, and so was the wifi.", "codes") == ["Baggage", "Comfort"]
    assert labels("The wifi was fine, and so was the luggage.", "codes") == ["Comfort", "Baggage"]


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("The striker scored twice before half-time, and the visitors lost again.", "sport"),
        ("Her fever and cough cleared after a week of antibiotics.", "health"),
    ],
)
def test_a_topic_without_seeds_is_found_from_the_words_around_it(text, topic):
    assert labels(text, "topics") == [topic]


def test_a_topic_has_no_neighbours_beside_a_users_own_counts(tmp_path):
    (tmp_path / "a.txt").write_text("The striker scored a goal in this sport.")
    Tagger().build_counts(tmp_path / "a.txt", tmp_path / "own.counts")

    def groups(*source):
        tagger = Tagger(
            labels=[concept.name for concept in VOCABULARIES["topics"]], min_score=0, source=source
        )
        return {counts.y for counts in tagger.annotate("trophy").labels[0].evidence[0].counts}

    assert len(groups("bundled")) == 2
    assert len(groups("bundled", tmp_path / "own.counts")) == 1


def test_a_plural_or_a_joined_spelling_names_a_thing():
    assert sorted(labels("People queue for a hotdog by the greenhouse.", "things")) == ["hot dog", "person"]


def test_what_is_denied_is_not_shown():
    assert labels("There is no horse here", "general") == []
    assert labels(Item.of_image("/p.jpg", Fields(description="no luggage here")), "codes") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask IT about it", {"IT"}),
        ("Who told us it may rain?", set()),
        ("The WHO met in the U.S. in May.", {"WHO", "US", "May"}),
        ("May I ask?", set()),
        ("I REALLY LOVE IT", set()),
        ("We use C++, F# and R.", {"C++", "F#", "R"}),
        ("Written in C.", {"C"}),
        ("Our R&D is on the net", set()),
        ("It runs on .NET now", {".NET"}),
        ("That ain't so", set()),
    ],
)
def test_short_labels_are_given_where_they_are_named(text, expected):
    assert set(labels(text, "short")) == expected


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("I forgot my Apple password", "fruit"),
        ("Apple charged me twice", "fruit"),
        ("You should train your people", "train"),
        ("Do not duck the matter", "duck"),
        ("Their rep hung up on me", "exercise"),
        ("A cross country move", "skiing"),
    ],
)
def test_a_word_in_another_sense_gives_no_tag(text, wrong):
    assert wrong not in labels(text, "general")


def test_the_plain_sense_is_kept():
    assert "fruit" in labels("Apple trees and a ripe apple", "general")
    assert "train" in labels("We took the train this morning", "general")
    assert labels("I forgot my Apple password", "makers") == ["Apple"]


def test_a_synonym_names_a_label():
    assert labels("She plays soccer", "sports") == ["football"]


def test_a_place_is_no_evidence_for_a_photo():
    near = Item.of_image("/p.jpg", Fields(description="Snow near Alder Springs"))
    assert "snow" in labels(near, "general")
    assert "spring" not in labels(near, "general")
    there = Item.of_image("/p.jpg", Fields(keywords=("Buffalo",)), attributes={"place": ["Buffalo"]})
    assert labels(there, "general") == []


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Second email this month and nobody can tell me anything.", "anger"),
        ("He has been feeling really down since March.", "sadness"),
        ("Absolutely worse than last time, still waiting at midnight!", "anger"),
        ("Love how no one ever calls back.", "anger"),
        ("The dress is too small and looks cheap.", "sadness"),
        ("Thanks for fixing it so quickly!", "joy"),
        ("Which gate is it?", None),
        ("Can I pay by card?", None),
        ("He isn't scared of snakes.", None),
        ("I wasn't nervous, I was terrified.", "fear"),
    ],
)
def test_the_first_emotion(text, first):
    assert next(iter(labels(text, "ekman")), None) == first


@pytest.mark.parametrize(
    "text",
    [
        "Thanks for losing my order again.",
        "Thanks for wasting my morning.",
        "Great job ruining my only day off",
        "Love how nobody ever answers.",
    ],
)
def test_mock_thanks_are_no_joy(text):
    assert "joy" not in labels(text, "ekman")


@pytest.mark.parametrize("text", ["Very bad experience.", "It arrived damaged.", "Poor quality."])
def test_a_complaint_that_fits_several_emotions_still_gets_one(text):
    assert labels(text, "ekman")[0] in ("anger", "disgust", "sadness")
    assert labels(text, "sentiment") == ["negative"]


def test_a_question_mark_is_no_evidence():
    (annotation,) = make_labeller(Settings(vocabularies=("ekman",), min_score=0)).label(
        [Item("Where is it?")]
    )
    assert "?" not in [evidence.term for found in annotation.labels for evidence in found.evidence]


@pytest.mark.parametrize(
    ("text", "both"),
    [
        ("Excited about the baby but terrified of the birth.", {"joy", "fear"}),
        ("I am sad to leave, and happy to go home.", {"joy", "sadness"}),
        ("It made me angry and also afraid.", {"anger", "fear"}),
    ],
)
def test_two_feelings_are_both_given(text, both):
    assert set(labels(text, "ekman")) == both


@pytest.mark.parametrize("hashtag", ["#TerribleFood", "#terriblefood", "#TERRIBLEFOOD"])
def test_a_hashtag_reads_as_its_words(hashtag):
    assert labels(f"Lunch came {hashtag}", "ekman") == labels("Lunch came terrible food", "ekman") != []


def test_trying_a_codebook_counts_seeds_and_suggests_more(cli, tmp_path):
    (tmp_path / "codes.txt").write_text("Pay = salar*, bonus\nTools = laptop\n")
    answers = [
        "My salary is low",
        "No salaries yet",
        "Laptops are old",
        "It is the overtime",
        "Overtime again",
    ]
    (tmp_path / "a.csv").write_text("\n".join(["text", *answers]))
    done = cli("vocab", "try", "codes.txt", "a.csv", "--format=jsonl")
    pay, tools = done.lines
    assert (pay["items"], pay["fired"], pay["never"]) == (2, {"salar*": 2}, ["bonus"])
    assert (pay["suggested"], tools["suggested"]) == ({"overtime": 2}, {})
    assert "2 of 5 items got no code" in done.stderr
    assert not (tmp_path / "tags.db").exists()
    with pytest.raises(InputError):
        Tagger().try_vocabulary(tmp_path / "codes.txt", tmp_path / "missing.csv")
