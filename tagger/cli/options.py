"""Options that several commands share, declared once."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from tagger.api import Tagger
from tagger.cli.output import Format, say
from tagger.settings import DEFAULT_RHO, DEFAULT_TOP, EngineSettings, Measure, Method

Command = Callable[..., None]


#: The keywords of `Tagger`, each with its type, default and option.
_SETTINGS: dict[str, tuple[Any, Any, Any]] = {
    "vocab": (
        list[str] | None,
        None,
        Option(
            metavar="NAME|FILE",
            help="A bundled vocabulary, a file, or NAME=FILE. Repeatable.  [default: ekman, general]",
        ),
    ),
    "top": (int, DEFAULT_TOP, Option(metavar="K", help="Most labels per vocabulary.")),
    "min_score": (float | None, None, Option(metavar="S", help="Replace the cut-offs; 0 turns them off.")),
    "ignore": (Path | None, None, Option(metavar="FILE", help="Words that give no evidence, one a line.")),
    "source": (
        list[str] | None,
        None,
        Option(
            metavar="SPEC", help="bundled, a count table or an engine. Repeat to blend; SPEC@2 weighs double."
        ),
    ),
    "method": (Method, Method.DEFAULT, Option(help="How distances become labels.")),
    "measure": (Measure, Measure.PMING, Option(help="The proximity measure.")),
    "rho": (float, DEFAULT_RHO, Option(metavar="R", help="PMING's weight of PMI against NGD.")),
    "model": (
        str | None,
        None,
        Option(metavar="NAME", help="A trained spaCy pipeline that picks the terms."),
    ),
    "lang": (
        str | None,
        None,
        Option(metavar="CODE", help="The language of all input, in place of detecting it."),
    ),
    "offline": (bool, False, Option("--offline", help="Use only cached counts of a search engine.")),
    "max_queries": (int | None, None, Option(metavar="N", min=0, help="Refuse to send more requests.")),
    "max_age": (
        float,
        EngineSettings.max_age_days,
        Option(metavar="DAYS", min=0, help="Ask again for older cached counts."),
    ),
    "pixels": (bool, False, Option("--pixels", help="Look at pictures, too. Needs the extra `pixels`.")),
    "ocr": (bool, False, Option("--ocr", help="Read print in pictures and scans. Needs the extra `ocr`.")),
    "pixel_model": (str | None, None, Option(metavar="NAME|FOLDER", help="The model for --pixels.")),
    "db": (Path, Path("tags.db"), Option(envvar="TAGGER_DB", metavar="FILE", help="The tag database.")),
}
ALL_SETTINGS = tuple(_SETTINGS)
ENGINE = ("source", "lang", "offline", "max_queries", "max_age")

ExpressionArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="EXPRESSION", help="Which items, in the query language.  [default: all]"),
]
StoredPathArgument = Annotated[
    Path | None, typer.Argument(metavar="PATH", help="A stored file. Omit it for a text stored with --id.")
]
RecordOption = Annotated[
    str | None, typer.Option("--record", metavar="ID", help="A row's id or number, or a text's --id.")
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print results.")]
LimitOption = Annotated[int | None, Option(metavar="N", min=0, help="Only the best N items.")]
LangOption = Annotated[str | None, Option(metavar="CODE", help="The language, as spaCy names it.")]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="NAME", help="The text column of a table. Repeatable."),
]
ExcludeOption = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="GLOB", help="Pass over matching files and folders. Repeatable."),
]


def with_tagger(*settings: str) -> Callable[[Command], Command]:
    """Give a command these options, and as its first argument the `Tagger` that they describe."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            chosen = {name: value for name in settings if (value := given.pop(name)) is not None}
            if "db" in settings:
                _import_sqlite_utils()
            command(Tagger(**chosen, on_note=say, progress=True), **given)

        _, *parameters = inspect.signature(command, eval_str=True).parameters.values()
        for name in settings:
            kind, default, declared = _SETTINGS[name]
            keyword = inspect.Parameter.KEYWORD_ONLY
            parameters.append(
                inspect.Parameter(name, keyword, default=default, annotation=Annotated[kind, declared])
            )
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def expression_of(words: list[str] | None) -> str | None:
    return " ".join(words or ()).strip() or None


def stored_path(path: Path | None) -> Path | None:
    """None for a text that was stored under a name."""
    return None if path == Path("-") else path


def _import_sqlite_utils() -> None:
    """It would import NumPy and pandas only to name their column types, which takes longer than a query."""
    hidden = {"numpy", "pandas"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import sqlite_utils  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
