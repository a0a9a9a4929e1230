"""A corpus's documents as the sets of terms that get counted."""

from collections.abc import Iterable, Iterator

from tagger.model import Document
from tagger.terms.extract import Extractor
from tagger.terms.passages import split_passages

#: A longer text is counted in pieces of about this many characters:
#: words pages apart say little of each other, and their pairs grow with the square of the length.
LONGEST_DOCUMENT = 3_000


def term_sets(documents: Iterable[Document], extractor: Extractor) -> Iterator[set[str]]:
    """The distinct terms of each document, its tags among them. Documents without any are left out."""
    for text, tags in documents:
        tag_terms = {term for tag in tags for term in _tag_terms(tag, extractor)}
        for piece in _pieces(text):
            if terms := tag_terms.union(term.text for term in extractor.terms(piece)):
                yield terms


def _tag_terms(tag: str, extractor: Extractor) -> list[str]:
    """A tag's words, and the whole tag, so that a label of that name has counts of its own."""
    terms = [term.text for term in extractor.terms(tag)]
    whole = extractor.spell(tag)
    return [*terms, whole] if whole and (terms or whole not in extractor.rules.stop_words) else terms


def _pieces(text: str) -> Iterator[str]:
    start = 0
    if len(text) > LONGEST_DOCUMENT:
        for first, last in split_passages(text):
            if last - start > LONGEST_DOCUMENT and first > start:
                yield text[start:first]
                start = first
    yield text[start:]
