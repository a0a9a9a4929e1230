"""The `tagger` command, and the one place where errors become messages and exit statuses."""

import atexit
import gc
import io
import os
import sys
import unicodedata
from importlib import import_module
from typing import Annotated

import typer

from tagger.cli.output import printable, say
from tagger.errors import QueryError, TaggerError, UsageError
from tagger.version import __version__

#: Each module of this package with commands, and those of them that are not named after it.
_MODULES = {
    **dict.fromkeys(["annotate", "query", "show", "stats", "label", "waiting", "prune", "export"], ()),
    **dict.fromkeys(["review", "report"], ()),
    "meaning": ("similar", "related", "chain"),
    **dict.fromkeys(["distance", "evaluate", "vocab", "counts", "cache"], ()),
}
_CONTEXT = 60
# Commands make millions of small objects and next to no cycles. By default, collecting takes 30% of a run.
GC_THRESHOLD = 500_000


def make_app(command: str | None = None) -> typer.Typer:
    """With only the module of this command, if it is one: loading them all takes longer than a query."""
    app = typer.Typer(
        help="Label texts and photos with emotions and tags, then find them again.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(root)
    needed = [module for module, names in _MODULES.items() if command in (names or (module,))]
    for module in needed or _MODULES:
        app.add_typer(import_module(f"tagger.cli.{module}").app)
    return app


def print_version(asked: bool) -> None:
    if asked:
        print(f"tagger {__version__}")
        raise typer.Exit


def root(
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def _point_at(expression: str, position: int) -> None:
    before = printable(expression[:position])[-_CONTEXT:]
    width = sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in before if not unicodedata.combining(c))
    say(f"  {before}{expression[position:][:_CONTEXT]}")
    say(f"  {' ' * width}^")


def main() -> None:
    gc.set_threshold(GC_THRESHOLD)
    # Python's last collection would spend a tenth of a second on memory that is about to go anyway.
    atexit.register(gc.freeze)
    # Workers take a core each, and must not each start a thread for every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # An ASCII locale, or a pipe on Windows, could not hold users' text or the score bars.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        try:
            make_app(next(iter(sys.argv[1:]), None))(prog_name="tagger")
        finally:
            sys.stdout.flush()
    except TaggerError as error:
        say(f"tagger: {error}")
        if isinstance(error, QueryError):
            _point_at(error.expression, error.position)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except SystemExit as stop:
        # Typer answers a closed pipe with status 1, but a reader that has seen enough is no failure.
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
    except BrokenPipeError:
        # Without this, Python's own last flush would complain about the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"tagger: {error.filename or 'output'}: {error.strerror or error}")
        sys.exit(1)
