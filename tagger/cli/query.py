"""`tagger query`, and the reading of an expression that other commands share."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.options import DEFAULT_DATABASE, DatabaseOption, FormatOption
from tagger.cli.output import Format, printable, say
from tagger.errors import UsageError

if TYPE_CHECKING:
    from sqlite_utils import Database

app = typer.Typer()

ExpressionArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="[EXPRESSION]", help="Which items, in the query language.  [default: all]"),
]
LimitOption = Annotated[
    int | None, typer.Option("--limit", metavar="N", min=0, help="Only the best N items.")
]

_CONTEXT = 60


@app.command()
def query(
    words: ExpressionArgument = None,
    limit: LimitOption = None,
    count: Annotated[bool, typer.Option("--count", help="Print only the number of matches.")] = False,
    paths: Annotated[bool, typer.Option("--paths", help="Print only the files, each once.")] = False,
    null: Annotated[bool, typer.Option("-0", "--null", help="Like --paths, for xargs -0.")] = False,
    format: FormatOption = Format.TABLE,
    database: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Find items by their labels, best match first.

    \b
      joy beach            both (also AND, OR, NOT and brackets)
      "ice cream"  bird*   a label of several words; labels that begin so
      ekman:joy  joy>0.6   in one vocabulary; above a score
      text:harbour         a word of the text or caption
      kind:image  kind:text  under:FOLDER  is:untagged  is:manual

    Example: tagger query 'joy AND (beach OR lake) AND NOT dog'
    """
    from tagger.cli.render import print_annotations
    from tagger.store.database import open_database
    from tagger.store.query import load_items, matching_ids, paths_of

    if count and (paths or null):
        raise UsageError("give --count or --paths, not both")
    expression = read_expression(words)
    with open_database(database) as db:
        ids = matching_ids(db, expression, limit=limit)
        first = list(islice(ids, 1))
        ids = chain(first, ids)
        if not say_hints(db, expression) and not first and not count:
            say("no match")
        if count:
            print(sum(1 for _ in ids))
        elif paths or null:
            _print_paths(paths_of(db, ids), null)
        else:
            print_annotations(load_items(db, ids), format)


def read_expression(words: list[str] | None) -> str | None:
    """The arguments as one valid expression. A syntax error is shown with a pointer to its place."""
    from tagger.store.query.syntax import QueryError, parse

    expression = " ".join(words or ()).strip()
    try:
        parse(expression)
    except QueryError as error:
        before = printable(expression[: error.position])[-_CONTEXT:]
        say(f"tagger: {error}")
        say(f"  {before}{expression[error.position :][:_CONTEXT]}")
        say(f"  {' ' * _width(before)}^")
        raise typer.Exit(2) from None
    return expression or None


def say_hints(db: Database, expression: str | None, explained: Iterable[str] = ()) -> bool:
    """Tell of terms that the database lacks, and return whether there are any."""
    from tagger.store.query.hints import hints

    lines = list(hints(db, expression, explained=set(explained)))
    for line in lines:
        say(line)
    return bool(lines)


def _width(text: str) -> int:
    import unicodedata

    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def _print_paths(paths: Iterable[str], null: bool) -> None:
    for path in paths:
        if null and not sys.stdout.isatty():
            sys.stdout.buffer.write(os.fsencode(path) + b"\0")
            continue
        # A raw line break would make the next program see two other files.
        if printable(path) != path:
            say(f"{path}: its name holds control characters; pipe it with -0")
        print(printable(path), end="\0" if null else "\n")
