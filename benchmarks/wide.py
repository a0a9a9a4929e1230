"""Every command and library call on a small input and on one ten times as large, as a Markdown table.

    python benchmarks/wide.py [--rows 20000] [--only PART ...] [--cpu]

The rows are tweets with ten attributes. Commands run in this process, with their imports done, so the
figures are those of the work alone; the part `processes` has the start too. Work is out of proportion if
it grows more than tenfold, or if a unit costs much more than a row annotated and stored.
"""

import argparse
import gc
import io
import json
import lzma
import os
import shutil
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

import spacy
import wide_inputs as inputs
from tables import write_csv

from tagger import Tagger
from tagger.api.browsing import Filters
from tagger.cli.main import GC_THRESHOLD, make_app
from tagger.model import Item
from tagger.readers.files import read_file
from tagger.readers.walk import Found, find_files
from tagger.settings import ReadOptions

from measuring import ROOT, TAGGER, reviewing

LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
QUERY = "sadness AND (work OR school) AND rating<=2"


class Size(NamedTuple):
    folder: Path
    texts: list[str]
    shared: Path

    @property
    def table(self) -> Path:
        return self.folder / "tweets.csv"

    @property
    def db(self) -> Path:
        return self.folder / "tags.db"

    def part(self, share: int) -> list[str]:
        return self.texts[: max(1, len(self.texts) // share)]

    def command(self, *words: object, db: Path | None = None) -> "Case":
        return Case(shown(words), len(self.texts), partial(run, *words, "--db", db or self.db))


class Case(NamedTuple):
    name: str
    #: Rows, paragraphs, photos or labels.
    units: int
    work: Callable[[], object]


def shown(words: Iterable[object]) -> str:
    return " ".join(word.name if isinstance(word, Path) else str(word) for word in words)


def run(*words: object) -> None:
    with (
        Path(os.devnull).open("w") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(io.StringIO()) as log,
    ):
        if make_app(str(words[0]))([*map(str, words)], standalone_mode=False):
            raise SystemExit(f"{words} failed:\n{log.getvalue()}")


def drain(make: Callable[..., Iterable[object]], *arguments: object) -> Callable[[], object]:
    return lambda: deque(make(*arguments), 0)


def storing(size: Size) -> Iterator[Case]:
    annotate = size.command("annotate", size.table, "--jobs", 1)
    yield annotate._replace(name="annotate, with terms never met")
    yield size.command("annotate", size.table, "--jobs", 1, db=size.folder / "again.db")
    yield annotate._replace(name="annotate, unchanged")


def labelling(size: Size) -> Iterator[Case]:
    tagger, few, some = Tagger(), size.part(40), size.part(4)
    nlp = spacy.blank("en")
    nlp.add_pipe("pming_tagger")
    tagger.annotate("Load the tables."), nlp("Load the tables.")
    yield Case("Tagger.annotate", len(few), drain(map, tagger.annotate, few))
    yield Case("Tagger.annotate_texts", len(some), drain(tagger.annotate_texts, some))
    yield Case("the component's pipe", len(some), drain(nlp.pipe, some))
    for code in LANGUAGES:
        with (size.shared / f"eval/languages/tags-{code}.jsonl").open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in islice(cycle(lines), len(few))]
        yield Case(f"annotate_texts in {code}", len(texts), drain(tagger.annotate_texts, texts))
    labels = inputs.write_vocabulary(size.folder / "labels.txt", size.texts, len(size.texts))
    yield Case(
        "500 texts, by the labels of a vocabulary", len(size.texts), partial(with_vocabulary, labels, size)
    )
    for words in (
        ("vocab", "show", labels),
        ("vocab", "check", labels),
        ("vocab", "try", "general", size.table),
        ("counts", "build", size.table, "-o", size.folder / "own.counts"),
        ("counts", "info", size.folder / "own.counts"),
    ):
        yield Case(shown(words), len(size.texts), partial(run, *words))
    gold = inputs.write_gold(size.folder / "gold.csv", some)
    yield Case("evaluate gold.csv", len(some), partial(run, "evaluate", gold))


def relating(size: Size) -> Iterator[Case]:
    terms = inputs.NOUNS[: max(2, len(size.texts) // 2000)]
    for command in ("distance", "related"):
        yield Case(f"{command}, by its terms", len(terms), partial(run, command, *terms))
    for fixed in (("chain", "beach", "anger"), ("vocab", "list"), ("cache", "info")):
        yield Case(shown(fixed), 1, partial(run, *fixed))


def with_vocabulary(labels: Path, size: Size) -> None:
    deque(Tagger(vocab=[labels]).annotate_texts(size.texts[:500]), 0)


def reading(size: Size) -> Iterator[Case]:
    texts, captions = size.part(4), size.part(20)
    for path in (*inputs.write_tables(size.folder, texts), *inputs.write_documents(size.folder, texts)):
        yield Case(f"read {path.name}", len(texts), partial(read, path))
    photos, db = inputs.write_photos(size.folder / "photos", captions), size.folder / "photos.db"
    yield Case("read photos", len(captions), partial(read, photos))
    for words in (("annotate", photos, "--jobs", 1), ("export", "--xmp")):
        yield size.command(*words, db=db)._replace(units=len(captions))


def read(path: Path) -> None:
    files = [found for found in find_files([path]) if isinstance(found, Found)]
    if not sum(isinstance(each, Item) for found in files for each in read_file(found, ReadOptions())):
        raise SystemExit(f"{path}: nothing was read")


def finding(size: Size) -> Iterator[Case]:
    yield size.command("query", QUERY, "--limit", 50)
    yield size.command("query", "text:today", "--count")
    yield size.command("query", "seaside", "--expand")
    yield size.command("query", "kind:text")
    yield Case("Tagger.query", len(size.texts), drain(Tagger(db=size.db).query))
    yield size.command("show", size.table, "--record", 7)
    yield size.command("similar", size.table, "--record", 7)
    yield size.command("stats")
    for by in ("month", "week", "shop", "customer"):
        yield size.command("stats", "--by", by)
    yield size.command("stats", "rating<=4", "--by", "month")
    yield size.command("stats", "--together")
    yield size.command("stats", "--words")
    with Tagger(db=size.db).browse() as browser:
        yield Case("review's counts", len(size.texts), partial(browser.facets, Filters()))
        yield Case("review's chart of shops", len(size.texts), partial(browser.values, Filters(), "shop", 8))


def exporting(size: Size) -> Iterator[Case]:
    for name in ("out.csv", "out.jsonl", "out.json"):
        yield size.command("export", "-o", size.folder / name)
    for name in ("out.csv", "out.xlsx"):
        yield size.command("export", "--wide", "-o", size.folder / name)
    yield size.command("export", "--sample", 100, "-o", size.folder / "out.csv")
    passages = size.command("export", "rating:1", "--passages", "-o", size.folder / "out.csv")
    yield passages._replace(units=len(size.texts) // 5)
    yield size.command("report", "-o", size.folder / "report")


def judging(size: Size) -> Iterator[Case]:
    """A tenth of the rows are corrected. Then the table changes under their verdicts."""
    sheet, copy, judged = size.folder / "sheet.csv", size.folder / "judged.db", len(size.part(10))
    shutil.copy(size.db, copy)
    run("export", "--sample", judged, "-o", sheet, "--db", copy)
    inputs.correct_sheet(sheet)
    yield size.command("evaluate", sheet, db=copy)._replace(units=judged)
    yield size.command("label", "--from", sheet, db=copy)._replace(units=judged)
    yield size.command("label", size.table, "--record", 7, "--add", "dog", db=copy)
    header, *body = inputs.table_of(size.texts)
    write_csv(size.table, [header, *(row for number, row in enumerate(body) if number % 10)], len(header))
    annotate = size.command("annotate", size.table, "--jobs", 1, db=copy)
    yield annotate._replace(name="annotate, a tenth of the rows deleted")
    edited = ([row[0], f"{row[1]} Thanks.", *row[2:]] for row in body)
    write_csv(size.table, [header[1:], *(row[1:] for row in edited)], len(header))
    yield annotate._replace(name="annotate, every row edited and its id gone")
    yield size.command("waiting", db=copy)
    yield size.command("prune", "--yes", db=copy)


def processes(size: Size) -> Iterator[Case]:
    query = [*TAGGER, "query", QUERY, "--limit", "50", "--db", str(size.db)]
    yield Case(
        "query, as a process",
        len(size.texts),
        partial(subprocess.check_output, query, stderr=subprocess.STDOUT),
    )
    yield Case("review, to its first answer", len(size.texts), partial(first_answer, size.db))
    yield Case("Dask, starting two workers", len(size.texts), partial(on_dask, size.texts))


def first_answer(db: Path) -> None:
    with reviewing(db) as (address, _):
        for route in ("overview", "items"):
            build_opener(ProxyHandler({})).open(address + route).read()


def on_dask(texts: list[str]) -> None:
    import dask.bag
    from dask.distributed import Client

    tagger = Tagger()
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None):  # type: ignore[no-untyped-call]
        bag = dask.bag.from_sequence(texts, npartitions=4)  # type: ignore[no-untyped-call]
        bag.map_partitions(lambda part: list(tagger.annotate_texts(part))).compute()


PARTS = {
    part.__name__: part for part in (labelling, relating, reading, finding, exporting, judging, processes)
}


def prepared(folder: Path, texts: list[str], shared: Path) -> Size:
    folder.mkdir()
    size, table = Size(folder, texts, shared), inputs.table_of(texts)
    write_csv(size.table, table, len(table[0]))
    return size


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def seconds(case: Case, clock: Callable[[], float]) -> float:
    start = clock()
    case.work()
    return clock() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=[*PARTS])
    parser.add_argument("--cpu", action="store_true", help="CPU seconds, for a busy machine")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    given = parser.parse_args()
    gc.set_threshold(GC_THRESHOLD)
    clock = cpu_seconds if given.cpu else time.perf_counter
    with lzma.open(given.shared / "corpora/crowdflower.jsonl.xz") as lines:
        texts = [json.loads(line)["text"] for line in islice(cycle(lines), given.rows)]
    with tempfile.TemporaryDirectory() as name:
        os.environ["TAGGER_CACHE_DIR"] = str(Path(name, "cache"))
        counts = {"warm": 40, "small": given.rows // 10, "large": given.rows}
        sizes = [prepared(Path(name, each), texts[:count], given.shared) for each, count in counts.items()]
        print("| Work | Units | A tenth, s | All, s | Growth | µs a unit |\n|---|--:|--:|--:|--:|--:|")
        for part in (storing, *(PARTS[each] for each in given.only)):
            # A new process imports everything again, so there is nothing to warm.
            for cases in zip(*map(part, sizes[part is processes :]), strict=True):
                *_, small, large = (seconds(case, clock) for case in cases)
                what, units, _ = cases[-1]
                figures = f"{small:.3f} | {large:.3f} | {large / small:.1f}× | {large / units * 1e6:,.0f}"
                print(f"| {what} | {units:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
