"""`tagger label`: a person's own labels and rejections."""

from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.options import DEFAULT_DATABASE, DatabaseOption, FormatOption
from tagger.cli.output import Format
from tagger.errors import UsageError

app = typer.Typer()


@app.command()
def label(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Stored files. Omit for a text stored with --id."),
    ] = None,
    record: Annotated[
        str | None, typer.Option("--record", metavar="ID", help="A row's id or number, or a text's --id.")
    ] = None,
    add: Annotated[
        list[str] | None, typer.Option("--add", metavar="LABEL", help="Give this label. Repeatable.")
    ] = None,
    remove: Annotated[
        list[str] | None,
        typer.Option("--remove", metavar="LABEL", help="Reject this label and those under it. Repeatable."),
    ] = None,
    reset: Annotated[
        list[str] | None,
        typer.Option("--reset", metavar="LABEL", help="Leave this label to the machine again. Repeatable."),
    ] = None,
    format: FormatOption = Format.TABLE,
    database: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Add or reject labels yourself. They outrank the machine's and survive re-runs, moves and renames.

    LABEL is a name, VOCABULARY:NAME, or "PARENT > NAME".

    Example: tagger label lake.jpg --add heron --remove sadness
    """
    from tagger.cli.render import print_annotations
    from tagger.store.database import open_database
    from tagger.store.query import find_item, load_items
    from tagger.store.verdicts import judge

    files = [None if path == Path("-") else path for path in paths or [Path("-")]]
    if None in files and record is None:
        raise UsageError("name a file, or with --record a text that was stored with --id")
    if not (add or remove or reset):
        raise UsageError("give --add, --remove or --reset; `tagger show` lists an item's labels")
    with open_database(database, write=True) as db:
        item_ids = list(dict.fromkeys(find_item(db, file, record) for file in files))
        judge(db, item_ids, add=add or (), remove=remove or (), reset=reset or ())
        print_annotations(load_items(db, item_ids), format)
