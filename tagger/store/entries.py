"""Annotations as the values of their rows. This needs no connection, so workers can do it."""

import hashlib
from functools import cache
from json.encoder import encode_basestring
from typing import NamedTuple

from tagger.model import Annotation, Companion, Fields, Item, Label, Look
from tagger.store.attributes import AttributeRow, encode_attributes
from tagger.store.catalog import Catalog
from tagger.store.database import to_json
from tagger.store.schema import fold

#: A row of `labels` without its item: concept, recipe, rank, score, evidence and passage.
LabelRow = tuple[int, int, int, float, str, str | None]
#: A row of `hit_counts`.
CountsRow = tuple[int, int, str, str]

_REMEMBERED_TERMS = 400_000


class Details(NamedTuple):
    """What may change without changing an item's labels."""

    #: A digest of the rest. Empty for an item without details.
    facts: str
    attributes: AttributeRow
    sections: str | None
    picture: str | None
    companions: tuple[Companion, ...]

    @classmethod
    def of(cls, item: Item) -> "Details":
        if not (item.attributes or item.sections or item.picture):
            return _bare(item.language)
        sections = to_json(item.sections) if item.sections else None
        attributes = encode_attributes(item)
        facts = f"{attributes[2]} {sections} {item.picture} {item.companions}".encode()
        return cls(
            hashlib.blake2b(facts, digest_size=6).hexdigest(),
            attributes,
            sections,
            item.picture,
            item.companions,
        )


@cache
def _bare(language: str | None) -> Details:
    """One object for most items of a batch, which then crosses between processes once."""
    return Details("", encode_attributes(Item("", language=language)), None, None, ())


class Entry(NamedTuple):
    """One item with all that is stored for it."""

    path: str | None
    record: str | None
    kind: str
    numbered: bool
    digest: str
    note: str | None
    fields: str | None
    #: UTF-8. One emoji makes a `str` four bytes a character, which counts in a very long text.
    text: bytes
    keywords: tuple[str, ...]
    labels: list[LabelRow]
    counts: list[CountsRow]
    details: Details
    look: Look | None


def content_digest(item: Item) -> str:
    content = item.text if item.fields is None else to_json(item.fields.written())
    return _digest(content.encode(errors="surrogatepass"))


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=10).hexdigest()


class Encoder:
    """Makes entries for one database. They must be stored in order, as hit counts come only once."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        #: How the JSON of evidence begins. Terms repeat, and the encoder would take a tenth of a run.
        self._openings: dict[tuple[int, str, float, str | None], str] = {}

    def encode(self, annotation: Annotation, stored_look: Look | None = None) -> Entry:
        item, labels, note = annotation
        text, fields = item.text.encode(), item.fields
        counts: list[CountsRow] = []
        values = (
            item.path,
            item.record,
            item.kind,
            item.numbered,
            content_digest(item) if fields else _digest(text),
            note,
            fields and to_json(fields.to_json()),
            text,
            _keywords(fields) if fields else (),
            self._rows(labels, counts) if labels else [],
            counts,
            Details.of(item),
            None if item.look == stored_look else item.look,
        )
        return tuple.__new__(Entry, values)

    def _rows(self, labels: tuple[Label, ...], counts: list[CountsRow]) -> list[LabelRow]:
        if len(known := self._openings) > _REMEMBERED_TERMS:
            known.clear()
        rows: list[LabelRow] = []
        for vocabulary, name, rank, score, evidence, parents, passage, _ in labels:
            _, recipe_id, concept_ids = self._catalog[vocabulary]
            concept_id, pieces = concept_ids[name, parents], []
            for term, distance, start, end, behind, origin, gloss in evidence:
                if (opening := known.get(key := (concept_id, term, distance, gloss))) is None:
                    opening = known[key] = f"[{encode_basestring(term)},{distance},"
                    if behind:
                        counts.append((recipe_id, concept_id, gloss or term, to_json(behind)))
                more = f",{to_json([origin, gloss])[1:]}" if origin or gloss else "]"
                pieces.append(f"{opening}{start},{end}{more}")
            rows.append(
                (concept_id, recipe_id, rank, score, f"[{','.join(pieces)}]", passage and to_json(passage))
            )
        return rows


def _keywords(fields: Fields) -> tuple[str, ...]:
    steps = (step for path in fields.hierarchy for step in path)
    return tuple(sorted({fold(word) for word in (*fields.keywords, *fields.people, *steps)}))
