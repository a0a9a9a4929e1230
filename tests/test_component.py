import json
import re
import subprocess
import sys

import pytest
import spacy
from spacy import displacy
from spacy.tokens import DocBin

from tagger.component import evidence_spans

TEXTS = ["😱 I was terrified when the storm hit our boat.", "", "Ice cream on the beach, what a happy day!"]
IN_TWO_PROCESSES = """
import json, multiprocessing, sys
import spacy

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    nlp = spacy.blank("en")
    nlp.add_pipe("pming_tagger")
    nlp("Loaded before it is pickled.")
    docs = nlp.pipe(json.load(sys.stdin), n_process=2, batch_size=2)
    print(json.dumps([[doc._.emotions, doc._.tags] for doc in docs]))
"""


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("pming_tagger", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def results(docs):
    return json.loads(json.dumps([[doc._.emotions, doc._.tags] for doc in docs]))


def test_other_pipelines_pay_next_to_nothing():
    code = (
        "import sys, spacy; spacy.blank('en'); print(*sorted(m for m in sys.modules if m[:7] == 'tagger.'))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == ["tagger.component", "tagger.errors", "tagger.version"]


def test_it_gives_the_commands_labels(cli):
    doc = pipeline(top=2, rho=0.5, min_score=0)(TEXTS[0])
    (printed,) = cli(
        "annotate", "--text", TEXTS[0], "--top=2", "--rho=0.5", "--min-score=0", "--format=jsonl"
    ).lines
    for label in printed["labels"]:
        label["evidence"] = [found | {"label": label["label"]} for found in label["evidence"]]
    assert doc._.emotions + doc._.tags == printed["labels"]
    assert doc._.emotions[0]["label"] == "fear"
    assert {label["vocabulary"] for label in doc._.tags} == {"general"}


def test_a_plain_list_of_feelings_gives_emotions():
    doc = pipeline(labels=["joy", "fear", "anger", "sadness"])(TEXTS[0])
    assert (doc._.emotions[0]["label"], doc._.tags) == ("fear", [])


def test_displacy_draws_each_word_once(nlp):
    for doc in nlp.pipe(TEXTS):
        html = displacy.render(evidence_spans(doc), style="ent", manual=True)
        without_labels = re.sub(r"<span.*?</span>|<.*?>", "", html, flags=re.DOTALL)
        assert "".join(without_labels.split()) == "".join(doc.text.split())
    spans = evidence_spans(nlp(TEXTS[0]))["ents"]
    assert ("terrified", "fear") in [(TEXTS[0][span["start"] : span["end"]], span["label"]) for span in spans]


def test_pipe_scores_in_batches(nlp, monkeypatch):
    expected = results(map(nlp, TEXTS * 2))
    tagger, sizes = nlp.get_pipe("pming_tagger").tagger, []
    annotate = tagger.annotate_texts

    def counting(texts):
        texts = list(texts)
        sizes.append(len(texts))
        return annotate(texts)

    monkeypatch.setattr(tagger, "annotate_texts", counting)
    assert results(nlp.pipe(TEXTS * 2, batch_size=4)) == expected
    assert sizes == [4, 2]


def test_two_spawned_processes_need_no_import(nlp, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(IN_TWO_PROCESSES)
    printed = subprocess.check_output(
        [sys.executable, script], input=json.dumps(TEXTS * 3).encode(), timeout=120
    )
    assert json.loads(printed) == results(nlp.pipe(TEXTS * 3))


def test_a_saved_pipeline_outlives_its_vocabulary_file(tmp_path):
    file = tmp_path / "mine.txt"
    file.write_text("weather\n  gale = storm, -brain storm\n")
    nlp = pipeline(vocab=["ekman", str(file)], labels=["boat"], top=2)
    expected = results(nlp.pipe(TEXTS))
    assert {"gale", "boat"} <= {label["label"] for label in expected[0][1]}
    nlp.to_disk(tmp_path / "saved")
    file.unlink()
    assert results(spacy.load(tmp_path / "saved").pipe(TEXTS)) == expected
    assert results(pipeline(top=2).from_bytes(nlp.to_bytes()).pipe(TEXTS)) == expected


def test_labels_survive_a_docbin(nlp):
    docs = list(nlp.pipe(TEXTS))
    saved = DocBin(docs=docs, store_user_data=True).to_bytes()
    restored = list(DocBin().from_bytes(saved).get_docs(nlp.vocab))
    assert results(restored) == results(docs)
    assert evidence_spans(restored[0]) == evidence_spans(docs[0])
