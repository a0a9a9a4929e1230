"""`tagger export`: labels as tables, as JSON, or in XMP sidecars."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer

from tagger.cli.options import DEFAULT_DATABASE, DatabaseOption
from tagger.cli.output import Format, counted, print_json, print_rows, say
from tagger.cli.selection import ExpressionArgument, read_expression, say_hints
from tagger.errors import UsageError
from tagger.model import Annotation, Problem

app = typer.Typer()

_SIDECAR_COLUMNS = ("action", "sidecar", "added", "removed")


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

    tally: Counter[str] = Counter()
    flat = format in (Format.TABLE, Format.CSV)

    def changes() -> Iterator[dict[str, Any]]:
        for result in write_sidecars(photos, short_names=short_names, dry_run=dry_run):
            if isinstance(result, Problem):
                say(str(result))
                tally["failed"] += not result.warning
                continue
            tally[result.action] += 1
            if result.action != "unchanged":
                lists = {"added": ", ".join(result.added), "removed": ", ".join(result.removed)}
                yield result._asdict() | (lists if flat else {})

    # All are written before any is listed, so that `| head` cannot stop the export halfway.
    rows = list(changes())
    actions = ", ".join(
        f"{tally[action]:,} {action}" for action in ("created", "updated", "unchanged", "failed")
    )
    if rows or format is not Format.TABLE:
        print_rows(rows, _SIDECAR_COLUMNS, format)
    say(f"{'Dry run, nothing written. ' * dry_run}Sidecars of {counted(tally.total(), 'photo')}: {actions}")
    if tally["failed"]:
        raise typer.Exit(1)
