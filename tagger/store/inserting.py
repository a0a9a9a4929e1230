"""Inserting many rows. Binding values takes longer than storing them, and each statement has its cost too."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from sqlite_utils import Database

_ROWS_A_STATEMENT = 256


def insert(
    db: Database,
    table: str,
    names: str,
    columns: Iterable[Sequence[Any]],
    conflict: str = "FAIL",
    tail: str = "",
) -> None:
    """Call it in a transaction: FAIL spares SQLite a journal of each statement, by not undoing one.

    A column named `text` is given as UTF-8.
    """
    if not (columns := list(columns)) or not (count := len(columns[0])):
        return
    same, varying = {}, {}
    for name, values in zip(names.split(", "), columns, strict=True):
        if values[-1] == values[0] and values.count(values[0]) == count:
            same[name] = values[0]
        else:
            varying[name] = values
    marks = {name: f"?{number}" for number, name in enumerate(same, 1)} | dict.fromkeys(varying, "?")
    row = ",".join(f"CAST({mark} AS TEXT)" if name == "text" else mark for name, mark in marks.items())
    head = f"INSERT OR {conflict} INTO {table} ({','.join(marks)}) VALUES"
    rest = chain.from_iterable(zip(*varying.values(), strict=True))
    for size in statement_sizes(count):
        sql = f"{head} {','.join([f'({row})'] * size)} {tail}"
        db.conn.execute(sql, [*same.values(), *islice(rest, size * len(varying))])


def columns_of(rows: Iterable[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    return zip(*rows, strict=True)


def statement_sizes(rows: int) -> Iterator[int]:
    """Powers of two, so that a few prepared statements serve a whole run."""
    size = _ROWS_A_STATEMENT
    while rows:
        while size > rows:
            size //= 2
        yield size
        rows -= size
