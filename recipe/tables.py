"""What the general table counts, how many times, and what it keeps."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recipe import corpora
from recipe.corpora import Corpora
from recipe.kindred import kindred_pairs
from recipe.wordnet import WordNet
from recipe.wordnet_documents import linked_documents
from tagger.counts.builder import TableBuilder
from tagger.counts.documents import term_sets
from tagger.counts.table import CountTable
from tagger.counts.table_format import Pruning
from tagger.languages import DEFAULT
from tagger.model import Document
from tagger.terms.extract import Extractor
from tagger.terms.rules import TermRules
from tagger.vocabulary import bundled_names, load_vocabulary

#: A document's distinct terms, and how many times it counts.
Weighted = Iterator[tuple[set[str], int]]

GENERAL_CORPORA = {
    "wikipedia": 1,
    "novels": 1,
    "wordnet": 2,
    "coco-captions": 3,
    "tate": 1,
    "imageinwords": 1,
}


def write_general(output: Path, public: Corpora, rules: TermRules, wordnet: WordNet) -> None:
    """What things have to do with each other. Negation does not matter to that."""
    listed = {word for synset in wordnet.synsets.values() for word in synset.words if word.islower()}
    seeds = lexicon_terms(Extractor(rules), "tags")

    def wanted(term: str, frequency: int) -> bool:
        if term in seeds:
            return True
        if " " in term:
            return term in rules.phrases and frequency >= 15
        # Rare names would take half the table.
        return frequency >= (15 if term in listed or len(term) == 1 else 100)

    with TableBuilder(output, pruning=Pruning(60_000, 3, 4, 2.5)) as builder:
        for terms, times in general_documents(public, Extractor(rules), wordnet):
            builder.add({term.removeprefix(rules.negation_mark) for term in terms}, times)
        builder.write(rules, wanted=wanted)


def general_documents(public: Corpora, extractor: Extractor, wordnet: WordNet) -> Weighted:
    for name, times in GENERAL_CORPORA.items():
        yield from weighted(public.documents(name), times, extractor)
    yield from weighted(public.documents("cldr-emoji"), 4, extractor)
    yield from weighted(corpora.topics("topics.txt"), 8, extractor)
    for document, times in linked_documents(wordnet):
        yield from weighted([document], times, extractor)


def enrich_general(output: Path, base: CountTable, vectors: NDArray[np.floating]) -> None:
    """Add today's words, and the teacher's tags. What `base` pruned counts from 0."""
    rules = base.rules
    extractor = Extractor(rules)
    written = chain(
        weighted(corpora.topics("services.txt"), 30, extractor),
        weighted((Document(text) for text, _ in corpora.situations("service")), 6, extractor),
    )
    base.pruning = None
    with TableBuilder(output, pruning=Pruning(70_000, 1, 1, 1.5), base=base) as builder:
        for terms, times in written:
            builder.add({term.removeprefix(rules.negation_mark) for term in terms}, times)
        for terms, times in kindred_pairs(base.terms, vectors, base.term_frequencies):
            builder.add(terms, times)
        known = set(base.terms)
        builder.write(rules, wanted=lambda term, frequency: term in known or frequency >= 12)


def weighted(documents: Iterable[Document], times: int, extractor: Extractor) -> Weighted:
    return ((terms, times) for terms in term_sets(documents, extractor))


def lexicon_terms(extractor: Extractor, kind: str) -> set[str]:
    vocabularies = [*map(load_vocabulary, bundled_names()), load_vocabulary(str(DEFAULT.file("feelings")))]
    concepts = [concept for found in vocabularies if found.kind == kind for concept in found.concepts]
    return {extractor.spell(words) for concept in concepts for words in (concept.name, *concept.seeds)}
