"""The tables of docs/accuracy.md: the two halves, each method, measure and step, hard cases and reviews.

    python benchmarks/accuracy.py SHARED [--only halves|measures|steps|cases|reviews]

SHARED holds eval/ and tools/score.py, whose metrics are used here without the command between.
"""

import argparse
import importlib
import json
import lzma
import sys
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from tagger.counts.bundled import bundled_table
from tagger.languages import DEFAULT
from tagger.model import Annotation, Concept, Item, Vocabulary
from tagger.scoring.distances import count_pairs, spell_pairs
from tagger.scoring.factory import make_labeller
from tagger.scoring.measures import proximity
from tagger.scoring.tuning import Step
from tagger.settings import Measure, Method, Settings
from tagger.terms.extract import Extractor
from tagger.vocabulary import load_vocabulary

CASES = Path(__file__).parent / "cases"
#: As in recipe/lessons.py.
SHORT_REVIEW = 300
COLUMNS = ("emotion mean", "headlines r", "tags mean")
SENTENCES = ("My neighbour is {}.", "A {} family at the market", "We met two {} students on the bus.")


class System:
    """What score.py calls in place of the command."""

    def __init__(self, *without: Step, seeds: bool = True, **settings: Any) -> None:
        self._settings, self._seeds, self._without = Settings(**settings), seeds, without

    def scores(
        self, texts: list[str], labels: list[str] | Path | str | None = None, defaults: bool = False
    ) -> list[dict[str, float]]:
        if isinstance(labels, list):
            vocabulary = Vocabulary("labels", tuple(map(Concept, labels)))
        else:
            vocabulary = load_vocabulary(str(labels or "ekman"))
        if not self._seeds:
            vocabulary = replace(vocabulary, concepts=tuple(Concept(c.name) for c in vocabulary.concepts))
        settings = self._settings if defaults else replace(self._settings, top=6, min_score=0)
        results = make_labeller(settings, [vocabulary], without=self._without).label(
            [Item(text) for text in texts]
        )
        return [{x.label: x.score for x in r.labels} for r in results if isinstance(r, Annotation)]

    def distances(self, path: Path) -> list[float]:
        table, settings = bundled_table("general"), self._settings
        pairs = [(x, y) for x, y, _ in (line.split("\t") for line in path.read_text().splitlines())]
        counts = count_pairs(table, spell_pairs(Extractor(table.rules), pairs))
        return list(1 - proximity(settings.measure, counts, table.scale, settings.rho).round(12))


def print_row(name: str, system: System, shared: Path, *, pairs: bool = False) -> None:
    score, folder = importlib.import_module("score"), shared / "eval"
    figures = score.emotion(system, folder, defaults=False) | score.tags(system, folder, defaults=False)
    values = [figures[column] for column in COLUMNS] + (
        list(score.pairs(system, folder).values()) if pairs else []
    )
    print(f"| {name} | " + " | ".join(f"{value:.3f}" for value in values) + " |", flush=True)


def measures(shared: Path) -> None:
    print("| | " + " | ".join([*COLUMNS, "MEN", "WordSim-353"]) + " |")
    for measure in Measure:
        print_row(f"`--measure {measure}`", System(measure=measure), shared, pairs=True)
    for rho in (0, 0.6, 1):
        print_row(f"`--rho {rho}`", System(rho=rho), shared, pairs=True)
    for measure in Measure:
        print_row(
            f"`--method paper --measure {measure}`", System(method=Method.PAPER, measure=measure), shared
        )


def steps(shared: Path) -> None:
    print("| Without | " + " | ".join(COLUMNS) + " |")
    print_row("(nothing left out)", System(), shared)
    print_row("any seeds", System(Step.BORROWED_SEEDS, Step.FEELING_SEEDS, seeds=False), shared)
    for step in Step:
        print_row(step, System(step), shared)
    print_row("the rules for groups, relatives and loss", System(Step.PEOPLE, Step.LOSS), shared)


def halves(shared: Path) -> None:
    """The defaults were tuned on the texts with an even checksum, and on every other pair of words."""
    score, folder = importlib.import_module("score"), shared / "eval"
    load = score.load

    def figures(half: int) -> dict[str, float]:
        def load_half(path: Path) -> list[dict[str, Any]]:
            return [row for row in load(path) if zlib.crc32(row["text"].encode()) % 2 == half]

        system = System()
        found: dict[str, float] = {}
        with patch.object(score, "load", load_half):
            for task in (score.emotion, score.customers, score.tags, score.general):
                found |= task(system, folder)
        for path in sorted(folder.glob("pairs-*.tsv")):
            gold = [float(line.split("\t")[2]) for line in path.read_text().splitlines()]
            near = [-distance for distance in system.distances(path)]
            found[path.stem] = score.correlation(score.ranks(gold[half::2]), score.ranks(near[half::2]))
        return found

    tuned, untuned = figures(0), figures(1)
    print("| | Tuning half | Other half |")
    for name, figure in tuned.items():
        print(f"| {name} | {figure:.3f} | {untuned[name]:.3f} |")


def cases(_: Path) -> None:
    def count(texts: list[str], right: Callable[[str, list[str]], bool]) -> str:
        """A line may start with its emotion and a tab."""
        due, _, bare = zip(*(text.rpartition("\t") for text in texts), strict=True)
        found = System().scores(list(bare), defaults=True)
        return f"{sum(map(right, due, map(list, found)))} of {len(texts)}"

    def row(name: str, file: str, right: Callable[[str, list[str]], bool]) -> None:
        parts = [(folder / file).read_text(encoding="utf-8") for folder in (CASES, CASES / "untuned")]
        print(f"| {name} | " + " | ".join(count(part.splitlines(), right) for part in parts) + " |")

    print("| | Tuned on | Untuned |")
    row("implied emotion comes first", "implied.tsv", lambda due, found: found[:1] == [due])
    row("loss: sadness comes first", "loss.txt", lambda _, found: found[:1] == ["sadness"])
    row("loss: joy does not come first", "loss.txt", lambda _, found: found[:1] != ["joy"])
    row("complaints: no joy", "complaints.txt", lambda _, found: "joy" not in found)
    row("plain texts: no emotion", "plain.txt", lambda _, found: not found)
    named = [sentence.format(group) for group in DEFAULT.words("groups") for sentence in SENTENCES]
    print(f"| a group of people plainly named: no emotion | {count(named, lambda _, found: not found)} | |")


def reviews(shared: Path) -> None:
    """The short clothing reviews, whose stars the recipe does not use."""
    with lzma.open(shared / "corpora" / "clothing-reviews.jsonl.xz") as lines:
        short = [row for row in map(json.loads, lines) if len(row["text"]) < SHORT_REVIEW]
    print("| Stars | Reviews | An unpleasant emotion first | Joy first |")
    for stars in ((1, 2), (5,)):
        found = System().scores([row["text"] for row in short if row["stars"] in stars], defaults=True)
        firsts = [next(iter(labels), None) for labels in found]
        unpleasant = sum(first not in (None, "joy", "surprise") for first in firsts)
        shares = (f"{number / len(found):.3f}" for number in (unpleasant, firsts.count("joy")))
        print(f"| {stars} | {len(found)} | {' | '.join(shares)} |")


def main() -> None:
    parts = {part.__name__: part for part in (halves, measures, steps, cases, reviews)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    sys.path.insert(0, str(args.shared / "tools"))
    for name in [args.only] if args.only else parts:
        parts[name](args.shared)
        print()


if __name__ == "__main__":
    main()
