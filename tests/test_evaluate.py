import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.errors import InputError, UsageError
from tagger.evaluation import metrics
from tagger.evaluation.gold import GradedTexts, LabelledTexts, WordPairs, read_gold
from tagger.evaluation.pairs import evaluate_pairs
from tagger.evaluation.texts import evaluate_texts, fitting_vocabulary
from tagger.settings import Measure, Settings
from tagger.vocabulary import load_vocabulary

LABELLED_SAMPLE = Path(__file__).parent.parent / "samples/labelled.csv"
LABELLED = LabelledTexts(["a", "b"], [{"joy", "fear"}, set()])
GRADED = GradedTexts(["a", "b"], [{"joy": 0.5, "fear": 2}, {"joy": 1}])
PAIRS = WordPairs([("text", "book"), ("ice cream", "cup")], [7.5, 1])


def answers(*labels):
    return [frozenset(some.split()) for some in labels]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "Text,Emotion\na,Joy; fear\nb,\n", LABELLED),
        ("a.csv", "id,text,joy,fear\n7,a,1,1\n8,b,0,0\n", LABELLED),
        ("a.jsonl", '{"text": "a", "labels": ["joy", "fear"]}\n{"text": "b", "labels": []}', LABELLED),
        ("a.csv", "text;author;joy;fear\na;me;0,5;2\nb;you;1;\n", GRADED),
        ("a.jsonl", '{"text":"a","scores":{"joy":0.5,"fear":2}}\n{"text":"b","scores":{"joy":1}}', GRADED),
        ("a.tsv", "text\tbook\t7.5\nice cream\tcup\t1\n", PAIRS),
        ("a.tsv", "My pairs\n\ntext\tbook\t7.5\t\nice cream\tcup\t1\t\n", PAIRS),
        ("a.csv", "Word 1,Word 2,Human (mean)\ntext,book,7.5\nice cream,cup,1\n", PAIRS),
        ("a.jsonl", '{"x":"text","y":"book","score":7.5}\n{"x":"ice cream","y":"cup","score":1}', PAIRS),
    ],
)
def test_gold_shapes(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    assert read_gold(tmp_path / name) == (expected, [])


def test_a_gold_file_needs_answers(tmp_path):
    (tmp_path / "a.csv").write_text("text,mood\na,joy\n")
    with pytest.raises(InputError, match="choose with --gold-column"):
        read_gold(tmp_path / "a.csv")
    assert read_gold(tmp_path / "a.csv", answer_column="Mood")[0].labels == [{"joy"}]


def test_figures_of_a_worked_example():
    gold, guesses = answers("a", "a", "a b", "b", ""), [["a"], ["b", "a"], ["b"], [], ["c"]]
    figures = metrics.classification(gold, guesses)
    assert figures["labels"]["a"] == {"precision": 1, "recall": 2 / 3, "f1": 0.8, "gold": 3, "given": 2}
    assert figures["macro"] == pytest.approx({"precision": 0.75, "recall": 7 / 12, "f1": 0.65})
    assert figures["micro"] == pytest.approx({"precision": 0.75, "recall": 0.6, "f1": 2 / 3})
    assert [metrics.precision_at(k, gold, guesses) for k in (1, 2)] == [0.5, 0.375]
    assert metrics.confusion(gold, guesses) == {
        "(none)": {"c": 1},
        "a": {"a": 1, "b": 1},
        "b": {"(none)": 1, "b": 1},
    }


def test_correlations():
    found = metrics.correlations([1, 2, 3, 4], [1, 3, 2, 10])
    assert found == pytest.approx({"pearson": 13 / 250**0.5, "spearman": 0.8, "kendall": 2 / 3})
    assert set(metrics.correlations([1, 2], [0, 0]).values()) == {None}


SCORES = st.dictionaries(st.sampled_from("abc"), st.sampled_from([0.2, 0.4, 0.7]))


@given(st.lists(st.tuples(st.sampled_from(["a", "b", "a b", "neutral"]), SCORES), min_size=1))
def test_the_best_cut_off_is_the_best_of_all(rows):
    gold, ranked = answers(*(labels for labels, _ in rows)), [scores for _, scores in rows]

    def f1(least):
        kept = [[label for label in scores if scores[label] >= least] or ["neutral"] for scores in ranked]
        return metrics.classification(gold, kept)["macro"]["f1"]

    best = metrics.best_min_score(gold, ranked, "neutral")
    assert best["macro_f1"] == pytest.approx(max(map(f1, (0, 0.3, 0.5, 0.8))))
    assert best["macro_f1"] == pytest.approx(f1(best["min_score"]))


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        ("joy neutral", "ekman"),
        ("joy trust", "plutchik"),
        ("negative", "sentiment"),
        ("dog", "the gold's own labels"),
    ],
)
def test_the_vocabulary_follows_the_gold(labels, name):
    assert fitting_vocabulary(LabelledTexts(["a"], answers(labels))).name == name


def test_the_best_min_score_delivers_its_figure():
    gold, _ = read_gold(LABELLED_SAMPLE)
    best = evaluate_texts(gold, load_vocabulary("ekman"), Settings())["best"]
    again = evaluate_texts(gold, load_vocabulary("ekman"), Settings(min_score=best["min_score"]))
    assert again["macro"]["f1"] == pytest.approx(best["macro_f1"])
    assert best["macro_f1"] > 0.5


def test_labels_that_the_vocabulary_lacks():
    gold = LabelledTexts(["I am so happy", "I am ashamed"], answers("joy", "shame"))
    report = evaluate_texts(gold, load_vocabulary("ekman"), Settings())
    assert (report["missing_labels"], report["labels"]["shame"]["recall"]) == (["shame"], 0)
    with pytest.raises(UsageError, match="none of the gold's labels"):
        evaluate_texts(gold, load_vocabulary("sentiment"), Settings())


def test_graded_texts():
    gold = GradedTexts(["I am so happy", "The table is wooden"], [{"joy": 9}, {"joy": 0}])
    assert evaluate_texts(gold, fitting_vocabulary(gold), Settings())["mean"]["kendall"] == pytest.approx(1)


@pytest.mark.parametrize("measure", Measure)
def test_word_pairs(measure):
    gold = WordPairs([("dog", "dog"), ("bread", "butter"), ("cup", "zzxqy")], [3, 2, 1])
    report = evaluate_pairs(gold, Settings(measure=measure))
    assert (report["unknown_pairs"], report["correlation"]["spearman"]) == (1, pytest.approx(1))


def test_the_command_reports_bad_rows_and_goes_on(cli, tmp_path):
    (tmp_path / "gold.csv").write_text("text,label\nA dog barks,dog\nA cat purrs,cat\none,too,many\n")
    done = cli("evaluate", "gold.csv", status=1)
    assert "gold.csv, line 4: has 3 cells" in done.stderr
    assert "precision@1 1.000" in done.stdout
    assert "Best --min-score" in done.stdout


def test_the_command_compares_measures(cli):
    done = cli(
        "evaluate", LABELLED_SAMPLE, "--measure=pming", "--measure=pmi", "--rho=0", "--rho=1", "--format=csv"
    )
    rows = [
        r for r in csv.DictReader(io.StringIO(done.stdout)) if (r["metric"], r["label"]) == ("f1", "(macro)")
    ]
    assert [(row["measure"], row["rho"]) for row in rows] == [("pming", "0.0"), ("pming", "1.0"), ("pmi", "")]
