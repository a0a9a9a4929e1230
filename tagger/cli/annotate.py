"""`tagger annotate`: label files, rows and texts, and store the labels."""

from __future__ import annotations

import io
import sys
from contextlib import closing
from typing import Annotated

import typer

from tagger.api import Stream, Tagger, format_names
from tagger.cli import options
from tagger.cli.options import (
    ALL_SETTINGS,
    with_tagger,
)
from tagger.cli.output import Format, say
from tagger.cli.results import TABLE_ITEMS, print_results, say_summary
from tagger.errors import UsageError
from tagger.model import Item, Problem

app = typer.Typer()

_STDIN = "-"


@app.command()
@with_tagger(*ALL_SETTINGS)
def annotate(
    tagger: Tagger,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help=f"Folders and files: {format_names()}; - for stdin."),
    ] = None,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="A text to label.")] = None,
    name: Annotated[
        str | None, typer.Option("--id", metavar="NAME", help="Store --text or stdin under this name.")
    ] = None,
    column: options.ColumnOption = None,
    id_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that identifies a row.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The files' encoding, such as gbk.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    separate: Annotated[bool, typer.Option("--separate", help="Make each column's answer an item.")] = False,
    date_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that gives `date`.")
    ] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date such as 01/02.")
    ] = None,
    drop_column: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Do not store this column. Repeatable.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a table's items with those of other columns.")
    ] = False,
    exclude: options.ExcludeOption = None,
    force: Annotated[bool, typer.Option("--force", help="Also redo what has not changed.")] = False,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            metavar="N",
            min=1,
            help="Worker processes; one with --pixels or --ocr.  [default: one a core, up to 6]",
        ),
    ] = None,
    format: options.FormatOption = Format.TABLE,
) -> None:
    """Label texts and photos with emotions and tags, and store the labels.

    A second run reads only what has changed.

    Example: tagger annotate ~/Pictures reviews.csv --vocab general --top 3
    """
    paths = paths or []
    _check_inputs(paths, text, name)
    stdin = Stream(sys.stdin.buffer if sys.stdin else io.BytesIO(), name)
    direct = (
        [] if text is None else [Item(text, record=name) if text.strip() else Problem("--text", "is empty")]
    )
    tagger.progress = format is Format.TABLE or not sys.stdout.isatty()
    job = tagger.job(
        [*direct, *(stdin if path == _STDIN else path for path in paths)],
        columns=column or (),
        id_column=id_column,
        encoding=encoding,
        sheet=sheet,
        separate=separate,
        date_column=date_column,
        day_first=day_first,
        drop_columns=drop_column or (),
        replace=replace,
        exclude=exclude or (),
        force=force,
        jobs=jobs,
        first=TABLE_ITEMS if format is Format.TABLE else None,
        on_problem=lambda problem: say(f"tagger: {'warning: ' * problem.warning}{problem}"),
    )
    try:
        with closing(job.annotations):
            print_results(tagger, job, format)
    except KeyboardInterrupt:
        say("Interrupted." + " What is done is stored; run again to go on." * job.stores)
        raise typer.Exit(130) from None
    sys.stdout.flush()
    if not job.found:
        say(
            f"Found no {format_names(in_folders=True)}."
            f" Files of {format_names(in_folders=False)} are read only when named."
        )
    say_summary(tagger, job)
    if job.summary.failed:
        raise typer.Exit(1)


def _check_inputs(paths: list[str], text: str | None, name: str | None) -> None:
    direct = paths.count(_STDIN) + (text is not None)
    if not paths and not direct:
        raise UsageError("name a file or folder, give --text TEXT, or give - to read stdin")
    if "" in paths:
        raise UsageError("a PATH is empty; give . for the current folder")
    if paths.count(_STDIN) > 1:
        raise UsageError("stdin can be read only once")
    if name is not None and (direct != 1 or not name.strip()):
        raise UsageError("--id gives a name to one text, from --text or from -; for rows, give --id-column")
