"""tagger's speed and memory beside its peers, each as a whole process with default settings.

    python benchmarks/speed.py [--peers-python FILE] [--texts N] [--runs N] [--only PART]...

Each short text is the start of one comment, sentence or caption of the corpora and the end of another.
MiniLM is timed on a sample of them and without its start-up, which favours it.

Keep the `benchmark` extra in an environment of its own and name that with --peers-python: wherever
PyTorch is installed spaCy imports it, which adds to its time and memory. Use a quiet Linux machine.
"""

import argparse
import filecmp
import json
import lzma
import random
import statistics
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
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
# NRCLex's own tokenizer needs a download; a regular expression only makes it faster.
NRCLEX = f"""{READ_TEXTS}
import re, nrclex
lexicon = nrclex.NRCLex()
for text in texts: lexicon.load_token_list(re.findall(r"\\w+", text.lower()))
"""
TOKENIZER = f"""{READ_TEXTS}
import spacy
for doc in spacy.blank("en").tokenizer.pipe(texts): pass
"""


class Bench(Scratch):
    def __init__(self, folder: Path, corpora: Path, texts: int, runs: int, peers_python: str) -> None:
        super().__init__(folder)
        self.texts, self.runs, self.peers_python = texts, runs, peers_python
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

    def peers(self) -> None:
        ours = self.texts / self.annotate(self.rows).seconds
        self.measure(self.peers_python, "-c", MINILM, self.rows)
        minilm = float((self.folder / "output").read_text().split()[-1])
        report(f"{self.texts:,} texts, annotated and stored", f"{ours:,.0f}/s")
        report("  against MiniLM", f"{minilm:,.0f}/s", ours / minilm, at_least=30)
        others = ("NRCLex", self.peers_python, NRCLEX), ("spaCy's bare tokenizer", sys.executable, TOKENIZER)
        for name, python, script in others:
            rate = self.texts / self.measure(python, "-c", script, self.rows).seconds
            report(f"  against {name}", f"{rate:,.0f}/s", ours / rate)

    def jobs(self) -> None:
        seconds = []
        for jobs in (1, 2):
            seconds.append(self.annotate(self.rows, "--jobs", jobs).seconds)
            self.tagger("query", "--format", "jsonl", output=f"jobs{jobs}")
        same = filecmp.cmp(self.folder / "jobs1", self.folder / "jobs2", shallow=False)
        one, two = seconds
        report("--jobs 2 against --jobs 1", f"{two:.1f} s, {one:.1f} s", one / two, at_least=1.5)
        report("  results", "identical" if same else "DIFFERENT")

    def start(self) -> None:
        small = ROOT / "samples" / "storm.txt"
        rounds = [
            (
                self.measure(*SPACY).seconds,
                self.annotate(small, cache=f"empty{run}").seconds,
                self.tagger("query", "fear").seconds,
                self.tagger("show", small).seconds,
            )
            for run in range(self.runs)
        ]
        spacy, annotate, query, show = map(statistics.median, zip(*rounds, strict=True))
        report("import spacy; spacy.blank('en')", f"{spacy:.2f} s")
        report("  one small file, empty caches", f"{annotate:.2f} s", annotate / spacy, at_most=1.5)
        report("  query", f"{query:.2f} s", query / spacy, at_most=0.4)
        report("  show", f"{show:.2f} s", show / spacy, at_most=0.4)
        command = [sys.executable, "-X", "importtime", "-m", "tagger", "--help"]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
        heavy = [name for name in ("spacy", "sqlite_utils") if name in imports]
        report("  --help imports spaCy or sqlite-utils", ", ".join(heavy).upper() or "neither")

    def rows_scale(self) -> None:
        self.scale(f"{10 * self.texts:,} rows", self.rows, self.write_rows(10 * self.texts))

    def text_scale(self) -> None:
        size = self.texts * LONG_BYTES_A_TEXT
        self.scale(f"a {10 * size / 1e6:g} MB text", self.write_prose(size), self.write_prose(10 * size))

    def scale(self, what: str, tenth: Path, whole: Path) -> None:
        small, large = self.annotate(tenth), self.annotate(whole)
        times = f"{large.seconds:.1f} s, {small.seconds:.1f} s"
        report(f"{what} against a tenth", times, large.seconds / small.seconds, at_most=11)
        memory = f"{large.megabytes:.0f} MB, {small.megabytes:.0f} MB"
        report("  largest process, against 600 MB", memory, large.megabytes / 600, at_most=1)


def main() -> None:
    parts = {
        "start": Bench.start,
        "peers": Bench.peers,
        "jobs": Bench.jobs,
        "text": Bench.text_scale,
        "rows": Bench.rows_scale,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers-python", default=sys.executable, help="has the `benchmark` extra")
    parser.add_argument("--texts", type=int, default=200_000, help="the other sizes follow from it")
    parser.add_argument("--runs", type=int, default=7, help="repeats of the short commands")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--corpora", type=Path, default=ROOT.parent / "shared" / "corpora")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            Path(folder), arguments.corpora, arguments.texts, arguments.runs, arguments.peers_python
        )
        for name in arguments.only or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
