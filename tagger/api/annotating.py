"""Labelling texts and files."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from itertools import groupby, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from tagger import limits
from tagger.api.base import SCORING, AnyPath, Base, OnProblem, several
from tagger.errors import InputError, UsageError
from tagger.model import Annotation, Concept, Item, Problem, Skipped, Summary
from tagger.settings import ReadOptions

if TYPE_CHECKING:
    from tagger.batch.steps import Input

_TEXTS_AT_ONCE = 1_000


class Stream(NamedTuple):
    """One text as bytes in any encoding, such as stdin. With an `id`, it is stored under that name."""

    file: IO[bytes]
    id: str | None = None
    name: str = "stdin"


Given = AnyPath | Item | Stream | Problem


class Job(NamedTuple):
    """A run over files that have been found. It works only as its annotations are read."""

    annotations: Generator[Annotation, None, None]
    #: Up to date with the annotations read so far.
    summary: Summary
    #: How many files, texts and problems were found.
    found: int
    #: Whether any of it goes to the database.
    stores: bool


class Annotating(Base):
    def annotate(self, text: str, *, id: str | None = None) -> Annotation:
        """One text's labels. With an `id`, it is stored under that name."""
        (annotation,) = self.annotate_texts([text if id is None else (id, text)])
        return annotation

    def annotate_texts(
        self, texts: Iterable[str | tuple[str, str]] | Mapping[str, str]
    ) -> Iterator[Annotation]:
        """An annotation for each text or (id, text) pair, in order, as the result is read."""
        if isinstance(texts, str):
            raise UsageError("annotate_texts takes many texts; annotate takes one")
        given: Iterable[object] = texts.items() if isinstance(texts, Mapping) else texts
        items = (_item(text, number) for number, text in enumerate(given, 1))
        # A search engine's requests are planned for the whole input before any is sent.
        while batch := list(islice(items, None if self._labeller.remote else _TEXTS_AT_ONCE)):
            stores = any(item.record is not None for item in batch)
            yield from self._results(batch, _raise, Summary(), stores=stores)

    def annotate_file(self, path: AnyPath) -> Annotation:
        """The labels of one text file or image."""
        found = list(_inputs([path], ()))
        if Path(path).is_dir() or any(getattr(each, "kind", None) == "rows" for each in found):
            raise UsageError(f"{path}: may hold many items; use annotate_files")
        for annotation in list(self.annotate_files(path)):
            return annotation
        raise InputError(path, "has nothing to read")

    def annotate_files(self, paths: Given | Iterable[Given], **options: Any) -> Iterator[Annotation]:
        """An annotation for each text, image and row under the paths, in order, as the result is read.

        It takes the keywords of `job`.
        """
        yield from self.job(paths, **options).annotations

    def store(self, paths: Given | Iterable[Given], **options: Any) -> Summary:
        """Like `annotate_files`, but does all the work now and returns only its totals."""
        self._database()
        job = self.job(paths, first=0, **options)
        for _ in job.annotations:
            pass
        return job.summary

    def job(
        self,
        paths: Given | Iterable[Given],
        *,
        columns: Sequence[str] = (),
        id_column: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        separate: bool = False,
        date_column: str | None = None,
        day_first: bool | None = None,
        drop_columns: Sequence[str] = (),
        replace: bool = False,
        exclude: Sequence[str] = (),
        force: bool = False,
        jobs: int | None = 1,
        first: int | None = None,
        on_problem: OnProblem | None = None,
    ) -> Job:
        """Find the files, and give their annotations together with the run's totals.

        `on_problem` is told of each failure and warning. Without it, the first failure is raised once
        everything else is done. `jobs=None` uses every core. With `first`, annotations after so many may
        be stored without being given, which is quicker.
        """
        if jobs is not None and jobs < 1:
            raise UsageError(f"jobs must be at least 1, not {jobs}")
        if encoding is not None:
            from tagger.files.text import check_encoding

            check_encoding(encoding)
        reading = ReadOptions(
            columns=tuple(several(columns)),
            id_column=id_column,
            encoding=encoding,
            sheet=sheet,
            separate=separate,
            date_column=date_column,
            day_first=day_first,
            drop_columns=tuple(several(drop_columns)),
            ocr=self.settings.ocr,
        )
        given = [paths] if isinstance(paths, Item | Stream | Problem) else several(paths)
        inputs = list(_inputs(given, several(exclude), encoding))
        stores = any(
            each.path or getattr(each, "record", None)
            for each in inputs
            if not isinstance(each, Problem | Skipped)
        )
        summary = Summary()
        if self.settings.pixels or self.settings.ocr:
            from tagger.scoring.pictures import PictureLabeller

            PictureLabeller(self._labeller, self.settings, self._note).prepare()

        def annotations() -> Generator[Annotation, None, None]:
            from tagger.batch.steps import estimate_items

            problems: list[Problem] = []
            with self._bar(unit=" items", miniters=1, smoothing=0.05, delay=0.1) as bar:
                bar.total = None if bar.disable else estimate_items(inputs) or None
                options = {
                    "reading": reading,
                    "force": force,
                    "replace": replace,
                    "jobs": jobs,
                    "on_progress": bar.update,
                }
                yield from self._results(
                    inputs, on_problem or problems.append, summary, stores, first, **options
                )
            raise_first(problems)

        return Job(
            annotations(),
            summary,
            sum(not isinstance(each, Skipped) for each in inputs),
            stores and self.db is not None,
        )

    def unknown_labels(self) -> dict[str, list[Concept]]:
        """For each vocabulary, the labels that the counts do not know: only a text that names one gets it."""
        with SCORING:
            return self._labeller.unreachable()

    def _results(
        self,
        inputs: Sequence[Input],
        on_problem: Callable[[Problem], object],
        summary: Summary,
        stores: bool,
        first: int | None = None,
        **options: Any,
    ) -> Iterator[Annotation]:
        from tagger.batch import Run

        # A worker makes its labeller from the settings, which name only files.
        options["jobs"] = 1 if self._in_place else options.get("jobs", 1)
        with self._open(create=True) if self.db and stores else nullcontext() as db:
            run = Run(
                self.settings,
                db,
                labeller=self._labeller,
                summary=summary,
                on_plan=self._note_plan,
                on_note=self._note,
                **options,
            )
            with closing(run.annotate(inputs, first=first)) as results:
                while True:
                    with SCORING:
                        result = next(results, None)
                    if result is None:
                        return
                    if isinstance(result, Problem):
                        on_problem(result)
                    else:
                        yield result


