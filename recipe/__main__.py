"""Rebuilds the English data in tagger/data. recipe/README.md gives the steps."""

import argparse
import json
from pathlib import Path

import numpy as np
import zstandard

from recipe import corpora, feelings, lessons, tables
from recipe.corpora import Corpora
from recipe.english_rules import english_rules
from recipe.feeling_names import feeling_names
from recipe.held_out import HeldOut, evaluation_texts
from recipe.lessons import Lesson
from recipe.wordnet import WordNet
from recipe.wordnet_facts import mostly_names, wordnet_facts
from tagger.counts.table import CountTable
from tagger.files.locations import TABLES
from tagger.languages import DEFAULT
from tagger.terms.extract import Extractor

#: The corpora whose words and phrases the term rules are made for.
_SAMPLE = (
    *("wikipedia-0", "wordnet", "coco-captions", "tate", "imageinwords"),
    *("goemotions", "event2mind", "goodnewseveryone", "tatoeba", "commonvoice"),
)
#: The general table before the teacher's part, whose commonest terms the teacher is asked about.
_CORPORA_TABLE, _ASKED_TERMS = "corpora.counts", 40_000


def ask(public: Corpora, wordnet: WordNet, work: Path) -> None:
    """Count the corpora, and write what recipe/teachers.py reads."""
    rules = english_rules(wordnet, [text for name in _SAMPLE for text, _ in public.documents(name)])
    tables.write_general(work / _CORPORA_TABLE, public, rules, wordnet)
    terms = CountTable(work / _CORPORA_TABLE).terms[:_ASKED_TERMS]
    questions = {
        "terms": terms,
        "lessons": [list(zip(*each, strict=True))[:2] for each in lessons.lessons(public)],
        "texts": [*terms, *(text for name in lessons.ASKED for text in lessons.asked(public, name))],
    }
    for name, content in questions.items():
        (work / f"{name}.json").write_text(json.dumps(content))


def count_feelings(public: Corpora, work: Path, output: Path) -> None:
    """It takes its term rules from the general table in `output`."""
    texts, terms = (json.loads((work / f"{name}.json").read_text()) for name in ("texts", "terms"))
    shares = dict(zip(texts, np.load(work / "texts.npy").tolist(), strict=True))
    taught = {name: [Lesson(t, shares[t]) for t in lessons.asked(public, name)] for name in lessons.ASKED}
    lone = [Lesson(term, shares[term]) for term in terms]
    feelings.write_feelings(
        output / "feelings.counts", public, CountTable(output / "general.counts").rules, taught, lone
    )


def count_general(public: Corpora, wordnet: WordNet, work: Path, output: Path) -> None:
    base = CountTable(work / _CORPORA_TABLE)
    rules = base.rules
    tables.enrich_general(output / "general.counts", base, np.load(work / "terms.npy"))
    (output / DEFAULT.feeling_names_file).write_text(feeling_names(Extractor(rules)), encoding="utf-8")
    frequencies = dict(zip(base.terms, base.term_frequencies.tolist(), strict=False))
    names = mostly_names(text for text, _ in public.documents("wikipedia-0"))
    facts = json.dumps(wordnet_facts(wordnet, Extractor(rules), frequencies, names), separators=(",", ":"))
    (output / DEFAULT.facts_file).write_bytes(zstandard.compress(facts.encode(), 15))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("ask", "general", "feelings"))
    parser.add_argument("corpora", type=Path)
    parser.add_argument("evaluation", type=Path, help="the evaluation sets, whose texts are never counted")
    parser.add_argument("work", type=Path, help="the folder that is shared with the teachers")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--output", type=Path, default=TABLES)
    args = parser.parse_args()
    if not any(args.evaluation.glob("*.jsonl")):
        parser.error(f"{args.evaluation} holds no evaluation sets")
    held_out = HeldOut(evaluation_texts(args.evaluation))
    if overlap := corpora.written_overlap(held_out):
        parser.exit(1, "These model-written texts are in an evaluation set:\n" + "\n".join(overlap) + "\n")
    public = Corpora(args.corpora, held_out)
    if args.step == "ask":
        args.work.mkdir(parents=True, exist_ok=True)
        ask(public, WordNet(args.wordnet), args.work)
    elif args.step == "general":
        count_general(public, WordNet(args.wordnet), args.work, args.output)
    else:
        count_feelings(public, args.work, args.output)


if __name__ == "__main__":
    main()
