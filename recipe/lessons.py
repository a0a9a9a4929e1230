"""What the teacher of feelings learns from, and the texts that it is then asked about."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from recipe import corpora
from recipe.corpora import EMOTIONS, Corpora

MOODS = (*EMOTIONS, "none")
#: GoEmotions files these under surprise, though most of them are plain questions.
_ASKING = {"curiosity", "confusion"}
#: The share of its comments that are lessons. Joy and none would drown the rest.
_KEPT = {"joy": 0.35, "none": 0.45}
#: So many comments come again in the second round, so that they are not forgotten.
_REPEATED = 2_500
_SENTENCE = re.compile(r"(?<=[.!?])\s+")
#: How many texts are taken from each corpus. Reviews, chats and novels are taken by the sentence.
ASKED = {
    "crowdflower": 40_000,
    "goemotions": 43_000,
    "goodnewseveryone": 5_000,
    "event2mind": 24_000,
    "tatoeba": 60_000,
    "commonvoice": 15_000,
    "topical-chat": 10_000,
    "clothing-reviews": 12_000,
    "novels": 25_000,
    "wikipedia-0": 12_000,
}
_BY_SENTENCE = ("topical-chat", "clothing-reviews", "novels", "wikipedia-0")
_LET_DOWN: dict[str, float] = {"sadness": 0.65, "anger": 0.25, "disgust": 0.1}
_STARS = {1: _LET_DOWN, 2: _LET_DOWN, 4: {}}
SHORT_REVIEW = 300
_SHORTEST, _LONGEST = 15, 120


class Lesson(NamedTuple):
    text: str
    #: Of each of MOODS; they sum to 1.
    shares: list[float]
    #: Finer feelings that people gave it.
    tags: tuple[str, ...] = ()

    @property
    def mood(self) -> str:
        return MOODS[self.shares.index(max(self.shares))]


def lesson(text: str, strengths: Mapping[str, float]) -> Lesson:
    total = sum(strengths.values())
    return Lesson(text, [strengths.get(mood, 0) / total if total else mood == "none" for mood in MOODS])


def comments(public: Corpora) -> Iterator[Lesson]:
    for record in public.records("goemotions"):
        strengths = {tag if tag in EMOTIONS else "none": 1.0 for tag in record["tags"]}
        if _ASKING.issuperset(record["fine"]):
            strengths["none"] = 1
        fine = tuple(tag for tag in record["fine"] if tag not in (*EMOTIONS, "neutral"))
        yield lesson(record["text"], strengths)._replace(tags=fine)


def reviews(public: Corpora) -> Iterator[Lesson]:
    """By their writers' stars. The short ones are kept for benchmarks/accuracy.py."""
    for record in public.records("clothing-reviews"):
        if len(record["text"]) >= SHORT_REVIEW and record["stars"] in _STARS:
            yield lesson(record["text"], _STARS[record["stars"]])


def situations(kind: str = "*") -> Iterator[Lesson]:
    for text, tags in corpora.situations(kind):
        yield lesson(text, {tag: 1 / (1 + place) for place, tag in enumerate(tags)})


def graded(entries: Iterable[tuple[dict[str, int], str]]) -> Iterator[Lesson]:
    """Texts with strengths from 1 to 3. What the strongest lacks of 3 goes to no emotion."""
    for strengths, text in entries:
        yield lesson(text, {**strengths, "none": (3 - max(strengths.values(), default=0)) / 2})


def lessons(public: Corpora) -> tuple[list[Lesson], list[Lesson]]:
    """Two rounds. The teacher ends on written texts, which are more varied than the comments."""
    chance = random.Random(0)
    chosen = [each for each in comments(public) if chance.random() < _KEPT.get(each.mood, 1)]
    captions = [lesson(text, {}) for text, _ in public.documents("coco-captions")][::20]
    written = [*situations(), *graded(corpora.profiled("headlines.txt"))]
    chance.shuffle(written)
    half = len(written) // 2
    first = [*chosen, *captions, *written[:half], *graded(corpora.associations())]
    return first, [*written[half:], *chance.sample(chosen, min(len(chosen), _REPEATED))]


def asked(public: Corpora, name: str) -> list[str]:
    texts = [" ".join(record["text"].split()) for record in public.records(name)]
    if name in _BY_SENTENCE:
        sentences = (sentence for text in texts for sentence in _SENTENCE.split(text))
        texts = [sentence for sentence in sentences if _SHORTEST <= len(sentence) <= _LONGEST]
    texts = list(dict.fromkeys(filter(None, texts)))
    random.Random(0).shuffle(texts)
    return texts[: ASKED[name]]
