"""Why a term of a query finds nothing, and what was probably meant."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import get_close_matches

from sqlite_utils import Database

from tagger.store.query.loading import stored_path
from tagger.store.query.matching import concepts_named, is_keyword, matches_of
from tagger.store.query.syntax import Name, Under, leaves, parse, quote
from tagger.store.schema import fold

_SUGGESTIONS = 3


def hints(db: Database, expression: str | None, *, explained: Collection[str] = ()) -> Iterator[str]:
    """A line for each label, vocabulary or folder that the database lacks, but for `explained` words."""
    terms = list(leaves(parse(expression)))
    words = [term.text for term in terms if isinstance(term, Name)]
    for term in dict.fromkeys(terms):
        if isinstance(term, Under) and not any(matches_of(db, term).ranked()):
            yield f"nothing is stored under {stored_path(term.folder)}"
        elif isinstance(term, Name) and term.text not in explained and not _is_known(db, term):
            yield _unknown(db, term, fold(" ".join(words)))


def _is_known(db: Database, name: Name) -> bool:
    return bool(concepts_named(db, name)) or is_keyword(db, name)


def _unknown(db: Database, name: Name, typed: str) -> str:
    vocabularies = sorted(fold(row[0]) for row in db.execute("SELECT name FROM vocabularies"))
    if name.vocabulary and fold(name.vocabulary) not in vocabularies:
        return f"no vocabulary {quote(name.vocabulary)}; the database has {', '.join(vocabularies) or 'none'}"
    missing = f"no label {quote(name.text)}{'*' * name.prefix}"
    if name.vocabulary:
        missing += f" in {name.vocabulary}"
    for other in vocabularies:
        if concepts_named(db, replace(name, vocabulary=other)):
            return f"{missing}; did you mean {quote(other)}:{quote(name.text)}{'*' * name.prefix}?"
    word = fold(name.text)
    known = [
        row[0] for row in db.execute("SELECT folded FROM concept_names UNION SELECT folded FROM keywords")
    ]
    holding = [label for label in known if word in label.split()]
    # A label of several words may have been typed without its quotes.
    unquoted = [label for label in holding if label in typed]
    near = unquoted or list(dict.fromkeys(get_close_matches(word, known, cutoff=0.65) + holding))
    if word in known:
        return f"{missing}; it is a photo's own keyword, which has neither a vocabulary nor a score"
    if near:
        return f"{missing}; did you mean {' or '.join(map(quote, near[:_SUGGESTIONS]))}?"
    return f"{missing}; text:{quote(name.text)} searches the words of texts and captions"
