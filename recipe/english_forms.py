"""Which term each written English word becomes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from recipe.wordnet import WordNet

_ENDINGS = {
    "n": [("s", ""), ("ies", "y"), ("es", ""), ("men", "man")],
    "v": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "a": [("er", "e"), ("er", ""), ("est", "e"), ("est", "")],
}
_BRITISH_Z = re.compile(r"(?<=[a-z]{2}[iy])s(?=(?:e[drs]?|ers|ing|ations?|ational|able)$)")
_DOUBLED = re.compile(r"([a-z])\1")


class Lemmatiser:
    """Reduces inflections, but not where the inflected word has a life of its own: boxing is no box."""

    def __init__(
        self,
        wordnet: WordNet,
        seen: Counter[str],
        *,
        spellings: Mapping[str, str],
        fixed: Mapping[str, str],
        dictionary: Mapping[str, str],
    ) -> None:
        self._wordnet, self._seen = wordnet, seen
        self._spellings, self._fixed, self._dictionary = spellings, fixed, dictionary

    def term(self, word: str) -> str:
        if word in self._fixed:
            return self._fixed[word]
        respelled = self._respelled(word)
        return self._respelled(self._fixed.get(respelled) or self._lemma(respelled))

    def _respelled(self, word: str) -> str:
        if word in self._spellings:
            return self._spellings[word]
        with_z = _BRITISH_Z.sub("z", word)
        if with_z != word and self._seen[with_z] * 20 > self._seen[word] and self._is_word(with_z):
            return with_z
        for ending in ("s", "ed", "ing", "d"):
            stem = word.removesuffix(ending)
            for base in (stem, stem + "e") if ending == "ing" else (stem,):
                standard = self._spellings.get(base, "") if stem != word and len(base) > 3 else ""
                if " " not in standard and (standard and (ending == "s" or self._wordnet.has(base, "v"))):
                    inflected = (standard.removesuffix("e") if ending != "s" else standard) + ending
                    return inflected if self._seen[inflected] else standard
        return word

    def _is_word(self, word: str) -> bool:
        return self._wordnet.has(word) or any(self._bases(word))

    def _bases(self, word: str) -> Iterator[tuple[str, str]]:
        wordnet = self._wordnet
        for part, endings in _ENDINGS.items():
            candidates = list(wordnet.irregular.get((word, part), ()))
            for ending, replacement in endings:
                stem = word.removesuffix(ending)
                fits = ending != "es" or stem.endswith(("s", "x", "z", "ch", "sh", "o"))
                if fits and stem != word and len(stem + replacement) > 2 and not word.endswith(("ss", "eed")):
                    candidates.append(stem + replacement)
            yield from ((base, part) for base in candidates if base != word and wordnet.has(base, part))

    def _lemma(self, word: str) -> str:
        wordnet = self._wordnet
        bases = [(base, part) for base, part in self._bases(word) if base.isalpha()]
        if not bases:
            return word if wordnet.has(word) else self._outside_wordnet(word)
        base, part = max(bases, key=lambda b: (wordnet.total_uses(*b), self._seen[b[0]]))
        if word.endswith("s") and self._dictionary.get(word) not in (None, word):
            # "paintings" is a painting, whatever that becomes.
            return base if part != "n" else self._fixed.get(base) or self._lemma(base)
        own, inflected = wordnet.total_uses(word, "nar"), wordnet.total_uses(base, part)
        if word.endswith(("ing", "ed")) and self._is_mostly_a_thing(base):
            return word
        if not wordnet.has(word):
            is_name = word not in self._dictionary and self._seen[word] > self._seen[base]
            return word if is_name else base
        if word.endswith("s"):
            return base if inflected > own and self._seen[base] > self._seen[word] / 2 else word
        if part == "a" and wordnet.has(word, "nv"):
            return word
        return base if inflected > own or (inflected == own == 0 and word.endswith("ed")) else word

    def _is_mostly_a_thing(self, word: str) -> bool:
        senses = self._wordnet.senses.get((word, "n"))
        as_noun, as_verb = (self._wordnet.total_uses(word, part) for part in "nv")
        return bool(senses and senses[0].is_thing and as_noun > as_verb)

    def _outside_wordnet(self, word: str) -> str:
        lemma = self._dictionary.get(word, word)
        if lemma != word and lemma.isalpha() and lemma.islower() and len(lemma) > 2 and word[:3] == lemma[:3]:
            return lemma if self._seen[lemma] >= self._seen[word] / 3 else word
        return word


def stretched_forms(word: str) -> Iterator[str]:
    """What "loooove" and "happyyyy" look like once three of a letter have been cut to two."""
    for place, letter in enumerate(word):
        last = place == len(word) - 1
        if (letter in "aeiou" or last) and not _DOUBLED.search(word[max(0, place - 1) : place + 2]):
            yield word[: place + 1] + word[place:]
