"""Reading and scoring one batch. It touches no database, so it can run in any process."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tagger.batch import memory
from tagger.batch.steps import (
    EndOfRows,
    NoItem,
    Remark,
    Step,
    ToRead,
    Unchanged,
    as_stored,
    is_unicode,
    stamp_of,
)
from tagger.batch.workers import Tuples, collector_paused
from tagger.errors import TaggerError
from tagger.languages import LANGUAGES
from tagger.model import Annotation, Item, Problem, Reading, Skipped, Summary
from tagger.readers.files import fingerprint, read_file
from tagger.readers.walk import failure
from tagger.scoring.factory import make_labeller
from tagger.scoring.pictures import PictureLabeller
from tagger.settings import ReadOptions, Settings
from tagger.store.catalog import Catalog
from tagger.store.entries import Encoder, Entry
from tagger.store.files import FileState


class Scored(NamedTuple):
    #: Whether it has an entry.
    stored: bool
    #: None when the caller does not want it.
    annotation: Annotation | None


class Unscored(NamedTuple):
    """An item that was read but failed, and so keeps its earlier labels."""

    problem: Problem
    path: str | None
    record: str | None


_STORED = Scored(True, None)
Outcome = Scored | Unscored | Unchanged | EndOfRows | Problem | NoItem | Skipped | Remark


class Done(NamedTuple):
    outcomes: list[Outcome]
    entries: list[Entry]
    #: The files to record together with the entries.
    states: list[FileState]
    summary: Summary
    #: Whether the caller wants the annotations of this batch.
    wanted: bool


class Work:
    """Call it with a batch's steps. It pickles without its labeller, and makes another when called."""

    def __init__(
        self, settings: Settings, reading: ReadOptions, labeller: PictureLabeller, catalog: Catalog | None
    ) -> None:
        self._settings, self._reading = settings, reading
        self._labeller: PictureLabeller | None = labeller
        self._keys = [setup.key for setup in labeller.setups]
        self._encoder = Encoder(catalog) if catalog else None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_labeller": None}

    @collector_paused()
    def __call__(self, steps: Sequence[Step], wanted: bool) -> Done:
        states: dict[str | None, FileState] = {}
        read = list(read_steps(steps, self._reading, states))
        items = [step for step in read if isinstance(step, Item)]
        results = iter(self._label(items) if items else ())
        outcomes: list[Outcome] = []
        entries, scored = Tuples[Entry](), []
        for step in read:
            if not isinstance(step, Item):
                outcomes.append(step)
            elif isinstance(result := next(results), Problem):
                states.pop(step.path, None)
                outcomes.append(Unscored(result, step.path, step.record))
            else:
                scored.append(result)
                if self._encoder and (step.path is not None or step.record is not None):
                    entries.append(self._encoder.encode(result, step.look))
                    outcomes.append(Scored(True, result) if wanted else _STORED)
                else:
                    outcomes.append(Scored(False, result if wanted else None))
        return Done(outcomes, entries, list(states.values()), _count(scored), wanted)

    def _label(self, items: list[Item]) -> Sequence[Annotation | Problem]:
        if self._labeller is None:
            labeller = PictureLabeller(make_labeller(self._settings), self._settings)
            if [setup.key for setup in labeller.setups] != self._keys:
                raise TaggerError("a vocabulary or count table changed during the run; run again to go on")
            self._labeller = labeller
        return self._labeller.label(items)


def read_steps(
    steps: Iterable[Step], given: ReadOptions, states: dict[str | None, FileState]
) -> Iterator[Item | Outcome]:
    """The steps with each file replaced by what it holds. The state of each file read goes into `states`."""
    for step in steps:
        for read in _read(step, given, states) if isinstance(step, ToRead) else (step,):
            if isinstance(read, Item) and not (
                is_unicode(read.text) and is_unicode(f"{read.path}{read.record}")
            ):
                states.pop(read.path, None)
                where = ", record ".join(filter(None, (read.path or "the text", read.record)))
                problem = Problem(where, "is not valid Unicode; save it as UTF-8")
                yield Unscored(problem, read.path, read.record if is_unicode(read.record) else None)
            else:
                yield read


def _read(step: ToRead, given: ReadOptions, states: dict[str | None, FileState]) -> Iterator[Item | Outcome]:
    found = step.found
    try:
        # The stamp and the fingerprint are older than the reading, so a change during it shows next time.
        contents = {path: fingerprint(path) for path in found.paths}
    except OSError as error:
        yield failure(error.filename or found.path, error)
        return
    options = memory.recall(step.reading, contents[found.path], given)
    reading = memory.encode(options, contents[found.path]) if found.kind == "text" else None
    results = list(read_file(found, options))
    failed = any(isinstance(result, Problem) and not result.warning for result in results)
    for result in results:
        if isinstance(result, Reading):
            yield Remark(found.path, result.remark)
        elif isinstance(result, Item):
            path = result.path or found.path
            states[path] = FileState(
                path, contents[path], None if failed else stamp_of(found), result.picture, reading
            )
            stored = step.stored.get(path)
            # Other bytes may be those of another stored file, whose items then take this path.
            same = stored and (
                stored.picture == result.picture if result.picture else stored.fingerprint == contents[path]
            )
            if (sight := step.looks.get(result.picture)) and result.fields:
                result = result._replace(look=sight[0], fields=replace(result.fields, seen=sight[1]))
            yield (same and as_stored(result, stored)) or result
        else:
            yield result
    if not failed and not any(isinstance(result, Item) for result in results):
        yield NoItem(found.path)


def _count(annotations: list[Annotation]) -> Summary:
    silent = [each for each in annotations if not each.labels]
    photos = [fields for each in annotations if (fields := each.item.fields)]
    codes = [each.item.language for each in silent if each.note]
    return Summary(
        annotated=len(annotations),
        unlabelled=len(silent),
        photos=len(photos),
        unlabelled_photos=sum(each.item.fields is not None for each in silent),
        uncaptioned=sum(all(field == "name" for field, _ in fields.parts()) for fields in photos),
        labels=Counter([label[:2] for each in annotations for label in each.labels]),
        other_languages=Counter(code for code in codes if code and code not in LANGUAGES),
    )
