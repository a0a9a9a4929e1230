"""What scoring takes from WordNet: kinds of things, physical things, ambiguous and sensitive words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from recipe.wordnet import Synset, WordNet
from tagger.terms.extract import Extractor

_MOST_KINDS = 250
#: Words so broad that their kinds would name them in nearly any text.
_TOO_BROAD = {"artifact", "instrumentality", "organism", "device", "structure", "object", "matter", "body"}
#: Each with the number of its sense.
_SENSITIVE_ROOTS = [
    *(
        (word, 0)
        for word in ("disease", "illness", "disorder", "mental illness", "sick person", "disability")
    ),
    *((word, 0) for word in ("crime", "criminal", "sexual activity", "narcotic")),
    *((word, 0) for word in ("religion", "religious person", "ethnic group", "person of color")),
    ("religion", 1),
]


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
        if term not in frequencies and (" " in term or not senses[0].is_living_or_food):
            continue
        if senses[0].is_thing:
            things.add(term)
        # "Robin" and "Brent" are birds in WordNet, and names in most texts.
        is_name = term in extractor.rules.names or any(word not in sense.words for sense in senses[:2])
        if _usual_share(wordnet, word) >= 0.7 and word in senses[0].words:
            if is_name and not wordnet.total_uses(word, "n"):
                continue
            usual[term] = senses[0]
        elif word in senses[0].words:
            ambiguous.add(term)

    kinds: dict[Synset, set[str]] = defaultdict(set)
    for term, sense in usual.items():
        for synset in (sense, *wordnet.ancestors(sense)):
            kinds[synset].add(term)
    listed = {}
    for term in sorted(things & frequencies.keys() - _TOO_BROAD):
        sense = usual.get(term) or wordnet.senses.get((term, "n"), [None])[0]
        if sense and (found := kinds[sense] - {term}):
            commonest = sorted(found, key=lambda kind: (-frequencies.get(kind, 0), kind))
            listed[term] = ",".join(commonest[:_MOST_KINDS])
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
