"""Compiles a vocabulary: for each label, the terms that name it and the groups whose counts stand for it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from tagger.counts.source import Group
from tagger.languages import DEFAULT, language
from tagger.model import Concept, Vocabulary
from tagger.scoring import tuning
from tagger.scoring.naming import Speller
from tagger.scoring.tuning import Step
from tagger.terms.extract import Extractor
from tagger.terms.marks import IN_PHRASE
from tagger.vocabulary import bundled_names, feelings, load_vocabulary

_QUALIFIER = re.compile(r"\(([^()]*)\)")
_CONJUNCTION = re.compile(r"\s+(?:and|or)\s+|[&/,]", re.IGNORECASE)


class Target(NamedTuple):
    #: The label's place in its vocabulary.
    concept: int
    #: Terms at distance 0.
    names: list[str]
    #: Ways to be near the label. Each lists groups, one for each word, and the best way counts.
    parts: list[list[int]]
    exclusions: list[str] = []  # noqa: RUF012
    sensitive: bool = False
    thing: bool = False
    pleasant: bool = False
    #: The place among `Targets.contexts` of the words that settle its sense, or -1.
    context: int = -1
    #: Names that have other senses, and count only where the context agrees.
    doubtful: list[str] = []  # noqa: RUF012
    #: Capitalised in a lower-case vocabulary: "Star", the class of yacht.
    proper: bool = False
    #: Its name lists several subjects, so that one of them alone does not show its sense.
    compound: bool = False
    #: Words of its seed phrases, which the counts tie to it only because they stand in the phrase.
    fragments: list[str] = []  # noqa: RUF012
    #: What the vocabulary writes with a capital, and so may mean as a brand.
    capitalised: list[str] = []  # noqa: RUF012
    #: An emotion of complaint, beside which thanks and praise are mockery.
    hostile: bool = False
    #: The feeling that it is a name for, if any, as `tuning.TEMPERS` has it.
    temper: str = ""
    #: The vocabulary gives it seeds, which are its first part.
    seeded: bool = False
    #: The group of its nearest terms, which counts for half of every part, or -1.
    neighbours: int = -1
    #: What the default cut-offs for a topic are multiplied by.
    caution: float = 1.0


class Targets(NamedTuple):
    groups: list[Group]
    labels: list[Target]
    contexts: list[Target]
    #: Terms that give no evidence, those of them that name a group of people, and terms for a loss.
    silent: list[str]
    peoples: list[str]
    losses: list[str]
    #: Words of thanks and praise, which a complaint may use in mockery.
    courtesies: list[str]
    #: Ordinary words that are also names of companies.
    brands: list[str]

    def phrases(self) -> list[str]:
        """What must be recognised in a text, whether the counts know it or not."""
        named = (term for target in self.labels for term in target.names + target.exclusions)
        return [*self.silent, *self.losses, *named]

    @classmethod
    def from_json(cls, data: list[Any]) -> Targets:
        groups, labels, contexts, *lists = data
        labels, contexts = ([Target(*target) for target in targets] for targets in (labels, contexts))
        return cls(list(map(tuple, groups)), labels, contexts, *lists)


def compile_targets(vocabulary: Vocabulary, extractor: Extractor, without: Collection[Step]) -> Targets:
    return _Compiler(vocabulary, extractor, without).compile()


class _Compiler:
    def __init__(self, vocabulary: Vocabulary, extractor: Extractor, without: Collection[Step]) -> None:
        self._kind, self._extractor, self._without = vocabulary.kind, extractor, without
        self._language = language(extractor.rules.language)
        self._groups: dict[Group, int] = {}
        self._context_places: dict[tuple[str, ...], int] = {}
        self._contexts: list[Target] = []
        self._speller = Speller(extractor)
        self._spell = self._speller.spell
        self._labels = [(n, concept) for n, concept in enumerate(vocabulary.concepts) if concept.assignable]
        self._name_uses = Counter(self._spell(concept.name) for _, concept in self._labels)
        self._mostly_lower_case = sum(c.name.islower() for _, c in self._labels) > len(self._labels) / 3

    def compile(self) -> Targets:
        labels = [self._target(place, concept) for place, concept in self._labels]
        groups, relations = (self._rule_words(name, Step.PEOPLE) for name in ("groups", "relations"))
        peoples = [group for group in groups if group not in relations]
        lists = (
            groups + relations + self._rule_words("calendar") + self._rule_words("intensifiers"),
            peoples,
            self._rule_words("losses", Step.LOSS),
            self._rule_words("courtesies", Step.MOCKERY),
            self._language.words("brands") if self._kind == "tags" else [],
        )
        return Targets(list(self._groups), labels, self._contexts, *map(self._spell_all, lists))

    def _rule_words(self, name: str, step: Step | None = None) -> list[str]:
        return self._language.words(name) if self._kind == "emotions" and step not in self._without else []

    def _target(self, place: int, concept: Concept) -> Target:
        title = self._spell(_QUALIFIER.sub(" ", concept.name)) or self._spell(concept.name)
        seeds = self._spell_all(concept.seeds)
        exclusions = self._spell_all(concept.exclusions)
        is_tag = self._kind == "tags"
        sensitive = is_tag and self._is_sensitive(concept)
        pieces = [] if len(seeds) >= tuning.SEEDS_THAT_SETTLE_SENSE else self._pieces(concept, title)
        proper = self._mostly_lower_case and concept.name[:1].isupper() and title in self._common_words
        words = {word for piece in pieces for word in (piece, *([] if seeds else piece.split()))}
        unclear = is_tag and bool(pieces) and (proper or any(map(self._is_unclear, words)))
        context = self._context(concept) if unclear else -1

        names = _distinct([title, *seeds])
        parts = [[self._group(names)]] if seeds or pieces != [title] else []
        # Summed into one group, the several emotions of "negative" would blur each other.
        for emotion in (seed for seed in seeds if not is_tag and seed in self._lenders):
            parts.append([self._group([emotion, *self._kin(emotion, kinds=False)])])
        doubtful = []
        for piece in pieces:
            kin = [piece, *self._kin(piece, kinds=is_tag and not sensitive and not proper)]
            exclusions += self._spell_all(self._lenders[piece].exclusions) if piece in self._lenders else []
            if context >= 0 and (proper or self._is_unclear(piece)):
                doubtful += kin
            names += kin
            parts += [[self._group(_distinct(kin))], *self._by_words(piece)]
        variants = [variant for name in (title, *seeds) for variant in self._speller.variants(name)]
        fragments = _distinct(word for seed in seeds if " " in seed for word in seed.split()[:-1])
        felt = (self._feelings[name] for name in names if name in self._feelings)
        return Target(
            concept=place,
            names=[name for name in _distinct([*names, *variants]) if name not in exclusions],
            parts=[list(part) for part in dict.fromkeys(map(tuple, parts))],
            exclusions=exclusions,
            sensitive=sensitive,
            thing=any(self._is_thing(piece) for piece in pieces or [title]),
            pleasant=not is_tag and next((feeling.parents == ("pleasant",) for feeling in felt), False),
            hostile=not is_tag and not self._hostile.isdisjoint(names),
            temper="" if is_tag else self._temper(title),
            seeded=bool(seeds),
            context=context,
            doubtful=doubtful,
            proper=proper,
            compound=pieces != [title],
            fragments=[word for word in fragments if word not in names] if is_tag else [],
            capitalised=[
                self._spell(entry) for entry in (concept.name, *concept.seeds) if entry[:1].isupper()
            ],
        )

    def _temper(self, title: str) -> str:
        feeling = self._feelings.get(title)
        return feeling.name if feeling else ""

    def _is_unclear(self, term: str) -> bool:
        return term in self._language.ambiguous or self._name_uses[term] > 1

    def _pieces(self, concept: Concept, title: str) -> list[str]:
        """The subjects in a name: two in "science and technology", one in "rock and roll"."""
        pieces = self._spell_all(_CONJUNCTION.split(_QUALIFIER.sub(" ", concept.name)))
        if len(pieces) < 2 or self._extractor.rules.phrases.get(title) == "":
            return [title]
        if not concept.parents:
            return pieces
        # Deep in a hierarchy, "health and beauty products" is not about health,
        # and "textiles and clothing" leaves clothing to the label of that name.
        _, *head = pieces[-1].split()
        pieces = [piece if " " in piece else " ".join([piece, *head]) for piece in pieces]
        return [piece for piece in pieces if piece not in self._name_uses] or [title]

    def _kin(self, term: str, *, kinds: bool) -> list[str]:
        """Other terms that name what this one does: bundled labels' seeds, and WordNet's kinds of it."""
        lenders = [self._lenders.get(term)]
        if self._kind == "emotions" and (feeling := self._feelings.get(term)):
            lenders += [feeling, self._lenders.get(self._spell(feeling.name))]
        lent = self._spell_all(
            words for lender in lenders if lender for words in (lender.name, *lender.seeds)
        )
        listed = self._language.kinds(term) if kinds and Step.BORROWED_SEEDS not in self._without else []
        # Another label's own name is not borrowed: "love" is no seed of "joy" where both are labels.
        rivals = self._name_uses if self._kind == "emotions" else ()
        return [kin for kin in _distinct([*lent, *listed]) if kin != term and kin not in rivals]

    def _by_words(self, piece: str) -> list[list[int]]:
        """A name of several words as the words themselves, unless together they mean something else."""
        if " " not in piece:
            return []
        terms = self._extractor.read([piece]).listed()[0]
        words = [term.text for term in terms if " " not in term.text]
        whole = [term for term in terms if term.text == piece]
        if len(words) < 2 or (
            whole and not all(term.marks & IN_PHRASE for term in terms if term not in whole)
        ):
            return []
        return [[self._group([word, *self._kin(word, kinds=False)]) for word in words]]

    def _context(self, concept: Concept) -> int:
        qualifiers = (text for text in _QUALIFIER.findall(concept.name))
        path = (*concept.parents, *qualifiers)
        if path not in self._context_places:
            words = _distinct(term.text for step in path for term in self._extractor.terms(step))
            words = [word for word in words if word not in self._vague_parents]
            parts = [[self._group([word, *self._kin(word, kinds=False)])] for word in words]
            if siblings := self._plain_children[concept.parents][: tuning.MOST_SIBLINGS]:
                parts.append([self._group(siblings)])
            self._context_places[path] = len(self._contexts) if words else -1
            if words:
                self._contexts.append(Target(-1, words, parts))
        return self._context_places[path]

    def _is_sensitive(self, concept: Concept) -> bool:
        for name in (concept.name, *concept.parents):
            words = self._spell(name).split()
            spans = (" ".join(words[i:j]) for i in range(len(words)) for j in range(i + 1, i + 4))
            if not self._sensitive.isdisjoint(spans):
                return True
        return False

    def _is_thing(self, piece: str) -> bool:
        things = self._language.things
        return piece in things or piece.rpartition(" ")[2] in things

    @cached_property
    def _feelings(self) -> dict[str, Concept]:
        known = feelings(self._language)
        if Step.FEELING_SEEDS in self._without:
            known = [Concept(feeling.name, feeling.parents) for feeling in known]
        by_seed = {self._spell(seed): feeling for feeling in known for seed in feeling.seeds}
        return by_seed | {self._spell(feeling.name): feeling for feeling in known}

    @cached_property
    def _hostile(self) -> set[str]:
        return set(self._spell_all(self._language.words("hostile")))

    @cached_property
    def _common_words(self) -> set[str]:
        return {*self._language.things, *self._language.ambiguous}

    @cached_property
    def _sensitive(self) -> set[str]:
        return set(self._spell_all(self._language.sensitive))

    @cached_property
    def _vague_parents(self) -> set[str]:
        return set(self._spell_all(self._language.words("vague-parents")))

    @cached_property
    def _lenders(self) -> dict[str, Concept]:
        """The bundled labels of this kind, which lend their seeds to a seedless namesake."""
        lending = self._language is DEFAULT and Step.BORROWED_SEEDS not in self._without
        bundled = map(load_vocabulary, bundled_names() if lending else ())
        concepts = [concept for each in bundled if each.kind == self._kind for concept in each.concepts]
        return {self._spell(concept.name): concept for concept in reversed(concepts) if concept.seeds}

    @cached_property
    def _plain_children(self) -> dict[tuple[str, ...], list[str]]:
        """Under each parent, the names that have one sense."""
        children = defaultdict(list)
        for _, concept in self._labels:
            name = self._spell(concept.name)
            if concept.parents and not self._is_unclear(name):
                children[concept.parents].append(name)
        return children

    def _group(self, terms: list[str]) -> int:
        counted = _distinct(term for name in terms for term in self._speller.counted(name))
        return self._groups.setdefault(tuple(counted), len(self._groups))

    def _spell_all(self, entries: Iterable[str]) -> list[str]:
        return _distinct(map(self._spell, entries))


def _distinct(terms: Iterable[str]) -> list[str]:
    return [term for term in dict.fromkeys(terms) if term]
