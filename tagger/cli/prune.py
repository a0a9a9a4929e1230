"""`tagger prune`: forget files that are gone."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.options import DEFAULT_DATABASE, DatabaseOption, FormatOption
from tagger.cli.output import Format, counted, print_rows, say
from tagger.errors import TaggerError

app = typer.Typer()

_NAMED_FOLDERS = 3


@app.command()
def prune(
    under: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", help="Look only here.  [default: everywhere]")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Forget them without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Go on although a whole folder is gone.")] = False,
    format: FormatOption = Format.TABLE,
    database: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """List the stored files that are gone, and forget them once you agree.

    Annotate moved files in their new place first, so that your own labels follow them.

    Example: tagger prune ~/Pictures --yes
    """
    from tagger.store.database import open_database
    from tagger.store.prune import forget, missing_files, vanished_folders

    with open_database(database, write=not dry_run) as db:
        missing = missing_files(db, under or ())
        if missing or format is not Format.TABLE:
            rows = ({"path": path, "items": items, "manual": verdicts} for path, items, verdicts in missing)
            print_rows(rows, ("path", "items", "manual"), format)
            sys.stdout.flush()
        if not missing:
            say("No stored file is missing.")
            return
        if not force and (folders := vanished_folders(missing)):
            more = len(folders) - _NAMED_FOLDERS
            named = ", ".join(map(str, folders[:_NAMED_FOLDERS])) + f" and {more:,} more" * (more > 0)
            raise TaggerError(
                f"{named}: the whole folder has vanished, as on a disk that is not mounted."
                " Nothing was forgotten; give --force if it is really gone"
            )
        what = counted(len(missing), "missing file")
        if verdicts := sum(file.verdicts for file in missing):
            what += f", with {counted(verdicts, 'label')} that you added or rejected"
        if dry_run or not (yes or _agreed(f"Forget {what}?")):
            say(f"Would forget {what}. Nothing was changed; `tagger prune --yes` does it.")
            return
        forget(db, missing)
        say(f"Forgot {what}.")


def _agreed(question: str) -> bool:
    return bool(sys.stdin and sys.stdin.isatty()) and typer.confirm(question, err=True)
