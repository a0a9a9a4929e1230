"""What each bundled table counts, how many times, and what it keeps."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from recipe import corpora
from recipe.corpora import public
from recipe.wordnet import WordNet
from recipe.wordnet_documents import linked_documents
from tagger.counts.builder import TableBuilder
from tagger.counts.documents import term_sets
from tagger.counts.table_format import Pruning
from tagger.english import english_feelings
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
#: Texts without emotion tags show which words are merely common.
FEELINGS_CORPORA = {
    "goodnewseveryone": 6,
    "event2mind": 1,
    "wordnet": 2,
    "commonvoice": 2,
    "coco-captions": 2,
}
_ASSOCIATION_WEIGHTS = {1: 10, 2: 25, 3: 40}


def write_general(output: Path, folder: Path, rules: TermRules, wordnet: WordNet) -> None:
    """What things have to do with each other. Negation does not matter to that."""
    listed = {word for synset in wordnet.synsets.values() for word in synset.words if word.islower()}
    listed |= {*rules.phrases, *_lexicon_terms(Extractor(rules), "tags")}

    def wanted(term: str, frequency: int) -> bool:
        if " " in term:
            return term in rules.phrases and frequency >= 15
        # Rare names would take half the table.
        return frequency >= (15 if term in listed or len(term) == 1 else 100)

    with TableBuilder(output, pruning=Pruning(60_000, 3, 4, 2.5)) as builder:
        for terms, times in general_documents(folder, Extractor(rules), wordnet):
            builder.add({term.removeprefix(rules.negation_mark) for term in terms}, times)
        builder.write(rules, wanted=wanted)


def general_documents(folder: Path, extractor: Extractor, wordnet: WordNet) -> Weighted:
    for name, times in GENERAL_CORPORA.items():
        yield from _weighted(public(folder, name), times, extractor)
    yield from _weighted(public(folder, "cldr-emoji"), 4, extractor)
    yield from _weighted(corpora.topics(), 8, extractor)
    for document, times in linked_documents(wordnet):
        yield from _weighted([document], times, extractor)


def write_feelings(output: Path, folder: Path, rules: TermRules) -> None:
    """How words go with feelings. Pairs without a word for a feeling are kept only when they are striking."""
    extractor = Extractor(rules)
    extractor.look_for(turns=True)
    with TableBuilder(output, pruning=Pruning(80_000, 6, 30, 8.0)) as builder:
        for terms, times in feelings_documents(folder, extractor):
            builder.add(terms, times)
        builder.write(rules, unpruned=_lexicon_terms(extractor, "emotions"))


def feelings_documents(folder: Path, extractor: Extractor) -> Weighted:
    for name, times in FEELINGS_CORPORA.items():
        yield from _weighted(public(folder, name), times, extractor)
    for comment in corpora.goemotions(folder):
        yield from _weighted([comment], 6 if comment.tags else 12, extractor)
    yield from _weighted(public(folder, "cldr-emoji"), 6, extractor)
    yield from _weighted(corpora.situations(), 6, extractor)
    for strengths, headline in corpora.profiled("headlines.txt"):
        for emotion, strength in strengths.items() or [("", 1)]:
            yield from _weighted([Document(headline, (emotion,))], 3 * strength, extractor)
    for strengths, entry in corpora.associations():
        term = extractor.spell(entry)
        for emotion, strength in strengths.items() if term else ():
            yield {term, emotion}, _ASSOCIATION_WEIGHTS[strength]
        if strengths.get("joy", 0) > 1:
            yield from (
                ({extractor.rules.negation_mark + term, emotion}, 3) for emotion in ("sadness", "anger")
            )


def _weighted(documents: Iterable[Document], times: int, extractor: Extractor) -> Weighted:
    return ((terms, times) for terms in term_sets(documents, extractor))


def _lexicon_terms(extractor: Extractor, kind: str) -> set[str]:
    vocabularies = [*map(load_vocabulary, bundled_names()), english_feelings()]
    concepts = [concept for found in vocabularies if found.kind == kind for concept in found.concepts]
    return {extractor.spell(words) for concept in concepts for words in (concept.name, *concept.seeds)}
