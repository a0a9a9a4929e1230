"""What scoring takes from WordNet: kinds of things, physical things, ambiguous and sensitive words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from recipe.wordnet import Synset, WordNet
from tagger.terms.extract import Extractor

#: WordNet's lexicographer files for animals, artefacts, body parts, food, natural objects, people and plants.
_THINGS = {5, 6, 8, 13, 17, 18, 20}
_PERSON = 18
_MOST_KINDS = 250
#: Words so broad that their kinds would name them in nearly any text.
_TOO_MANY_KINDS = 2_500
_SENSITIVE_ROOTS = [
    ("disease", 0), ("illness", 0), ("disorder", 0), ("mental illness", 0), ("crime", 0), ("criminal", 0),
    ("religious person", 0), ("religion", 0), ("religion", 1), ("sexual activity", 0), ("ethnic group", 0),
    ("drug of abuse", 0), ("person of color", 0), ("sick person", 0), ("disability", 0),
]  # fmt: skip


def wordnet_facts(
    wordnet: WordNet, extractor: Extractor, frequencies: Mapping[str, float]
) -> dict[str, object]:
    """`frequencies` are the general table's; they keep the lists to words that people use."""
    usual: dict[str, Synset] = {}
    things, ambiguous = set(), set()
    for (word, part), senses in wordnet.senses.items():
        term = extractor.spell(word) if part == "n" else ""
        if not term or term in extractor.rules.stop_words or (term != word and wordnet.has(term, "n")):
            continue
        if term not in frequencies and (" " in term or senses[0].category not in (5, 13, 20)):
            continue
        if senses[0].category in _THINGS:
            things.add(term)
        if _usual_share(wordnet, word) >= 0.7 and word in senses[0].words:
            usual[term] = senses[0]
        elif word in senses[0].words:
            ambiguous.add(term)

    kinds: dict[Synset, set[str]] = defaultdict(set)
    for term, sense in usual.items():
        for synset in (sense, *wordnet.ancestors(sense)):
            kinds[synset].add(term)
    listed = {}
    for term in sorted(things | usual.keys()):
        senses = (
            wordnet.senses.get((term, "n")) or [usual[term]]
            if term in usual or wordnet.has(term, "n")
            else []
        )
        found = kinds[senses[0]] - {term} if senses else set()
        if found and len(found) < _TOO_MANY_KINDS and senses[0].category in _THINGS and term in frequencies:
            listed[term] = ",".join(
                sorted(found, key=lambda kind: (-frequencies.get(kind, 0), kind))[:_MOST_KINDS]
            )
    roots = [wordnet.senses[word, "n"][number] for word, number in _SENSITIVE_ROOTS]
    sensitive = {term for root in roots for term in kinds[root]} | set(
        _proper_kinds(wordnet, roots, frequencies)
    )
    return {
        "kinds": listed,
        "things": sorted(things),
        "ambiguous": sorted(ambiguous),
        "sensitive": sorted(sensitive),
    }


def _usual_share(wordnet: WordNet, word: str) -> float:
    """How often the word means its first noun sense, or a sense of the same broad category."""
    senses, uses = wordnet.senses[word, "n"], wordnet.uses.get((word, "n"), {})
    # Senses that the tagged texts never met count for a little, the later ones less.
    weights = [uses.get(number, 0) + 1 / (number + 1) ** 2 for number in range(len(senses))]
    alike = sum(w for w, sense in zip(weights, senses, strict=True) if sense.category == senses[0].category)
    other_parts = wordnet.total_uses(word, "var") + 0.3 * wordnet.has(word, "va")
    return alike / (sum(weights) + other_parts)


def _proper_kinds(wordnet: WordNet, roots: list[Synset], frequencies: Mapping[str, float]) -> Iterator[str]:
    """Capitalised names under the roots, such as the followers of each faith."""
    for (word, part), senses in wordnet.senses.items():
        if part == "n" and word in frequencies and word not in senses[0].words:
            if any(root in roots for root in wordnet.ancestors(senses[0])):
                yield word
