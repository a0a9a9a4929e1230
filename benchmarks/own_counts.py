"""A user's own counts and vocabulary: what they gain and what they cost, as whole processes.

    python benchmarks/own_counts.py [SHARED] [--paragraphs N] [--runs N] [--only PART]...

SHARED is the folder with corpora/, eval/ and vocabularies/. The table counted from AG News is thrown away.
"""

import argparse
import json
import lzma
import statistics
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from measuring import ROOT, TAGGER, Cost, Scratch, report

MOST_MEGABYTES = 4_000
TOP_1 = 0.80


class Bench(Scratch):
    def __init__(self, folder: Path, shared: Path, paragraphs: int | None, runs: int) -> None:
        super().__init__(folder)
        self.shared, self.paragraphs, self.runs = shared, paragraphs, runs

    def news(self) -> None:
        """Each half of the items is counted in turn, with its labels as tags, and tested on the other."""
        with (self.shared / "eval" / "tags-agnews.jsonl").open(encoding="utf-8") as lines:
            items = list(map(json.loads, lines))
        vocabulary, table = self.folder / "topics.txt", self.folder / "news.counts"
        vocabulary.write_text("\n".join(sorted({label for item in items for label in item["labels"]})))
        halves = self.folder / "even.jsonl", self.folder / "odd.jsonl"
        for start, half in enumerate(halves):
            half.write_text("".join(f"{json.dumps(item)}\n" for item in items[start::2]))
        for counted, tested in (halves, halves[::-1]):
            self.measure(*TAGGER, "counts", "build", counted, "--tags-column", "labels", "-o", table)
            bundled, alone, blended = (
                self.top_1(tested, vocabulary, *sources)
                for sources in (["bundled"], [table], [table, "bundled"])
            )
            report(f"AG News top-1, {tested.stem} items, bundled", f"{bundled:.3f}")
            report(f"  counts of the {counted.stem} items alone", f"{alone:.3f}")
            report(f"  blended, against {TOP_1:.2f}", f"{blended:.3f}", blended / TOP_1, at_least=1)

    def top_1(self, gold: Path, vocabulary: Path, *sources: object) -> float:
        options = [f"--source={source}" for source in sources]
        self.measure(*TAGGER, "evaluate", gold, "--vocab", vocabulary, "--format", "jsonl", *options)
        return float(json.loads((self.folder / "output").read_text())["precision_at"]["1"])

    def vocabulary(self) -> None:
        """With empty caches and then with full ones, each against ekman in the same state."""
        text = (ROOT / "samples" / "storm.txt").read_text(encoding="utf-8")
        files = [self.shared / "vocabularies" / f"iptc-media-topics.{suffix}" for suffix in ("rdf", "json")]

        def seconds(run: int) -> Iterator[float]:
            for number, vocabulary in [*enumerate(["ekman", *files])] * 2:
                command = *TAGGER, "annotate", "--text", text, "--vocab", vocabulary
                yield self.measure(*command, cache=f"cache{run}-{number}").seconds

        medians = list(map(statistics.median, zip(*map(seconds, range(self.runs)), strict=True)))
        for when, (ekman, *others), target in (("first", medians[:3], 2), ("cached", medians[3:], 1.15)):
            report(f"one text with ekman, {when}", f"{ekman:.2f} s")
            for file, other in zip(files, others, strict=True):
                report(f"  with {file.name}", f"{other:.2f} s", other / ekman, at_most=target)

    def builder(self) -> None:
        (_, small), (paragraphs, large) = self.build(every=10), self.build(every=1)
        times = f"{large.seconds:.1f} s, {small.seconds:.1f} s"
        report(f"{paragraphs:,} paragraphs against a tenth", times, large.seconds / small.seconds, at_most=11)
        memory = f"{large.megabytes:.0f} MB, {small.megabytes:.0f} MB"
        report("  peak memory, against 4 GB", memory, large.megabytes / MOST_MEGABYTES, at_most=1)

    def build(self, every: int) -> tuple[int, Cost]:
        corpus, count = self.folder / "wikipedia.jsonl", 0
        with corpus.open("wb") as file:
            for line in islice(self.wikipedia(), 0, self.paragraphs, every):
                file.write(line)
                count += 1
        table = self.folder / f"wikipedia{every}.counts"
        return count, self.measure(*TAGGER, "counts", "build", corpus, "--prune", "-o", table)

    def wikipedia(self) -> Iterator[bytes]:
        for path in sorted((self.shared / "corpora").glob("wikipedia-*.jsonl.xz")):
            with lzma.open(path) as lines:
                yield from lines


def main() -> None:
    parts = {"news": Bench.news, "vocabulary": Bench.vocabulary, "builder": Bench.builder}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--paragraphs", type=int, help="of Wikipedia; by default all")
    parser.add_argument("--runs", type=int, default=7, help="repeats of the short commands")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.shared, arguments.paragraphs, arguments.runs)
        for name in arguments.only or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
