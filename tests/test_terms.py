import os
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.counts.bundled import bundled_rules
from tagger.terms.extract import Extractor
from tagger.terms.marks import CONCEDED, NAME, UNREAL
from tagger.terms.passages import PASSAGE_LENGTH, split_passages
from tagger.terms.rules import TermRules

PIECES = [
    "dog",
    " ",
    "not ",
    "İ",
    "ß",
    "#SoHappy",
    "n’t",
    "😡",
    "\u200d",
    "www.",
    "@",
    "?",
    "\n\n",
    "hot ",
    ":(",
    "\ud800",
]
texts = st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=4)), max_size=25).map("".join)


@pytest.fixture(scope="module")
def extractor():
    return Extractor(bundled_rules("en"))


@pytest.fixture
def terms(extractor):
    return lambda text: [term.text for term in extractor.terms(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The wolves were chasing geese", ["wolf", "chase", "goose"]),
        ("Boxing in boxes", ["boxing", "box"]),
        ("alone and serious", ["alone", "serious"]),
        ("a hot dog", ["hot dog"]),
        ("tennis rackets", ["tennis racket", "tennis", "racket"]),
        ("The crew was not cheerful, and left", ["crew", "not_cheerful", "left"]),
        ("Not a cloud in the sky", ["not_cloud", "sky"]),
        ("no longer lovely", ["not_longer", "not_lovely"]),
        ("soup😡😡 👍🏽 ❤️", ["soup", "😡", "😡", "👍", "❤"]),
        ("fine :-((( <33", ["fine", ":(", "<3"]),
        ("#ColdSoup #terrified dreadful!!!!", ["cold", "soup", "terrified", "dreadful"]),
        ("see https://example.org/joy?x=fear, joy@example.org or @fear", ["see"]),
        ("\x1b[32mgreen\x1b[0m", ["green"]),
        ("loooove", ["love"]),
        ("room 4 at 3 pm", ["room"]),
        ("ﬁsh ＤＯＧ \ud800", ["fish", "dog"]),
    ],
)
def test_terms(terms, text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize("apostrophe", "'’ʼ´`")
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_every_apostrophe_negates(terms, apostrophe, case):
    assert terms(case(f"I don{apostrophe}t feel happy")) == ["not_feel", "not_happy"]


@pytest.mark.parametrize(
    "spellings",
    [
        "colour color colours",
        "theatre theater theatres",
        "jewellery jewelry",
        "aeroplane airplane aeroplanes",
        "organised organized",
        "neighbours neighbor",
        "travelled traveled",
        "grey gray",
        "analysed analyzed",
        "Xmas Christmas",
        "café cafe " + unicodedata.normalize("NFD", "café"),
    ],
)
def test_spellings_share_a_term(extractor, spellings):
    assert len({extractor.spell(word) for word in spellings.split()}) == 1


@pytest.mark.parametrize(
    ("text", "word", "mark", "marked"),
    [
        ("Mr Gross will speak", "gross", NAME, True),
        ("Joy will speak", "joy", NAME, True),
        ("We asked Joy to speak", "joy", NAME, True),
        ("Joy Chen is the contact person", "joy", NAME, True),
        ("Joy filled the room", "joy", NAME, False),
        ("A Day Of Joy", "joy", NAME, False),
        ("I used to enjoy it", "enjoy", UNREAL, True),
        ("I used to walk. Now I enjoy it", "enjoy", UNREAL, False),
        ("Lovely, but it broke", "lovely", CONCEDED, True),
        ("It broke, but it is lovely", "lovely", CONCEDED, False),
    ],
)
def test_marks(extractor, text, word, mark, marked):
    (term,) = (term for term in extractor.terms(text) if term.text == word)
    assert bool(term.marks & mark) == marked


def test_spans_point_at_the_words_as_written(extractor):
    text = "İİ 😡 see www.x.org/a #ColdSoup, Wolves’ dens"
    assert [text[term.start : term.end] for term in extractor.terms(text)][-4:] == [
        "Cold",
        "Soup",
        "Wolves",
        "dens",
    ]


@given(texts)
def test_any_text_gives_storable_terms_within_it(extractor, text):
    for term in extractor.terms(text):
        assert 0 <= term.start < term.end <= len(text)
        assert term.text.encode() and "\n" not in term.text


@given(
    st.lists(st.sampled_from(["word ", "Stop. ", "\n\n", "x" * 700, "a b c " * 40]), max_size=30).map("".join)
)
def test_passages_hold_every_word_once(text):
    spans = list(split_passages(text))
    assert [word for start, end in spans for word in text[start:end].split()] == text.split()
    assert all(end - start <= PASSAGE_LENGTH for start, end in spans if "x" not in text[start:end])


def test_rules_survive_as_data():
    rules = bundled_rules("en")
    assert TermRules.from_json(rules.to_json()).digest == rules.digest


@pytest.mark.parametrize(("text", "needed"), [("I don't mind the rain.", False), ("A well-known dog", True)])
def test_spacy_is_imported_only_for_a_word_that_needs_it(tmp_path, text, needed):
    script = f"import sys, tagger; tagger.Tagger().annotate({text!r}); print('spacy' in sys.modules)"
    environment = os.environ | {"TAGGER_CACHE_DIR": str(tmp_path)}
    runs = [subprocess.check_output([sys.executable, "-c", script], env=environment) for _ in range(2)]
    assert [run.strip() == b"True" for run in runs] == [True, needed]
