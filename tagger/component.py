"""The spaCy component `pming_tagger`. docs/library.md is its manual.

spaCy imports this module for every pipeline that anyone makes, so the library loads only on first use.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc

if TYPE_CHECKING:
    from tagger.api import Tagger
    from tagger.model import Label, Vocabulary

_EXTENSIONS = ("emotions", "tags")
_SETTINGS = (
    "vocab labels top min_score source method measure rho model lang ignore offline max_queries max_age"
)
_SAVED = "vocabularies.json"


@Language.factory(
    "pming_tagger",
    assigns=[f"doc._.{name}" for name in _EXTENSIONS],
    # None leaves a setting at the command's default.
    default_config=dict.fromkeys(_SETTINGS.split()),
)
def make_component(
    nlp: Language,
    name: str,
    vocab: str | list[str] | None,
    labels: list[str] | dict[str, list[str]] | None,
    top: int | None,
    min_score: float | None,
    source: str | list[str] | None,
    method: str | None,
    measure: str | None,
    rho: float | None,
    model: str | None,
    lang: str | None,
    ignore: list[str] | None,
    offline: bool | None,
    max_queries: int | None,
    max_age: float | None,
) -> "PmingTagger":
    options = {key: value for key, value in locals().items() if value is not None}
    del options["nlp"], options["name"]
    return PmingTagger(options, nlp.lang)


class PmingTagger:
    """Sets `doc._.emotions` and `doc._.tags`. `options` are the keywords of `Tagger`."""

    def __init__(self, options: dict[str, Any], pipeline_language: str | None = None) -> None:
        self._options, self._language = options, pipeline_language
        add_extensions()

    @cached_property
    def tagger(self) -> "Tagger":
        """Made on first use, since a saved pipeline brings its vocabularies only after it is constructed."""
        from tagger.api import Tagger
        from tagger.errors import UsageError

        # Where the counts cannot serve the pipeline's language, as for "xx", each text's is detected.
        with suppress(UsageError):
            options: dict[str, Any] = {"lang": self._language, **self._options}
            following = Tagger(**options)
            if following.vocabularies:
                return following
        return Tagger(**self._options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1_000) -> Iterator[Doc]:
        # A spawned worker gets this object by unpickling, and so lacks the extensions.
        add_extensions()
        kinds = {vocabulary.name: vocabulary.kind for vocabulary in self.tagger.vocabularies}
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            for doc, annotation in zip(batch, self.tagger.annotate_texts(d.text for d in batch), strict=True):
                found: dict[str, list[dict[str, Any]]] = {kind: [] for kind in _EXTENSIONS}
                for label in annotation.labels:
                    found[kinds[label.vocabulary]].append(_plain(label))
                extensions = doc._
                for kind, labels in found.items():
                    extensions.set(kind, labels)
                yield doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The vocabularies, so that a saved pipeline needs their files no more."""
        return json.dumps([asdict(each) | {"path": None} for each in self.tagger.vocabularies]).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._options = self._options | {"vocab": list(map(_vocabulary, json.loads(data))), "labels": None}
        vars(self).pop("tagger", None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _SAVED).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, _SAVED).read_bytes())


def add_extensions() -> None:
    """For a process that reads saved documents without loading the pipeline."""
    for name in _EXTENSIONS:
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)


def evidence_spans(doc: Doc) -> dict[str, Any]:
    """The evidence for `displacy.render(..., style="ent", manual=True)`. A word shows its closest label."""
    found = [span for label in (*doc._.emotions, *doc._.tags) for span in label["evidence"]]
    shown: list[dict[str, Any]] = []
    for span in sorted(found, key=lambda span: (span["distance"], span["start"] - span["end"])):
        if not any(span["start"] < other["end"] and other["start"] < span["end"] for other in shown):
            shown.append(span)
    return {"text": doc.text, "ents": sorted(shown, key=lambda span: span["start"]), "title": None}


def _plain(label: "Label") -> dict[str, Any]:
    plain = label.to_json()
    for evidence in plain["evidence"]:
        evidence["label"] = label.label
    return plain


def _vocabulary(saved: dict[str, Any]) -> "Vocabulary":
    from tagger.model import Concept, Vocabulary

    def frozen(fields: dict[str, Any]) -> dict[str, Any]:
        return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}

    concepts = [Concept(**frozen(concept)) for concept in saved["concepts"]]
    return Vocabulary(**frozen(saved | {"concepts": concepts}))
