"""`tagger export`: labels as tables, as JSON, or in XMP sidecars."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.options import DEFAULT_DATABASE, DatabaseOption
from tagger.cli.output import Format, print_csv, print_json, print_rows, printable, say
from tagger.cli.selection import ExpressionArgument, read_expression, say_hints
from tagger.errors import UsageError
from tagger.model import Annotation, Problem

if TYPE_CHECKING:
    from tagger.export.xmp import Outcome

app = typer.Typer()


@app.command()
def export(
    words: ExpressionArgument = None,
    format: Annotated[
        Format | None,
        typer.Option("--format", help="How to print results.  [default: csv; table with --xmp]"),
    ] = None,
    wide: Annotated[bool, typer.Option("--wide", help="A row per item and a column per emotion.")] = False,
    with_text: Annotated[bool, typer.Option("--with-text", help="Include each item's text.")] = False,
    xmp: Annotated[bool, typer.Option("--xmp", help="Write the photos' labels to XMP sidecars.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --xmp: only list the changes.")] = False,
    short_names: Annotated[
        bool, typer.Option("--short-names", help="With --xmp: name new sidecars IMG.xmp, not IMG.jpg.xmp.")
    ] = False,
    database: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Print labels as CSV or JSON Lines, or write them to XMP sidecars.

    \b
    Examples:
      tagger export --wide > emotions.csv
      tagger export under:Holidays --xmp --dry-run
    """
    from tagger.export.tables import long_table, wide_table
    from tagger.store.database import open_database
    from tagger.store.query import search
    from tagger.store.query.totals import emotion_vocabularies

    if xmp and (wide or with_text):
        raise UsageError("--wide and --with-text shape a table, and do not go with --xmp")
    if not xmp and (dry_run or short_names):
        raise UsageError("--dry-run and --short-names go with --xmp")
    expression = read_expression(words)
    with open_database(database) as db:
        say_hints(db, expression)
        found = search(db, expression if expression or not xmp else "kind:image")
        if xmp:
            photos = (annotation for annotation in found if annotation.item.kind == "image")
            _export_sidecars(photos, format or Format.TABLE, short_names=short_names, dry_run=dry_run)
        elif wide:
            emotions = {vocabulary.name: vocabulary.labels for vocabulary in emotion_vocabularies(db)}
            columns, rows = wide_table(found, emotions, with_text=with_text)
            print_rows(rows, columns, format or Format.CSV)
        elif format in (Format.JSON, Format.JSONL):
            print_json((a.to_json() | ({"text": a.item.text} if with_text else {}) for a in found), format)
        else:
            columns, rows = long_table(found, with_text=with_text)
            print_rows(rows, columns, format or Format.CSV)


def _export_sidecars(
    photos: Iterable[Annotation], format: Format, *, short_names: bool, dry_run: bool
) -> None:
    from tagger.export.xmp import write_sidecars

    # All are written before any is listed, so that `| head` cannot stop the export halfway.
    results = list(write_sidecars(photos, short_names=short_names, dry_run=dry_run))
    problems = [result for result in results if isinstance(result, Problem)]
    outcomes = [result for result in results if not isinstance(result, Problem)]
    for problem in problems:
        say(str(problem))
    _print_changes([outcome for outcome in outcomes if outcome.action != "unchanged"], format)
    done = Counter(outcome.action for outcome in outcomes)
    failed = sum(not problem.warning for problem in problems)
    say(
        f"{'Dry run, nothing written. ' * dry_run}Sidecars: {done['created']:,} created,"
        f" {done['updated']:,} updated, {done['unchanged']:,} unchanged, {failed:,} failed"
    )
    if failed:
        raise typer.Exit(1)


def _print_changes(changes: list[Outcome], format: Format) -> None:
    from tagger.cli.render import short_path

    if format is Format.TABLE:
        for change in changes:
            signed = [("+", tag) for tag in change.added] + [("-", tag) for tag in change.removed]
            tags = ", ".join(sign + tag.rpartition("|")[2] for sign, tag in signed)
            print(printable(f"{change.action}  {short_path(change.sidecar)}  {tags}".rstrip()))
    elif format is Format.CSV:
        rows = (c._asdict() | {"added": "; ".join(c.added), "removed": "; ".join(c.removed)} for c in changes)
        print_csv(rows, ("image", "sidecar", "action", "added", "removed"))
    else:
        print_json((change._asdict() for change in changes), format)
