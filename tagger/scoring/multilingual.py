"""Labels items in seven languages with English counts, by scoring their English glosses."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import repeat

from tagger.languages import DEFAULT, LANGUAGES, plain
from tagger.languages.detection import detector
from tagger.languages.items import WayBack, in_english, languages_of
from tagger.languages.spelling import unaccented
from tagger.model import Annotation, Concept, Evidence, Item, Label, Problem, Setup, Vocabulary
from tagger.scoring.labeller import Labeller
from tagger.terms.passages import PASSAGE_LENGTH
from tagger.vocabulary import bundled_names

_FURTHER = "it seems to be in another language ({}) than the counts can score"
#: A label's vocabulary, name and parents.
_Identity = tuple[str, str, tuple[str, ...]]


class Multilingual(Labeller):
    """Stands before a labeller whose vocabularies are those of `setups` as the counts' language has them.

    With `glossing` off, that labeller's counts are in `language` themselves, and items pass unchanged.
    """

    def __init__(
        self,
        inner: Labeller,
        setups: tuple[Setup, ...],
        language: str | None,
        ignored: Sequence[str],
        *,
        glossing: bool,
    ) -> None:
        self.setups, self.remote = setups, inner.remote
        self._inner, self._language, self._ignored, self._glossing = inner, language, ignored, glossing

    def unreachable(self) -> dict[str, list[Concept]]:
        return {
            name: [self._own_concepts.get((name, each.name, each.parents), each) for each in concepts]
            for name, concepts in self._inner.unreachable().items()
        }

    def plan(self, items: Iterable[Item]) -> int:
        spoken = self._with_languages(list(items))
        return self._inner.plan(self._scored(spoken)[0].values())

    def label(self, items: Sequence[Item]) -> list[Annotation | Problem]:
        spoken = self._with_languages(items)
        scored, ways_back = self._scored(spoken)
        results = self._inner.label(list(scored.values()))
        if len(scored) == len(spoken) and not ways_back and not self._own_concepts:
            return results
        found = dict(zip(scored, results, strict=True))
        return [
            self._restored(found[place], item, ways_back.get(place))
            if place in found
            else self._unscored(item)
            for place, item in enumerate(spoken)
        ]

    def _with_languages(self, items: Sequence[Item]) -> list[Item]:
        codes = [self._language] * len(items) if self._language else languages_of(items)
        if not items:
            return []
        # By columns, which is several times quicker than `_replace`.
        columns: list[Iterable[object]] = list(zip(*items, strict=True))
        columns[Item._fields.index("language")] = codes
        return list(map(tuple.__new__, repeat(Item), zip(*columns, strict=True)))

    def _scored(self, items: list[Item]) -> tuple[dict[int, Item], dict[int, WayBack]]:
        """By their places, the items to score, and for the glosses among them the way back."""
        scored, ways_back = dict(enumerate(items)), {}
        for place, item in enumerate(items if self._glossing else ()):
            if item.language == DEFAULT.code and not item.fields:
                continue
            if item.language not in LANGUAGES and not item.fields:
                del scored[place]
            elif english := in_english(item, self._ignored, settled=bool(self._language)):
                scored[place], ways_back[place] = english
        return scored, ways_back

    def _restored(
        self, result: Annotation | Problem, item: Item, back: WayBack | None
    ) -> Annotation | Problem:
        if isinstance(result, Problem):
            return result
        labels = []
        for label in result.labels:
            vocabulary, name, rank, score, evidence, parents, passage, _ = label
            if own := self._own_concepts.get((vocabulary, name, parents)):
                name, parents = own.name, own.parents
            if back:
                evidence = _own_evidence(evidence, item.text, back)
                passage = back(*passage) if passage and len(item.text) > PASSAGE_LENGTH else None
            labels.append(Label(vocabulary, name, rank, score, evidence, parents, passage))
        is_further = self._glossing and item.language not in LANGUAGES
        note = _FURTHER.format(item.language) if is_further and not labels else result.note
        return Annotation(item, tuple(labels), note)

    def _unscored(self, item: Item) -> Annotation | Problem:
        """A text in a further language gets only the labels that it names in words that are not English."""
        labels: list[Label] = []
        if self._foreign_names and not self.remote:
            (result,) = self._inner.label([item])
            for label in result.labels if isinstance(result, Annotation) else ():
                if named := tuple(
                    e for e in label.evidence if not e.counts and e.term in self._foreign_names
                ):
                    rank = 1 + sum(other.vocabulary == label.vocabulary for other in labels)
                    labels.append(label._replace(rank=rank, evidence=named))
        return self._restored(Annotation(item, tuple(labels)), item, None)

    @cached_property
    def _foreign_names(self) -> frozenset[str]:
        own = (setup.vocabulary for setup in self.setups if not is_bundled(setup.vocabulary))
        names = (plain(words) for each in own for c in each.concepts for words in (c.name, *c.seeds))
        is_english = detector().is_english
        return frozenset(
            form
            for name in names
            if name.replace(" ", "").isalpha() and not all(map(is_english, name.split()))
            for form in (name, unicodedata.normalize("NFC", unaccented(name)))
        )

    @cached_property
    def _own_concepts(self) -> Mapping[_Identity, Concept]:
        """For each translated label, the one that the user wrote."""
        return {
            (own.vocabulary.name, english.name, english.parents): concept
            for own, inner in zip(self.setups, self._inner.setups, strict=True)
            if own.vocabulary.concepts is not inner.vocabulary.concepts
            for concept, english in zip(own.vocabulary.concepts, inner.vocabulary.concepts, strict=True)
        }


def is_bundled(vocabulary: Vocabulary) -> bool:
    return vocabulary.path is None and vocabulary.name in bundled_names()


def _own_evidence(evidence: Sequence[Evidence], text: str, back: WayBack) -> tuple[Evidence, ...]:
    """The parts of a compound are one word of the text, which is shown once."""
    found: dict[int, Evidence] = {}
    for term, distance, start, end, counts, origin, *_ in evidence:
        start, end = back(start, end)
        if start not in found:
            own = " ".join(text[start:end].lower().split())
            found[start] = Evidence(own, distance, start, end, counts, origin, None if term == own else term)
    return tuple(found.values())
