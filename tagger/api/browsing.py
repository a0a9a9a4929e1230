"""What `tagger review` asks of a database. Answers are plain data, in the form that the page draws."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from tagger.api.exporting import Exporting
from tagger.api.reporting import Reporting
from tagger.errors import InputError, UsageError

if TYPE_CHECKING:
    from sqlite_utils import Database

    from tagger.export.report.content import Data
    from tagger.store.reviewing import Standing

PAGE_ITEMS = 48
MOST_JUDGED = 5_000
_STEPS_BETWEEN_LOOKS = 100_000
#: Characters of an item's text, and marked matches in it: on a card, and opened.
_CARD, _OPENED = (2_000, 4), (2_000_000, 1_000)


class Filters(NamedTuple):
    """What was typed, and the query terms that were clicked."""

    typed: str = ""
    terms: tuple[str, ...] = ()

    def expression(self) -> str | None:
        """Each part is read alone first, so that a mistake is shown where it was made."""
        from tagger.store.query.syntax import parse

        parts = [part for part in (self.typed, *self.terms) if parse(part)]
        return " AND ".join(f"({part})" if len(parts) > 1 else part for part in parts) or None


class Browsing(Reporting, Exporting):
    @contextmanager
    def browse(self) -> Iterator[Browser]:
        """For a program that shows the database. Threads may share it.

        It spawns processes, so a script must keep its work under `if __name__ == "__main__"`.
        """
        with ExitStack() as stack:
            yield Browser(self, stack)


class Browser:
    """Each call opens the database anew, so it sees what a running `annotate` has stored."""

    DECODERS = 2

    def __init__(self, tagger: Browsing, stack: ExitStack) -> None:
        from tagger.export.report.helpers import Helpers, Previews

        self._tagger = tagger
        self._previews = stack.enter_context(closing(Previews(self.DECODERS)))
        self._trace = stack.enter_context(closing(Helpers(tagger._arc, 1)))
        export = partial(tagger.export_to, wide=True, with_text=True)
        self._export = stack.enter_context(closing(Helpers(export, 1)))

    def page(self, template: Path) -> str:
        from tagger.export.report.assets import render
        from tagger.export.report.content import stored_collection

        command = f"tagger annotate PATH --db {shlex.quote(str(self._tagger.db))}"
        with self._tagger._open() as db:
            return render(template, title=stored_collection(db).name, command=command)

    @staticmethod
    def assets(folder: Path) -> list[Path]:
        """The styles and scripts of the shared components, and those in `folder`."""
        from tagger.export.report.assets import FOLDER

        return [path for path in (*FOLDER.iterdir(), *folder.iterdir()) if path.suffix in (".css", ".js")]

    def overview(self) -> Data:
        from tagger.export.report.overview import overview

        with self._tagger._open() as db:
            return overview(db)

    def items(self, filters: Filters, offset: int = 0) -> Data:
        """A page of the matches, with what there is to say about terms that the database lacks."""
        from tagger.store.query import matching_ids
        from tagger.store.query.hints import hints

        expression = filters.expression()
        with self._tagger._open() as db, db.atomic():
            ids = list(islice(matching_ids(db, expression), offset, offset + PAGE_ITEMS + 1))
            notes = [] if offset else list(hints(db, expression))
            page = self._describe(db, filters, ids[:PAGE_ITEMS], _CARD)
            return page | {"more": len(ids) > PAGE_ITEMS, "notes": notes}

    def item(self, filters: Filters, handle: str, *, arc: bool = False) -> Data:
        from tagger.store.reviewing import item_of

        with self._tagger._open() as db, db.atomic():
            return self._describe(db, filters, [item_of(db, handle)], _OPENED, arc=arc)

    def picture(self, handle: str, side: int) -> bytes:
        """A JPEG of a photo or video, without metadata."""
        from tagger.store.query import load_items
        from tagger.store.reviewing import item_of

        with self._tagger._open() as db, db.atomic():
            [(item, _, _)] = load_items(db, [item_of(db, handle)])
        if item.kind == "text" or not item.path:
            raise InputError("this item", "it has no picture")
        return self._previews(item.path, item.kind, side)

    def facets(self, filters: Filters, stop: Event | None = None) -> Data:
        """How many of the matches each label, group and kind has. Setting `stop` ends the counting."""
        from tagger.store.facets import count_facets

        with self._counting(filters, stop) as (db, ids):
            total, kinds, labels = count_facets(db, ids)
        counted = [facet._asdict() | {"count": count} for facet, count in labels]
        return {"total": total, "kinds": kinds, "labels": counted}

    def values(self, filters: Filters, by: str, most: int, stop: Event | None = None) -> Data:
        """The matches by a period or an attribute, in at most `most` groups."""
        from tagger.export.report.overview import values

        with self._counting(filters, stop) as (db, ids):
            return values(db, ids, by, most)

    def complete(self, typed: str) -> list[Data]:
        from tagger.store.suggestions import completions

        with self._tagger._open() as db:
            return [each._asdict() for each in completions(db, typed)]

    def suggest_labels(self, typed: str) -> list[Data]:
        from tagger.store.suggestions import label_suggestions

        with self._tagger._open() as db:
            return [each._asdict() for each in label_suggestions(db, typed)]

    def interpret(self, typed: str) -> str:
        from tagger.store.suggestions import interpretation

        with self._tagger._open() as db:
            return interpretation(db, typed)

    def queue(self, filters: Filters, vocabulary: str, label: str, skipped: int = 0) -> Data:
        """The label's least certain item after the `skipped`, and the verdicts on the label so far."""
        from tagger.store.query.syntax import parse
        from tagger.store.reviewing import least_certain, tally

        with self._tagger._open() as db, db.atomic():
            ids = islice(
                least_certain(db, vocabulary, label, parse(filters.expression())), skipped, skipped + 1
            )
            confirmed, rejected = tally(db, vocabulary, label)
            return self._describe(db, filters, [*ids], _OPENED) | {
                "confirmed": confirmed,
                "rejected": rejected,
            }

    def judge(self, filters: Filters, verdict: str, label: str, handles: Sequence[str]) -> Data:
        """Confirm, add, reject or reset a label on all the items or none. `before` is for `undo`."""
        from tagger.store.reviewing import give_verdict

        with self._changing(handles) as (db, ids):
            before = dict(zip(handles, (give_verdict(db, item, verdict, label) for item in ids), strict=True))
            return self._describe(db, filters, ids, _CARD) | {"before": before}

    def undo(self, filters: Filters, before: Mapping[str, Standing]) -> Data:
        from tagger.store.reviewing import restore

        with self._changing([*before]) as (db, ids):
            for item, standing in zip(ids, before.values(), strict=True):
                restore(db, item, standing)
            return self._describe(db, filters, ids, _CARD)

    def export(self, filters: Filters, file: Path) -> None:
        self._export(file, filters.expression())

    @contextmanager
    def _counting(self, filters: Filters, stop: Event | None) -> Iterator[tuple[Database, list[int] | None]]:
        """The ids that match, or None for all."""
        from tagger.store.query.matching import ids_to_count

        expression = filters.expression()
        with self._tagger._open() as db, db.atomic():
            db.conn.set_progress_handler(stop.is_set if stop else None, _STEPS_BETWEEN_LOOKS)
            yield db, ids_to_count(db, expression)

    @contextmanager
    def _changing(self, handles: Sequence[str]) -> Iterator[tuple[Database, list[int]]]:
        from tagger.store.database import transaction
        from tagger.store.reviewing import item_of

        if len(handles) > MOST_JUDGED:
            raise UsageError(f"more items than the limit of {MOST_JUDGED:,} at once")
        with self._tagger._open(write=True) as db, transaction(db):
            yield db, [item_of(db, handle) for handle in handles]

    def _describe(
        self, db: Database, filters: Filters, ids: list[int], size: tuple[int, int], *, arc: bool = False
    ) -> Data:
        from tagger.export.report.content import Describer, Shown, stored_collection
        from tagger.store.query import load_items
        from tagger.store.query.syntax import Name, leaves, parse
        from tagger.store.reviewing import handles, overruled
        from tagger.store.schema import fold
        from tagger.store.suggestions import Highlighter

        query, (room, matches) = parse(filters.expression()), size
        wanted = {fold(leaf.text) for leaf in leaves(query) if isinstance(leaf, Name)}
        describer, highlighter = Describer(db, stored_collection(db), wanted), Highlighter(db, query)
        names, verdicts = handles(db, ids), overruled(db, ids)
        items = []
        # One at a time, since each may be a whole book.
        for key in ids:
            for annotation in load_items(db, [key]):
                found = highlighter.spans(annotation.item.text, matches)
                traced = self._trace(annotation) if arc else None
                items.append(
                    describer.item(Shown(names[key], annotation, verdicts[key], found, traced), room)
                )
        return {"items": items, "labels": describer.labels}
