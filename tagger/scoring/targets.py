"""Compiles a vocabulary: for each label, the terms that name it and the groups whose counts stand for it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from tagger.counts.source import Group
from tagger.model import Concept, Vocabulary
from tagger.scoring.knowledge import Knowledge
from tagger.terms.extract import IN_PHRASE, Extractor

_QUALIFIER = re.compile(r"\(([^()]*)\)")
_CONJUNCTION = re.compile(r"\s+(?:and|or)\s+|[&/,]", re.IGNORECASE)
#: With this many seeds of its own, a label has said what it means, and its parents are not asked.
_SEEDS_THAT_SETTLE_SENSE = 3
_MOST_SIBLINGS = 40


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


class Targets(NamedTuple):
    kind: str
    groups: list[Group]
    labels: list[Target]
    contexts: list[Target]
    #: Terms that give no evidence, and terms for a loss.
    silent: list[str]
    losses: list[str]

    @classmethod
    def from_json(cls, data: list[Any]) -> Targets:
        kind, groups, labels, contexts, *lists = data
        labels, contexts = ([Target(*target) for target in targets] for targets in (labels, contexts))
        return cls(kind, list(map(tuple, groups)), labels, contexts, *lists)


def compile_targets(vocabulary: Vocabulary, extractor: Extractor, knowledge: Knowledge) -> Targets:
    return _Compiler(vocabulary, extractor, knowledge).compile()


class _Compiler:
    def __init__(self, vocabulary: Vocabulary, extractor: Extractor, knowledge: Knowledge) -> None:
        self._vocabulary, self._extractor, self._knowledge = vocabulary, extractor, knowledge
        self._groups: dict[Group, int] = {}
        self._context_places: dict[tuple[str, ...], int] = {}
        self._contexts: list[Target] = []
        self._spellings: dict[str, str] = {}
        self._labels = [(n, concept) for n, concept in enumerate(vocabulary.concepts) if concept.assignable]
        self._name_uses = Counter(self._spell(concept.name) for _, concept in self._labels)
        self._pleasant = self._spell_all(knowledge.pleasant)
        # A plain list of feelings is an emotion vocabulary, whether it says so or not.
        feelings = self._pleasant + self._spell_all(knowledge.unpleasant)
        mostly_feelings = sum(self._name_uses[name] for name in set(feelings)) > 0.7 * len(self._labels)
        self._kind = "emotions" if mostly_feelings else vocabulary.kind

    def compile(self) -> Targets:
        labels = [self._target(place, concept) for place, concept in self._labels]
        knowledge = self._knowledge if self._kind == "emotions" else Knowledge()
        silent, losses = self._spell_all(knowledge.groups), self._spell_all(knowledge.losses)
        return Targets(self._kind, list(self._groups), labels, self._contexts, silent, losses)

    def _target(self, place: int, concept: Concept) -> Target:
        title = self._spell(_QUALIFIER.sub(" ", concept.name)) or self._spell(concept.name)
        sensitive = self._kind == "tags" and self._is_sensitive(concept)
        seeds = self._spell_all(concept.seeds)
        exclusions = self._spell_all(concept.exclusions)
        settled = len(seeds) >= _SEEDS_THAT_SETTLE_SENSE
        context = -1 if settled or self._kind == "emotions" else self._context(concept)
        names = _distinct([title, *seeds])
        parts = [[self._group(names)]]
        pieces = [] if settled else self._pieces(concept.name, title)
        doubtful = []
        for piece in pieces:
            doubted = context >= 0 and (piece in self._knowledge.ambiguous or self._name_uses[piece] > 1)
            lender = None if doubted and self._name_uses[piece] > 1 else self._lenders.get(piece)
            kin = (
                [piece, *self._kin(piece, kinds=not sensitive and not doubted)]
                if lender or not doubted
                else [piece]
            )
            exclusions += self._spell_all(lender.exclusions) if lender else []
            doubtful += kin if doubted else []
            names += kin
            parts += [[self._group(kin)], *self._by_words(piece)]
        if context >= 0 and self._name_uses[title] > 1:
            doubtful.append(title)
        return Target(
            concept=place,
            names=[name for name in _distinct([*names, *self._plurals(title)]) if name not in exclusions],
            parts=[list(part) for part in dict.fromkeys(map(tuple, parts))],
            exclusions=exclusions,
            sensitive=sensitive,
            thing=any(self._is_thing(piece) for piece in pieces or [title]),
            pleasant=any(name in self._pleasant for name in names[:3]),
            context=context,
            doubtful=doubtful,
        )

    def _pieces(self, name: str, title: str) -> list[str]:
        """ "Science and technology" is two subjects, and "rock and roll" one."""
        if title in self._extractor.rules.phrases and title in self._knowledge.things | self._lenders.keys():
            return [title]
        return self._spell_all(_CONJUNCTION.split(_QUALIFIER.sub(" ", name))) or [title]

    def _kin(self, term: str, *, kinds: bool) -> list[str]:
        """Other terms that name what this one does: a bundled label's seeds, and WordNet's kinds of it."""
        lender = self._lenders.get(term)
        lent = self._spell_all(lender.seeds) if lender else []
        listed = self._knowledge.kinds.get(term, "") if kinds and self._kind == "tags" else ""
        return _distinct([*lent, *listed.split(",")])

    def _by_words(self, piece: str) -> list[list[int]]:
        """A name of several words as the words themselves, unless it is a phrase that means something else."""
        if " " not in piece:
            return []
        terms = self._extractor.read(piece).terms
        words = [term.text for term in terms if " " not in term.text]
        whole = [term for term in terms if term.text == piece]
        if len(words) < 2 or (
            whole and not all(term.marks & IN_PHRASE for term in terms if term not in whole)
        ):
            return []
        return [[self._group([word, *self._kin(word, kinds=False)]) for word in words]]

    def _plurals(self, title: str) -> list[str]:
        """The term rules cannot reduce the plural of a word that they have never seen."""
        last = title.rpartition(" ")[2]
        rules = self._extractor.rules
        if rules.language != "en" or len(last) < 4 or not last.isalpha():
            return []
        other = last[:-1] if last.endswith("s") else last + "s"
        unseen = other not in rules.forms and other not in self._known_terms
        return [title.removesuffix(last) + other] if unseen else []

    def _context(self, concept: Concept) -> int:
        qualifiers = (text for text in _QUALIFIER.findall(concept.name))
        path = (*concept.parents, *qualifiers)
        if path not in self._context_places:
            words = _distinct(term.text for step in path for term in self._extractor.terms(step))
            words = [word for word in words if word not in self._vague_parents]
            parts = [[self._group([word, *self._kin(word, kinds=False)])] for word in words]
            if siblings := self._plain_children[concept.parents][:_MOST_SIBLINGS]:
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
        things = self._knowledge.things
        return piece in things or piece.rpartition(" ")[2] in things

    @cached_property
    def _sensitive(self) -> set[str]:
        return set(self._spell_all(self._knowledge.sensitive))

    @cached_property
    def _vague_parents(self) -> set[str]:
        return set(self._spell_all(self._knowledge.vague_parents))

    @cached_property
    def _known_terms(self) -> set[str]:
        return set(self._extractor.rules.forms.values())

    @cached_property
    def _lenders(self) -> dict[str, Concept]:
        concepts = self._knowledge.lenders.get(self._kind, ())
        return {self._spell(concept.name): concept for concept in reversed(concepts) if concept.seeds}

    @cached_property
    def _plain_children(self) -> dict[tuple[str, ...], list[str]]:
        """Under each parent, the names that have one sense."""
        children = defaultdict(list)
        for _, concept in self._labels:
            name = self._spell(concept.name)
            if concept.parents and name not in self._knowledge.ambiguous and self._name_uses[name] == 1:
                children[concept.parents].append(name)
        return children

    def _group(self, terms: list[str]) -> int:
        return self._groups.setdefault(tuple(terms), len(self._groups))

    def _spell(self, words: str) -> str:
        if (term := self._spellings.get(words)) is None:
            term = self._spellings[words] = self._extractor.spell(words)
        return term

    def _spell_all(self, entries: Iterable[str]) -> list[str]:
        return _distinct(map(self._spell, entries))


def _distinct(terms: Iterable[str]) -> list[str]:
    return [term for term in dict.fromkeys(terms) if term]
