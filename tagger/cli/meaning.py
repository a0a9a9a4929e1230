"""`tagger similar`, `tagger related` and `tagger chain`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli import options
from tagger.cli.output import Format, print_json, print_rows, printable, say
from tagger.errors import UsageError
from tagger.settings import BUNDLED, Settings

if TYPE_CHECKING:
    from tagger.meaning.similar import Similar
    from tagger.meaning.space import Space

app = typer.Typer()

TablesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--source", metavar="SPEC", help="bundled or a count table. Repeat to pool; SPEC@2 weighs double."
    ),
]
LimitOption = Annotated[int, typer.Option("--limit", metavar="N", min=1, max=1000, help="How many to list.")]

_OPENING = 40


@app.command()
def similar(
    path: options.StoredPathArgument = None,
    record: options.RecordOption = None,
    limit: LimitOption = 10,
    source: TablesOption = None,
    format: options.FormatOption = Format.TABLE,
    database: options.DatabaseOption = options.DEFAULT_DATABASE,
) -> None:
    """List the stored items closest to this one, by their terms and labels.

    Example: tagger similar photos/lake.jpg --limit 5
    """
    if path is None and record is None:
        raise UsageError("name a file, or with --record a text that was stored with --id")

    from tagger.meaning.similar import similar as find_similar
    from tagger.store.database import open_database
    from tagger.store.query import find_item

    with open_database(database) as db, db.atomic():
        item_id = find_item(db, path, record)
        found = find_similar(db, _space(source), item_id, limit)
    if not found:
        say("no other item is like it")
    if format in (Format.JSON, Format.JSONL):
        print_json(
            (s.annotation.to_json() | {"similarity": s.similarity, "shared": s.shared} for s in found), format
        )
    elif format is Format.CSV:
        print_rows(map(_row, found), ("similarity", "path", "record", "shared"), format)
    elif found:
        print_rows(map(_row, found), ("similarity", "item", "shared", "text"), format)


@app.command()
def related(
    terms: Annotated[list[str], typer.Argument(metavar="TERM...", help="Words or quoted phrases.")],
    clusters: Annotated[bool, typer.Option("--clusters", help="Group them by meaning.")] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Plain PMING over every term, rare and offensive ones too.")
    ] = False,
    limit: LimitOption = 20,
    source: TablesOption = None,
    format: options.FormatOption = Format.TABLE,
) -> None:
    """List the terms nearest to a word, or to a group of words.

    Example: tagger related apple --clusters
    """
    from tagger.meaning import related as context

    space = _space(source)
    found = context.related(space, terms, limit, raw=raw)
    if not found:
        say("no term is near in these counts")
        if format is Format.TABLE:
            return
    if not clusters:
        print_rows((neighbour._asdict() for neighbour in found), ("term", "distance"), format)
        return
    groups = list(enumerate(context.clusters(space, found), 1))
    if format is Format.TABLE:
        for number, group in groups:
            print(f"{number:>2}  {printable(', '.join(neighbour.term for neighbour in group))}")
    else:
        rows = ({"cluster": number, **neighbour._asdict()} for number, group in groups for neighbour in group)
        print_rows(rows, ("cluster", "term", "distance"), format)


@app.command()
def chain(
    first: Annotated[str, typer.Argument(metavar="A", help="The word to start from.")],
    last: Annotated[str, typer.Argument(metavar="B", help="The word to reach.")],
    source: TablesOption = None,
    format: options.FormatOption = Format.TABLE,
) -> None:
    """Find a short path of concepts from one word to another.

    Example: tagger chain cow pizza
    """
    from tagger.meaning.chain import chain as find_chain

    links = find_chain(_space(source), first, last)
    if not links:
        say("no chain joins them in these counts")
    if links or format is not Format.TABLE:
        rows = ({"step": step, **link._asdict()} for step, link in enumerate(links))
        print_rows(rows, ("step", "term", "distance"), format)


def _space(sources: list[str] | None) -> "Space":
    from tagger.meaning.space import Space

    return Space(Settings(sources=tuple(sources or [BUNDLED])))


def _row(found: "Similar") -> dict[str, object]:
    item = found.annotation.item
    place = Path(item.path) if item.path else None
    if place and place.is_relative_to(Path.cwd()):
        place = place.relative_to(Path.cwd())
    text = " ".join(item.text[: 4 * _OPENING].split())
    return {
        "similarity": found.similarity,
        "path": item.path,
        "record": item.record,
        "item": " ".join(filter(None, [str(place or ""), item.record and f"#{item.record}"])),
        "shared": ", ".join(found.shared),
        "text": text if len(text) <= _OPENING else text[: _OPENING - 1].rstrip() + "…",
    }
