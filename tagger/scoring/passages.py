"""An item as the passages that get scored, each with its weighted terms."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from tagger.counts.source import CountSource
from tagger.languages import language
from tagger.model import Item
from tagger.scoring import tuning
from tagger.terms.extract import Extractor
from tagger.terms.marks import LISTED, PICTURED, PROPER
from tagger.terms.occurrences import Occurrences, Term
from tagger.terms.parsing import Parser
from tagger.terms.passages import PASSAGE_LENGTH, split_passages

_IN_TITLES = ("in", "from")


#: A start, an end and a weight, which is other than 1 for a photo's fields that are lists of words.
Span = tuple[int, int, float]


def layout(item: Item) -> Iterator[Sequence[Span]]:
    """The spans of each passage."""
    if item.fields or len(item.text) <= PASSAGE_LENGTH:
        return iter([whole(item)])
    return ([(*span, 1.0)] for span in split_passages(item.text))


def whole(item: Item) -> Sequence[Span]:
    """An item as one passage. A photo's fields are read one by one, and scored together."""
    if item.fields is None:
        return ((0, len(item.text), 1.0),)
    spans, position = [], 0
    for field, text in item.fields.parts():
        if weight := tuning.FIELD_WEIGHTS.get(field, 1.0):
            spans += [(position + start, position + end, weight) for start, end in split_passages(text)]
        position += len(text) + 1
    return spans


class PassageReader:
    def __init__(
        self, extractor: Extractor, parser: Parser | None, ignored: Collection[str], table: CountSource | None
    ) -> None:
        self._extractor, self._parser, self._table = extractor, parser, table
        self.ignored = {term for words in ignored if (term := extractor.spell(words))}
        words = language(extractor.rules.language).words
        self._kinds_of_place = set(map(extractor.spell, words("places")))
        leads = "|".join(words("place-leads")) or "(?!)"
        self._place_name = re.compile(rf"\b({leads}) ((?:[A-Z][a-z]+ )+[A-Z][a-z]+)")

    def read(self, passages: Sequence[tuple[Item, Sequence[Span]]]) -> Occurrences:
        owners, texts, offsets = [], [], []
        for place, (item, spans) in enumerate(passages):
            for start, end, _ in spans:
                owners.append(place)
                texts.append(item.text[start:end])
                offsets.append(start)
        read = self._extractor.read(texts)
        if any(offsets):
            shift = np.array(offsets)[read.passage]
            read = read._replace(start=read.start + shift, end=read.end + shift)
        # Most passages are done. The rest have their terms revised one by one.
        foreign = {owners[span] for span in read.foreign.nonzero()[0].tolist()}
        every = bool(self._parser or self.ignored)
        revised = {place for place, (item, _) in enumerate(passages) if every or item.fields} | foreign
        if not revised:
            return read
        chosen = [span for span, owner in enumerate(owners) if owner in revised]
        found: Iterable[list[Term]] = read.listed(chosen)
        if self._parser:
            found = self._parser.refine(list(zip(texts, offsets, found, strict=True)))
        results = zip(found, read.foreign[chosen].tolist(), strict=True)
        terms = {place: self._revised(*passages[place], results) for place in sorted(revised)}
        return read.regrouped(
            np.array(owners, np.int64), np.isin(np.arange(len(passages)), list(foreign)), terms
        )

    def _revised(
        self, item: Item, spans: Sequence[Span], results: Iterator[tuple[list[Term], bool]]
    ) -> list[Term]:
        """The terms of a passage. `results` gives those of each span, and whether it is foreign."""
        kept: list[Term] = []
        for (_, _, weight), (terms, foreign) in zip(spans, results, strict=False):
            if foreign:
                terms = self._without_false_friends(terms)
            if self.ignored:
                terms = self._without_ignored(terms)
            if weight != 1:
                terms = [
                    term._replace(weight=term.weight * weight, marks=term.marks | LISTED) for term in terms
                ]
            kept += terms
        if item.fields:
            kept = self._without_places(self._without_people(kept, item), item)
            kept = [term._replace(marks=term.marks | PICTURED) for term in kept]
        return kept

    def _without_false_friends(self, terms: list[Term]) -> list[Term]:
        """German "Gift" is no present. A word that the counts lack can still name a label."""
        if not self._table:
            return []
        known = self._table.frequencies([term.text for term in terms])
        return [term for term, frequency in zip(terms, known, strict=True) if not frequency]

    def _without_ignored(self, terms: list[Term]) -> list[Term]:
        mark = self._extractor.rules.negation_mark
        spans = [(term.start, term.end) for term in terms if term.text.removeprefix(mark) in self.ignored]
        return [
            term for term in terms if not any(term.start < end and start < term.end for start, end in spans)
        ]

    def _without_places(self, terms: list[Term], item: Item) -> list[Term]:
        """A photo from Turkey shows no bird, and one taken near Palm Springs no season."""
        known = item.attributes.get("place")
        spans = [
            match.span()
            for name in (known if isinstance(known, list) else ())
            if name in item.text
            for match in re.finditer(rf"\b{re.escape(name)}\b", item.text)
        ]
        guessed = list(self._place_name.finditer(item.text))

        def is_named(term: Term) -> bool:
            unsure = " " not in term.text and term.text not in self._kinds_of_place
            # A title, such as "Girl in Red Dress", keeps only short words in lower case.
            names = [m.span(2) for m in guessed if unsure and (term.marks & PROPER or m[1] not in _IN_TITLES)]
            return any(start <= term.start and term.end <= end for start, end in spans + names)

        return [term for term in terms if not is_named(term)] if spans or guessed else terms

    @staticmethod
    def _without_people(terms: list[Term], item: Item) -> list[Term]:
        """Where a photo's people are known, their names in its caption or file name are names too."""
        assert item.fields
        names = {word for person in item.fields.people for word in person.split()}
        return [term for term in terms if item.text[term.start : term.end] not in names]
