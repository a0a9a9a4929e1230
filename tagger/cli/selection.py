"""What the commands that read the database share: a quick start, and the expression that selects items."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.output import printable, say

if TYPE_CHECKING:
    from sqlite_utils import Database

ExpressionArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="EXPRESSION", help="Which items, in the query language.  [default: all]"),
]
LimitOption = Annotated[
    int | None, typer.Option("--limit", metavar="N", min=0, help="Only the best N items.")
]

_CONTEXT = 60


@contextmanager
def quick_imports() -> Iterator[None]:
    """For importing the store. sqlite-utils would import NumPy and pandas only to name their column
    types, which takes longer than a whole query."""
    hidden = {"numpy", "pandas"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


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
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
