"""Options that several commands share, defined once."""

from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.output import Format
from tagger.settings import Measure, Method

DEFAULT_DATABASE = Path("tags.db")

DatabaseOption = Annotated[
    Path, typer.Option("--db", envvar="TAGGER_DB", metavar="FILE", help="The tag database.")
]
StoredPathArgument = Annotated[
    Path | None, typer.Argument(metavar="PATH", help="A stored file. Omit it for a text stored with --id.")
]
RecordOption = Annotated[
    str | None, typer.Option("--record", metavar="ID", help="A row's id or number, or a text's --id.")
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print results.")]
VocabOption = Annotated[
    list[str] | None,
    typer.Option(
        "--vocab",
        metavar="NAME|FILE",
        help="A bundled vocabulary, a file, or NAME=FILE. Repeatable.  [default: ekman, general]",
    ),
]
TopOption = Annotated[int, typer.Option("--top", metavar="K", help="Most labels per vocabulary.")]
MinScoreOption = Annotated[
    float | None,
    typer.Option("--min-score", metavar="S", help="Replace the default cut-offs; 0 turns them all off."),
]
SourceOption = Annotated[
    list[str] | None,
    typer.Option(
        "--source",
        metavar="SPEC",
        help="Hit counts: bundled, a count table or a search engine. Repeat to blend; SPEC@2 weighs double.",
    ),
]
MethodOption = Annotated[Method, typer.Option("--method", help="How distances become labels.")]
MeasureOption = Annotated[Measure, typer.Option("--measure", help="The proximity measure.")]
RhoOption = Annotated[float, typer.Option("--rho", metavar="R", help="PMING's weight of PMI against NGD.")]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="A trained spaCy pipeline that selects and weights terms."),
]
LangOption = Annotated[
    str | None, typer.Option("--lang", metavar="CODE", help="The texts' language, as spaCy names it.")
]
IgnoreOption = Annotated[
    Path | None,
    typer.Option("--ignore", metavar="FILE", help="Names and words that give no evidence, one a line."),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="NAME", help="The text column of CSV or JSON Lines. Repeatable."),
]
IdColumnOption = Annotated[
    str | None, typer.Option("--id-column", metavar="NAME", help="The column that identifies a row.")
]
ExcludeOption = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="GLOB", help="Pass over matching files and folders. Repeatable."),
]
OfflineOption = Annotated[bool, typer.Option("--offline", help="Use only cached counts of a search engine.")]
MaxQueriesOption = Annotated[
    int | None,
    typer.Option("--max-queries", metavar="N", min=0, help="Refuse a run that needs more requests."),
]
MaxAgeOption = Annotated[
    float, typer.Option("--max-age", metavar="DAYS", min=0, help="Ask again for older cached counts.")
]
