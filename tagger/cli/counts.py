"""`tagger counts build` and `tagger counts info`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli import options
from tagger.cli.output import Format, counted, print_rows, say
from tagger.errors import InputError, UsageError
from tagger.model import Document, Problem
from tagger.settings import BUNDLED

if TYPE_CHECKING:
    from tagger.counts.table import CountTable
    from tagger.terms.rules import TermRules

app = typer.Typer(name="counts", help="Make and inspect count tables.", no_args_is_help=True)


@app.command()
def build(
    corpus: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...", help="JSON Lines (plain or compressed), CSV, texts, photos, folders."
        ),
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="The table.")] = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="opensearch:URL/INDEX", help="Load the corpus into an index instead."),
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Add the corpus to the table that is there.")] = False,
    prune: Annotated[bool, typer.Option("--prune", help="Drop rare terms and near-chance pairs.")] = False,
    lang: options.LangOption = None,
    column: options.ColumnOption = None,
    tags_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column with a document's tags.")
    ] = None,
    exclude: options.ExcludeOption = None,
) -> None:
    """Count a corpus into a table for --source.

    Example: tagger counts build captions.jsonl photos/ -o mine.counts
    """
    if bool(output) == bool(to):
        raise UsageError("give either -o FILE or --to opensearch:URL/INDEX")
    if (add and prune) or (to and (add or prune)):
        raise UsageError("--add, --prune and --to do not go together")
    base = _table_at(output, add) if output else None
    if base and lang not in (None, base.language):
        raise UsageError(f"{output} is for the language {base.language!r}, not {lang!r}")

    from tqdm import tqdm

    from tagger.counts.documents import term_sets
    from tagger.counts.languages import counting_rules
    from tagger.readers.corpus import read_corpus
    from tagger.terms.extract import Extractor

    rules = counting_rules(base.language, base.rules) if base else counting_rules(lang or "en")
    failures: list[Problem] = []
    read = _documents(read_corpus(corpus, column or (), tags_column, exclude or ()), failures)
    documents = tqdm(
        term_sets(read, Extractor(rules)), "reading", unit=" documents", disable=None, leave=False
    )
    if output:
        _write_table(output, documents, rules, base, prune)
    elif to:
        from tagger.counts.engines.opensearch_loader import load_corpus

        say(f"loaded {counted(load_corpus(to, map(sorted, documents), rules), 'document')}")
    if failures:
        say(f"{counted(len(failures), 'file or row')} left out")
        raise typer.Exit(1)


def _table_at(output: Path, add: bool) -> "CountTable | None":
    """The table to add to. A file that is no table is never written over."""
    from tagger.counts.table import CountTable, is_table

    if add:
        return CountTable(output)
    if output.exists() and not (output.is_file() and (is_table(output) or not output.stat().st_size)):
        raise InputError(output, "exists and is not a count table, so it is left as it is")
    return None


def _documents(read: Iterable[Document | Problem], failures: list[Problem]) -> Iterator[Document]:
    for found in read:
        if isinstance(found, Document):
            yield found
            continue
        say(f"tagger: {found}")
        if not found.warning:
            failures.append(found)


def _write_table(
    output: Path, documents: Iterable[set[str]], rules: "TermRules", base: "CountTable | None", prune: bool
) -> None:
    from tqdm import tqdm

    from tagger.counts.builder import TableBuilder
    from tagger.counts.languages import stored_rules
    from tagger.counts.table import CountTable
    from tagger.counts.table_format import Pruning

    with TableBuilder(output, pruning=Pruning() if prune else None, base=base) as builder:
        for terms in documents:
            builder.add(terms)
        with tqdm(desc="counting pairs", unit=" terms", disable=None, leave=False) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            builder.write(stored_rules(rules, builder.terms), progress=show)
    header = CountTable(output, verify=False).header
    say(f"{output}: " + ", ".join(counted(header[f"{noun}s"], noun) for noun in ("document", "term", "pair")))


@app.command()
def info(
    table: Annotated[str, typer.Argument(metavar="[FILE]", help="A table, or the bundled ones.")] = BUNDLED,
    format: options.FormatOption = Format.TABLE,
) -> None:
    """Describe a count table.

    Example: tagger counts info mine.counts
    """
    from tagger.counts.bundled import TABLE_NAMES, bundled_table
    from tagger.counts.table import CountTable

    tables = map(bundled_table, TABLE_NAMES) if table == BUNDLED else [CountTable(Path(table))]
    rows = [
        {
            "name": found.name,
            **{key: found.header[key] for key in ("language", "documents", "terms", "pairs", "mu1", "mu2")},
            "pruned": bool(found.pruning),
            "bytes": found.path.stat().st_size,
            "fingerprint": found.fingerprint,
        }
        for found in tables
    ]
    print_rows(rows, list(rows[0]), format)
