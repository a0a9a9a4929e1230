"""`tagger query`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.options import DEFAULT_DATABASE, DatabaseOption, FormatOption, SourceOption
from tagger.cli.output import Format, printable, say
from tagger.cli.selection import ExpressionArgument, LimitOption, quick_imports, read_expression, say_hints
from tagger.errors import UsageError
from tagger.settings import BUNDLED, Settings

if TYPE_CHECKING:
    from sqlite_utils import Database

    from tagger.meaning.expansion import Expander

app = typer.Typer()


@app.command()
def query(
    words: ExpressionArgument = None,
    limit: LimitOption = None,
    expand: Annotated[
        bool, typer.Option("--expand", help="Let each bare word also find the labels that it means.")
    ] = False,
    source: SourceOption = None,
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
    with quick_imports():
        from tagger.cli.render import print_annotations
        from tagger.store.database import open_database
        from tagger.store.query import load_items, matching_ids, paths_of

    if count and (paths or null):
        raise UsageError("give --count or --paths, not both")
    if source and not expand:
        raise UsageError("--source gives the counts for --expand, and does nothing without it")
    expression = read_expression(words)
    with open_database(database) as db:
        expander = _expander(db, source) if expand else None
        ids = matching_ids(db, expression, limit=limit, expand=expander)
        added = expander.added if expander else {}
        for word, names in added.items():
            say(f"{word}: added {', '.join(names)}")
        if expand and not added:
            say("--expand added nothing")
        first = list(islice(ids, 1))
        ids = chain(first, ids)
        if not say_hints(db, expression, added) and not first and not count:
            say("no match")
        if count:
            print(sum(1 for _ in ids))
        elif paths or null:
            _print_paths(paths_of(db, ids), null)
        else:
            print_annotations(load_items(db, ids), format)


def _expander(db: Database, sources: list[str] | None) -> Expander:
    from tagger.meaning.expansion import Expander

    return Expander(db, Settings(sources=tuple(sources or [BUNDLED])))


def _print_paths(paths: Iterable[str], null: bool) -> None:
    for path in paths:
        if null and not sys.stdout.isatty():
            sys.stdout.buffer.write(os.fsencode(path) + b"\0")
            continue
        # A raw line break would make the next program see two other files.
        if printable(path) != path:
            say(f"{path}: its name holds control characters; pipe it with -0")
        print(printable(path), end="\0" if null else "\n")