def raise_first(problems: Iterable[Problem]) -> None:
    if failures := [problem for problem in problems if not problem.warning]:
        more = f" (and {len(failures) - 1:,} more; on_problem gets them all)" if failures[1:] else ""
        raise InputError(failures[0].where, failures[0].cause + more)


def _raise(problem: Problem) -> None:
    raise InputError(problem.where, problem.cause)


def _inputs(given: Iterable[Given], exclude: Sequence[str], encoding: str | None = None) -> Iterator[Input]:
    from tagger.readers.walk import walk_files

    met: set[Input] = set()
    for direct, group in groupby(given, lambda each: isinstance(each, Item | Stream | Problem)):
        run: list[Any] = list(group)
        if direct:
            yield from (_read(each, encoding) if isinstance(each, Stream) else each for each in run)
        else:
            found = [
                each
                for each in walk_files([Path(path).expanduser() for path in run], exclude)
                if each not in met or isinstance(each, Skipped)
            ]
            met.update(found)
            yield from found


def _read(stream: Stream, encoding: str | None) -> Item | Problem:
    from tagger.files.text import past_limit
    from tagger.readers.text import decode_source

    data = stream.file.read(limits.TEXT_BYTES + 1)
    if len(data) > limits.TEXT_BYTES:
        return Problem(stream.name, past_limit("the text", limits.TEXT_BYTES))
    try:
        source, parse = decode_source(data, stream.name, encoding)
        item = parse(source.text, stream.name)
    except InputError as error:
        return Problem(stream.name, error.cause)
    return (
        item._replace(path=None, record=stream.id) if item.text.strip() else Problem(stream.name, "is empty")
    )


def _item(given: object, number: int) -> Item:
    name, text = given if isinstance(given, tuple) and len(given) == 2 else (None, given)
    if not isinstance(text, str):
        raise InputError(f"text {number}", f"is a {type(text).__name__}, not a string")
    if len(text) > limits.TEXT_BYTES:
        from tagger.files.text import past_limit

        raise InputError(f"text {number}", past_limit("the text", limits.TEXT_BYTES))
    return Item(text, record=None if name is None else str(name))
