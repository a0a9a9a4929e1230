"""tagger's speed and memory beside its peers, each as a whole process with default settings.

    python benchmarks/speed.py [--peers-python FILE] [--released-python FILE] [--texts N] [--only PART]...

Each short text is the start of one comment, sentence or caption of the corpora and the end of another.
MiniLM is timed on a sample of them and without its start-up, which favours it.
Each ratio is the median of rounds, in which its two sides run one after the other.

Keep the `benchmark` extra in an environment of its own and name that with --peers-python: wherever
PyTorch is installed spaCy imports it, which adds to its time and memory. Use a quiet Linux machine.
"""

import argparse
import filecmp
import json
import lzma
import random
import statistics
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from measuring import ROOT, TAGGER, Cost, Scratch, report

SPACY = [sys.executable, "-c", "import spacy; spacy.blank('en')"]
CORPORA = ("goemotions", "commonvoice", "goodnewseveryone", "coco-captions")
FROM_EACH_CORPUS = 40_000
MINILM_SAMPLE = 5_000
#: So the default 200,000 texts go with long texts of 5 and 50 MB.
LONG_BYTES_A_TEXT = 25

READ_TEXTS = "import json, sys, time; texts = [json.loads(line)['text'] for line in open(sys.argv[1])]\n"
MINILM = f"""{READ_TEXTS}
from sentence_transformers import SentenceTransformer
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
sample = texts[:{MINILM_SAMPLE}]
start = time.perf_counter()
model.encode(sample)
print(len(sample) / (time.perf_counter() - start))
"""
TOKENIZER = f"""{READ_TEXTS}
import spacy
for doc in spacy.blank("en").tokenizer.pipe(texts): pass
"""
LIBRARY = f"""{READ_TEXTS}
import spacy
from tagger import Tagger
tagger, nlp = Tagger(), spacy.blank("en")
nlp.add_pipe("pming_tagger")
tagger.annotate("Start-up is left out."), nlp("Start-up is left out.")
for work, some in (
    (lambda some: [tagger.annotate(text) for text in some], texts[:2_000]),
    (lambda some: sum(1 for _ in tagger.annotate_texts(some)), texts[2_000:42_000]),
    (lambda some: sum(1 for _ in nlp.pipe(some)), texts[42_000:62_000]),
):
    start = time.perf_counter()
    work(some)
    print(len(some) / (time.perf_counter() - start))
"""


def compare(what: str, pairs: Sequence[tuple[float, float]], unit: str, **target: float) -> None:
    """The medians of each side, and of their ratios."""
    first, second = (statistics.median(side) for side in zip(*pairs, strict=True))
    figures = f"{first:.2f} s, {second:.2f} s" if unit == "s" else f"{first:,.0f}/s, {second:,.0f}/s"
    report(what, figures, statistics.median(a / b for a, b in pairs), **target)


