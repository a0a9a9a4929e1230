"""A corpus's documents as the sets of terms that get counted."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice, pairwise

from tagger.model import Document
from tagger.terms.extract import Extractor
from tagger.terms.marks import LITERAL
from tagger.terms.passages import split_passages

#: A longer text is counted in pieces of about this many characters:
#: words pages apart say little of each other, and their pairs grow with the square of the length.
LONGEST_DOCUMENT = 3_000
_PIECES_AT_ONCE = 300
_TAGS_REMEMBERED = 100_000


def term_sets(documents: Iterable[Document], extractor: Extractor) -> Iterator[set[str]]:
    """The distinct terms of each document or piece of one. Those without any are left out."""
    pieces = (Document(piece, tags) for text, tags in documents for piece in _pieces(text))
    return filter(None, terms_of_each(pieces, extractor))


def terms_of_each(documents: Iterable[Document], extractor: Extractor) -> Iterator[set[str]]:
    """A set for each whole document, its tags among them."""
    of_tag, rest = lru_cache(_TAGS_REMEMBERED)(partial(_tag_terms, extractor=extractor)), iter(documents)
    while batch := list(islice(rest, _PIECES_AT_ONCE)):
        read = extractor.read([text for text, _ in batch])
        counted = ~read.marked(LITERAL)
        texts = list(map(read.terms.__getitem__, read.term[counted].tolist()))
        edges = read.passage[counted].searchsorted(range(len(batch) + 1)).tolist()
        for (_, tags), (start, stop) in zip(batch, pairwise(edges), strict=True):
            yield set(texts[start:stop]).union(*map(of_tag, tags))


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
