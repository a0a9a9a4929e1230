"""Storing finished batches, and passing on their results in order."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from tagger.batch.steps import EndOfRows, NoItem, Remark, Unchanged
from tagger.batch.work import Done, Scored, Unscored
from tagger.model import Annotation, Problem, Skipped, Summary
from tagger.store.database import transaction
from tagger.store.identity.settling import settle
from tagger.store.verdicts import has_verdicts
from tagger.store.waiting import count_waiting
from tagger.store.writer import Writer


class Saver:
    def __init__(self, writer: Writer | None, summary: Summary) -> None:
        self._writer = writer
        self._summary = summary
        # Items met since the end of the last file of rows, and each file's records that failed.
        self._seen = array("q")
        self._spared: defaultdict[str | None, set[str]] = defaultdict(set)
        # Whose a verdict is may be known only at the end, so then the results wait as their ids.
        self._held: list[Any] | None = [] if writer and has_verdicts(writer.db) else None

    def save(self, batches: Sequence[Done]) -> Iterator[Annotation | Problem]:
        """Store the batches now, in one transaction, and give their results and problems."""
        entries = [entry for done in batches for entry in done.entries]
        ids: list[int] = []
        if self._writer:
            unchanged = (o for done in batches for o in done.outcomes if isinstance(o, Unchanged))
            retouched = [(item_id, details) for item_id, details in unchanged if details]
            ids = self._writer.write(entries, [state for done in batches for state in done.states], retouched)
            self._summary.moved = self._writer.files.moved
        new_ids = iter(ids)
        results = [result for done in batches for result in self._results(done, new_ids)]
        if self._held is None:
            return self._with_stored(results)
        self._held += [result for result in results if not isinstance(result, Problem)]
        return (result for result in results if isinstance(result, Problem))

    def finish(self) -> Iterator[Annotation | Problem]:
        """Once everything is stored: place the verdicts, and give the results that waited for that."""
        if self._writer:
            settle(self._writer.db)
            self._summary.stale = self._writer.stale_labels()
            self._summary.waiting = count_waiting(self._writer.db)
        return self._with_stored(self._held or [])

    def _results(self, done: Done, new_ids: Iterator[int]) -> Iterator[Any]:
        """`Unchanged` stands for each result that only the database has right."""
        self._summary.add(done.summary)
        for outcome in done.outcomes:
            if isinstance(outcome, Scored):
                item_id = next(new_ids) if outcome.stored else 0
                if item_id:
                    self._seen.append(item_id)
                if done.wanted:
                    yield Unchanged(item_id) if item_id and self._held is not None else outcome.annotation
            elif isinstance(outcome, Unchanged):
                self._summary.unchanged += 1
                self._summary.updated += outcome.details is not None
                self._seen.append(outcome.item_id)
                if done.wanted:
                    yield outcome
            elif isinstance(outcome, EndOfRows):
                yield from self._drop_gone_rows(outcome)
            elif isinstance(outcome, Skipped):
                self._summary.skipped[outcome.what] += 1
            elif isinstance(outcome, Remark):
                self._summary.readings[outcome.path] = outcome.text
            elif isinstance(outcome, NoItem):
                if self._writer:
                    with transaction(self._writer.db):
                        self._writer.files.empty(outcome.path)
            elif isinstance(outcome, Unscored):
                self._summary.failed += 1
                self._spared[outcome.path].add(outcome.record or "")
                yield outcome.problem
            else:
                self._summary.failed += not outcome.warning
                yield outcome

    def _drop_gone_rows(self, end: EndOfRows) -> Iterator[Problem]:
        assert self._writer
        spared = self._spared.pop(end.path, set())
        if end.numbered:
            spared.update(map(str, end.bad_rows))
        gone = self._writer.unseen_rows(end.path, self._seen, spared)
        in_order = all(a < b for a, b in itertools.pairwise(self._seen)) if end.stamp else False
        self._seen = array("q")
        if gone and end.bad_rows and not end.numbered:
            cause = f"stored rows that were not found ({len(gone):,}) are kept until its bad rows are mended"
            yield Problem(end.path, cause, warning=True)
            gone = []
        self._writer.end_rows(
            end.path, gone, end.stamp if in_order and not (spared or end.bad_rows) else None
        )
        self._summary.rows_gone += len(gone)

    def _with_stored(self, results: list[Any]) -> Iterator[Any]:
        for stored, group in itertools.groupby(results, lambda result: isinstance(result, Unchanged)):
            if stored and self._writer:
                from tagger.store.query import load_items

                for annotation in load_items(self._writer.db, [result.item_id for result in group]):
                    yield _of_vocabularies(annotation, list(self._writer.catalog))
            else:
                yield from group


def _of_vocabularies(annotation: Annotation, names: list[str]) -> Annotation:
    """The labels of these vocabularies in their order, and then a person's other labels."""
    ours = [label for name in names for label in annotation.labels if label.vocabulary == name]
    others = [label for label in annotation.labels if label.manual and label.vocabulary not in names]
    return annotation._replace(labels=(*ours, *others))