class Bench(Scratch):
    def __init__(self, folder: Path, corpora: Path, texts: int, rounds: int, pythons: Sequence[str]) -> None:
        super().__init__(folder)
        self.texts, self.rounds = texts, range(rounds)
        self.peers_python, self.released_python = pythons
        self.sentences = []
        for name in CORPORA:
            with lzma.open(corpora / f"{name}.jsonl.xz") as lines:
                self.sentences += [json.loads(line)["text"] for line in islice(lines, FROM_EACH_CORPUS)]
        self.rows = self.write_rows(texts)

    def spliced(self) -> Iterator[str]:
        chance = random.Random(0)
        while True:
            first, second = (text.split() for text in chance.sample(self.sentences, 2))
            yield " ".join(first[: (len(first) + 1) // 2] + second[len(second) // 2 :])

    def write_rows(self, count: int) -> Path:
        path = self.folder / f"{count}.jsonl"
        # Bits, not a set: Linux counts this process's peak memory towards that of each one it starts.
        seen = bytearray(1 << 24)
        with path.open("w") as file:
            for text in self.spliced():
                byte, bit = divmod(zlib.crc32(text.encode()) >> 5, 8)
                if not seen[byte] >> bit & 1:
                    seen[byte] |= 1 << bit
                    print(json.dumps({"text": text}), file=file)
                    if not (count := count - 1):
                        break
        return path

    def write_prose(self, size: int) -> Path:
        path, texts = self.folder / f"{size}.txt", self.spliced()
        with path.open("wb") as file:
            while file.tell() < size:
                file.write(f"{' '.join(islice(texts, 6))}\n\n".encode())
        return path

    def annotate(self, path: Path, *options: object, cache: str = "cache") -> Cost:
        for file in self.folder.glob("tags.db*"):
            file.unlink()
        return self.tagger("annotate", path, *options, cache=cache)

    def tagger(self, *arguments: object, **options: str) -> Cost:
        return self.measure(*TAGGER, *arguments, "--db", self.folder / "tags.db", **options)

    def printed(self, python: str, script: str) -> list[float]:
        self.measure(python, "-P", "-c", script, self.rows, cache=f"cache{zlib.crc32(python.encode())}")
        return list(map(float, (self.folder / "output").read_text().split()))

    def peers(self) -> None:
        minilm, tokenizer, jobs = [], [], []
        self.annotate(self.write_rows(self.texts // 10))
        for _ in self.rounds:
            two = self.annotate(self.rows, "--jobs", 2).seconds
            minilm.append((self.texts / two, self.printed(self.peers_python, MINILM)[-1]))
            bare = self.measure(sys.executable, "-c", TOKENIZER, self.rows).seconds
            tokenizer.append((self.texts / two, self.texts / bare))
            (self.folder / "tags.db").replace(self.folder / "two.db")
            jobs.append((self.annotate(self.rows, "--jobs", 1).seconds, two))
        compare(f"{self.texts:,} texts stored, against MiniLM", minilm, "/s", at_least=110)
        compare("  against spaCy's bare tokenizer", tokenizer, "/s", at_least=1)
        compare("--jobs 1 against --jobs 2", jobs, "s", at_least=1.7)
        for name in ("tags", "two"):
            self.measure(*TAGGER, "export", "--db", self.folder / f"{name}.db", output=name)
        same = filecmp.cmp(self.folder / "tags", self.folder / "two", shallow=False)
        report("  results", "identical" if same else "DIFFERENT")

    def library(self) -> None:
        if not self.released_python:
            report("the library", "needs --released-python")
            return
        rounds = [
            [self.printed(python, LIBRARY) for python in (sys.executable, self.released_python)]
            for _ in self.rounds
        ]
        targets = {"annotate, one at a time": 5, "annotate_texts": 2.5, "nlp.pipe": 2.5}
        for place, (name, target) in enumerate(targets.items()):
            compare(
                f"{name}, against 0.1.0",
                [(now[place], then[place]) for now, then in rounds],
                "/s",
                at_least=target,
            )

    def start(self) -> None:
        small = ROOT / "samples" / "storm.txt"
        # spaCy is imported only for a word that is more than letters.
        harder = self.folder / "harder.txt"
        harder.write_text(f"{small.read_text()} The well-known skipper's boat left at 10:30.")
        rounds = [
            (
                self.annotate(small, cache=f"empty{run}").seconds,
                self.annotate(harder, cache=f"empty{run}").seconds,
                self.annotate(small, cache=f"empty{run}").seconds,
                self.tagger("query", "fear").seconds,
                self.tagger("show", small).seconds,
                self.measure(*SPACY).seconds,
            )
            for run in range(7)
        ]
        targets = {
            "a first small file": 0,
            "one that needs spaCy": 1.1,
            "one small file": 1.1,
            "query": 0,
            "show": 0,
        }
        for place, (name, target) in enumerate(targets.items()):
            compare(
                f"{name}, against starting spaCy",
                [(each[place], each[-1]) for each in rounds],
                "s",
                at_most=target,
            )

    def rows_scale(self) -> None:
        self.scale(f"{10 * self.texts:,} rows", self.rows, self.write_rows(10 * self.texts))

    def text_scale(self) -> None:
        size = self.texts * LONG_BYTES_A_TEXT
        self.scale(f"a {10 * size / 1e6:g} MB text", self.write_prose(size), self.write_prose(10 * size))

    def scale(self, what: str, tenth: Path, whole: Path) -> None:
        rounds = [(self.annotate(whole), self.annotate(tenth)) for _ in self.rounds]
        compare(f"{what} against a tenth", [(a.seconds, b.seconds) for a, b in rounds], "s", at_most=10.5)
        most = max(large.megabytes for large, _ in rounds)
        report("  largest process, against 500 MB", f"{most:.0f} MB", most / 500, at_most=1)


def main() -> None:
    parts = {
        "start": Bench.start,
        "peers": Bench.peers,
        "library": Bench.library,
        "text": Bench.text_scale,
        "rows": Bench.rows_scale,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers-python", default=sys.executable, help="has the `benchmark` extra")
    parser.add_argument("--released-python", default="", help="has release 0.1.0")
    parser.add_argument("--texts", type=int, default=200_000, help="the other sizes follow from it")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--corpora", type=Path, default=ROOT.parent / "shared" / "corpora")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            Path(folder),
            arguments.corpora,
            arguments.texts,
            arguments.rounds,
            (arguments.peers_python, arguments.released_python),
        )
        for name in arguments.only or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
